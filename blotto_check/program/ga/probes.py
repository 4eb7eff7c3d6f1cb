"""The inputs that every BlottoGA is given, and their text."""

import random
from collections.abc import Iterator
from functools import lru_cache, partial

from blotto_check.mistakes import MISTAKES
from blotto_check.mistakes.parts import Part
from blotto_check.program.examination import REMARK, Probe
from blotto_check.program.ga import runs
from blotto_check.program.ga.bad_input import BAD_INPUTS
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import OperationKind
from blotto_core.formats.exports import command_of
from blotto_core.formats.text import format_number
from blotto_core.game import Game
from blotto_core.roster import Entry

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


def probe_of(run: Run, part: str | None = None, about: str = "") -> Probe:
    command = command_of(run)
    part = part or _PARTS.get(frozenset(each.kind for each in run.operations), Part.SEQUENCE)
    files = tuple(zip(command.files, map(_text, run.entries), strict=True))
    return Probe(str(part), about, tuple(command.arguments), files)


def _written(part: Part, about: str, *texts: str, then: str = "") -> Probe:
    values = ("3", "2", "1")[: len(texts[0].splitlines()[0].split()) - 1]
    files = tuple((f"{chr(ord('a') + n)}.in", text) for n, text in enumerate(texts))
    return Probe(part.value, about, (*values, *dict(files), *then.split()), files)


def _runs(rng: random.Random) -> Iterator[Run]:
    yield from (mistake.example for mistake in MISTAKES)
    yield from (runs.plain_run(rng, lengths, "") for lengths in ([1] * 8, [6, 3, 4, 2, 5], [3, 5]))
    yield from (runs.reading_run(rng) for _ in range(4))

    yield from (runs.drop_run(rng) for _ in range(3))
    yield runs.plain_run(rng, [2] * 6, "-d 2 -d 3")

    yield from (runs.plain_run(rng, [*lengths, 2], "-x 2", 40) for lengths in _LENGTHS)
    yield from (runs.plain_run(rng, [rows] * 3, "-x 2", rows + 1) for rows in (2, 3, 4))
    yield from (runs.plain_run(rng, [2] * (n + 1), f"-x {n}", 40) for n in (3, 4, 5))
    yield from (runs.crossover_run(rng) for _ in range(6))
    yield runs.plain_run(rng, [3, 4, 2], "-x 2 -x 4")

    for size in (2, 3, 3, 4, 4, 5):
        yield runs.without_ties(partial(runs.order_run, rng, size))
    yield from (runs.order_run(rng, size) for size in (4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10))
    yield from (runs.order_run(rng, size, weighted=True) for size in (3, 4, 5, 6))
    # Clones tie whatever the scoring.
    yield runs.run_of(Game([2, 1], 2), [((each, 1.0),) for each in ((0, 2), (2, 0)) * 2], "-o")
    for size in (2, 3, 3, 4, 5, 6):
        yield runs.without_ties(partial(runs.plain_run, rng, [rng.randint(2, 4)] * size, "-o"))

    yield from (runs.sequence_run(rng, shape) for shape in (*range(8), 0, 0, 1, 1, 2, 2))


def _under_valgrind(rng: random.Random) -> Iterator[Probe]:
    """Few, as valgrind is slow to start, so each does as much as it can."""
    generations = runs.plain_run(rng, [5, 2, 6, 3, 1, 4], "-o -d 1 -x 4 -o -d 3 -x 2 -d 1 -o", 7)
    yield probe_of(generations, Part.MEMORY, "whole generations")
    repeats = "2 9 9 2\n1 0 0 20\n1 9 9 2\n"
    yield _written(Part.MEMORY, "long files with repeats", _LONG, repeats, then="a.in -x 2")


@lru_cache(maxsize=4)
def probes(seed: int) -> list[Probe]:
    """In the order of the parts. The same seed gives the same inputs."""
    rng = random.Random(seed)
    valid = [
        *(_written(Part.READING, *each) for each in _READING),
        *(_written(Part.PRINTING, *each) for each in _PRINTING),
        *map(probe_of, _runs(rng)),
        # More than the 100 that a fixed array might hold.
        _written(Part.CROSSOVER, "a population of 122", *["1 1 3\n", "2 3 1\n"] * 6, then="-x 11"),
    ]
    remarks = [
        Probe(REMARK, about, ("3", "2", name), ((name, text),)) for about, name, text in _REMARKS
    ]
    everything = dict.fromkeys([*valid, *BAD_INPUTS, *_under_valgrind(rng)])
    return [*sorted(everything, key=lambda probe: list(Part).index(Part(probe.part))), *remarks]
