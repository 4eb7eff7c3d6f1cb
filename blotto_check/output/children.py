"""Checking one crossover: reading a student's two children, and comparing them with ours."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from blotto_check.output.diagnosis import Diagnosis, fitting_hypotheses
from blotto_check.output.examples import diagnosis_of
from blotto_check.output.marks import Marked, mark_children
from blotto_check.output.replay import OutputToMatch, PreparedRun
from blotto_core import limits
from blotto_core.course_ga.crossover import Birth, trace_crossover
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import Operation, OperationKind
from blotto_core.errors import BlottoError, counted, error_location, quoted
from blotto_core.formats.text import decode, is_number, parse_decimal, parse_whole
from blotto_core.formats.transcript import (
    HEADING,
    LONGEST_LINE,
    Line,
    Transcript,
    parse_row,
    printed_lines,
)
from blotto_core.game import Game
from blotto_core.roster import Roster
from blotto_core.rules import GaRules
from blotto_core.strategy import Row, Rows

_TYPED_HEADING = re.compile(r"((first|second)\s+child|child\s*[0-9ab])\s*:?", re.IGNORECASE)
_MEANT_AS_A_ROW = re.compile(r"[\[(]\s*[0-9]+[\s,;]+[0-9].*|[0-9.]\S*[\s,;]+[\[(]?[0-9].*")


def _typed_row(words: list[str], game: Game) -> Row | None:
    """Bare numbers. The weight comes first, unless only the other way round uses all the units."""
    if len(words) != game.battlefields + 1 or not all(map(is_number, words)):
        return None
    readings = [
        (tuple(map(parse_whole, counts)), float(parse_decimal(weight, "the weight", "a number")))
        for weight, counts in ((words[0], words[1:]), (words[-1], words[:-1]))
        if all(word.isdecimal() for word in counts)
    ]
    return min(readings, key=lambda row: sum(row[0]) != game.units, default=None)


def _row(line: Line, game: Game) -> Row | None:
    if typed := _typed_row(line.text.partition("#")[0].split(), game):
        return typed
    if printed := parse_row(line, game.battlefields):
        return printed.row
    if _MEANT_AS_A_ROW.fullmatch(line.text.strip()):
        raise BlottoError(
            f"{quoted(line.text.strip())} cannot be read as a row; expected a weight and "
            f"{game.battlefields} unit counts, or a row as BlottoGA prints it"
        )
    return None


def parse_children(data: bytes | str, source: str, game: Game) -> Transcript:
    """Headings separate the individuals or, where there are none, blank lines do."""
    lines = [Line(n, text[:LONGEST_LINE]) for n, text in printed_lines(decode(data, source))]
    headings = {
        line
        for line in lines
        if HEADING.fullmatch(line.text.strip()) or _TYPED_HEADING.fullmatch(line.text.strip())
    }
    individuals: list[list[Row]] = [] if headings else [[]]
    aside = []
    for line in lines:
        with error_location(source, line.number):
            if line in headings or (not headings and not line.text.strip() and individuals[-1]):
                limits.STRATEGIES.check(len(individuals))
                individuals.append([])
            elif individuals and (row := _row(line, game)):
                individuals[-1].append(row)
            elif line.text.strip():
                aside.append(line)
    kept = tuple(tuple(rows) for rows in individuals if rows or headings)
    decimals = game.course.ga.decimals
    return Transcript(kept, decimals, set_aside=tuple(aside), required_decimals=decimals)


_MOST_CLONES = 6


@dataclass(frozen=True)
class ChildrenReport:
    """A student's two children, marked against ours."""

    marked: tuple[Marked, ...]
    diagnosis: Diagnosis | None
    positions: tuple[int, int] | None
    """Where the children stand in a longer output."""

    @property
    def faults(self) -> int:
        return sum(each.faults for each in self.marked)


def _holders(transcript: Transcript, rows: Rows) -> list[int]:
    """The individuals that print exactly these rows."""
    target = OutputToMatch(transcript)
    return [n for n in range(len(transcript.individuals)) if target.accepts(n, rows)]


def _last_crossing(individuals: Sequence[Rows], rules: GaRules) -> dict[tuple[int, int], int]:
    """If the output ends with the children of one -x, where each pair's first child is."""
    held = [{allocation for allocation, _ in rows} for rows in individuals]
    counts = [n for n in range(2, len(held)) if n + rules.children_of(n) <= len(held)]
    for count in reversed(counts):
        first = len(held) - rules.children_of(count)
        places = {pair: first + 2 * n for n, pair in enumerate(rules.pairs_among(count))}
        if all(held[at] | held[at + 1] <= held[i] | held[j] for (i, j), at in places.items()):
            return places
    return {}


def _candidates(birth: Birth, transcript: Transcript) -> Iterator[tuple[int, int]]:
    """Where a whole output should have these parents' children or, failing that, does."""
    held = [{allocation for allocation, _ in rows} for rows in transcript.individuals]
    parents = [
        _holders(transcript, parent.rows)
        or [n for n, each in enumerate(held) if each == set(parent.allocations)]
        for parent in birth.parents
    ]
    places = _last_crossing(transcript.individuals, birth.rules)
    pairs = list(product(*(each[:_MOST_CLONES] for each in parents)))
    placed = [(places[pair], places[pair] + 1) for pair in pairs if pair in places]
    placed += [(places[j, i] + 1, places[j, i]) for i, j in pairs if (j, i) in places]
    yield from placed
    if not placed:
        # A copy of a parent is a child only if the parent is there as well.
        inputs = {each[0] for each in parents if each}
        children = [
            [n for n in _holders(transcript, child.rows) if n not in inputs][-_MOST_CLONES:]
            for child in birth.children
        ]
        yield from ((one, two) for one, two in product(*children) if one != two)


def check_children(parents: Roster, birth: Birth, transcript: Transcript) -> ChildrenReport:
    """Mark a birth's children. A transcript of more than two individuals is searched for them."""
    course, count = parents.game.course, len(transcript.individuals)
    birth = trace_crossover(*birth.parents, rules=course.ga)
    if count < 2:
        raise BlottoError(
            f"We found {counted(count, 'child', 'children')}, but need two. Put a blank line "
            "between them, or put each under a heading such as OFFSPRING 0."
        )

    def pair_at(places: tuple[int, int]) -> Transcript:
        return replace(transcript, individuals=tuple(transcript.individuals[n] for n in places))

    places = min(
        _candidates(birth, transcript) if count > 2 else [(0, 1)],
        key=lambda each: sum(marked.faults for marked in mark_children(birth, pair_at(each))),
        default=None,
    )
    if places is None:
        raise BlottoError(
            f"We cannot tell which of these {count:,} individuals are the children of these "
            "parents. Choose other parents above, or paste only the two children."
        )
    children = pair_at(places)
    printed = {allocation for rows in children.individuals for allocation, _ in rows}
    if printed and printed.isdisjoint(map(birth.allocation, birth.order)):
        raise BlottoError(
            "None of your children's rows comes from these parents. Choose the parents that you "
            "crossed."
        )
    comparison = ChildrenReport(mark_children(birth, children), None, places if count > 2 else None)
    if not comparison.faults:
        return comparison
    prepared = PreparedRun(Run(parents.game, parents.entries, (Operation(OperationKind.CROSS, 2),)))
    found = fitting_hypotheses([(prepared, OutputToMatch(children, first=2))])
    return replace(comparison, diagnosis=diagnosis_of(*found, course))
