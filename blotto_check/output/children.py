"""Judging one crossover: the student's two children, alone or within a whole output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from blotto_check.output.diagnosis import Diagnosis, diagnose
from blotto_check.output.marks import Marked, mark_children
from blotto_check.output.replay import PreparedRun
from blotto_check.output.ties import Target
from blotto_core.course_ga.crossover import Birth
from blotto_core.course_ga.engine import Run, pairs_in_order
from blotto_core.course_ga.operations import Operation, OperationKind
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.transcript import Transcript
from blotto_core.roster import Roster
from blotto_core.strategy import Rows

_MOST_CLONES = 6


@dataclass(frozen=True)
class Comparison:
    marked: tuple[Marked, ...]
    diagnosis: Diagnosis | None
    positions: tuple[int, int] | None
    """Where the children stand in a longer output."""

    @property
    def faults(self) -> int:
        return sum(each.faults for each in self.marked)


def _holders(transcript: Transcript, rows: Rows) -> list[int]:
    """The individuals that print exactly these rows."""
    target = Target(transcript)
    return [n for n in range(len(transcript.individuals)) if target.accepts(n, rows)]


def _last_crossing(individuals: Sequence[Rows]) -> dict[tuple[int, int], int]:
    """If the output ends with the children of one -x, where each pair's first child is."""
    held = [{allocation for allocation, _ in rows} for rows in individuals]
    counts = [n for n in range(2, len(held)) if n * n <= len(held)]
    for count in reversed(counts):
        first = len(held) - count * (count - 1)
        places = {pair: first + 2 * n for n, pair in enumerate(pairs_in_order(count))}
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
    places = _last_crossing(transcript.individuals)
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


def check_children(parents: Roster, birth: Birth, transcript: Transcript) -> Comparison:
    """Mark a birth's children. A transcript of more than two individuals is searched for them."""
    count = len(transcript.individuals)
    if count < 2:
        raise BlottoError(
            f"found {counted(count, 'child', 'children')}; expected two, with a blank line "
            "between them or each under a heading such as OFFSPRING 0"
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
            f"none of these {count:,} individuals can be told to be the children of these parents; "
            "choose their birth, or paste only the two children"
        )
    children = pair_at(places)
    printed = {allocation for rows in children.individuals for allocation, _ in rows}
    if printed and printed.isdisjoint(map(birth.allocation, birth.order)):
        raise BlottoError("your children share no allocation with these parents; choose theirs")
    comparison = Comparison(mark_children(birth, children), None, places if count > 2 else None)
    if not comparison.faults:
        return comparison
    prepared = PreparedRun(Run(parents.game, parents.entries, (Operation(OperationKind.CROSS, 2),)))
    return replace(comparison, diagnosis=diagnose([(prepared, Target(children, first=2))]))
