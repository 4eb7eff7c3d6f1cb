"""The sample runs, and finding a pasted command's files among them and the uploads."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from blotto_core.errors import BlottoError
from blotto_core.formats.command import Command, parse_typed_command
from blotto_core.formats.text import base_name
from blotto_core.formats.workspace import Saved, parse_saved
from blotto_core.genetic.run import Run
from blotto_core.importing.any_file import read_any
from blotto_core.importing.intake import take_in
from blotto_core.roster import Roster
from blotto_ui.paths import SAMPLES


@dataclass(frozen=True)
class Sample:
    folder: str
    title: str
    about: str
    command: str

    @cached_property
    def files(self) -> dict[str, bytes]:
        return {path.name: path.read_bytes() for path in (SAMPLES / self.folder).glob("*.in")}

    @cached_property
    def run(self) -> Run:
        return parse_typed_command(self.command).load(self.files.__getitem__)


@cache
def samples() -> dict[str, Sample]:
    tables = tomllib.loads((SAMPLES / "samples.toml").read_text(encoding="utf-8"))
    return {folder: Sample(folder, **table) for folder, table in tables.items()}


@cache
def generated_class() -> Roster:
    path = SAMPLES / "generated_class.csv"
    return take_in(read_any(path.read_bytes(), path.name)).roster(range(1, 11))


@cache
def lessons() -> list[Saved]:
    paths = sorted((SAMPLES / "lessons").glob("*.json"))
    return [parse_saved(path.read_bytes(), path.name) for path in paths]


def load_pasted(command: Command, uploads: Mapping[str, bytes]) -> tuple[Run, str]:
    """The command's run, and where its files came from. No path is opened on the server."""
    wanted = [name for name in dict.fromkeys(map(base_name, command.files)) if name not in uploads]
    sample = max(
        samples().values(),
        key=lambda each: (
            sum(name in each.files for name in wanted),
            each.run.game.battlefields == len(command.values),
        ),
    )
    files = {**sample.files, **uploads}
    paths: dict[str, str] = {}

    def read(path: str) -> bytes:
        name = base_name(path)
        if paths.setdefault(name, path).removeprefix("./") != path.removeprefix("./"):
            raise BlottoError(f"{paths[name]} and {path} share a base name; rename one of them")
        if name not in files:
            raise BlottoError(f"{path}: not among the uploads or the samples; upload it first")
        return files[name]

    run = command.load(read)
    if not wanted:
        return run, "Loaded the command with your uploaded files."
    return run, f"Loaded the command, taking {', '.join(wanted)} from the sample “{sample.title}”."
