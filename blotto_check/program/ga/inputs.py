"""The test inputs that every BlottoGA is given: seeded random runs, written files and bad input.

Each part's inputs depend on the other parts as little as they can. So their files are plain, except
for `reading`: sorted, with no repeats, whole weights, single digits and a last newline. A course's
own rules add inputs that tell them from the published ones.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice

from blotto_check.mistakes import MISTAKES
from blotto_check.mistakes.course import changed_battle_rules
from blotto_check.mistakes.model import Model, Part
from blotto_check.output.examples import file_text, fitted, shows
from blotto_check.output.random_runs import RandomRuns, has_ties, run_of, without_ties
from blotto_check.output.replay import PreparedRun
from blotto_check.program.ga.robustness import BAD_INPUTS
from blotto_check.program.runs import REMARK, TestInput
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import OperationKind
from blotto_core.formats.exports import command_of
from blotto_core.game import Game
from blotto_core.rules import Course

_TELLING_RUNS, _RUNS_SEARCHED = 4, 600

_TWO = "1 1 3\n2 3 1\n"
_OTHER = "3 0 4\n1 2 2\n"
# More than the 100 that a fixed array might hold.
_MANY_ROWS = [f"{n % 3 + 1} {n // 9} {n % 9} {20 - n // 9 - n % 9}\n" for n in range(120)]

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
    ("a long file", "".join(_MANY_ROWS)),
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


def input_of(run: Run, part: str | None = None, about: str = "") -> TestInput:
    """A run as a command and files. By default, its operations decide its part."""
    command = command_of(run)
    part = part or _PARTS.get(frozenset(each.kind for each in run.operations), Part.SEQUENCE)
    files = tuple(zip(command.files, map(file_text, run.entries), strict=True))
    return TestInput(str(part), about, tuple(command.arguments), files)


def _written(part: Part, about: str, *texts: str, then: str = "") -> TestInput:
    values = ("3", "2", "1")[: len(texts[0].splitlines()[0].split()) - 1]
    files = tuple((f"{chr(ord('a') + n)}.in", text) for n, text in enumerate(texts))
    return TestInput(part.value, about, (*values, *dict(files), *then.split()), files)


def _runs(make: RandomRuns) -> Iterator[Run]:
    yield from (mistake.example for mistake in MISTAKES)
    yield from (make.plain(lengths, "") for lengths in ([1] * 8, [6, 3, 4, 2, 5], [3, 5]))
    yield from (make.reading() for _ in range(4))

    yield from (make.drop() for _ in range(3))
    yield make.plain([2] * 6, "-d 2 -d 3")

    yield from (make.plain([*lengths, 2], "-x 2", 40) for lengths in _LENGTHS)
    yield from (make.plain([rows] * 3, "-x 2", rows + 1) for rows in (2, 3, 4))
    yield from (make.plain([2] * (n + 1), f"-x {n}", 40) for n in (3, 4, 5))
    yield from (make.crossover() for _ in range(6))
    yield make.plain([3, 4, 2], "-x 2 -x 4")

    for size in (2, 3, 3, 4, 4, 5):
        yield without_ties(partial(make.order, size))
    yield from (make.order(size) for size in (4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10))
    yield from (make.order(size, weighted=True) for size in (3, 4, 5, 6))
    # Clones tie whatever the scoring.
    yield run_of(Game([2, 1], 2), [((each, 1.0),) for each in ((0, 2), (2, 0)) * 2], "-o")
    for size in (2, 3, 3, 4, 5, 6):
        yield without_ties(partial(make.plain, [make.rng.randint(2, 4)] * size, "-o"))

    yield from (make.sequence(shape) for shape in (*range(8), 0, 0, 1, 1, 2, 2))


def _under_valgrind(rng: random.Random) -> TestInput:
    """Valgrind is slow to start, so one run has a long file, repeated rows and two generations."""
    # Its 4 7 9 meets the long file's in their second child, whatever the seed and the crossover.
    repeats = "2 9 9 2\n1 4 7 9\n1 9 9 2\n"
    # These beat every row of the long file, whose children would make an -o slow.
    stock = [f"{n % 3 + 1} {5 + n} {15 - n} 0\n" for n in range(7)]
    short = ("".join(rng.sample(stock, rows)) for rows in (5, 2, 6, 3, 1))
    operations = "-x 2 -d 2 -o -x 3 -d 1 -o"
    long = "".join(_MANY_ROWS[:45])
    return _written(Part.MEMORY, "whole generations", long, repeats, *short, then=operations)


@lru_cache(maxsize=4)
def _telling_runs(seed: int, course: Course) -> dict[frozenset[str], list[Run]]:
    """For each of the battle's own rules, and for all, runs that the published ones get wrong."""
    make, changed = RandomRuns(random.Random(seed), course), changed_battle_rules(course)

    def telling(keys: frozenset[str]) -> list[Run]:
        tried = (make.order(3 + n % 3) for n in range(_RUNS_SEARCHED))
        untied = (run for run in tried if not has_ties(PreparedRun(run)))
        wrong = filter(partial(shows, Model(course, published_rules=keys)), untied)
        return list(islice(wrong, _TELLING_RUNS))

    groups = dict.fromkeys(map(frozenset, [*zip(changed), changed]))
    return {keys: telling(keys) for keys in groups if keys}


def warnings(seed: int, course: Course) -> list[str]:
    """A sentence for each of the course's rules that no input tells from the published one."""
    return [
        'ties = "nobody" changes no winner under these rules, so no test can tell whether a '
        "program follows it."
        if key == "ties" and not course.battle.first_to
        else f"We found no input on which the course's {key} changes an order. A program that "
        "ignores this rule can pass every test."
        for key in changed_battle_rules(course)
        if not _telling_runs(seed, course)[frozenset([key])]
    ]


def _fitted(test_input: TestInput, course: Course) -> TestInput:
    files = dict(test_input.files)
    arguments, texts = fitted(test_input.arguments, [*files.values()], course)
    return replace(test_input, arguments=arguments, files=tuple(zip(files, texts, strict=True)))


@lru_cache(maxsize=4)
def inputs(seed: int, course: Course) -> list[TestInput]:
    """In the order of the parts. The same seed gives the same inputs."""
    make = RandomRuns(random.Random(seed), course)
    to_122 = "-x 11" if course.ga.pairs == "all" else "-x 11 -x 31 -x 16"
    valid = [
        *(_written(Part.READING, *each) for each in _READING),
        *(_written(Part.PRINTING, *each) for each in _PRINTING),
        *map(input_of, _runs(make)),
        *(input_of(run) for runs in _telling_runs(seed, course).values() for run in runs),
        # More than the 100 that a fixed array might hold.
        _written(Part.CROSSOVER, "a population of 122", *["1 1 3\n", "2 3 1\n"] * 6, then=to_122),
    ]
    remarks = [
        TestInput(REMARK, about, ("3", "2", name), ((name, text),))
        for about, name, text in _REMARKS
    ]
    everything = [*valid, _under_valgrind(make.rng), *BAD_INPUTS]
    everything.sort(key=lambda test_input: list(Part).index(Part(test_input.part)))
    return list(dict.fromkeys(_fitted(each, course) for each in (*everything, *remarks)))
