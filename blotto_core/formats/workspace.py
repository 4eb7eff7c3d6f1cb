"""A workspace as one JSON file. docs/formats.md describes it; every version must keep opening."""

from dataclasses import dataclass
from typing import Literal

import msgspec

from blotto_core import limits
from blotto_core.errors import BlottoError, located
from blotto_core.evolve.settings import Settings
from blotto_core.formats.versioned import Envelope, decode_versioned, format_name
from blotto_core.game import Game
from blotto_core.genetic.operations import format_operations, parse_operations
from blotto_core.genetic.run import Run
from blotto_core.lesson import Lesson
from blotto_core.population import Population
from blotto_core.roster import Entry, Roster
from blotto_core.strategy import Strategy

VERSION = 1
_KIND = "workspace"


@dataclass(frozen=True)
class EvolveSetup:
    settings: Settings
    start: Literal["random", "population"] = "random"
    field: Literal["archetypes", "population", "class", "equilibrium"] = "archetypes"


@dataclass(frozen=True)
class Saved:
    run: Run
    step: int = 0
    tournament: Roster | None = None
    evolve: EvolveSetup | None = None
    set_aside: tuple[str, ...] = ()
    hide_names: bool = False
    lesson: Lesson | None = None


class _StoredEntry(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    rows: list[tuple[tuple[int, ...], float]]
    final_newline: bool = True


class _StoredPopulation(msgspec.Struct, forbid_unknown_fields=True):
    values: list[int]
    units: int
    strategies: list[_StoredEntry]


class _StoredWorkspace(Envelope, omit_defaults=True, forbid_unknown_fields=True):
    population: _StoredPopulation
    operations: str
    step: int
    tournament: _StoredPopulation | None = None
    evolve: EvolveSetup | None = None
    set_aside: tuple[str, ...] = ()
    hide_names: bool = False
    lesson: Lesson | None = None


def _stored(run: Roster) -> _StoredPopulation:
    entries = [_StoredEntry(each.name, list(each.rows), each.final_newline) for each in run.entries]
    return _StoredPopulation(list(run.game.values), run.game.units, entries)


def _restored(stored: _StoredPopulation) -> Roster:
    population = Population(Game(stored.values, stored.units))
    for position, each in enumerate(stored.strategies):
        with located(f"strategy {position}"):
            population.append(Strategy(each.rows))
    if not len(population):
        raise BlottoError("no strategies; expected at least one")
    entries = (Entry(each.name, tuple(each.rows), each.final_newline) for each in stored.strategies)
    return Roster(population.game, tuple(entries))


def format_saved(saved: Saved) -> bytes:
    data = msgspec.json.encode(
        _StoredWorkspace(
            format_name(_KIND),
            VERSION,
            _stored(saved.run),
            format_operations(saved.run.operations),
            saved.step,
            _stored(saved.tournament) if saved.tournament else None,
            saved.evolve,
            saved.set_aside,
            saved.hide_names,
            saved.lesson,
        )
    )
    # A file that could not be opened again must not be written.
    with located("the workspace is too large to save"):
        limits.FILE_BYTES.check(len(data))
    return data


def parse_saved(data: bytes | str, source: str) -> Saved:
    stored = decode_versioned(data, source, _KIND, VERSION, _StoredWorkspace)
    with located(source):
        start = _restored(stored.population)
        run = Run(start.game, start.entries, parse_operations(stored.operations.split()))
        if not 0 <= stored.step <= len(run.operations):
            raise BlottoError(f"the step is {stored.step}; expected 0 to {len(run.operations)}")
        tournament = _restored(stored.tournament) if stored.tournament else None
        if stored.lesson:
            stored.lesson.check(run)
        rest = stored.evolve, stored.set_aside, stored.hide_names, stored.lesson
        return Saved(run, stored.step, tournament, *rest)
