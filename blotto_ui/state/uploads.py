"""Taking uploaded files into the run: the good ones load, whatever the others do."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from blotto_core.course_ga.engine import Run
from blotto_core.errors import AmbiguousError, BlottoError, counted
from blotto_core.formats.text import base_name
from blotto_core.game import Game
from blotto_core.importing.any_file import read_any
from blotto_core.importing.contents import Contents
from blotto_core.importing.entries import ImportResult, import_entries
from blotto_core.roster import Entry
from blotto_core.workspace.document import Document
from blotto_ui.samples import is_sample_game, is_sample_operations
from blotto_ui.state.tab import Tab

_MOST_REPEATS = 5


@dataclass
class UploadResult:
    messages: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    other_game: Run | None = None
    """The run that the files would make, if they are sound but none fits the present game."""
    question: AmbiguousError | None = None
    """If there is one, nothing was taken. The files are to be sent again with its answer."""


def read_files(
    files: Sequence[tuple[str, bytes | str]],
    errors: list[BlottoError],
    battlefields: int | None = None,
    sheet: str | None = None,
) -> list[Contents]:
    """What the readable files hold. The others add to `errors`."""
    contents = []
    for name, data in files:
        try:
            contents += read_any(data, name, battlefields, sheet)
        except BlottoError as error:
            errors.append(error.with_traceback(None))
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


def _entered_battlefields(document: Document) -> int | None:
    """None while the game is only a sample's, which says nothing about the visitor's files."""
    return None if is_sample_game(document.run) else document.run.game.battlefields


def _imported(
    document: Document, contents: Sequence[Contents], battlefields: int | None, units: int | None
) -> ImportResult:
    run = document.run
    if document.own_entries or not run.entries:
        imported = import_entries(contents, battlefields, run.game.units)
        if imported.entries or document.own_entries:
            return imported
    return import_entries(contents, battlefields, units)


def _with_files(
    document: Document, contents: Sequence[Contents], imported: ImportResult, result: UploadResult
) -> Document:
    run, own = document.run, document.own_entries
    holds_a_sample = len(own) < len(run.entries)
    for each in imported.set_aside:
        advice = ". Tournament → Import lets you choose the columns." if each.ask else ""
        result.errors.append(f"{each}{advice}")
    if not imported.entries:
        with suppress(AmbiguousError):
            if sound := import_entries(contents).entries:
                result.other_game = Run(_game_for(sound, run.game), _filed(sound))
        return document
    loaded, game = _filed(imported.entries, own), _game_for(imported.entries, run.game)
    if len(imported.names) == game.battlefields and not (own and game.names):
        game = Game(game.values, game.units, imported.names)
    again = {entry.file for entry in own} & {entry.file for entry in loaded}
    if added := sum(entry.file not in again for entry in loaded):
        result.messages.append(f"Added {counted(added, 'strategy', 'strategies')}.")
    if again:
        result.messages.append(f"Replaced the earlier {', '.join(sorted(map(str, again)))}.")
    if holds_a_sample:
        result.messages.append("The sample was removed.")
    if holds_a_sample and not own:
        values = " ".join(map(str, game.values))
        result.messages.append(
            f"Files hold no battlefield values, so we used {values}. Change them if yours differ."
        )
    elif game.units != run.game.units:
        result.messages.append(f"The game now has the files' {counted(game.units, 'unit')}.")
    result.messages += imported.notes
    result.messages += (
        f"{imported.describe(repeat)}." for repeat in imported.repeats[:_MOST_REPEATS]
    )
    operations = () if is_sample_operations(run) else run.operations
    return document.with_run(Run(game, _merged(own, loaded), operations))


def add_uploads(tab: Tab, files: Sequence[tuple[str, bytes]], **answers: Any) -> UploadResult:
    """`answers` settle earlier results' questions, each under what it was about."""
    result = UploadResult()

    def change(document: Document) -> Document:
        nonlocal result
        unread: list[BlottoError] = []
        battlefields = answers.get("values") or _entered_battlefields(document)
        contents = read_files(files, unread, battlefields, answers.get("sheet"))
        for error in unread:
            if isinstance(error, AmbiguousError):
                raise error
        result = UploadResult(errors=list(map(str, unread)))
        imported = _imported(document, contents, battlefields, answers.get("units"))
        return _with_files(document, contents, imported, result)

    try:
        tab.edit(change)
    except AmbiguousError as error:
        result.question = error.with_traceback(None)
    return result
