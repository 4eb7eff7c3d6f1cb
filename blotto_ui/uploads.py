"""Taking uploaded strategy files into a workspace: the good ones load, whatever the others do."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from blotto_core.entry import Entry
from blotto_core.errors import BlottoError, counted, located
from blotto_core.formats.command import Run
from blotto_core.formats.population_text import is_population_text, parse_population
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.formats.text import base_name, decode
from blotto_core.game import Game
from blotto_core.population import Population
from blotto_ui.samples import samples
from blotto_ui.workspace import Workspace


@dataclass
class Receipt:
    messages: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def _read(name: str, data: bytes, game: Game | None, receipt: Receipt) -> list[Entry]:
    text = decode(data, name)
    shape = (game.battlefields, game.units) if game else (None, None)
    if is_population_text(text):
        entries = parse_population(text, name, *shape)
        receipt.messages.append(f"{name} is printed output, which holds weights to three decimals.")
        return entries
    return [parse_entry(text, name, *shape)]


def _game_for(entries: Sequence[Entry], present: Game) -> Game:
    first = entries[0].strategy
    fits = first.battlefields == present.battlefields
    return Game(present.values if fits else range(first.battlefields, 0, -1), first.units)


def take_files(workspace: Workspace, files: Sequence[tuple[str, bytes]], replace: bool) -> Receipt:
    receipt = Receipt()
    population = None if replace else workspace.run.population
    loaded: list[Entry] = []
    for name, data in files:
        try:
            with located(name):
                workspace.keep_upload(base_name(name), data)
            entries = _read(name, data, None if population is None else population.game, receipt)
            if population is None:
                population = Population(_game_for(entries, workspace.game))
            for entry in entries:
                with located(name):
                    population.append(entry.strategy)
                loaded.append(entry)
        except BlottoError as error:
            receipt.errors.append(str(error))
    if population is None or not loaded:
        return receipt
    amount = counted(len(loaded), "strategy", "strategies")
    if not replace:
        workspace.add_entries(loaded)
        receipt.messages.insert(0, f"Added {amount}.")
        return receipt
    if population.game.values != workspace.game.values:
        values = " ".join(map(str, population.game.values))
        receipt.messages.append(
            f"The files hold no battlefield values: {values} stand in for yours."
        )
    untouched = any(workspace.run == sample.run for sample in samples().values())
    operations = () if untouched else workspace.run.operations
    workspace.load(Run(population.game, tuple(loaded), operations))
    receipt.messages.insert(0, f"Started a new population of {amount}.")
    return receipt
