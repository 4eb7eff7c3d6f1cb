"""What a report says, in order. The text and HTML renderers only lay these blocks out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from blotto_check.mistakes import Mistake
from blotto_check.mistakes.model import Part
from blotto_check.output.diagnosis import Diagnosis
from blotto_check.output.marks import Mark, Marked
from blotto_check.program.ga.search import example_report
from blotto_check.report.model import (
    Difference,
    Example,
    NamedMistake,
    OutputReport,
    PartResult,
    PartStatus,
    ProgramReport,
    Report,
    Verdict,
    WrongBirth,
)
from blotto_core.course_ga.history import Individual, ancestry
from blotto_core.errors import counted, listed
from blotto_core.formats.exports import command_of, entry_files, run_files
from blotto_core.formats.population_text import format_row
from blotto_core.rules import Course

_MOST_ANCESTORS = 12
_MOST_LINES = 40
_LONGEST_LINE = 120
# An input that is cut may not show its fault, so these are above any input of ours.
_MOST_FILE_LINES, _LONGEST_FILE_LINE = 200, 1_000
_ORDINALS = ("first", "second")
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Labelled(NamedTuple):
    label: str
    text: str


class ShellCommand(NamedTuple):
    text: str


class Listings(NamedTuple):
    lines: dict[str, list[str]]
    """Under each one's name."""


class LinePair(NamedTuple):
    """Our line and the student's, each with a remark if it is at fault."""

    expected: str
    expected_remark: str
    yours: str
    yours_remark: str


class SideBySide(NamedTuple):
    lines: list[LinePair]
    heading: str = "expected"


class PartsTable(NamedTuple):
    parts: tuple[PartResult, ...]


Block = str | Labelled | ShellCommand | Listings | SideBySide | PartsTable
"""A plain string is a paragraph."""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    is_folded: bool = False


@dataclass(frozen=True)
class Illustration:
    """A wrong birth, or an individual's family tree."""

    subject: WrongBirth | Individual
    fallback: Sequence[Block] = ()
    """Shown where it cannot be drawn."""


def printable(text: str) -> str:
    """A program's text without the codes that a terminal would obey."""
    return _CONTROL.sub("?", text.replace("\r\n", "\n"))


def _output_summary(report: OutputReport) -> str:
    ties = (
        " Your order of tied individuals differs from ours, which is allowed."
        if report.by_ties
        else ""
    )
    if report.failure:
        return f"{report.verdict.title()}: your program {report.failure}."
    if report.verdict == Verdict.MATCH:
        return f"Match: your output is right for this run.{ties}"
    if report.verdict == Verdict.FORMAT:
        return f"Format: your numbers are right, but they are not printed as required.{ties}"
    if report.verdict == Verdict.UNDECIDED:
        return (
            "Undecided: your output differs from ours, but it may still be right. This run has "
            "too many ties for us to try every order. Check a run with fewer operations."
        )
    if not report.transcript.individuals:
        return "Mismatch: we found no population. It should start with the line INDIVIDUAL 0."
    if report.truncated:
        cut = report.transcript.cut_line
        where = f"in the middle of line {cut.number}" if cut else "early"
        return (
            f"Mismatch: your output stops {where}. Check that you copied all of it, and that your "
            "program did not crash."
        )
    if report.birth:
        child = report.birth.children[0]
        parents = listed([parent.name for parent in child.parents])
        return (
            f"Mismatch: the first crossover that differs from ours is that of {parents}, at "
            f"operation {child.born}."
        )
    if report.difference:
        return f"Mismatch: the first difference is in individual {report.difference.position}."
    return "Mismatch: your output has individuals that it should not have."


def _program_summary(report: ProgramReport) -> str:
    if report.starter_code:
        return f"Mismatch. {report.starter_code}"
    failed, blocked = report.having(PartStatus.FAIL), report.having(PartStatus.BLOCKED)
    clauses = []
    if failed:
        clauses.append(f"the {listed(failed)} {'part fails' if len(failed) == 1 else 'parts fail'}")
    if blocked:
        clauses.append(f"we could not fully test {listed(blocked)}")
    faults = ", and ".join(clauses)
    if report.verdict == Verdict.FORMAT:
        return f"Your numbers are right, but {faults}."
    if report.verdict != Verdict.MATCH:
        undecided = "some runs have too many ties for us to try every order"
        return f"{report.verdict.title()}: {faults or undecided}."
    if faults:
        return f"Your required outputs are right, but {faults}."
    if skipped := report.having(PartStatus.SKIPPED):
        return f"Match: every part that we tested passes. We skipped {listed(skipped)}."
    return "Match: every part passes."


def summary(report: Report) -> str:
    """The verdict, in a sentence or two."""
    return _output_summary(report) if isinstance(report, OutputReport) else _program_summary(report)


def tally(report: ProgramReport) -> str:
    """How many outputs were wrong, and how many of those we can explain."""
    inputs = counted(report.outputs, "valid input")
    if not report.wrong:
        return f"We found no wrong result on {inputs}."
    wrong = f"Your program was wrong on {report.wrong} of {inputs}."
    if not report.unexplained:
        return f"{wrong} The mistakes that we name explain all of these."
    return f"{wrong} We could not name the mistake behind {report.unexplained} of these."


def lineage(individual: Individual) -> list[str]:
    """Where one of our individuals came from, a sentence for each birth."""
    if not individual.parents:
        return [f"The expected individual is the input {individual.name}."]
    return [f"We call the expected individual {individual.name}."] + [
        f"{each.name} is the {_ORDINALS[each.sibling]} child of "
        f"{each.parents[0].name} and {each.parents[1].name}, born at operation {each.born}."
        for each in ancestry([individual], _MOST_ANCESTORS)
        if each.parents
    ]


def _around_first_fault(lines: list[LinePair]) -> list[LinePair]:
    faults = (n for n, line in enumerate(lines) if line.expected_remark or line.yours_remark)
    start = max(0, min(next(faults, 0) - _MOST_LINES // 3, len(lines) - _MOST_LINES))

    def gap(count: int) -> list[LinePair]:
        return [LinePair(f"({counted(count, 'more line')})", "", "...", "")] if count > 0 else []

    end = start + _MOST_LINES
    return [*gap(start), *lines[start:end], *gap(len(lines) - end)]


def _compared_rows(marked: Marked, with_remarks: bool = True) -> list[LinePair]:
    ours = [
        (
            format_row(row, marked.decimals),
            "missing" if with_remarks and row[0] in marked.missing else "",
        )
        for row in marked.ours
    ]
    theirs = [
        (
            format_row(row, marked.decimals),
            mark.value if with_remarks and mark != Mark.RIGHT else "",
        )
        for row, mark in marked.theirs
    ]
    pairs = zip_longest(ours, theirs, fillvalue=("", ""))
    return _around_first_fault([LinePair(*left, *right) for left, right in pairs])


def compared_children(marked: Sequence[Marked | None]) -> list[SideBySide]:
    """A table for each of the student's children that is known."""
    return [
        SideBySide(_compared_rows(child), f"expected {ordinal} child")
        for ordinal, child in zip(_ORDINALS, marked, strict=False)
        if child
    ]


def compared_outputs(example: Example) -> list[LinePair]:
    """Our lines beside theirs, an individual at a time.

    A difference of format is marked only if no number differs, or it would hide those that do.
    """

    def individuals(text: str) -> list[list[str]]:
        parts = re.split(r"(?m)^(?=INDIVIDUAL)", printable(text))
        return [[line[:_LONGEST_LINE] for line in each.splitlines()] for each in parts if each]

    def numbers(line: str) -> list[float]:
        return [round(float(each), 3) for each in _NUMBER.findall(line)]

    ours, theirs = individuals(example.expected or ""), individuals(example.test_run.outcome.output)
    pairs = [
        pair
        for both in zip_longest(ours, theirs, fillvalue=list[str]())
        for pair in zip_longest(*both, fillvalue="")
    ]
    differs = [numbers(left) != numbers(right) for left, right in pairs]
    if not any(differs):
        differs = [left != right for left, right in pairs]
    return _around_first_fault(
        [
            LinePair(left, "", right, "differs" if is_wrong else "")
            for (left, right), is_wrong in zip(pairs, differs, strict=True)
        ]
    )


def _clipped(lines: list[str], most: int = _MOST_LINES, longest: int = _LONGEST_LINE) -> list[str]:
    kept = [printable(line)[:longest] for line in lines[:most]]
    rest = len(lines) - len(kept)
    return [*kept, f"({counted(rest, 'more line')})"] if rest else kept


def _file_lines(text: str) -> list[str]:
    if not text:
        return ["(empty)"]
    ending = [] if text.endswith("\n") else ["(no newline at the end)"]
    return _clipped(text.splitlines(), _MOST_FILE_LINES, _LONGEST_FILE_LINE) + ending


def _input_blocks(command: str, files: dict[str, str]) -> Iterator[Block]:
    yield ShellCommand(command)
    if files:
        yield Listings({name: _file_lines(text) for name, text in files.items()})


def _example_blocks(example: Example, executable: str, said: Sequence[str] = ()) -> Iterator[Block]:
    given = example.test_run.input
    yield "This input shows it:"
    yield from _input_blocks(f"./{given.command(executable)}", given.all_files)
    if given.part == Part.CROSSOVER and given.arguments[-3:] == (*dict(given.files[2:]), "-x", "2"):
        yield (
            f"{given.arguments[-3]} is not crossed. It is there because the assignment allows -x 2 "
            "only with more than 2 individuals."
        )
    if example.note and example.note not in said:
        yield example.note
    if example.expected and not example.test_run.outcome.output:
        yield "Your program printed nothing."
        yield Listings({"expected": _clipped(example.expected.splitlines())})
    elif example.expected is not None:
        yield SideBySide(compared_outputs(example))


def _mistake_blocks(mistake: Mistake | NamedMistake) -> list[Block]:
    where, name = Labelled("Where to look", mistake.where), Labelled("Mistake id", mistake.id)
    return [mistake.explanation, where, name]


def catalogue_section(mistake: Mistake) -> Section:
    """A known mistake, with the smallest input that shows it."""
    run = mistake.example
    shown = _input_blocks(
        f"./{command_of(run)}",
        entry_files(run.entries) | {"expected.txt": run_files(run)["expected.txt"]},
    )
    return Section("", [*_mistake_blocks(mistake), *shown])


def diagnosis_section(diagnosis: Diagnosis) -> Section:
    """The known mistakes that would give an output, or what to do if there are none."""
    groups = diagnosis.explanations
    if not groups:
        blocks: list[Block] = ["We found no known mistake that explains your output."]
        if not diagnosis.complete:
            blocks.append("This run is too large for us to try them all. Check a shorter run.")
        blocks.append("Check your whole program next. That can find several mistakes at once.")
        return Section("We do not know the cause", blocks)
    blocks = [block for mistake in diagnosis.mistakes for block in _mistake_blocks(mistake)]
    if len(groups) == 1:
        cause = "This mistake gives" if len(groups[0]) == 1 else "Together, these mistakes give"
        return Section(f"{cause} exactly your output", blocks)
    choices = "; or ".join(" with ".join(each.id for each in group) for group in groups)
    advice = f"So the cause could be {choices}. Check your whole program to find out which."
    return Section("Several mistakes would give exactly your output", [*blocks, advice])


def _birth_caption(birth: WrongBirth) -> str:
    places = [
        f"Your {ordinal} child is individual {position} of your output."
        for ordinal, position in zip(_ORDINALS, birth.positions, strict=True)
        if position is not None
    ]
    if not birth.replayed_with:
        parents = listed([parent.name for parent in birth.children[0].parents])
        return " ".join([*places, f"We can tell, because the rows come from {parents}."])
    does = ", and it ".join(mistake.does for mistake in birth.replayed_with)
    gone = "A later -d removed the wrong children, so they are not in your output."
    return " ".join([f"This shows what your program does: it {does}.", *(places or [gone])])


def _difference_outline(difference: Difference) -> Iterator[Section | Illustration]:
    individual, remark = difference.individual, difference.remark
    blocks: list[Block] = [SideBySide(_compared_rows(difference.rows, with_remarks=not remark))]
    blocks += [remark] if remark else []
    blocks += lineage(individual) if individual else []
    yield Section(f"Individual {difference.position}", blocks)
    if individual and individual.parents:
        yield Illustration(individual)


def _output_outline(report: OutputReport) -> Iterator[Section | Illustration]:
    if report.birth:
        yield Illustration(report.birth, compared_children(report.birth.marked))
        yield Section("", [_birth_caption(report.birth)])
    if report.certain:
        yield Section("", report.certain)
    if report.diagnosis:
        yield diagnosis_section(report.diagnosis)
    if report.difference and not report.birth:
        yield from _difference_outline(report.difference)
    if report.blind_spots:
        advice = (
            "Your program could still have a mistake that does not show on this run. Check your "
            "whole program to test for all of them."
        )
        ids = ", ".join(mistake.id for mistake in report.blind_spots)
        yield Section("", [advice, Labelled("Mistakes that this run cannot show", ids)])
    if differences := report.transcript.format_differences:
        yield Section("Differences of format", differences)
    if ignored := report.transcript.set_aside:
        lines = _clipped([f"line {number}: {text}" for number, text in ignored])
        title = f"We ignored {counted(len(ignored), 'line')} of other text"
        yield Section(title, [Listings({"": lines})], is_folded=True)


def part_sections(part: PartResult, executable: str) -> Iterator[Section]:
    """What there is to say about a part, beyond its line in the table."""
    for mistake in part.mistakes:
        example = _example_blocks(mistake.example, executable)
        yield Section(f"A mistake in {part.name}", [*_mistake_blocks(mistake), *example])
    reason = part.review if part.review != part.detail else ""
    if part.facts or part.example or reason:
        shown = _example_blocks(part.example, executable, part.facts) if part.example else ()
        review = [Labelled("A person must check this part", reason)] if reason else []
        yield Section(f"What we saw in {part.name}", [*review, *part.facts, *shown])


def _drawn_example(part: PartResult, course: Course) -> Iterator[Section | Illustration]:
    """The wrong birth in the last input that is shown for a fault of crossover."""
    example, mistake_id = part.example, ""
    if not example and part.mistakes:
        example, mistake_id = part.mistakes[-1].example, part.mistakes[-1].id
    if example and (birth := example_report(example.test_run, course, mistake_id).birth):
        yield Illustration(birth, compared_children(birth.marked) if part.example else ())
        yield Section("", [_birth_caption(birth)])


def outline(report: Report) -> list[Section | Illustration]:
    """All that follows the summary. For a program, the table of its parts comes first."""
    if isinstance(report, OutputReport):
        return list(_output_outline(report))
    details: list[Section | Illustration] = []
    for part in report.parts:
        details += part_sections(part, report.executable)
        details += _drawn_example(part, report.course) if part.name == Part.CROSSOVER else ()
    remarks = [Section("Remarks, which cost no points", report.remarks)] if report.remarks else []
    rules = " ".join(report.course.sentences)
    own_rules = [Labelled("This course's own rules", rules)] if rules else []
    return [Section("", [PartsTable(report.parts), tally(report), *own_rules]), *details, *remarks]
