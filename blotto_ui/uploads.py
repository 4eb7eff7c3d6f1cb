"""Taking uploaded strategy files into a workspace: the good ones load, whatever the others do."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from blotto_core.errors import BlottoError, counted
from blotto_core.formats.text import base_name
from blotto_core.game import Game
from blotto_core.genetic.run import Run
from blotto_core.importing.any_file import Contents, read_any
from blotto_core.importing.intake import take_in
from blotto_ui.samples import samples
from blotto_ui.workspace import Workspace


@dataclass
class Receipt:
    messages: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def _default_values(battlefields: int, present: Game) -> tuple[int, ...]:
    """Files hold no values, so the present ones stay if they fit."""
    fits = battlefields == present.battlefields
    return present.values if fits else tuple(range(battlefields, 0, -1))


def read_files(files: Sequence[tuple[str, bytes | str]], errors: list[str]) -> list[Contents]:
    contents = []
    for name, data in files:
        try:
            contents += read_any(data, name)
        except BlottoError as error:
            errors.append(str(error))
    return contents


def take_files(workspace: Workspace, files: Sequence[tuple[str, bytes]], replace: bool) -> Receipt:
    receipt, game = Receipt(), workspace.game
    for name, data in files:
        workspace.keep_upload(base_name(name), data)
    shape = (None, None) if replace else (game.battlefields, game.units)
    intake = take_in(read_files(files, receipt.errors), *shape)
    receipt.errors += map(str, intake.set_aside)
    receipt.messages += intake.notes
    if not (loaded := intake.entries):
        return receipt
    amount = counted(len(loaded), "strategy", "strategies")
    if not replace:
        workspace.add_entries(loaded)
        receipt.messages.insert(0, f"Added {amount}.")
        return receipt
    run = intake.roster(_default_values(loaded[0].strategy.battlefields, game))
    values = " ".join(map(str, run.game.values))
    receipt.messages.append(f"Files hold no battlefield values: {values} stand in for yours.")
    untouched = any(workspace.run == sample.run for sample in samples().values())
    workspace.load(Run(run.game, run.entries, () if untouched else workspace.run.operations))
    receipt.messages.insert(0, f"Started a new population of {amount}.")
    return receipt
