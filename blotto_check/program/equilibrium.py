"""Checking a student's Blotto: the inputs for --find and --verify, its answers, and the report."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from blotto_check.mistakes.equilibrium import EQUILIBRIUM_MISTAKES, OTHER
from blotto_check.program.assignments import OUT_OF_TIME, Assignment, cause_of, starter_code_message
from blotto_check.program.runs import Rerun, TestInput, TestRun
from blotto_check.report.model import (
    Example,
    NamedMistake,
    PartResult,
    PartStatus,
    ProgramReport,
    Verdict,
)
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.equilibrium_csv import format_equilibrium, parse_equilibrium
from blotto_core.formats.text import parse_decimal, parse_whole
from blotto_core.game import Game, Objective, share_out
from blotto_core.limits import Limit
from blotto_core.rules import PUBLISHED, Course
from blotto_core.solve import best_response, find_equilibrium
from blotto_core.solve.equilibrium import DEFAULT_TOLERANCE
from blotto_core.solve.verification import Verification, checked_tolerance, verify
from blotto_core.strategy import Strategy, from_legal_rows

REQUIRED = ("find-win", "find-score", "verify-win", "verify-score")
OPTIONAL = ("lottery", "tolerance")

_SOLVED_TO = 1e-9
_CLEAR_MISS = 1e-3


def _games(rng: random.Random) -> list[Game]:
    """Smallest first. No battlefield is worth half the points, which would make win trivial."""
    low = rng.randint(2, 4)
    return [
        Game([1, 1, 1], 5),
        Game(rng.sample([low, low + 1, low + 2], 3), rng.randint(7, 12)),
        Game(rng.sample([2, 3, 4, 5], 4), rng.randint(5, 7)),
        Game([1, 2, 3, 4], 10),
    ]


@lru_cache(maxsize=32)
def _solved(game: Game, objective: Objective) -> Strategy:
    return find_equilibrium(game, objective, tolerance=_SOLVED_TO).strategy


def exploitability(game: Game, strategy: Strategy, objective: Objective) -> float:
    return best_response(game, strategy, objective).exploitability


def _nudged(game: Game, objective: Objective, gain: float) -> Strategy:
    """An equilibrium with some probability moved to one of its rows, until about `gain` is lost."""
    exact = _solved(game, objective)
    row = max(exact.allocations, key=lambda a: exploitability(game, Strategy.pure(a), objective))

    def moved(share: float) -> Strategy:
        return from_legal_rows([*((a, chance * (1 - share)) for a, chance in exact), (row, share)])

    low, high = 0.0, 0.5
    for _ in range(32):
        middle = (low + high) / 2
        is_short = exploitability(game, moved(middle), objective) < gain
        low, high = (middle, high) if is_short else (low, middle)
    return from_legal_rows((a, round(chance, 13)) for a, chance in moved(high) if chance > 1e-12)


def _find(part: str, game: Game, objective: Objective, *extra: str) -> TestInput:
    words = ("--find", *extra, f"--{objective}", "--units", *map(str, (game.units, *game.values)))
    return TestInput(part, f"a game of {game.allocation_count} allocations", words)


def _verify(
    part: str, about: str, game: Game, objective: Objective, strategy: Strategy, *extra: str
) -> TestInput:
    words = ("--verify", *extra, f"--{objective}", *map(str, game.values))
    return TestInput(part, about, words, stdin=format_equilibrium(strategy))


def _verifications(games: list[Game], objective: Objective) -> Iterator[TestInput]:
    part, other = f"verify-{objective}", OTHER[objective]
    for game in games:
        yield _verify(part, "a true equilibrium", game, objective, _solved(game, objective))
    even = Strategy.pure(share_out(games[0].units, games[0].values))
    yield _verify(part, "a single allocation", games[0], objective, even)
    # All on the poorest battlefield, at either end. Nearly any test rejects these.
    for step in (1, -1):
        game = replace(games[-1], values=games[-1].values[::step])
        worst = Strategy.pure((game.units, 0, 0, 0)[::step])
        yield _verify(part, "a very bad strategy", game, objective, worst)
    for game, gain in ((games[0], 2e-3), (games[1], 2e-5)):
        yield _verify(part, "a near miss", game, objective, _nudged(game, objective, gain))
    for game in games[2:]:
        if exploitability(game, strategy := _solved(game, other), objective) > _CLEAR_MISS:
            yield _verify(part, f"an equilibrium for {other}", game, objective, strategy)


def _optional_inputs(game: Game) -> Iterator[TestInput]:
    lottery, win = Objective.LOTTERY, Objective.WIN
    yield _find("lottery", game, lottery)
    yield _verify("lottery", "a true equilibrium", game, lottery, _solved(game, lottery))
    yield _verify("lottery", "an equilibrium for win", game, lottery, _solved(game, win))
    for objective in Objective:
        for size, gain, tolerance in (("loose", 1e-3, "0.01"), ("tight", 3e-7, "0.00000001")):
            about, near = f"a {size} tolerance", _nudged(game, objective, gain)
            yield _verify("tolerance", about, game, objective, near, "--tolerance", tolerance)
        yield _find("tolerance", game, objective, "--tolerance", "0.001")


@lru_cache(maxsize=4)
def inputs(seed: int) -> list[TestInput]:
    games = _games(random.Random(seed))
    return [
        *(_find(f"find-{each}", game, each) for each in OTHER for game in games),
        *(test_input for each in OTHER for test_input in _verifications(games, each)),
        *_optional_inputs(games[0]),
    ]


_ALLOCATIONS = Limit(300, "allocations in a game that a program is tried on")
_UNITS = Limit(300, "units in a game that a program is tried on")
_PASSED = "PASSED"


@dataclass(frozen=True)
class Answer:
    test_run: TestRun
    finds: bool
    game: Game
    objective: Objective
    tolerance: float
    strategy: Strategy | None
    """The one that it was given or, for --find, the one that it printed."""
    unreadable: str | None = None

    @cached_property
    def truth(self) -> Verification | None:
        if self.strategy is None:
            return None
        return verify(self.game, self.strategy, self.objective, self.tolerance)

    @property
    def claims_equilibrium(self) -> bool:
        return self.finds or _PASSED in self.test_run.outcome.output

    def under(self, objective: Objective) -> "Answer":
        return replace(self, objective=objective)

    def printing(self, output: str) -> "Answer":
        """The answer if the program had printed this instead."""
        outcome = replace(self.test_run.outcome, output=output)
        return _answer_of(replace(self.test_run, outcome=outcome))

    @property
    def fault(self) -> str | None:
        outcome = self.test_run.outcome
        if outcome.died or (self.finds and outcome.refused):
            return f"Your program {outcome.failure}."
        if not self.truth:
            return f"We cannot read your output as a strategy: {self.unreadable}."
        if self.truth.passed in (None, self.claims_equilibrium):
            return None
        if self.finds:
            return self.truth.reason
        said = "printed" if self.claims_equilibrium else "did not print"
        return f"Your program {said} {_PASSED}. {self.truth.reason}"

    @property
    def is_misprinted(self) -> bool:
        """Right to pass a strategy, but with more than the one word."""
        extra = self.test_run.outcome.output.strip() != _PASSED
        return not self.finds and self.claims_equilibrium and extra and not self.fault


def _take_option(words: list[str], option: str) -> str | None:
    if option not in words[:-1]:
        return None
    words.pop(place := words.index(option))
    return words.pop(place)


def _answer_of(test_run: TestRun) -> Answer:
    words = list(test_run.input.arguments)
    given = _take_option(words, "--tolerance") or str(DEFAULT_TOLERANCE)
    tolerance = checked_tolerance(float(parse_decimal(given, "the tolerance", "a number")))
    units = _take_option(words, "--units")
    if len(words) < 3:
        raise BlottoError("an input names no game; expected a task, an objective and values")
    objective, values = Objective(words[1].lstrip("-")), [parse_whole(each) for each in words[2:]]
    strategy = unreadable = None
    if units is None:
        strategy = parse_equilibrium(test_run.input.stdin, "an input", len(values)).strategy
    game = Game(values, strategy.units if strategy else parse_whole(units or ""))
    _UNITS.check(game.units)
    _ALLOCATIONS.check(game.allocation_count)
    if units is not None:
        try:
            printed = parse_equilibrium(test_run.outcome.output, "output", len(values), game.units)
            strategy = printed.strategy
        except BlottoError as error:
            unreadable = str(error)
    return Answer(test_run, units is not None, game, objective, tolerance, strategy, unreadable)


_ONE_WORD = "For an equilibrium, your program should print PASSED and nothing else."


def _result(name: str, answers: Sequence[Answer], all_ran: bool) -> PartResult:
    if wrong := [each for each in answers if each.fault]:
        first = wrong[0]
        example = Example(
            first.test_run, f"The input is {first.test_run.input.about}. {first.fault}"
        )
        detail = f"Wrong on {len(wrong)} of {counted(len(answers), 'input')}."
        crashed = any(each.test_run.outcome.died for each in wrong)
        known = (each for each in EQUILIBRIUM_MISTAKES if name in REQUIRED and not crashed)
        if mistake := next((each for each in known if each.fits(answers)), None):
            named = NamedMistake(mistake.id, mistake.explanation, mistake.where, example)
            return PartResult(name, PartStatus.FAIL, detail, (named,))
        causes = tuple(sorted({cause_of(each.test_run) for each in wrong}))
        return PartResult(name, PartStatus.FAIL, detail, example=example, causes=causes)
    if misprinted := next((each for each in answers if each.is_misprinted), None):
        example = Example(misprinted.test_run, _ONE_WORD, "PASSED\n")
        return PartResult(
            name,
            PartStatus.FAIL,
            "The answers are right, but are not printed as required.",
            example=example,
            causes=("format",),
        )
    if not answers or not all_ran:
        return PartResult(name, PartStatus.BLOCKED, OUT_OF_TIME)
    return PartResult(name, PartStatus.PASS, f"Right on {counted(len(answers), 'input')}.")


def _is_written(answers: Sequence[Answer]) -> bool:
    """An optional part counts as written if it ever gives a strategy or a PASSED."""
    return any(each.truth and each.claims_equilibrium for each in answers)


def _optional_result(result: PartResult, answers: Sequence[Answer]) -> PartResult:
    if not _is_written(answers):
        result = PartResult(
            result.name,
            PartStatus.SKIPPED,
            "Your program does not seem to have this optional feature.",
        )
    return replace(result, optional=True)


def make_report(test_runs: Sequence[TestRun], rerun: Rerun | None) -> ProgramReport:
    by_part = {
        name: [_answer_of(t) for t in test_runs if t.input.part == name and t.outcome.ran]
        for name in (*REQUIRED, *OPTIONAL)
    }
    if not _is_written(by_part["lottery"]):
        by_part["tolerance"] = [each for each in by_part["tolerance"] if each.objective in OTHER]
    required = [answer for name in REQUIRED for answer in by_part[name]]
    if not required:
        raise BlottoError("the program was not run on any valid input. Run the check again")
    starter_code = starter_code_message([answer.test_run for answer in required])
    parts = []
    for name, answers in by_part.items():
        all_ran = all(test_run.outcome.ran for test_run in test_runs if test_run.input.part == name)
        result = _result(name, answers, all_ran)
        if starter_code and result.mistakes:
            result = replace(result, mistakes=(), example=result.mistakes[0].example)
        if starter_code and result.status == PartStatus.FAIL:
            result = replace(result, causes=("starter-code",))
        parts.append(_optional_result(result, answers) if name in OPTIONAL else result)

    wrong = {name: sum(bool(each.fault) for each in by_part[name]) for name in REQUIRED}
    statuses = {part.status for part in parts if not part.optional}
    verdict = Verdict.UNDECIDED if PartStatus.BLOCKED in statuses else Verdict.MATCH
    if PartStatus.FAIL in statuses:
        verdict = Verdict.MISMATCH if any(wrong.values()) else Verdict.FORMAT
    report = ProgramReport(
        "equilibrium",
        verdict,
        tuple(parts),
        outputs=len(required),
        wrong=sum(wrong.values()),
        unexplained=sum(wrong.get(part.name, 0) for part in parts if not part.mistakes),
        starter_code=starter_code,
    )
    named = tuple(report.mistakes)
    return replace(report, explanations=(named,) if named else ())


ASSIGNMENT = Assignment(
    name="equilibrium",
    points=dict.fromkeys(REQUIRED, 25) | dict.fromkeys(OPTIONAL, 0),
    seconds=30,
    runs_are_quick=False,
    inputs=inputs,
    make_report=make_report,
)


def assignment_for(course: Course) -> Assignment:
    """It is the same under every course."""
    warning = "The equilibrium assignment keeps the published rules, so the course's are not used."
    return ASSIGNMENT if course == PUBLISHED else replace(ASSIGNMENT, warnings=lambda _: [warning])
