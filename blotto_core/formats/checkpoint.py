"""An evolution's checkpoint: all that the next generation depends on, as JSON."""

from dataclasses import dataclass
from typing import Any

import msgspec

from blotto_core import limits
from blotto_core.errors import BlottoError, error_location
from blotto_core.evolve.fitness import Ladder
from blotto_core.evolve.loop import Generation
from blotto_core.evolve.settings import Settings
from blotto_core.formats.course_file import course_from_tables, course_tables
from blotto_core.formats.versioned import Envelope, decode_versioned, format_name
from blotto_core.game import Game
from blotto_core.population import Population
from blotto_core.strategy import Rows, Strategy

VERSION = 2
_KIND = "checkpoint"


@dataclass(frozen=True)
class Checkpoint:
    """An evolution between two generations, ready to resume."""

    game: Game
    settings: Settings
    field: Strategy | None
    last_generation: int | None
    """Where the run was told to stop, unless it was given a time."""
    generation: Generation


class _Stored(Envelope, forbid_unknown_fields=True):
    values: tuple[int, ...]
    units: int
    settings: Settings
    field: Rows | None
    last_generation: int | None
    number: int
    members: list[Rows]
    fitness: tuple[float, ...]
    best: Rows
    best_result: float
    measure: str
    rung: int
    opponent: Rows
    peak: float
    stalled: int
    course: dict[str, Any] = msgspec.field(default_factory=dict)


def format_checkpoint(checkpoint: Checkpoint) -> bytes:
    now = checkpoint.generation
    stored = _Stored(
        format=format_name(_KIND),
        version=VERSION,
        values=checkpoint.game.values,
        units=checkpoint.game.units,
        settings=checkpoint.settings,
        field=checkpoint.field.rows if checkpoint.field else None,
        last_generation=checkpoint.last_generation,
        number=now.number,
        members=[member.rows for member in now.members],
        fitness=now.fitness,
        best=now.best.rows,
        best_result=now.best_result,
        measure=now.measure,
        rung=now._ladder.rung,
        opponent=now._ladder.opponent.rows,
        peak=now._peak,
        stalled=now._stalled,
        course=course_tables(checkpoint.game.course),
    )
    data = msgspec.json.encode(stored)
    with error_location("the checkpoint would be too large to resume from"):
        limits.FILE_BYTES.check(len(data))
    return data


def parse_checkpoint(data: bytes, source: str) -> Checkpoint:
    stored = decode_versioned(data, source, _KIND, VERSION, _Stored)
    with error_location(source):
        game = Game(stored.values, stored.units, course=course_from_tables(stored.course))
        members = tuple(Population(game, map(Strategy, stored.members)))
        if not members or len(members) != len(stored.fitness) or stored.number < 0:
            raise BlottoError("this checkpoint is damaged: some of its population is missing")
        best, opponent = Strategy(stored.best), Strategy(stored.opponent)
        field = Strategy(stored.field) if stored.field else None
        for each in filter(None, (best, opponent, field)):
            game.check(each[0][0])
    results = stored.fitness, best, stored.best_result, stored.measure
    state = Ladder(stored.rung, opponent), stored.peak, stored.stalled
    generation = Generation(stored.number, members, *results, *state)
    return Checkpoint(game, stored.settings, field, stored.last_generation, generation)
