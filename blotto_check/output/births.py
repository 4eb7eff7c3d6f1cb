"""Tracing a wrong output back to the first birth that differs.

After a later -o and -d, the first line that differs is usually an innocent individual that a wrong
child has pushed out of place, and the wrong child itself may be gone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from blotto_check.mistakes.hypothesis import Guess
from blotto_check.mistakes.model import Model
from blotto_check.output.diagnosis import allowance_for, replayed
from blotto_check.output.marks import Marked, mark_children
from blotto_check.output.replay import Allowance, PreparedRun, Replay
from blotto_check.output.ties import Order, Target
from blotto_core.course_ga.crossover import Birth, crossover, trace_crossover
from blotto_core.course_ga.engine import Engine, pairs_in_order
from blotto_core.course_ga.history import History, Individual
from blotto_core.course_ga.operations import Operation, OperationKind
from blotto_core.formats.transcript import Transcript
from blotto_core.strategy import Rows

_MOST_COMPARISONS = 200_000
_MOST_POSSIBLE_PARENTS = 30


@dataclass(frozen=True)
class WrongBirth:
    children: tuple[Individual, Individual]
    """Ours, with their parents."""
    marked: tuple[Marked | None, ...]
    """Theirs, where known."""
    positions: tuple[int | None, ...]
    """Where each wrong child stands in their output, if it lasted."""
    replayed_with: tuple[str, ...] = ()
    """The mistakes whose replay gave their children. Without any, these are the nearest birth's."""

    @property
    def birth(self) -> Birth:
        return _birth_of(self.children[0])


def _birth_of(child: Individual) -> Birth:
    return trace_crossover(*(parent.strategy for parent in child.parents))


def _final_position(
    position: int, size: int, later: Sequence[Operation], orders: Sequence[Order], model: Model
) -> int | None:
    """Where an individual ends up, unless it is dropped."""
    remaining = iter(orders)
    engine = Engine[bool](
        lambda _: next(remaining), lambda *_: (False, False), model.pairs, model.survivors
    )
    is_it = tuple(each == position for each in range(size))
    for operation in later:
        is_it = engine.apply(operation, is_it)
    return is_it.index(True) if any(is_it) else None


def replayed_birth(
    prepared: PreparedRun, transcript: Transcript, guess: Guess
) -> WrongBirth | None:
    """Follow a guess that reproduces the output, if a birth is the first thing it gets wrong."""
    run, model = prepared.run, guess.model
    orders = replayed((prepared, Target(transcript)), model, allowance_for(prepared)).orders
    replay = Replay(prepared, model, Allowance(100 * allowance_for(prepared).left))
    history, members, remaining = History.start(run), replay.start(), iter(orders)
    for number, operation in enumerate(run.operations, 1):
        before = history.steps[-1].members
        if [replay.shown(each) for each in members] != [each.strategy.rows for each in before]:
            return None
        if operation.kind == OperationKind.ORDER:
            order = next(remaining)
            members = tuple(members[position] for position in order)
            history = history.replayed(run.operations[:number], [order])
            continue
        members = replay.apply([operation], members)
        history = history.replayed(run.operations[:number])
        if operation.kind == OperationKind.DROP:
            continue
        if history.skipped or [*model.pairs(operation.count)] != [*pairs_in_order(operation.count)]:
            return None
        ours = history.steps[-1].members
        for at in range(len(before), len(ours), 2):
            theirs = tuple(map(replay.shown, members[at : at + 2]))
            marked = mark_children(_birth_of(ours[at]), Transcript(theirs))
            if any(each.faults for each in marked):
                rest = len(ours), run.operations[number:], list(remaining), model
                positions = tuple(
                    _final_position(at + side, *rest) if each.faults else None
                    for side, each in enumerate(marked)
                )
                names = tuple(mistake.id for mistake in guess.mistakes)
                return WrongBirth((ours[at], ours[at + 1]), marked, positions, names)
    return None


def _possible(history: History) -> set[Rows]:
    """Every individual of the run, and the children that other orders of ties might give."""
    possible = {each.strategy.rows for step in history.steps for each in step.members}
    for before, step in zip(history.steps, history.steps[1:], strict=False):
        if step.kind == OperationKind.CROSS and len(possible) < _MOST_COMPARISONS:
            for pair in combinations(before.strategies[:_MOST_POSSIBLE_PARENTS], 2):
                possible.update(child.rows for child in crossover(*pair))
    return possible


def _distance(rows: Rows, other: Rows) -> int:
    allocations = {allocation for allocation, _ in rows} ^ {allocation for allocation, _ in other}
    return len(allocations) + len(set(rows) ^ set(other))


def nearest_birth(
    prepared: PreparedRun, transcript: Transcript, orders: Sequence[Order]
) -> WrongBirth | None:
    """With no known mistake to replay: the earliest child that a printed stranger resembles."""
    run = prepared.run
    if prepared.cost * len(transcript.individuals) > _MOST_COMPARISONS:
        return None
    history = History.start(run).replayed(run.operations, orders)
    everyone = {each.id: each for step in history.steps for each in step.members}
    possible, target = _possible(history), Target(transcript)
    last = history.steps[-1].members
    # A child born since the last -o is known by its position.
    ordered = len(run.operations) - len(prepared.segments[-1])
    in_place = len(last) == len(transcript.individuals)
    meant: dict[int, int] = {}
    for position, rows in enumerate(transcript.individuals):
        if rows and not any(target.accepts(position, each) for each in possible):
            nearest = min(everyone.values(), key=lambda each: _distance(rows, each.strategy.rows))
            if in_place and last[position].born > ordered:
                nearest = last[position]
            meant.setdefault(nearest.id, position)
    if not meant or not (child := everyone[min(meant)]).parents:
        return None
    first = child.id - child.sibling
    positions = meant.get(first), meant.get(first + 1)
    theirs = tuple(() if at is None else transcript.individuals[at] for at in positions)
    marked = mark_children(_birth_of(child), replace(transcript, individuals=theirs))
    known = tuple(None if at is None else each for at, each in zip(positions, marked, strict=True))
    return WrongBirth((everyone[first], everyone[first + 1]), known, positions)
