"""The test inputs that every BlottoGA is given: seeded random runs, written files and bad input.

Each part's inputs depend on the other parts as little as they can. So their files are plain, except
for `reading`: sorted, with no repeats, whole weights, single digits and a last newline."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from string import ascii_lowercase

from blotto_check.mistakes import MISTAKES
from blotto_check.mistakes.model import CORRECT, Part
from blotto_check.output.diagnosis import budget_for
from blotto_check.output.replay import PreparedRun, Replay
from blotto_check.program.ga.robustness import BAD_INPUTS
from blotto_check.program.runs import REMARK, TestInput
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import OperationKind, parse_operations
from blotto_core.formats.exports import command_of
from blotto_core.formats.text import format_number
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


def _run_of(game: Game, strategies: Sequence[Rows], operations: str = "") -> Run:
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


def _plain_run(rng: random.Random, lengths: Sequence[int], operations: str, stock: int = 15) -> Run:
    """A small stock of allocations makes rows merge."""
    game = _game(rng)
    allocations = _stock(rng, game, stock)
    return _run_of(game, [_plain(rng, allocations, rows) for rows in lengths], operations)


def _reading_run(rng: random.Random) -> Run:
    game = Game([rng.randint(1, 6) for _ in range(rng.randint(2, 4))], rng.choice([6, 12, 25]))
    stock, weights = _stock(rng, game, 6), (1.0, 1.5, 2.0, 2.25, 3.0)
    files = [
        tuple((rng.choice(stock), rng.choice(weights)) for _ in range(rng.randint(2, 6)))
        for _ in range(rng.randint(1, 2))
    ]
    return _run_of(game, files)


def _drop_run(rng: random.Random) -> Run:
    size = rng.randint(3, 7)
    return _plain_run(
        rng, [rng.randint(1, 2) for _ in range(size)], f"-d {rng.randint(1, size - 1)}"
    )


def _crossover_run(rng: random.Random) -> Run:
    count = rng.choice([2, 2, 3, 4])
    lengths = [rng.randint(1, 6) for _ in range(count + 1)]
    return _plain_run(rng, lengths, f"-x {count}", rng.choice([7, 15]))


def _order_run(rng: random.Random, size: int = 0, weighted: bool = False) -> Run:
    """One row each. Few units make equal battlefields and drawn games common."""
    game = Game([rng.randint(1, 5) for _ in range(rng.randint(3, 4))], rng.randint(3, 6))
    stock = _stock(rng, game, size or rng.randint(3, 8))
    weights = _WHOLE_WEIGHTS if weighted else (1.0,)
    return _run_of(game, [((each, rng.choice(weights)),) for each in stock], "-o")


def _has_ties(run: Run) -> bool:
    prepared = PreparedRun(run)
    replay = Replay(prepared, CORRECT, budget_for(prepared))
    members = replay.start()
    for operation in run.operations:
        groups = replay.ties(members) if operation.kind == OperationKind.ORDER else []
        if any(len({members[position] for position in group}) > 1 for group in groups):
            return True
        members = replay.apply([operation], members)
    return False


def _without_ties(make: Callable[[], Run]) -> Run:
    """A run with one right output, so that no order of ties can leave it undecided."""
    while _has_ties(run := make()):
        pass
    return run


def _sequence_run(rng: random.Random, shape: int | None = None) -> Run:
    size, operations = rng.choice(_GENERATIONS) if shape is None else _GENERATIONS[shape % 8]
    return _without_ties(
        lambda: _plain_run(rng, [rng.randint(2, 5) for _ in range(size)], operations)
    )


RANDOM_RUNS: dict[Part, Callable[[random.Random], Run]] = {
    Part.READING: _reading_run,
    Part.DROP: _drop_run,
    Part.CROSSOVER: _crossover_run,
    Part.ORDER: lambda rng: _order_run(rng, weighted=rng.random() < 0.5),
    Part.SEQUENCE: _sequence_run,
}


_TWO = "1 1 3\n2 3 1\n"
_OTHER = "3 0 4\n1 2 2\n"
_LONG = "".join(f"{n % 3 + 1} {n // 9} {n % 9} {20 - n // 9 - n % 9}\n" for n in range(45))

# What each is about, and its files. Every game here has the values 3 and 2, or 3, 2 and 1.
_READING = (
    ("one row", "1 1 3\n"),
    ("two rows", _TWO),
    ("two files", _TWO, _OTHER),
    ("no newline after the last row", _TWO.rstrip()),
    ("no newline after the last row", "1 0 4\n1 1 3\n4 2 2", _OTHER.rstrip()),
    ("a weight written as 2.0", "2.0 1 3\n1.0 3 1\n"),
    ("a weight with a fraction", "2.5 1 3\n1.75 3 1\n"),
    ("a weight below 1", "0.5 1 3\n2 2 2\n0.25 3 1\n"),
    ("rows out of order", "1 3 1\n2 1 3\n"),
    ("rows out of order", "1 1 3\n2 4 0\n3 0 4\n4 3 1\n5 2 2\n"),
    ("rows that differ only further on", "1 2 2 0\n2 2 0 2\n3 2 1 1\n"),
    ("a repeated row", "1 1 3\n2 1 3\n4 3 1\n"),
    ("a repeated row", "3 1 3\n1 2 2\n2 1 3\n5 3 1\n"),
    ("counts of two digits", "1 2 10\n2 9 3\n3 10 2\n4 11 1\n"),
    ("counts of three digits", "1 9 291\n2 30 270\n3 200 100\n"),
    ("counts above 255", "1 1 299\n2 256 44\n3 260 40\n"),
    ("45 rows", _LONG),
)
_PRINTING = (
    ("twelve individuals", *[_TWO, _OTHER] * 6),
    ("weights that need rounding", "1.3333 1 3\n2.6667 3 1\n"),
    ("large weights", "1234.5 1 3\n100 3 1\n"),
)
_REMARKS = (
    ("Windows line endings (CRLF)", "a.in", _TWO.replace("\n", "\r\n")),
    ("blanks at the ends of lines", "a.in", _TWO.replace("\n", "  \n")),
    ("a file called 2.in", "2.in", _TWO),
)
# Parents' lengths: equal, the course's own 3 against 2, and tails of either parity on either side.
_LENGTHS = ((2, 2), (4, 4), (3, 3), (3, 2), (4, 2), (2, 5), (1, 4), (6, 3))
_PARTS = {
    frozenset(): Part.READING,
    frozenset({OperationKind.DROP}): Part.DROP,
    frozenset({OperationKind.CROSS}): Part.CROSSOVER,
    frozenset({OperationKind.ORDER}): Part.ORDER,
}


def _text(entry: Entry) -> str:
    """A whole weight has no point, so that a program that reads it as an int gets further."""
    lines = (" ".join([format_number(weight), *map(str, counts)]) for counts, weight in entry.rows)
    return "\n".join(lines) + ("\n" if entry.final_newline else "")


def input_of(run: Run, part: str | None = None, about: str = "") -> TestInput:
    """A run as a command and files. By default, its operations decide its part."""
    command = command_of(run)
    part = part or _PARTS.get(frozenset(each.kind for each in run.operations), Part.SEQUENCE)
    files = tuple(zip(command.files, map(_text, run.entries), strict=True))
    return TestInput(str(part), about, tuple(command.arguments), files)


def _written(part: Part, about: str, *texts: str, then: str = "") -> TestInput:
    values = ("3", "2", "1")[: len(texts[0].splitlines()[0].split()) - 1]
    files = tuple((f"{chr(ord('a') + n)}.in", text) for n, text in enumerate(texts))
    return TestInput(part.value, about, (*values, *dict(files), *then.split()), files)


def _runs(rng: random.Random) -> Iterator[Run]:
    yield from (mistake.example for mistake in MISTAKES)
    yield from (_plain_run(rng, lengths, "") for lengths in ([1] * 8, [6, 3, 4, 2, 5], [3, 5]))
    yield from (_reading_run(rng) for _ in range(4))

    yield from (_drop_run(rng) for _ in range(3))
    yield _plain_run(rng, [2] * 6, "-d 2 -d 3")

    yield from (_plain_run(rng, [*lengths, 2], "-x 2", 40) for lengths in _LENGTHS)
    yield from (_plain_run(rng, [rows] * 3, "-x 2", rows + 1) for rows in (2, 3, 4))
    yield from (_plain_run(rng, [2] * (n + 1), f"-x {n}", 40) for n in (3, 4, 5))
    yield from (_crossover_run(rng) for _ in range(6))
    yield _plain_run(rng, [3, 4, 2], "-x 2 -x 4")

    for size in (2, 3, 3, 4, 4, 5):
        yield _without_ties(partial(_order_run, rng, size))
    yield from (_order_run(rng, size) for size in (4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10))
    yield from (_order_run(rng, size, weighted=True) for size in (3, 4, 5, 6))
    # Clones tie whatever the scoring.
    yield _run_of(Game([2, 1], 2), [((each, 1.0),) for each in ((0, 2), (2, 0)) * 2], "-o")
    for size in (2, 3, 3, 4, 5, 6):
        yield _without_ties(partial(_plain_run, rng, [rng.randint(2, 4)] * size, "-o"))

    yield from (_sequence_run(rng, shape) for shape in (*range(8), 0, 0, 1, 1, 2, 2))


def _under_valgrind(rng: random.Random) -> Iterator[TestInput]:
    """Few, as valgrind is slow to start, so each does as much as it can."""
    generations = _plain_run(rng, [5, 2, 6, 3, 1, 4], "-o -d 1 -x 4 -o -d 3 -x 2 -d 1 -o", 7)
    yield input_of(generations, Part.MEMORY, "whole generations")
    repeats = "2 9 9 2\n1 0 0 20\n1 9 9 2\n"
    yield _written(Part.MEMORY, "long files with repeats", _LONG, repeats, then="a.in -x 2")


@lru_cache(maxsize=4)
def inputs(seed: int) -> list[TestInput]:
    """In the order of the parts. The same seed gives the same inputs."""
    rng = random.Random(seed)
    valid = [
        *(_written(Part.READING, *each) for each in _READING),
        *(_written(Part.PRINTING, *each) for each in _PRINTING),
        *map(input_of, _runs(rng)),
        # More than the 100 that a fixed array might hold.
        _written(Part.CROSSOVER, "a population of 122", *["1 1 3\n", "2 3 1\n"] * 6, then="-x 11"),
    ]
    remarks = [
        TestInput(REMARK, about, ("3", "2", name), ((name, text),))
        for about, name, text in _REMARKS
    ]
    everything = dict.fromkeys([*valid, *_under_valgrind(rng), *BAD_INPUTS])
    return [
        *sorted(everything, key=lambda test_input: list(Part).index(Part(test_input.part))),
        *remarks,
    ]
