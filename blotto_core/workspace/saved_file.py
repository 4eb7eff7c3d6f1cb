"""A workspace as a JSON file, or compressed into a link. Every version must keep opening.

docs/formats.md describes both.
"""

import base64
import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple

from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import format_operations, parse_operations
from blotto_core.errors import BlottoError, error_location
from blotto_core.evolve.settings import Settings
from blotto_core.formats.course_file import course_from_tables, course_tables
from blotto_core.formats.versioned import Envelope, decode_versioned, format_name
from blotto_core.game import Game
from blotto_core.population import Population
from blotto_core.roster import Entry, Roster
from blotto_core.strategy import Strategy
from blotto_core.workspace.document import Document, EvolveSetup, FieldName, StartName, Workspace
from blotto_core.workspace.lesson import Lesson, PictureName, Slide, Snapshot, SnapshotKind

VERSION = 5
_KIND = "workspace"
_FIRST_BYTES = 400


class _StoredEntry(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    rows: tuple[tuple[tuple[int, ...], float], ...]
    final_newline: bool = True
    file: str | None = None
    sample: bool = False
    from_link: bool = False
    alias: str | None = None


class _StoredRoster(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    values: tuple[int, ...]
    units: int
    strategies: tuple[_StoredEntry, ...]
    names: tuple[str, ...] = ()
    course: dict[str, Any] = msgspec.field(default_factory=dict)


class _StoredSnapshot(msgspec.Struct):
    kind: SnapshotKind
    content: str
    shows_names: bool = False


class _StoredSlide(msgspec.Struct, omit_defaults=True):
    sentence: str
    picture: PictureName | _StoredSnapshot | None = None
    step: int = 0
    members: tuple[int, ...] = ()
    terms: int | None = None
    settings: Settings | None = None
    """Its fields are public, so their names cannot change."""
    answer: str = ""
    run: int | None = None
    """A position in its lesson's runs."""


class _StoredRun(msgspec.Struct, forbid_unknown_fields=True):
    population: _StoredRoster
    operations: str


class _StoredLesson(msgspec.Struct, omit_defaults=True):
    title: str
    slides: tuple[_StoredSlide, ...]
    slide: int = 0
    runs: tuple[_StoredRun, ...] = ()


class _StoredSetup(msgspec.Struct):
    settings: Settings
    start: StartName = "random"
    field: FieldName = "archetypes"
    objective_chosen: bool = True


class _StoredWorkspace(Envelope, omit_defaults=True, forbid_unknown_fields=True):
    population: _StoredRoster
    operations: str
    step: int
    spare: tuple[_StoredEntry, ...] = ()
    tournament: _StoredRoster | None = None
    evolve: _StoredSetup | None = None
    set_aside: tuple[str, ...] = ()
    hide_names: bool = False
    lesson: _StoredLesson | None = None
    own_lesson: _StoredLesson | None = None
    course: dict[str, Any] = msgspec.field(default_factory=dict)
    other_lessons: tuple[_StoredLesson, ...] = ()


def _stored_entries(entries: Iterable[Entry]) -> tuple[_StoredEntry, ...]:
    return tuple(
        _StoredEntry(e.name, e.rows, e.final_newline, e.file, e.is_sample, e.is_from_link, e.alias)
        for e in entries
    )


def _stored_roster(roster: Roster) -> _StoredRoster:
    game = roster.game
    return _StoredRoster(
        game.values,
        game.units,
        _stored_entries(roster.entries),
        game.names,
        course_tables(game.course),
    )


def _stored_lesson(lesson: Lesson, slide_shown: int = 0) -> _StoredLesson:
    runs = list(dict.fromkeys(slide.run for slide in lesson.slides if slide.run))

    def stored(slide: Slide) -> _StoredSlide:
        changes: dict[str, Any] = {"run": runs.index(slide.run) if slide.run else None}
        if isinstance(slide.picture, Snapshot):
            changes["picture"] = _StoredSnapshot(**vars(slide.picture))
        return _StoredSlide(**vars(slide) | changes)

    kept = (_StoredRun(_stored_roster(run), format_operations(run.operations)) for run in runs)
    return _StoredLesson(lesson.title, tuple(map(stored, lesson.slides)), slide_shown, tuple(kept))


def _lesson(stored: _StoredLesson, run: Run) -> Lesson:
    runs = dict(enumerate(_run(each.population, each.operations) for each in stored.runs))

    def slide(each: _StoredSlide) -> Slide:
        if each.run is not None and each.run not in runs:
            raise BlottoError(f"a slide is drawn from run {each.run}, which its lesson lacks")
        changes: dict[str, Any] = {"run": None if each.run is None else runs[each.run]}
        if isinstance(each.picture, _StoredSnapshot):
            changes["picture"] = Snapshot(*astuple(each.picture))
        return Slide(**asdict(each) | changes)

    lesson = Lesson(stored.title, tuple(map(slide, stored.slides)))
    lesson.check(run)
    return lesson


def _entries(stored: Iterable[_StoredEntry], game: Game | None = None) -> tuple[Entry, ...]:
    population, entries = Population(game) if game else None, []
    for position, each in enumerate(stored):
        with error_location(f"strategy {position}"):
            strategy = Strategy(each.rows)
            if population is not None:
                population.append(strategy)
        entries.append(Entry(*astuple(each)))
    return tuple(entries)


def _roster(stored: _StoredRoster) -> Roster:
    game = Game(stored.values, stored.units, stored.names, course=course_from_tables(stored.course))
    return Roster(game, _entries(stored.strategies, game))


def _run(population: _StoredRoster, operations: str) -> Run:
    start = _roster(population)
    return Run(start.game, start.entries, parse_operations(operations.split()))


def _restored(stored: _StoredWorkspace) -> Workspace:
    run = _run(stored.population, stored.operations)
    if stored.version == 1:
        # It kept no file names, and a name was its file's stem.
        run = replace(run, entries=tuple(replace(e, file=f"{e.name}.in") for e in run.entries))
    if not 0 <= stored.step <= len(run.operations):
        raise BlottoError(f"the step is {stored.step}; expected 0 to {len(run.operations)}")
    tournament = _roster(stored.tournament) if stored.tournament else None
    if tournament and not tournament.entries:
        raise BlottoError("the tournament has no strategies; expected at least one")
    lesson, slide = None, 0
    if stored.lesson:
        lesson, slide = _lesson(stored.lesson, run), stored.lesson.slide
        if not 0 <= slide < len(lesson.slides):
            raise BlottoError(f"the lesson has no slide {slide}")
    own = [_lesson(each, run) for each in (stored.own_lesson, *stored.other_lessons) if each]
    if any(each.needs_run for each in own):
        raise BlottoError("a slide of an own lesson names a picture, but no run to draw it from")
    if len({each.title for each in own}) < len(own):
        raise BlottoError("two own lessons have one title; expected a different title for each")
    spare = _entries(stored.spare)
    setup = EvolveSetup(*astuple(stored.evolve)) if stored.evolve else None
    document = Document(
        run,
        spare,
        tournament,
        stored.set_aside,
        setup,
        lesson,
        own[0] if own else None,
        course_from_tables(stored.course),
        tuple(own[1:]),
    )
    return Workspace(document, stored.step, slide, stored.hide_names)


def encode_workspace(workspace: Workspace) -> bytes:
    """Of any size, for the store."""
    document, lesson = workspace.document, workspace.document.lesson
    own = document.own_lesson
    return msgspec.json.encode(
        _StoredWorkspace(
            format_name(_KIND),
            VERSION,
            _stored_roster(document.run),
            format_operations(document.run.operations),
            workspace.step,
            _stored_entries(document.spare),
            _stored_roster(document.tournament) if document.tournament else None,
            _StoredSetup(*vars(document.evolve).values()) if document.evolve else None,
            document.set_aside,
            workspace.hide_names,
            _stored_lesson(lesson, workspace.slide) if lesson else None,
            _stored_lesson(own) if own else None,
            course_tables(document.course),
            tuple(map(_stored_lesson, document.other_lessons)),
        )
    )


def decode_workspace(data: bytes) -> Workspace:
    """What `encode_workspace` wrote, in this release or an earlier one."""
    return _restored(msgspec.json.decode(data, type=_StoredWorkspace))


def format_workspace(workspace: Workspace) -> bytes:
    """The bytes of a saved file. Refuses one too large to open again."""
    data = encode_workspace(workspace)
    # A file that could not be opened again must not be written.
    with error_location("the workspace is too large to save"):
        limits.FILE_BYTES.check(len(data))
    return data


def is_workspace(data: bytes) -> bool:
    """Whether a file says that it is a saved workspace, in any encoding that JSON allows."""
    return f'"{format_name(_KIND)}"'.encode() in data[:_FIRST_BYTES].replace(b"\0", b"")


def parse_workspace(data: bytes | str, source: str) -> Workspace:
    """A saved file of any version. `source` names it in errors."""
    stored = decode_versioned(data, source, _KIND, VERSION, _StoredWorkspace)
    with error_location(source):
        return _restored(stored)


PARAMETER = "w"
_SOURCE = "the link"


def format_link(address: str, workspace: Workspace) -> str:
    """An address that carries the workspace. Refuses one too long to work."""
    # Its readers have no use for spare files, and each own lesson has a link of its own.
    document = replace(workspace.document, spare=(), own_lesson=None, other_lessons=())
    data = format_workspace(replace(workspace, document=document))
    token = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    link = f"{address}?{PARAMETER}={token}"
    if len(link) > limits.LINK_CHARACTERS.most:
        raise BlottoError(
            f"This workspace would need a link of {len(link):,} characters, and those over "
            f"{limits.LINK_CHARACTERS.most:,} fail on many networks. Send the file instead."
        )
    return link


def parse_link(token: str) -> Workspace:
    with error_location(_SOURCE):
        limits.LINK_CHARACTERS.check(len(token))
        try:
            # Deflate cannot grow more than about 1,000 times, so this stays under the file limit.
            data = zlib.decompress(base64.urlsafe_b64decode(token + "=="))
        except (ValueError, zlib.error):
            raise BlottoError(
                "it is damaged or cut short; ask for it again, or for the file"
            ) from None
    return parse_workspace(data, _SOURCE)
