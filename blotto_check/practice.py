"""Practice problems: made from a seed, small enough to do by hand, and marked with hints.

A hint comes from the checker's catalogue: the problem is solved again under each known mistake.
"""

import random
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from blotto_check.mistakes.course import known_variants, reworded
from blotto_check.mistakes.model import Mistake, Model
from blotto_check.output.children import parse_children
from blotto_check.output.diagnosis import population_of
from blotto_check.output.replay import PreparedRun
from blotto_check.report.outline import Listings, Section
from blotto_core.course_ga.engine import Run, run_operations
from blotto_core.course_ga.operations import format_operations, parse_operations
from blotto_core.errors import BlottoError, counted, quoted
from blotto_core.formats.population_text import format_population, format_row
from blotto_core.formats.text import as_decimal, is_number, parse_allocation, parse_whole
from blotto_core.game import Allocation, Game, format_allocation, random_allocation
from blotto_core.matchup import Battle, format_expected_wins, terms
from blotto_core.population import tie_groups
from blotto_core.roster import Entry
from blotto_core.rules import PUBLISHED, Course
from blotto_core.solve.listing import all_allocations
from blotto_core.strategy import Rows, Strategy

LARGEST_SEED = 999_999
_NAMES = "XYZ"
_TRIES, _PICKY_TRIES = 400, 60
_MOST_LISTED, _LARGEST_DENOMINATOR, _LONGEST_ANSWER = 40, 24, 5_000
_MOST_HINTS = 3
_HALF = Fraction(1, 2)
_HALVES = (
    " In this course, crossover cuts a parent of n rows after its first n/2 rows, rounded down. "
    "The first child gets the first parent's front and the second parent's back. The second child "
    "gets the rest."
)


class Marking(NamedTuple):
    is_right: bool
    message: str


def exact_wins(game: Game, own: Strategy, other: Strategy) -> Fraction:
    """The expected wins of `own`, as a fraction."""
    return sum((term.wins for term in terms(game, own, other, slice(None))), Fraction(0))


def _mistaken_models(course: Course) -> Iterator[tuple[Mistake, Model]]:
    return ((each, Model(course, **variant.changes)) for each, variant in known_variants(course))


def _mistaken_wins(
    game: Game, strategies: Sequence[Strategy], other: Strategy
) -> Iterator[tuple[Mistake, list[float]]]:
    """What each strategy wins against `other`, under each known mistake in counting wins."""
    everyone = [*strategies, other]
    prepared = PreparedRun(Run(game, tuple(Entry("", each.rows) for each in everyone)))
    correct = prepared.correct
    for mistake, model in _mistaken_models(game.course):
        if (model.scoring, model.divisor) != (correct.scoring, correct.divisor):
            loaded = map(correct.load, prepared.run.entries)
            owners, rows, chances = prepared.pool.shares(
                [each._replace(total_weight=model.divisor(each)) for each in loaded]
            )
            masses = np.zeros((len(everyone), len(prepared.pool.array)))
            masses[owners, rows] = chances
            wins = masses[:-1] @ prepared.table(model.scoring) @ masses[-1]
            yield mistake, wins.round(9).tolist()


@dataclass(frozen=True)
class Problem(ABC):
    run: Run

    kind: ClassVar[str]
    """Its stored id."""
    title: ClassVar[str]
    row_counts: ClassVar[tuple[int, ...]]
    """How many rows each of its strategies is dealt."""
    operations: ClassVar[str] = ""
    example: ClassVar[str]
    """How an answer is written."""

    @property
    @abstractmethod
    def question(self) -> str:
        """What is asked, and how to write the answer."""

    @property
    @abstractmethod
    def answer(self) -> Any:
        """The one right answer, in the form that `read` gives."""

    @property
    @abstractmethod
    def answer_text(self) -> str:
        """The answer for a key. Typed in as it is, it is marked right."""

    @abstractmethod
    def read(self, text: str) -> Any:
        """A typed answer. Raises BlottoError if it cannot be read."""

    @abstractmethod
    def mistaken_answers(self) -> Iterator[tuple[Mistake, Any]]:
        """What known mistakes would answer, whether or not that differs."""

    @property
    def is_sound(self) -> bool:
        """Whether it has one right answer, in tidy numbers."""
        return True

    @property
    def is_instructive(self) -> bool:
        """Whether it has the trap that its kind is about. Some rules allow none."""
        return True

    def agrees(self, given: Any, answer: Any) -> bool:
        return bool(given == answer)

    def hand_hints(self, given: Any) -> Iterator[str]:
        """For mistakes that people make on paper, and that are not in the catalogue."""
        return iter(())

    def advice(self, given: Any) -> str:
        """For a wrong answer that no known mistake gives."""
        return "Try again, or look at the worked solution."

    @classmethod
    def _game(cls, course: Course, rng: random.Random) -> Game:
        size = course.battle.battlefields or 4 + bool(course.battle.streak)
        values = sorted((rng.randint(1, 5) for _ in range(size)), reverse=True)
        return Game(values, 6 + 2 * min(course.battle.units_to_take(0, 0), 20), course=course)

    @classmethod
    def random(cls, course: Course, rng: random.Random) -> Self:
        game, entries = cls._game(course, rng), []
        # Drawn from a few, so that strategies share allocations and rows merge.
        pool = list(dict.fromkeys(random_allocation(game, rng) for _ in range(6)))
        for name, count in zip(_NAMES, cls.row_counts, strict=False):
            allocations = sorted(rng.sample(pool, min(count, len(pool))))
            weights = [rng.randint(1, 3) if count > 1 else 1 for _ in allocations]
            entries.append(Entry(name, Strategy(zip(allocations, weights, strict=True)).rows))
        return cls(Run(game, tuple(entries), parse_operations(cls.operations.split())))

    @property
    def section(self) -> Section:
        """The problem as a student sees it."""
        game, is_mixed = self.run.game, max(self.row_counts) > 1
        setting = (
            f"The battlefields are worth {', '.join(map(str, game.values))}. Each player has "
            f"{counted(game.units, 'unit')}."
        )
        rows = {
            entry.name: [
                format_row(row, 0) if is_mixed else format_allocation(row[0]) for row in entry.rows
            ]
            for entry in self.run.entries
        }
        setting += " Each row is an allocation and its weight." * is_mixed
        if self.operations and game.course.ga.crossover == "halves":
            setting += _HALVES
        return Section(self.title, [setting, Listings(rows), self.question])

    def mark(self, text: str) -> Marking:
        """Raises BlottoError if the answer cannot be read."""
        if len(text) > _LONGEST_ANSWER:
            raise BlottoError(f"this is too long; expected at most {_LONGEST_ANSWER:,} characters")
        given = self.read(text.strip())
        if self.agrees(given, self.answer):
            return Marking(True, "Right.")
        fitting = (each for each, answer in self.mistaken_answers() if self.agrees(given, answer))
        mistakes = [reworded(each, self.run.game.course) for each in dict.fromkeys(fitting)]
        hints = list(self.hand_hints(given))
        hints += [
            f"We {'also ' * (n > 0)}get your answer from a program that {each.does}. "
            f"It should {each.should}."
            for n, each in enumerate(mistakes, len(hints))
        ]
        return Marking(False, f"Not yet. {' '.join(hints[:_MOST_HINTS]) or self.advice(given)}")


class WhoWins(Problem):
    kind, title, row_counts, example = "battle", "Who wins?", (1, 1), "X, Y or draw"
    question = "Who wins this battle? Answer X, Y or draw."
    _RESULTS: ClassVar = {"X": 1, "Y": 0, "draw": 0.5}

    @property
    def battle(self) -> Battle:
        own, other = (each.allocations[0] for each in self.run.strategies)
        return Battle(self.run.game, own, other)

    @property
    def answer(self) -> Fraction:
        return self.battle.result

    @property
    def answer_text(self) -> str:
        return next(word for word, result in self._RESULTS.items() if result == self.answer)

    def read(self, text: str) -> float:
        found = re.fullmatch(r"(?:a )?(draw|tie)\.?|(x|y)(?: wins)?\.?", text.lower())
        if not found:
            raise BlottoError(f"we cannot read {quoted(text)}; expected {self.example}")
        return self._RESULTS["draw" if found[1] else found[2].upper()]

    @property
    def is_instructive(self) -> bool:
        """Some battlefield is not simply taken."""
        return any(each.how != "taken" for each in self.battle.fields)

    def mistaken_answers(self) -> Iterator[tuple[Mistake, float]]:
        own, other = self.run.strategies
        for mistake, (wins,) in _mistaken_wins(self.run.game, [own], other):
            # Counting points in place of wins names no winner.
            if mistake.id != "by-score":
                yield mistake, wins

    def advice(self, given: Any) -> str:
        return "Add up the values of the battlefields that each side takes. More points wins."


class ExpectedWins(Problem):
    kind, title, row_counts, example = "wins", "Expected wins", (2, 2), "5/16 or 0.313"
    question = "What are the expected wins of X against Y? Give a fraction, or three decimals."

    @cached_property
    def answer(self) -> Fraction:
        return exact_wins(self.run.game, *self.run.strategies)

    @property
    def answer_text(self) -> str:
        return format_expected_wins(self.run.game, *self.run.strategies).removeprefix("= ")

    @property
    def is_sound(self) -> bool:
        return self.answer.denominator <= _LARGEST_DENOMINATOR

    @property
    def is_instructive(self) -> bool:
        return self.answer.denominator > 2

    def read(self, text: str) -> Fraction | float:
        """A fraction is exact, and a decimal may be rounded. Of 7/12 = 0.583, the first counts."""
        first = re.split("[=≈]", text.lstrip("=≈ "))[0].strip()
        top, slash, bottom = (each.strip() for each in first.partition("/"))
        if slash and is_number(top) and is_number(bottom) and as_decimal(bottom):
            return Fraction(as_decimal(top)) / Fraction(as_decimal(bottom))
        if is_number(number := first.removesuffix("%").strip()):
            return float(as_decimal(number)) / (100 if first.endswith("%") else 1)
        raise BlottoError(f"we cannot read {quoted(text)}; expected a number like {self.example}")

    def agrees(self, given: Any, answer: Any) -> bool:
        # 0.666 and 0.667 both stand for 2/3, but 0.251 does not stand for 1/4.
        slack = 1e-8 if isinstance(given, Fraction) else 0.00099
        return bool(answer - slack < given < answer + slack)

    def mistaken_answers(self) -> Iterator[tuple[Mistake, float]]:
        own, other = self.run.strategies
        return ((each, wins) for each, (wins,) in _mistaken_wins(self.run.game, [own], other))

    def hand_hints(self, given: Any) -> Iterator[str]:
        if self.agrees(given, 1 - self.answer):
            yield "Those are the expected wins of Y against X."
        even = (Strategy((row, 1) for row in each.allocations) for each in self.run.strategies)
        if self.agrees(given, exact_wins(self.run.game, *even)):
            yield (
                "We get your answer if we leave out the weights. A row's probability is its weight "
                "divided by the total weight of its strategy."
            )

    def advice(self, given: Any) -> str:
        if self.answer - 0.01 < given < self.answer + 0.01:
            return "That is close. Give the exact fraction, or three decimals."
        return "For each pair of rows, multiply both probabilities by the result: 1, 1/2 or 0."


class ShortRun(Problem):
    kind, title, operations = "run", "A short run", "-o -x 2 -d 1"
    row_counts: ClassVar[tuple[int, ...]] = 2, 2, 1
    example = "[4, 2, 1, 1] 2\n[5, 3, 0, 0] 1\n\n[2, 2, 2, 2] 3\n..."
    _HOW = "Write one row on each line, with a blank line between individuals."
    _FIRST_ASKED: ClassVar[int] = 0

    @property
    def question(self) -> str:
        operations = format_operations(self.run.operations)
        return f"The population is X, Y, Z. What is it after {operations}? {self._HOW}"

    @cached_property
    def answer(self) -> tuple[Rows, ...]:
        members = run_operations(self.run.population, self.run.operations)
        return tuple(each.rows for each in members[self._FIRST_ASKED :])

    @property
    def answer_text(self) -> str:
        return format_population(self.answer, self.run.game.course.ga.decimals).strip()

    @property
    def is_sound(self) -> bool:
        return all(len(group) == 1 for group in tie_groups(self.run.population.fitness()))

    @property
    def is_instructive(self) -> bool:
        """-o changes who is first, and the child is new."""
        first, *parents, child = self.answer
        return first != self.run.entries[0].rows and child not in (first, *parents)

    def read(self, text: str) -> tuple[Rows, ...]:
        transcript = parse_children(text, "your answer", self.run.game)
        if transcript.set_aside or not transcript.individuals:
            found = transcript.set_aside[0].text if transcript.set_aside else text
            row = format_row(self.run.entries[0].rows[0], 0)
            raise BlottoError(f"we cannot read {quoted(found)}; expected a row like {row}")
        return transcript.individuals

    def mistaken_answers(self) -> Iterator[tuple[Mistake, tuple[Rows, ...]]]:
        prepared = PreparedRun(self.run)
        for mistake, model in _mistaken_models(prepared.course):
            if population := population_of(prepared, model):
                # As printed, because a mistake may make weights that nobody could type.
                printed = format_population(population, prepared.course.ga.decimals)
                yield mistake, self.read(printed)[self._FIRST_ASKED :]

    def _place(self, number: int) -> str:
        return f"individual {number}, counting from 0"

    def advice(self, given: tuple[Rows, ...]) -> str:
        if len(given) != len(self.answer):
            found = counted(len(given), "individual")
            return f"We found {found}, but expected {len(self.answer)}. {self._HOW}"
        wrong = next(n for n, rows in enumerate(given) if rows != self.answer[n])
        if tuple(sorted(given[wrong])) == self.answer[wrong]:
            return f"Sort the rows of {self._place(wrong)}. The smallest allocation comes first."
        return f"Look again at {self._place(wrong)}."


class TwoChildren(ShortRun):
    kind, title, row_counts, operations = "children", "The two children", (4, 2), "-x 2"
    _FIRST_ASKED = 2
    is_sound = True

    @property
    def question(self) -> str:
        return f"X is the first parent, and Y the second. What are their two children? {self._HOW}"

    @property
    def answer_text(self) -> str:
        return "\n\n".join("\n".join(format_row(row, 0) for row in rows) for rows in self.answer)

    @property
    def is_instructive(self) -> bool:
        """Two rows merge."""
        return sum(map(len, self.answer)) < self.run.row_count

    def _place(self, number: int) -> str:
        return f"the {('first', 'second')[number]} child"


class BestResponse(Problem):
    kind, title, row_counts, example = "response", "The best response", (3,), "2 1 1 no"
    question = (
        "Which allocation has the most expected wins against X? And so, is X an equilibrium? "
        "Give the allocation, and then yes or no."
    )

    @classmethod
    def _game(cls, course: Course, rng: random.Random) -> Game:
        """Small enough to list."""
        size = course.battle.battlefields or 3
        values = sorted((rng.randint(1, 5) for _ in range(size)), reverse=True)
        game = Game(values, 3 + min(course.battle.units_to_take(0, 0), 4), course=course)
        while game.units > 1 and game.allocation_count > _MOST_LISTED:
            game = replace(game, units=game.units - 1)
        return game

    @classmethod
    def random(cls, course: Course, rng: random.Random) -> Self:
        run = super().random(course, rng).run
        rows = run.entries[0].rows[-rng.randint(1, 3) :]
        # An equilibrium with a single best response has one row, and chance seldom finds one.
        if rng.randrange(3) == 0:
            rows = Strategy.pure([run.game.units] + [0] * (run.game.battlefields - 1)).rows
        return cls(replace(run, entries=(Entry(_NAMES[0], rows),)))

    @cached_property
    def listing(self) -> dict[Allocation, Fraction]:
        """Every allocation's expected wins against the strategy."""
        game, (strategy,) = self.run.game, self.run.strategies
        everything = map(tuple, all_allocations(game).tolist())
        return {each: exact_wins(game, Strategy.pure(each), strategy) for each in everything}

    @property
    def answer(self) -> tuple[Allocation, bool]:
        best = max(self.listing, key=self.listing.__getitem__)
        return best, self.listing[best] <= _HALF

    @property
    def answer_text(self) -> str:
        return f"{format_allocation(self.answer[0])} {'yes' if self.answer[1] else 'no'}"

    @property
    def is_sound(self) -> bool:
        return list(self.listing.values()).count(self.listing[self.answer[0]]) == 1

    def read(self, text: str) -> tuple[Allocation, bool]:
        if not (found := re.fullmatch(r"(.*\d.*?)\b(yes|no)\.?", text.lower(), re.DOTALL)):
            raise BlottoError(
                f"we cannot read {quoted(text)}; expected the allocation, and then yes or no"
            )
        return parse_allocation(found[1].rstrip(". "), self.run.game), found[2] == "yes"

    def mistaken_answers(self) -> Iterator[tuple[Mistake, tuple[Allocation, bool]]]:
        pure = [Strategy.pure(each) for each in self.listing]
        for mistake, wins in _mistaken_wins(self.run.game, pure, self.run.strategies[0]):
            for allocation, each in zip(self.listing, wins, strict=True):
                if each == max(wins) and allocation != self.answer[0]:
                    yield mistake, (allocation, each <= _HALF)

    def advice(self, given: tuple[Allocation, bool]) -> str:
        wins = f"{format_allocation(given[0])} has expected wins of {self.listing[given[0]]}"
        if given[0] != self.answer[0]:
            return f"{wins}, but another allocation has more."
        return f"{wins}, which is the best. X is an equilibrium only if nothing gets more than 1/2."


KINDS: dict[str, type[Problem]] = {
    each.kind: each for each in (WhoWins, ExpectedWins, TwoChildren, ShortRun, BestResponse)
}


def parse_seed(text: str) -> int:
    """The number of a set of problems, as typed."""
    if not 0 <= (seed := parse_whole(text.strip(), "the seed")) <= LARGEST_SEED:
        raise BlottoError(f"the seed is {seed}; expected 0 to {LARGEST_SEED:,}")
    return seed


@lru_cache(maxsize=64)
def make_problem(kind: str, seed: int, course: Course = PUBLISHED) -> Problem:
    """The same for everybody who has this seed and these rules."""
    rng, sound = random.Random(f"{kind} {seed}"), None
    for tries in range(_TRIES):
        problem = KINDS[kind].random(course, rng)
        if len(set(problem.run.strategies)) == len(problem.run.entries) and problem.is_sound:
            if problem.is_instructive:
                return problem
            sound = sound or problem
        if sound and tries >= _PICKY_TRIES:
            return sound
    raise BlottoError(
        f"{KINDS[kind].title}: under this course's rules, we found no small problem of this kind "
        "that has one right answer"
    )
