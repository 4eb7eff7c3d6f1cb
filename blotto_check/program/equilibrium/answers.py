"""One answer of a student's Blotto, judged by our verifier."""

from dataclasses import dataclass, replace
from functools import cached_property

from blotto_check.program.examination import Trial
from blotto_core.errors import BlottoError
from blotto_core.formats.equilibrium_csv import parse_equilibrium
from blotto_core.formats.text import parse_decimal, parse_whole
from blotto_core.game import Game, Objective
from blotto_core.limits import Limit
from blotto_core.solve.equilibrium import DEFAULT_TOLERANCE
from blotto_core.solve.verification import Verification, checked_tolerance, verify
from blotto_core.strategy import Strategy

_ALLOCATIONS = Limit(300, "allocations in a game that a program is tried on")
_UNITS = Limit(300, "units in a game that a program is tried on")
_PASSED = "PASSED"


@dataclass(frozen=True)
class Answer:
    trial: Trial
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
        return self.finds or _PASSED in self.trial.outcome.output

    def under(self, objective: Objective) -> "Answer":
        return replace(self, objective=objective)

    @property
    def fault(self) -> str | None:
        outcome = self.trial.outcome
        if outcome.died or (self.finds and outcome.refused):
            return f"The program {outcome.failure}."
        if not self.truth:
            return f"What it printed is not a strategy: {self.unreadable}."
        if self.truth.passed in (None, self.claims_equilibrium):
            return None
        if self.finds:
            return self.truth.reason
        said = "printed" if self.claims_equilibrium else "did not print"
        return f"It {said} {_PASSED}. {self.truth.reason}"

    @property
    def is_misprinted(self) -> bool:
        """Right to pass a strategy, but with more than the one word."""
        extra = self.trial.outcome.output.strip() != _PASSED
        return not self.finds and self.claims_equilibrium and extra and not self.fault


def _take_option(words: list[str], option: str) -> str | None:
    if option not in words[:-1]:
        return None
    words.pop(place := words.index(option))
    return words.pop(place)


def answer_of(trial: Trial) -> Answer:
    words = list(trial.probe.arguments)
    given = _take_option(words, "--tolerance") or str(DEFAULT_TOLERANCE)
    tolerance = checked_tolerance(float(parse_decimal(given, "the tolerance", "a number")))
    units = _take_option(words, "--units")
    if len(words) < 3:
        raise BlottoError("an input names no game; expected a task, an objective and values")
    objective, values = Objective(words[1].lstrip("-")), [parse_whole(each) for each in words[2:]]
    strategy = unreadable = None
    if units is None:
        strategy = parse_equilibrium(trial.probe.stdin, "an input", len(values)).strategy
    game = Game(values, strategy.units if strategy else parse_whole(units or ""))
    _UNITS.check(game.units)
    _ALLOCATIONS.check(game.allocation_count)
    if units is not None:
        try:
            printed = parse_equilibrium(trial.outcome.output, "output", len(values), game.units)
            strategy = printed.strategy
        except BlottoError as error:
            unreadable = str(error)
    return Answer(trial, units is not None, game, objective, tolerance, strategy, unreadable)
