"""A report in words, for the terminal and the page alike."""

from collections.abc import Sequence
from itertools import zip_longest

from blotto_check.mistakes import Mistake
from blotto_check.output.births import WrongBirth
from blotto_check.output.diagnosis import Diagnosis
from blotto_check.output.marks import Mark, Marked
from blotto_check.report.output import Report, Verdict
from blotto_core.course_ga.history import Individual, ancestry
from blotto_core.formats.population_text import format_row

_MOST_ANCESTORS = 12
_BY_TIES = " Ties explain the difference: yours is another valid order of them."
_ORDINALS = ("first", "second")


def summary(report: Report) -> str:
    ties = _BY_TIES if report.by_ties else ""
    if report.failure:
        return f"{report.verdict.title()}: the program {report.failure}."
    if report.verdict == Verdict.MATCH:
        return "Match: the output is right for this run." + ties
    if report.verdict == Verdict.FORMAT:
        return "Format only: the population is right but is printed differently." + ties
    if report.verdict == Verdict.UNDECIDED:
        return (
            "Undecided: the output differs from ours, but this run has too many orders of ties "
            "to try them all. Check a shorter run."
        )
    if not report.transcript.individuals:
        return "Mismatch: there is no population here, as no line reads INDIVIDUAL 0."
    if report.truncated:
        cut = report.transcript.cut_line
        where = f"in the middle of line {cut.number}" if cut else "early"
        return f"Truncated: the output stops {where}. Was it all copied, or did the program crash?"
    if report.birth:
        first, second = report.birth.children[0].parents
        return (
            f"Mismatch: the first birth that differs is {first.name} × {second.name}, "
            f"at operation {report.birth.children[0].born}."
        )
    if report.difference:
        return f"Mismatch: the first difference is in individual {report.difference.position}."
    return "Mismatch: the output goes on after the last individual."


def blind_spots(mistakes: Sequence[Mistake]) -> str:
    return (
        f"This run would not show {', '.join(mistake.id for mistake in mistakes)}. "
        "blotto-lab check --program tries inputs that do."
    )


def diagnosis_summary(diagnosis: Diagnosis) -> str:
    groups = [" with ".join(mistake.id for mistake in group) for group in diagnosis.explanations]
    bounded = "" if diagnosis.complete else " Not every replay could be finished on this run."
    if not groups:
        return (
            f"No known mistake, or pair that was tried, reproduces what was printed.{bounded} "
            "A check of the whole program can name any number."
        )
    if len(groups) == 1:
        return f"This output is reproduced exactly by {groups[0]}."
    return f"This input cannot tell these apart, as each reproduces it: {'; '.join(groups)}."


def lineage(individual: Individual) -> list[str]:
    if not individual.parents:
        return [f"It is the input {individual.name}."]
    return [
        f"{each.name} is the {_ORDINALS[each.sibling]} child of "
        f"{each.parents[0].name} and {each.parents[1].name}, born at operation {each.born}."
        for each in ancestry([individual], _MOST_ANCESTORS)
        if each.parents
    ]


def birth_source(birth: WrongBirth) -> str:
    """How we know what their children were."""
    places = [
        f"Your {ordinal} child is individual {position} of your output."
        for ordinal, position in zip(_ORDINALS, birth.positions, strict=True)
        if position is not None
    ]
    if not birth.replayed_with:
        return " ".join([*places, "No birth gives it, and this one comes nearest."])
    replay = f"Your children are worked out by replaying {' with '.join(birth.replayed_with)}."
    return " ".join([replay, *(places or ["The wrong ones were dropped before the end."])])


def side_by_side(marked: Marked, remarks: bool = True) -> list[tuple[str, str, str, str]]:
    """Line by line: our row, its remark, their row and its remark."""
    ours = [
        (format_row(row), "missing" if remarks and row[0] in marked.missing else "")
        for row in marked.ours
    ]
    theirs = [
        (format_row(row), mark.value if remarks and mark != Mark.RIGHT else "")
        for row, mark in marked.theirs
    ]
    return [(*left, *right) for left, right in zip_longest(ours, theirs, fillvalue=("", ""))]
