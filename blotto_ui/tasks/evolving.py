"""Tasks for the full genetic algorithm."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from blotto_core.evolve.hooks import Operators
from blotto_core.evolve.loop import Evolution, Generation
from blotto_core.evolve.recording import (
    PresetRun,
    Recording,
    begin_recording,
    compare_runs,
    record_onward,
)
from blotto_core.evolve.settings import PRESETS, Settings
from blotto_core.game import Game
from blotto_core.stored_ids import stored
from blotto_core.strategy import Strategy
from blotto_ui.tasks.task import Task

SEEDS = 5
_COMPARED_GENERATIONS = 150
_SECONDS_A_GENERATION = 0.04
_QUICK_ROWS = 1_000


def _title(game: Game, settings: Settings) -> str:
    return f"An evolution by {settings.fitness} fitness for {settings.objective}, {game}"


@stored("game settings start field generations")
@dataclass(frozen=True)
class BeginEvolution(Task[Recording], stored_id="BeginEvolution"):
    game: Game
    settings: Settings
    start: tuple[Strategy, ...]
    field: Strategy | None
    generations: int

    @property
    def title(self) -> str:
        return _title(self.game, self.settings)

    def results(self) -> Iterator[Recording]:
        yield (first := begin_recording(self.game, self.settings, self.start, self.field))
        yield from islice(record_onward(first), self.generations)


@stored("so_far generations")
@dataclass(frozen=True)
class Evolve(Task[Recording], stored_id="Evolve"):
    so_far: Recording
    generations: int | None = None
    """None goes on until it is stopped, slowly enough to watch."""

    @property
    def is_quick(self) -> bool:
        rows = sum(map(len, self.so_far.latest.members))
        is_light = rows <= _QUICK_ROWS and self.so_far.settings.fitness != "exploitability"
        return self.generations == 1 and is_light

    @property
    def is_reusable(self) -> bool:
        return False

    @property
    def title(self) -> str:
        return _title(self.so_far.game, self.so_far.settings)

    def results(self) -> Iterator[Recording]:
        yield self.so_far
        due = time.monotonic()
        for recording in islice(record_onward(self.so_far), self.generations):
            time.sleep(max(0, due - time.monotonic()))
            due = time.monotonic() + _SECONDS_A_GENERATION
            yield recording


@stored("game settings field landmark number")
@dataclass(frozen=True)
class ReplayGeneration(Task[Generation], stored_id="ReplayGeneration"):
    game: Game
    settings: Settings
    field: Strategy | None
    keyframe: Generation
    number: int

    @property
    def is_quick(self) -> bool:
        return self.keyframe.number == self.number

    def results(self) -> Iterator[Generation]:
        onward = Evolution(self.game, self.settings, self.field).onward(self.keyframe)
        yield from islice(onward, self.number - self.keyframe.number + 1)


@stored("game presets objective seed start field")
@dataclass(frozen=True)
class ComparePresets(Task[tuple[PresetRun, ...]], stored_id="ComparePresets"):
    game: Game
    presets: tuple[str, ...]
    objective: str
    seed: int
    start: tuple[Strategy, ...]
    field: Strategy | None

    @property
    def title(self) -> str:
        return f"A comparison of {', '.join(self.presets)} for {self.objective}, {self.game}"

    def results(self) -> Iterator[tuple[PresetRun, ...]]:
        presets = {
            name: (replace(PRESETS[name], objective=self.objective), Operators())
            for name in self.presets
        }
        seeds = range(self.seed, self.seed + SEEDS)
        runs: tuple[PresetRun, ...] = ()
        for run in compare_runs(
            self.game, presets, seeds, _COMPARED_GENERATIONS, self.start, self.field
        ):
            yield (runs := (*runs, run))
