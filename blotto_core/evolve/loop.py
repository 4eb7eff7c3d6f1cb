"""A generational genetic algorithm with elitism (Holland, 1975; De Jong, 1975).

Each generation seeds its own random numbers, so any generation fixes all that follow it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from blotto_core.evolve.fitness import FitnessEvaluator, Ladder
from blotto_core.evolve.hooks import (
    Crossover,
    Fitness,
    Mutation,
    Operators,
    checked_child,
    checked_children,
)
from blotto_core.evolve.operators import (
    CROSSOVERS,
    MUTATIONS,
    SELECTIONS,
    newcomer,
    shake,
    within_bounds,
)
from blotto_core.evolve.settings import MOST_ROWS, Settings
from blotto_core.game import Game
from blotto_core.population import Population
from blotto_core.solve.arguments import (
    check_type,
    checked_opponent,
    checked_strategies,
)
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy, from_legal_rows

# After one mutation, each further one follows with this chance.
_ANOTHER_MUTATION = 0.4


class Child(NamedTuple):
    dealt: Strategy
    """As crossover left it."""
    mutations: tuple[str, ...]
    grown: Strategy


class Mating(NamedTuple):
    parents: tuple[int, int]
    """Their places in the last generation, 0 the best."""
    is_crossed: bool
    children: tuple[Child, ...]


@dataclass(frozen=True)
class Breeding:
    """How one generation's members were made from the last."""

    elite: tuple[Strategy, ...]
    others: tuple[Strategy, ...]
    """Newcomers, and any shaken copy of the best."""
    matings: tuple[Mating, ...]
    size: int

    def first_place(self, mating: int) -> int:
        """Where that mating's first child stands, before the new generation is ranked."""
        return len(self.elite) + len(self.others) + 2 * mating

    @property
    def members(self) -> tuple[Strategy, ...]:
        children = (child.grown for mating in self.matings for child in mating.children)
        return (*self.elite, *self.others, *children)[: self.size]


@stored("number members fitness best best_result measure _ladder _peak _stalled")
@dataclass(frozen=True)
class Generation:
    """One generation of an evolution, and the best strategy up to it."""

    number: int
    members: tuple[Strategy, ...]
    """Best first."""
    fitness: tuple[float, ...]
    best: Strategy
    """The best of all generations so far, by `measure`."""
    best_result: float
    measure: str
    """What `best_result` is: exploitability (lower is better), a payoff, or your fitness."""
    _ladder: Ladder
    _peak: float
    _stalled: int


class Evolution:
    """The steps of the algorithm, for one game and its settings."""

    def __init__(
        self,
        game: Game,
        settings: Settings,
        field: Strategy | None = None,
        own: Operators | None = None,
    ) -> None:
        self.game, self.settings, self.own = game, settings, own or Operators()
        self.evaluator = FitnessEvaluator(game, settings, field, self.own.fitness)

    def _rng(self, number: int) -> Random:
        return Random(f"{self.settings.seed}/{number}")

    def _newcomers(self, count: int, rng: Random) -> list[Strategy]:
        return [newcomer(self.game, self.settings.rows, rng) for _ in range(count)]

    def first(self, start: Sequence[Strategy] = ()) -> Generation:
        """Generation 0: these strategies, or random ones if there are none."""
        members = list(Population(self.game, start)) or self._newcomers(
            self.settings.size, self._rng(0)
        )
        return self._ranked(members, None)

    def breed(self, last: Generation) -> Breeding:
        """The next generation's members, not yet ranked, with where each came from."""
        settings, rng = self.settings, self._rng(last.number + 1)
        if self._restarts_after(last):
            return Breeding((), tuple(self._newcomers(settings.size, rng)), (), settings.size)
        elite = last.members[: settings.elite]
        others = [shake(self.game, last.members[0], rng)] if settings.shake else []
        others += self._newcomers(settings.newcomers, rng)
        places = range(len(elite) + len(others), settings.size, 2)
        matings = tuple(self._mating(last.members, rng) for _ in places)
        return Breeding(elite, tuple(others), matings, settings.size)

    def after(self, last: Generation) -> Generation:
        """The next generation."""
        return self._ranked(self.breed(last).members, last)

    def onward(self, generation: Generation) -> Iterator[Generation]:
        """This generation and all that follow, without end."""
        while True:
            yield generation
            generation = self.after(generation)

    def _restarts_after(self, last: Generation) -> bool:
        return 0 < self.settings.restart_after <= last._stalled

    def _mating(self, ranked: Sequence[Strategy], rng: Random) -> Mating:
        settings = self.settings
        first, second = (SELECTIONS[settings.selection](len(ranked), rng) for _ in range(2))
        pair = [ranked[first], ranked[second]]
        if is_crossed := rng.random() < settings.crossover_rate:
            pair = self._crossed(pair[0], pair[1], rng)
        return Mating((first, second), is_crossed, tuple(self._mutated(each, rng) for each in pair))

    def _crossed(self, first: Strategy, second: Strategy, rng: Random) -> list[Strategy]:
        if self.own.crossover:
            return checked_children(self.game, self.own.crossover(first, second, rng))
        return CROSSOVERS[self.settings.crossover](first, second, rng)

    def _mutation(self, child: Strategy, rng: Random) -> tuple[str, Strategy]:
        if self.own.mutation:
            return "your own", checked_child(self.game, self.own.mutation(child, rng), "mutation")
        name = rng.choice(self.settings.mutations)
        return name, MUTATIONS[name](child, rng)

    def _mutated(self, dealt: Strategy, rng: Random) -> Child:
        settings, child, mutations = self.settings, dealt, []
        chance = settings.mutation_rate if settings.mutations or self.own.mutation else 0
        while rng.random() < chance:
            name, child = self._mutation(child, rng)
            mutations.append(name)
            chance = _ANOTHER_MUTATION
        if len(child) > MOST_ROWS:
            child = from_legal_rows(sorted(child.rows, key=lambda row: -row[1])[:MOST_ROWS])
        return Child(dealt, tuple(mutations), within_bounds(child))

    def _ranked(self, members: Sequence[Strategy], last: Generation | None) -> Generation:
        ladder = (
            self.evaluator.ladder_after(last._ladder, last.members[0], last.fitness[0])
            if last
            else self.evaluator.first_ladder
        )
        ranked, fitness, best, result = self.evaluator.rank(members, ladder)
        if last and not self.evaluator.is_better(result, last.best_result):
            best, result = last.best, last.best_result
        peak, stalled = fitness[0], 0
        if last and not self._restarts_after(last) and peak <= last._peak:
            peak, stalled = last._peak, last._stalled + 1
        number = last.number + 1 if last else 0
        return Generation(
            number, ranked, fitness, best, result, self.evaluator.measure, ladder, peak, stalled
        )


def evolve(
    game: Game,
    settings: Settings,
    *,
    start: Sequence[Strategy] | Population = (),
    field: Strategy | Population | None = None,
    fitness: Fitness | None = None,
    crossover: Crossover | None = None,
    mutation: Mutation | None = None,
) -> Iterator[Generation]:
    """Generations without end, from number 0: `start`, or random strategies without one.

    `field` is the opponent for field fitness and the ladder's first rung; by default, archetypes.

    Your own functions replace those parts of the settings, whose rates still apply:
    `fitness(strategy)` returns a number, the higher the better; `crossover(first, second, rng)`
    two strategies; and `mutation(strategy, rng)` one. Draw from `rng` and the seed fixes the run.
    """
    check_type("game", game, Game)
    check_type("settings", settings, Settings)
    opponent = None if field is None else checked_opponent("field", field)
    evolution = Evolution(game, settings, opponent, Operators(fitness, crossover, mutation))
    return evolution.onward(evolution.first(checked_strategies("start", start)))
