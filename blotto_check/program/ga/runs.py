"""Seeded valid runs, each kind leaning as little as it can on the other parts.

Their files are plain: sorted, free of repeats, with whole weights, single digits and a last
newline. Only the runs for reading are not.
"""

import random
from collections.abc import Callable, Sequence
from string import ascii_lowercase

from blotto_check.mistakes.model import CORRECT
from blotto_check.mistakes.parts import Part
from blotto_check.output.diagnosis import allowance_for
from blotto_check.output.replay import PreparedRun, Replay
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import OperationKind, parse_operations
from blotto_core.game import Allocation, Game, random_allocation
from blotto_core.roster import Entry
from blotto_core.strategy import Rows

_WHOLE_WEIGHTS = (1.0, 2.0, 3.0, 5.0, 9.0)
_GENERATIONS = (
    (3, "-x 2 -o"),
    (4, "-x 3 -o"),
    (4, "-x 2 -o"),
    (4, "-o -x 2"),
    (5, "-d 1 -x 3 -d 2"),
    (5, "-o -d 1 -x 3 -o -d 4"),
    (4, "-x 2 -x 3 -o -d 3"),
    (5, "-o -x 3 -o -d 4 -x 2 -o -d 1"),
)


def run_of(game: Game, strategies: Sequence[Rows], operations: str = "") -> Run:
    entries = tuple(map(Entry, ascii_lowercase, strategies))
    return Run(game, entries, parse_operations(operations.split()))


def _game(rng: random.Random, least: int = 3) -> Game:
    return Game([rng.randint(1, 5) for _ in range(rng.randint(least, 5))], rng.randint(4, 9))


def _stock(rng: random.Random, game: Game, size: int) -> list[Allocation]:
    stock: dict[Allocation, None] = {}
    while len(stock) < min(size, game.allocation_count):
        stock[random_allocation(game, rng)] = None
    return list(stock)


def _plain(rng: random.Random, stock: Sequence[Allocation], rows: int) -> Rows:
    return tuple((each, rng.choice(_WHOLE_WEIGHTS)) for each in sorted(rng.sample(stock, rows)))


def plain_run(rng: random.Random, lengths: Sequence[int], operations: str, stock: int = 15) -> Run:
    """A small stock of allocations makes rows merge."""
    game = _game(rng)
    allocations = _stock(rng, game, stock)
    return run_of(game, [_plain(rng, allocations, rows) for rows in lengths], operations)


def reading_run(rng: random.Random) -> Run:
    game = Game([rng.randint(1, 6) for _ in range(rng.randint(2, 4))], rng.choice([6, 12, 25]))
    stock, weights = _stock(rng, game, 6), (1.0, 1.5, 2.0, 2.25, 3.0)
    files = [
        tuple((rng.choice(stock), rng.choice(weights)) for _ in range(rng.randint(2, 6)))
        for _ in range(rng.randint(1, 2))
    ]
    return run_of(game, files)


def drop_run(rng: random.Random) -> Run:
    size = rng.randint(3, 7)
    return plain_run(
        rng, [rng.randint(1, 2) for _ in range(size)], f"-d {rng.randint(1, size - 1)}"
    )


def crossover_run(rng: random.Random) -> Run:
    count = rng.choice([2, 2, 3, 4])
    lengths = [rng.randint(1, 6) for _ in range(count + 1)]
    return plain_run(rng, lengths, f"-x {count}", rng.choice([7, 15]))


def order_run(rng: random.Random, size: int = 0, weighted: bool = False) -> Run:
    """One row each. Few units make equal battlefields and drawn games common."""
    game = Game([rng.randint(1, 5) for _ in range(rng.randint(3, 4))], rng.randint(3, 6))
    stock = _stock(rng, game, size or rng.randint(3, 8))
    weights = _WHOLE_WEIGHTS if weighted else (1.0,)
    return run_of(game, [((each, rng.choice(weights)),) for each in stock], "-o")


def _has_ties(run: Run) -> bool:
    prepared = PreparedRun(run)
    replay = Replay(prepared, CORRECT, allowance_for(prepared))
    members = replay.start()
    for operation in run.operations:
        groups = replay.ties(members) if operation.kind == OperationKind.ORDER else []
        if any(len({members[position] for position in group}) > 1 for group in groups):
            return True
        members = replay.apply([operation], members)
    return False


def without_ties(make: Callable[[], Run]) -> Run:
    """A run with one right output, so that no order of ties can leave it undecided."""
    while _has_ties(run := make()):
        pass
    return run


def sequence_run(rng: random.Random, shape: int | None = None) -> Run:
    size, operations = rng.choice(_GENERATIONS) if shape is None else _GENERATIONS[shape % 8]
    return without_ties(
        lambda: plain_run(rng, [rng.randint(2, 5) for _ in range(size)], operations)
    )


RANDOM_RUNS: dict[Part, Callable[[random.Random], Run]] = {
    Part.READING: reading_run,
    Part.DROP: drop_run,
    Part.CROSSOVER: crossover_run,
    Part.ORDER: lambda rng: order_run(rng, weighted=rng.random() < 0.5),
    Part.SEQUENCE: sequence_run,
}
