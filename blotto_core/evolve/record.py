"""An evolution as figures a generation, for charts. Any generation can be had again by replay."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from blotto_core import limits
from blotto_core.distribution import mean_units
from blotto_core.evolve.loop import Evolution, Generation
from blotto_core.evolve.measures import Exploitability, payoffs_against
from blotto_core.evolve.settings import PRESETS, Settings
from blotto_core.game import Allocation, Game, Objective
from blotto_core.payoff import Floats
from blotto_core.pool import distinct_allocations
from blotto_core.strategy import Strategy, mixture

_KEEP_EVERY = 100


@dataclass(frozen=True)
class Record:
    fitness: tuple[float, float, float]
    """The worst, the median and the best."""
    exploitability: tuple[float, float] | None
    """Of the leader and of the population's mixture."""
    allocations: int
    strategies: int
    units: Floats
    best_result: float


def exact_exploitability(game: Game, objective: Objective) -> Exploitability | None:
    """For this objective if that is quick, else for score, else not at all."""
    measures = (Exploitability(game, each) for each in (objective, Objective.SCORE))
    return next((measure for measure in measures if measure.is_quick), None)


class Recording:
    def __init__(self, evolution: Evolution, start: Sequence[Strategy] = ()) -> None:
        self.evolution = evolution
        self.exploitability = exact_exploitability(evolution.game, evolution.judge.objective)
        self.records: list[Record] = []
        self._kept: list[Generation] = []
        self._take(evolution.first(start))

    @property
    def is_full(self) -> bool:
        return self.latest.number >= limits.RECORDED_GENERATIONS.most

    def _take(self, generation: Generation) -> None:
        self.latest = generation
        if generation.number % _KEEP_EVERY == 0:
            self._kept.append(generation)
        crowd, fitness, gaps = mixture(generation.members), generation.fitness, None
        if self.exploitability:
            leader, population = self.exploitability([generation.members[0], crowd]).tolist()
            gaps = leader, population
        spread = fitness[-1], float(np.median(fitness)), fitness[0]
        self.records.append(
            Record(
                spread,
                gaps,
                len(crowd),
                len(set(generation.members)),
                mean_units(crowd),
                generation.best_result,
            )
        )

    def advance(self) -> None:
        limits.RECORDED_GENERATIONS.check(self.latest.number + 1)
        self._take(self.evolution.after(self.latest))

    def generation(self, number: int) -> Generation:
        if number == self.latest.number:
            return self.latest
        block, offset = divmod(number, _KEEP_EVERY)
        return next(islice(self.evolution.onward(self._kept[block]), offset, None))


@dataclass(frozen=True)
class Trial:
    """One preset and seed: running records over each generation's leader and best so far."""

    preset: str
    allocations_tried: Floats
    exploitability: Floats | None
    against_field: Floats


def compare_presets(
    game: Game,
    base: Settings,
    presets: Sequence[str],
    seeds: int,
    generations: int,
    start: Sequence[Strategy],
    field: Strategy | None,
) -> Iterator[Trial]:
    objective = Objective(base.objective)
    measure = exact_exploitability(game, objective)
    for seed in range(seeds):
        for preset in presets:
            evolution = Evolution(
                game, replace(PRESETS[preset], objective=objective, seed=base.seed + seed), field
            )
            tried: set[Allocation] = set()
            counts: list[int] = []
            champions: list[Strategy] = []
            for generation in islice(evolution.onward(evolution.first(start)), generations + 1):
                tried.update(distinct_allocations(generation.members))
                counts.append(len(tried))
                champions += generation.members[0], generation.best
            gaps = np.minimum.accumulate(measure(champions))[1::2] if measure else None
            payoffs = payoffs_against(game, champions, evolution.judge.field, objective)
            yield Trial(preset, np.array(counts, float), gaps, np.maximum.accumulate(payoffs)[1::2])
