"""An evolution as figures a generation, for charts. Any generation can be had again by replay."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from blotto_core import limits
from blotto_core.distribution import mean_units
from blotto_core.evolve.fitness import Exploitability, payoffs_against
from blotto_core.evolve.hooks import Operators
from blotto_core.evolve.loop import Evolution, Generation
from blotto_core.evolve.settings import Settings
from blotto_core.game import Allocation, Game, Objective
from blotto_core.pool import distinct_allocations
from blotto_core.scoring import Floats
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy, mixture

_KEYFRAME_EVERY = 300


@stored("fitness exploitability allocations strategies units best_result")
@dataclass(frozen=True)
class GenerationStatistics:
    fitness: tuple[float, float, float]
    """The worst, the median and the best."""
    exploitability: tuple[float, float] | None
    """Of the leader and of the population's mixture."""
    allocations: int
    strategies: int
    units: tuple[float, ...]
    best_result: float


def exact_exploitability(game: Game, objective: Objective) -> Exploitability | None:
    """For this objective if that is quick, else for score, else not at all."""
    measures = (Exploitability(game, each) for each in (objective, Objective.SCORE))
    return next((measure for measure in measures if measure.is_quick), None)


@stored("game settings field measured records landmarks latest")
@dataclass(frozen=True)
class Recording:
    """An evolution so far, with all that is needed to go on or to replay part of it."""

    game: Game
    settings: Settings
    field: Strategy | None
    measured: Objective | None
    """The objective of the records' exploitability, if they have one."""
    records: tuple[GenerationStatistics, ...]
    keyframes: tuple[Generation, ...]
    """A few generations, from number 0 on, to replay from."""
    latest: Generation

    @property
    def is_full(self) -> bool:
        return self.latest.number >= limits.RECORDED_GENERATIONS.most

    def up_to(self, generation: Generation) -> "Recording":
        """This recording as it was at an earlier generation."""
        keyframes = tuple(each for each in self.keyframes if each.number <= generation.number)
        records = self.records[: generation.number + 1]
        return replace(self, records=records, keyframes=keyframes, latest=generation)

    def keyframe_before(self, number: int) -> Generation:
        """The latest kept generation from which this number can be replayed."""
        return [each for each in (*self.keyframes, self.latest) if each.number <= number][-1]


def _statistics(
    generation: Generation, exploitability: Exploitability | None
) -> GenerationStatistics:
    mixed, fitness, gaps = mixture(generation.members), generation.fitness, None
    if exploitability:
        leader, population = exploitability([generation.members[0], mixed]).tolist()
        gaps = leader, population
    return GenerationStatistics(
        (fitness[-1], float(np.median(fitness)), fitness[0]),
        gaps,
        len(mixed),
        len(set(generation.members)),
        tuple(mean_units(mixed).tolist()),
        generation.best_result,
    )


def begin_recording(
    game: Game, settings: Settings, start: Sequence[Strategy] = (), field: Strategy | None = None
) -> Recording:
    """A recording of generation 0."""
    first = Evolution(game, settings, field).first(start)
    exploitability = exact_exploitability(game, Objective(settings.objective))
    measured = exploitability.objective if exploitability else None
    records = (_statistics(first, exploitability),)
    return Recording(game, settings, field, measured, records, (first,), first)


def record_onward(recording: Recording) -> Iterator[Recording]:
    """The recording after each further generation, until it is full."""
    evolution = Evolution(recording.game, recording.settings, recording.field)
    measured = recording.measured
    exploitability = Exploitability(recording.game, measured) if measured else None
    while not recording.is_full:
        latest, keyframes = evolution.after(recording.latest), recording.keyframes
        if latest.number % _KEYFRAME_EVERY == 0:
            keyframes += (latest,)
        records = (*recording.records, _statistics(latest, exploitability))
        yield (recording := replace(recording, records=records, keyframes=keyframes, latest=latest))


def history_rows(recording: Recording) -> Iterator[tuple[object, ...]]:
    """Headings, and then a row of figures for each generation."""
    score = "minus_exploitability" if recording.settings.fitness == "exploitability" else "payoff"
    yield (
        *("generation", f"worst_{score}", f"median_{score}", f"best_{score}"),
        *("best_so_far", "leader_exploitability"),
        *("population_exploitability", "distinct_allocations", "distinct_strategies"),
    )
    for number, each in enumerate(recording.records):
        gaps = each.exploitability or ("", "")
        yield number, *each.fitness, each.best_result, *gaps, each.allocations, each.strategies


@stored("preset allocations_tried exploitability against_field")
@dataclass(frozen=True)
class PresetRun:
    """One named algorithm and seed: the best that it had reached by each generation."""

    preset: str
    allocations_tried: Floats
    exploitability: Floats | None
    against_field: Floats


def _traced_run(
    name: str, evolution: Evolution, start: Sequence[Strategy], generations: int
) -> PresetRun:
    game, objective = evolution.game, evolution.evaluator.objective
    tried: set[Allocation] = set()
    counts: list[int] = []
    leaders: list[Strategy] = []
    for generation in islice(evolution.onward(evolution.first(start)), generations + 1):
        tried.update(distinct_allocations(generation.members))
        counts.append(len(tried))
        leaders += generation.members[0], generation.best
    measure = exact_exploitability(game, objective)
    gaps = np.minimum.accumulate(measure(leaders))[1::2] if measure else None
    payoffs = payoffs_against(game, leaders, evolution.evaluator.field, objective)
    return PresetRun(name, np.array(counts, float), gaps, np.maximum.accumulate(payoffs)[1::2])


def compare_runs(
    game: Game,
    algorithms: Mapping[str, tuple[Settings, Operators]],
    seeds: Iterable[int],
    generations: int,
    start: Sequence[Strategy],
    field: Strategy | None,
    cores: int = 1,
) -> Iterator[PresetRun]:
    """For each seed, a run of each named algorithm, in that order. -1 `cores` stands for all."""
    # Slow to import. Unlike multiprocessing, it can send a notebook's own functions to a process.
    from joblib import Parallel, delayed

    runs = [
        delayed(_traced_run)(
            name, Evolution(game, replace(settings, seed=seed), field, own), start, generations
        )
        for seed in seeds
        for name, (settings, own) in algorithms.items()
    ]
    yield from Parallel(cores, return_as="generator")(runs)
