"""A student's rows for one individual, marked against ours."""

from collections.abc import Collection
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum

from blotto_core.course_ga.crossover import Birth
from blotto_core.formats.transcript import Transcript
from blotto_core.game import Allocation
from blotto_core.strategy import Row, Strategy


class Mark(StrEnum):
    RIGHT = "right"
    WEIGHT = "wrong weight"
    ORDER = "misplaced: out of order"
    OTHER_CHILD = "misplaced: the other child's"
    REPEAT = "extra: not merged"
    EXTRA = "extra"


@dataclass(frozen=True)
class Marked:
    ours: Strategy
    theirs: tuple[tuple[Row, Mark], ...]
    missing: frozenset[Allocation]
    decimals: int
    """With how many the weights are shown."""

    @property
    def faults(self) -> int:
        return len(self.missing) + sum(mark != Mark.RIGHT for _, mark in self.theirs)


def mark_rows(
    ours: Strategy, transcript: Transcript, position: int, sibling: Collection[Allocation] = ()
) -> Marked:
    """Mark each row of one printed individual. `sibling` has the other child's allocations."""
    rows = transcript.individuals[position] if position < len(transcript.individuals) else ()
    weights = dict(ours.rows)
    printed = list(dict.fromkeys(allocation for allocation, _ in rows))
    blocks = SequenceMatcher(None, ours.allocations, printed, autojunk=False).get_matching_blocks()
    in_order = {each for block in blocks for each in printed[block.b : block.b + block.size]}
    seen: set[Allocation] = set()
    marks = []
    for allocation, weight in rows:
        if allocation not in weights:
            mark = Mark.OTHER_CHILD if allocation in sibling else Mark.EXTRA
        elif allocation in seen:
            mark = Mark.REPEAT
        elif not transcript.same_weight(weights[allocation], weight):
            mark = Mark.WEIGHT
        else:
            mark = Mark.RIGHT if allocation in in_order else Mark.ORDER
        seen.add(allocation)
        marks.append(((allocation, weight), mark))
    return Marked(
        ours, tuple(marks), frozenset(weights.keys() - seen), transcript.required_decimals
    )


def mark_children(birth: Birth, transcript: Transcript) -> tuple[Marked, ...]:
    """A transcript's first two individuals, as the children of a birth."""
    return tuple(
        mark_rows(child, transcript, side, set(birth.children[1 - side].allocations))
        for side, child in enumerate(birth.children)
    )
