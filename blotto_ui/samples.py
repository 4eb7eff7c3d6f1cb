"""The sample runs, class and lessons. Their entries are marked, so that none passes for work."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from blotto_core.course_ga.engine import Run
from blotto_core.formats.command import parse_typed_command
from blotto_core.game import Game
from blotto_core.roster import Roster
from blotto_core.rules import PUBLISHED
from blotto_core.workspace.document import Document
from blotto_core.workspace.saved_file import parse_workspace
from blotto_ui.paths import SAMPLES

FIRST_SAMPLE = "first_run"


@dataclass(frozen=True)
class Sample:
    folder: str
    title: str
    about: str
    command: str
    battlefields: Sequence[str] = ()

    @cached_property
    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in (SAMPLES / self.folder).glob("*.in")}

    @cached_property
    def run(self) -> Run:
        run = parse_typed_command(self.command).load(self.files.__getitem__).as_sample()
        return replace(run, game=Game(run.game.values, run.game.units, self.battlefields))


@cache
def samples() -> dict[str, Sample]:
    """Each sample run, by its folder's name."""
    tables = tomllib.loads((SAMPLES / "samples.toml").read_text(encoding="utf-8"))
    return {folder: Sample(folder, **table) for folder, table in tables.items()}


def opening_sample() -> Run:
    """What a new visitor sees before they have set up anything."""
    return samples()[FIRST_SAMPLE].run


@cache
def generated_class() -> Roster:
    """A made-up class, for trying the Tournament page."""
    # Slow to import, and the course site's first view needs neither.
    from blotto_core.importing.any_file import read_any
    from blotto_core.importing.entries import import_entries

    path = SAMPLES / "generated_class.csv"
    return import_entries(read_any(path.read_bytes(), path.name)).roster(range(1, 11)).as_sample()


@cache
def lessons() -> list[Document]:
    """The ready lessons, each with its run."""
    paths = sorted((SAMPLES / "lessons").glob("*.json"))
    documents = (parse_workspace(path.read_bytes(), path.name).document for path in paths)
    return [replace(each, run=each.run.as_sample()) for each in documents]


def _ready_runs() -> list[Run]:
    return [*(each.run for each in samples().values()), *(each.run for each in lessons())]


def is_sample_game(run: Run) -> bool:
    """Whether the run holds nothing of the visitor's, not even values that they entered."""
    run = run.under(PUBLISHED)
    only_samples = bool(run.entries) and all(entry.is_sample for entry in run.entries)
    return only_samples and any(
        each.game == run.game and not set(each.entries).isdisjoint(run.entries)
        for each in _ready_runs()
    )


def is_sample_operations(run: Run) -> bool:
    """Whether the operations came with a sample that the run still holds some of."""
    return any(
        each.operations == run.operations and not set(each.entries).isdisjoint(run.entries)
        for each in _ready_runs()
    )
