"""Taking uploaded files into the run: the good ones load, whatever the others do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from blotto_core.document import Document
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.text import base_name
from blotto_core.game import Game
from blotto_core.genetic.run import Run
from blotto_core.importing.any_file import Contents, read_any
from blotto_core.importing.intake import take_in
from blotto_core.roster import Entry
from blotto_ui.samples import is_sample_operations
from blotto_ui.state.tab import Tab


@dataclass
class Receipt:
    messages: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    other_game: Run | None = None
    """The run that the files would make, if they are sound but none fits the present game."""


def read_files(files: Sequence[tuple[str, bytes | str]], errors: list[str]) -> list[Contents]:
    contents = []
    for name, data in files:
        try:
            contents += read_any(data, name)
        except BlottoError as error:
            errors.append(str(error))
    return contents


def _filed(entries: Sequence[Entry], present: Iterable[Entry] = ()) -> tuple[Entry, ...]:
    """A file goes by its base name, wherever it was, unless only its folder tells it apart."""
    paths: dict[str, set[str]] = {}
    for entry in entries:
        paths.setdefault(base_name(entry.file or ""), set()).add(entry.file or "")
    held = {entry.file for entry in present}
    return tuple(
        replace(entry, file=name)
        if len(paths[name := base_name(entry.file or "")]) == 1 and entry.file not in held
        else entry
        for entry in entries
    )


def _game_for(entries: Sequence[Entry], present: Game) -> Game:
    """Files hold no values, so the present ones stay if they fit."""
    first = entries[0].strategy
    fits = first.battlefields == present.battlefields
    if fits:
        return Game(present.values, first.units, present.names)
    return Game(range(first.battlefields, 0, -1), first.units)


def _merged(present: Sequence[Entry], loaded: Sequence[Entry]) -> tuple[Entry, ...]:
    """Each file takes the place of its earlier version, or else goes at the end."""
    files: dict[str | None, list[Entry]] = {}
    for entry in loaded:
        files.setdefault(entry.file, []).append(entry)
    first: dict[str | None, Entry] = {}
    entries: list[Entry] = []
    for entry in present:
        if entry.file not in files:
            entries.append(entry)
        # A sheet's new version goes in once, but a file that a command named twice stays twice.
        elif entry.file not in first or (
            first[entry.file] == entry and len(files[entry.file]) == 1
        ):
            entries += files[entry.file]
        first.setdefault(entry.file, entry)
    return (*entries, *(entry for entry in loaded if entry.file not in first))


def _with_files(document: Document, contents: Sequence[Contents], receipt: Receipt) -> Document:
    run, own = document.run, document.own_entries
    holds_a_sample = len(own) < len(run.entries)
    battlefields = None if holds_a_sample and not own else run.game.battlefields
    intake = take_in(contents, battlefields, run.game.units if own else None)
    receipt.errors += map(str, intake.set_aside)
    if not intake.entries:
        if sound := take_in(contents).entries:
            receipt.other_game = Run(_game_for(sound, run.game), _filed(sound))
        return document
    loaded, game = _filed(intake.entries, own), _game_for(intake.entries, run.game)
    again = {entry.file for entry in own} & {entry.file for entry in loaded}
    if added := sum(entry.file not in again for entry in loaded):
        receipt.messages.append(f"Added {counted(added, 'strategy', 'strategies')}.")
    if again:
        receipt.messages.append(f"Replaced the earlier {', '.join(sorted(map(str, again)))}.")
    if holds_a_sample:
        receipt.messages.append("The sample made way.")
    if holds_a_sample and not own:
        values = " ".join(map(str, game.values))
        receipt.messages.append(f"Files hold no battlefield values: {values} stand in for yours.")
    elif game.units != run.game.units:
        receipt.messages.append(f"The game now has the files' {counted(game.units, 'unit')}.")
    receipt.messages += intake.notes
    operations = () if is_sample_operations(run) else run.operations
    return document.with_run(Run(game, _merged(own, loaded), operations))


def take_files(tab: Tab, files: Sequence[tuple[str, bytes]]) -> Receipt:
    unread: list[str] = []
    contents, receipt = read_files(files, unread), Receipt()

    def change(document: Document) -> Document:
        nonlocal receipt
        receipt = Receipt(errors=list(unread))
        return _with_files(document, contents, receipt)

    tab.edit(change)
    return receipt
