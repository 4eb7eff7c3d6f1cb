"""Tasks for the solvers, and for a population's dynamics."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from blotto_core.course_ga.engine import Run
from blotto_core.dynamics.leading_shares import LeadingShares, leading_shares
from blotto_core.game import Game, Objective, TwoSidedGame, sides_of
from blotto_core.population import Population
from blotto_core.solve.equilibrium import DEFAULT_TOLERANCE, Equilibrium, is_quick
from blotto_core.solve.response import QUICKLY_LISTED_WORK, Response, best_response, listing_work
from blotto_core.solve.run_exploitability import StepExploitability, run_exploitability
from blotto_core.solve.solution import BudgetValue, Solution, solution_steps, values_by_budget
from blotto_core.solve.verification import Verification, verify
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy
from blotto_core.tournament.match import Player, Round, duel
from blotto_core.tournament.nash_rating import NashRating, nash_rating
from blotto_ui.tasks.task import Task

SEARCHES = {10: "10 seconds", 60: "a minute", 600: "10 minutes"}
"""How long a near-equilibrium is searched for: at first, and each time that more is asked."""
_QUICK_ROWS = 2_000
_QUICK_NASH = 150
_QUICK_ROUNDS = 500


@stored("gaps found exact opponent value searches?")
@dataclass(frozen=True)
class Solving:
    gaps: tuple[float, ...]
    """The exploitability after each round."""
    found: Equilibrium | None = None
    """The first side's best so far. With the fields below, a `Solution` that is stored once."""
    exact: bool = True
    opponent: Strategy | None = None
    value: float | None = None
    searches: int = 0
    """How many searches have run to their end. Each one after is given longer."""

    @property
    def next_seconds(self) -> int:
        return list(SEARCHES)[min(self.searches, len(SEARCHES) - 1)]

    def solution(self, even_result: float) -> Solution | None:
        if not (found := self.found):
            return None
        value = even_result if self.value is None else self.value
        opponent = self.opponent or found.strategy
        return Solution(value, found.strategy, opponent, found.exploitability, self.exact)


@stored("game objective search_seconds")
@dataclass(frozen=True)
class FindEquilibrium(Task[Solving], stored_id="FindEquilibrium"):
    game: TwoSidedGame
    objective: Objective
    search_seconds: int = 10

    @property
    def is_quick(self) -> bool:
        return all(is_quick(side, self.objective) for side in sides_of(self.game))

    @property
    def title(self) -> str:
        return f"The equilibrium for {self.objective}, {self.game}"

    def results(self) -> Iterator[Solving]:
        return self._going_on(Solving(()))

    def continuing(self, so_far: Solving) -> Task[Solving]:
        return ContinueEquilibrium(self.game, self.objective, so_far.next_seconds, so_far)

    def _going_on(self, latest: Solving) -> Iterator[Solving]:
        start = latest.solution(self.game.game.even_result(self.objective))
        seconds, searches = self.search_seconds, latest.searches
        steps = solution_steps(self.game, self.objective, search_seconds=seconds, start=start)
        for best, _ in groupby(steps):  # A long round repeats its last result.
            opponent = None if best.opponent is best.strategy else best.opponent
            found = Equilibrium(best.strategy, best.exploitability)
            gaps = (*latest.gaps, best.exploitability)
            yield (latest := Solving(gaps, found, best.exact, opponent, best.value, searches))
        yield replace(latest, searches=searches + 1)


@stored("game objective search_seconds so_far")
@dataclass(frozen=True)
class ContinueEquilibrium(FindEquilibrium, stored_id="ContinueEquilibrium"):
    so_far: Solving = Solving(())

    def results(self) -> Iterator[Solving]:
        return self._going_on(self.so_far)


@stored("game objective")
@dataclass(frozen=True)
class ValueByBudget(Task[tuple[BudgetValue, ...]], stored_id="ValueByBudget"):
    game: Game
    objective: Objective

    @property
    def title(self) -> str:
        return f"The value for {self.objective} against each budget, {self.game}"

    def results(self) -> Iterator[tuple[BudgetValue, ...]]:
        points: tuple[BudgetValue, ...] = ()
        for point in values_by_budget(self.game, self.objective):
            yield (points := (*points, point))


@stored("game strategy objective")
@dataclass(frozen=True)
class Verify(Task[Verification], stored_id="Verify"):
    game: Game
    strategy: Strategy
    objective: Objective

    @property
    def is_quick(self) -> bool:
        return is_quick(self.game, self.objective) and len(self.strategy) <= _QUICK_ROWS

    def results(self) -> Iterator[Verification]:
        yield verify(self.game, self.strategy, self.objective, DEFAULT_TOLERANCE)


@stored("game opponent objective")
@dataclass(frozen=True)
class Respond(Task[Response], stored_id="Respond"):
    game: Game
    """With the responder's units."""
    opponent: Strategy
    objective: Objective = Objective.WIN

    @property
    def is_quick(self) -> bool:
        return listing_work(self.game, len(self.opponent)) <= QUICKLY_LISTED_WORK

    def results(self) -> Iterator[Response]:
        yield best_response(
            TwoSidedGame(self.game, self.opponent.units), self.opponent, self.objective
        )


@stored("points floor")
@dataclass(frozen=True)
class Track:
    points: tuple[StepExploitability, ...] = ()
    floor: float | None = None


@stored("run first_step objective")
@dataclass(frozen=True)
class TrackExploitability(Task[Track], stored_id="TrackExploitability"):
    run: Run
    first_step: int
    objective: Objective

    def results(self) -> Iterator[Track]:
        steps, track = range(self.first_step, len(self.run.operations) + 1), Track()
        for each in run_exploitability(self.run, steps, self.objective):
            if isinstance(each, StepExploitability):
                yield (track := Track((*track.points, each)))
            else:
                yield Track(track.points, each)


@stored("game strategies")
@dataclass(frozen=True)
class RateByNash(Task[NashRating], stored_id="RateByNash"):
    game: Game
    strategies: tuple[Strategy, ...]

    @property
    def is_quick(self) -> bool:
        return len(self.strategies) <= _QUICK_NASH

    def results(self) -> Iterator[NashRating]:
        yield nash_rating(self.game, self.strategies)


@stored("game first second rounds seed opponent_units")
@dataclass(frozen=True)
class Duel(Task[tuple[Round, ...]], stored_id="Duel"):
    game: Game
    first: Player
    second: Player
    rounds: int
    seed: int
    opponent_units: int | None = None

    @property
    def is_settled(self) -> bool:
        """Whether neither side adapts."""
        return isinstance(self.first, Strategy) and isinstance(self.second, Strategy)

    @property
    def is_quick(self) -> bool:
        return self.is_settled and self.rounds <= _QUICK_ROUNDS

    def results(self) -> Iterator[tuple[Round, ...]]:
        played: tuple[Round, ...] = ()
        for each in duel(
            self.game, self.first, self.second, self.rounds, self.seed, self.opponent_units
        ):
            yield (played := (*played, each))


_QUICK_DYNAMICS_ROWS, _QUICK_TIME = 100, 100


@stored("game strategies model until leader seed")
@dataclass(frozen=True)
class FollowShares(Task[LeadingShares], stored_id="FollowShares"):
    game: Game
    strategies: tuple[Strategy, ...]
    model: str
    until: int
    leader: int | None
    seed: int

    @property
    def is_quick(self) -> bool:
        return sum(map(len, self.strategies)) <= _QUICK_DYNAMICS_ROWS and self.until <= _QUICK_TIME

    def results(self) -> Iterator[LeadingShares]:
        population = Population(self.game, self.strategies)
        yield leading_shares(population, self.model, self.until, self.leader, self.seed)
