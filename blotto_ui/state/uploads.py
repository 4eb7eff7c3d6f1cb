"""Taking uploaded files into the run: the good ones load, whatever the others do."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count
from pathlib import PurePosixPath
from typing import Any, Protocol

from blotto_core.course_ga.engine import Run
from blotto_core.errors import AmbiguousError, BlottoError, counted, error_location
from blotto_core.formats.archive import is_zip, unzip
from blotto_core.formats.course_file import parse_course
from blotto_core.formats.exports import COURSE_FILE
from blotto_core.formats.population_text import format_population
from blotto_core.formats.text import base_name, decode
from blotto_core.game import Game
from blotto_core.importing.any_file import read_any
from blotto_core.importing.contents import Contents
from blotto_core.importing.entries import ImportResult, import_entries
from blotto_core.roster import Entry
from blotto_core.workspace.document import Document
from blotto_core.workspace.saved_file import is_workspace, parse_workspace
from blotto_ui.samples import is_sample_game, is_sample_operations
from blotto_ui.state.commands import parse_run_command
from blotto_ui.state.tab import Tab

Files = list[tuple[str, bytes]]

_MOST_REPEATS, _MOST_CHOICES = 5, 8
_ANSWERS = {"values": "Use {} battlefields", "units": "Use {} units", "sheet": "Read the sheet {}"}
_COMMAND_FILE = "command.txt"
_RULES_HEADING = re.compile(rb"^\W{0,9}\[(battle|ga)\]\s*(#.*)?$", re.MULTILINE)


@dataclass
class UploadResult:
    messages: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    other_game: Run | None = None
    """The run that the files would make, if they are sound but none fits the present game."""
    export: Run | None = None
    """The run that the files would make, if they were exported from this one. None was added."""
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


def _named_apart(files: Files, result: UploadResult) -> Files:
    """Two different files with one name are both kept, the second as "a (2).in"."""
    named: dict[str, bytes] = {}
    for name, data in dict.fromkeys(files):
        path = PurePosixPath(name)
        others = (f"{path.stem} ({number}){path.suffix}" for number in count(2))
        free = next(each for each in chain([name], others) if each not in named)
        named[free] = data
        if free != name:
            result.messages.append(f"Two files were called {name}, so one is now {free}.")
    return list(named.items())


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


def put_in(tab: Tab, entry: Entry) -> str | None:
    """Bring back a strategy that was kept aside. Returns what to say, if that took a new game."""
    before = tab.game

    def change(document: Document) -> Document:
        present = document.run.game
        game = _game_for([entry], present)
        if (game.battlefields, game.units) == (present.battlefields, present.units):
            return document.adding([entry])
        return document.with_run(Run(game, (entry,)))

    tab.edit(change)
    if tab.game == before:
        return None
    return (
        f"That strategy is for another game, so we started one: {tab.game}. Change the values if "
        "yours differ. Undo brings back what was here."
    )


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
    document: Document,
    contents: Sequence[Contents],
    imported: ImportResult,
    result: UploadResult,
    is_export: Callable[[Sequence[Entry]], bool],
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
    held = {entry.file for entry in (*own, *document.spare) if not entry.is_from_link}
    again = held & {entry.file for entry in loaded}
    if own and not again and is_export(loaded):
        result.export = Run(game, loaded)
        return document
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
    return document.with_uploaded_run(Run(game, _merged(own, loaded), operations), loaded)


def add_uploads(tab: Tab, files: Files, **answers: Any) -> UploadResult:
    """`answers` settle earlier results' questions, each under what it was about."""
    result = UploadResult()

    def is_export(entries: Sequence[Entry]) -> bool:
        """Whether they are the population at some step, to the decimals of its text."""
        steps = (step for step in tab.history.steps if len(step.members) == len(entries))
        decimals = tab.game.course.ga.decimals
        text = format_population([entry.strategy for entry in entries], decimals)
        return "merge" not in answers and any(
            format_population(s.strategies, decimals) == text for s in steps
        )

    def change(document: Document) -> Document:
        nonlocal result
        result = UploadResult()
        unread: list[BlottoError] = []
        battlefields = answers.get("values") or _entered_battlefields(document)
        contents = read_files(
            _named_apart(files, result), unread, battlefields, answers.get("sheet")
        )
        for error in unread:
            if isinstance(error, AmbiguousError):
                raise error
        result.errors += map(str, unread)
        imported = _imported(document, contents, battlefields, answers.get("units"))
        return _with_files(document, contents, imported, result, is_export)

    try:
        tab.edit(change)
    except AmbiguousError as error:
        result.question = error.with_traceback(None)
    return result


class Notices(Protocol):
    """Where a page puts its messages and buttons. `may_name` is for Hide names."""

    def notify(self, message: str, may_name: bool = False) -> None: ...
    def notify_error(self, message: str, may_name: bool = False) -> None: ...
    def offer(self, label: str, action: Callable[[], object], may_name: bool = False) -> None: ...


def take_uploads(tab: Tab, notices: Notices, files: Files, **answers: Any) -> None:
    """Add the files, say what happened, and offer a button for each way to go on."""

    def start(run: Run) -> None:
        load_run(tab, run)
        notices.notify(f"Started a new game of {run.game}. Please check the battlefield values.")

    result = add_uploads(tab, files, **answers)
    again = partial(take_uploads, tab, notices, files, **answers)
    if question := result.question:
        asked = f"Nothing is loaded yet, as {question}. Which is right?"
        notices.notify_error(asked, may_name=True)
        for each in question.choices[:_MOST_CHOICES]:
            label, answer = _ANSWERS[question.about].format(each), {question.about: each}
            notices.offer(label, partial(again, **answer), may_name=question.about == "sheet")
    if result.messages:
        notices.notify(" ".join(result.messages), may_name=True)
    for error in result.errors:
        notices.notify_error(error, may_name=True)
    if export := result.export:
        notices.notify(
            "This is a population that was exported from your run. Nothing has changed yet."
        )
        notices.offer("Replace the run with it", partial(load_run, tab, export))
        notices.offer("Add it to the run", partial(again, merge=True))
    if run := result.other_game:
        shape = f"{counted(run.game.units, 'unit')}, {run.game.battlefields} battlefields"
        notices.offer(f"Start a new game with the upload ({shape})", partial(start, run))


def is_kit_results(name: str, data: bytes) -> bool:
    """By its name or its first line, so that a renamed or a damaged one reaches its reader."""
    return "blotto-results" in name or b"blotto-lab-results" in data[:200].replace(b"\0", b"")


def split_output(files: Files) -> tuple[Files, Files]:
    """A program's output or a kit's results, if there is one, and then the strategy files."""

    def is_output(name: str, data: bytes) -> bool:
        # Every row of an output has a bracket, and no row of a strategy file does.
        is_input = name.lower().endswith((".in", ".zip")) or is_zip(data)
        return not is_input and (b"[" in data or is_kit_results(name, data))

    outputs = [file for file in files if is_output(*file)]
    if len(outputs) > 1:
        raise BlottoError(
            f"{outputs[0][0]} and {outputs[1][0]} could both be your output; upload your .in files "
            "and at most one other"
        )
    return outputs, [file for file in files if file not in outputs]


def _unzipped(files: Files) -> dict[str, bytes]:
    """By base name. A zip that cannot be read is left for its own reader to report."""
    found: dict[str, bytes] = {}
    for name, data in files:
        with suppress(BlottoError):
            members = unzip(data) if is_zip(data) else {name: data}
            if sum(base_name(each) == _COMMAND_FILE for each in members) > 1:
                return {}
            found |= {base_name(each): members[each] for each in members}
    return found


def open_whole(tab: Tab, files: Files) -> str | None:
    """Open a saved workspace, or a command with its files. Returns what to say, if it was one."""
    if saved := [(name, data) for name, data in files if is_workspace(data)]:
        name, data = saved[0]
        if len(files) > 1:
            raise BlottoError(f"{name} is a whole workspace; upload it by itself")
        tab.open(parse_workspace(data, name))
        lesson = " Its slides are under Teach → Lessons." if tab.document.lesson else ""
        return f"Opened the workspace.{lesson} Undo brings back what was here."
    folder = _unzipped(files)
    if _COMMAND_FILE not in folder or not any(name.endswith(".in") for name in folder):
        return None

    def read(path: str) -> bytes:
        if base_name(path) not in folder:
            raise BlottoError(f"{_COMMAND_FILE} names {path}, which was not uploaded with it")
        return folder[base_name(path)]

    text = decode(folder[_COMMAND_FILE], _COMMAND_FILE)
    with error_location(_COMMAND_FILE):
        command, course_file = parse_run_command(text)
    course_file = course_file or (COURSE_FILE if COURSE_FILE in folder else None)
    course = parse_course(read(course_file), course_file) if course_file else tab.document.course
    run = command.load(read, course)
    tab.edit(
        lambda document: replace(document, course=course).with_uploaded_run(run, run.entries),
        len(run.operations),
    )
    rules = "rules, " if course_file else ""
    return f"Loaded the run in {_COMMAND_FILE}, with its {rules}values, files and operations."


def course_files(files: Files) -> Files:
    """Those that hold a course's rules. Among a program's files, another .toml is not one."""

    def is_course(name: str, data: bytes) -> bool:
        is_named = name == COURSE_FILE or (len(files) == 1 and name.lower().endswith(".toml"))
        # Without its zero bytes, UTF-16 reads like any other text.
        return is_named or bool(_RULES_HEADING.search(data[:4096].replace(b"\0", b"")))

    return [file for file in files if is_course(*file)]


def open_course(tab: Tab, files: Files) -> str:
    """Put the rules of an uploaded course file in force, and return what to say."""
    if len(files) > 1:
        raise BlottoError(f"{files[0][0]} and {files[1][0]} are both course files; upload only one")
    ((name, data),) = files
    course, before = parse_course(data, name), tab.game.battlefields
    tab.edit(lambda document: document.with_course(course))
    said = f"The rules are now those in {name}. Undo brings back the earlier ones."
    if tab.game.battlefields != before:
        said += f" They are for {tab.game.battlefields} battlefields, so this is a new game."
    return said


def load_run(tab: Tab, run: Run) -> None:
    """Make this the visitor's run, and go to its start."""
    tab.edit(lambda document: document.with_run(run), step=0)
