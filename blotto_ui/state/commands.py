"""Finding a pasted command's files among the visitor's strategies. No path is ever opened."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise

from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import plan_sizes
from blotto_core.errors import BlottoError, counted, error_location
from blotto_core.formats.command import Command, parse_command, typed_words, without_program
from blotto_core.formats.exports import file_names
from blotto_core.formats.text import base_name
from blotto_core.game import Game
from blotto_core.roster import Entry
from blotto_core.rules import PUBLISHED
from blotto_ui.state.tab import Tab

_MOST_NAMED = 8

Folder = dict[str, Entry]


def _folder(entries: Sequence[Entry]) -> Folder:
    """Each entry under its file's name or, if it shares the file with others, under Export's.

    Of two versions of one strategy, the later is taken.
    """
    latest = list({(e.file, e.name) if e.file else e: e for e in entries}.values())
    sharers = Counter(entry.file for entry in latest)
    return {
        entry.file if entry.file and sharers[entry.file] == 1 else exported: entry
        for entry, exported in zip(latest, file_names([e.name for e in latest]), strict=True)
    }


def _owner(entry: Entry) -> str:
    return "the sample's" if entry.is_sample else "the link's" if entry.is_from_link else "your"


def _exported(names: Sequence[str], entries: Iterable[Entry]) -> Folder:
    return dict(zip(file_names(names), entries, strict=True))


def _find(path: str, folder: Folder) -> Entry | None:
    """By as much of the path as it takes."""
    if path in folder:
        return folder[path]
    wanted = path.replace("\\", "/")
    alike = {file: entry for file, entry in folder.items() if base_name(file) == base_name(path)}
    exact = {
        e for f, e in alike.items() if f"/{wanted}".endswith(f"/{f}") or f.endswith(f"/{wanted}")
    }
    if len(found := exact or set(alike.values())) > 1:
        raise BlottoError(f"{path} could be any of {', '.join(alike)}; give its folder")
    return found.pop() if found else None


def _expanded(paths: Iterable[str], folder: Folder) -> list[str]:
    """With patterns such as *.in filled in, in alphabetical order."""
    files = []
    for path in paths:
        pattern = base_name(path)
        if path in folder or not set(pattern) & set("*?["):
            files.append(path)
        elif matches := sorted(name for name in folder if fnmatchcase(base_name(name), pattern)):
            files += matches
        else:
            raise BlottoError(f"{path}: none of your strategies matches; upload the files first")
        limits.STRATEGIES.check(len(files))
    return files


def _listed(files: Iterable[str]) -> str:
    names = list(dict.fromkeys(files))
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _command_run(tab: Tab, command: Command) -> tuple[Run, str]:
    """The command's run, and a sentence on whose files it took."""
    document, battlefields = tab.document, len(command.values)
    entries = document.run.entries
    aside = [each for each in document.spare if each.strategy.battlefields == battlefields]
    own, spare = (_folder([e for e in each if _owner(e) == "your"]) for each in (entries, aside))
    linked = _folder([each for each in (*aside, *entries) if each.is_from_link])
    sample = _folder([each for each in entries if each.is_sample])
    born = [Entry(each.name, each.strategy.rows) for each in tab.members if each.parents]
    exported = _exported(tab.run.names, entries) | _exported([e.name for e in born], born)
    if document.run.game.battlefields == battlefields:
        folders = [own, spare, linked, sample, exported]
        everything = spare | own if spare else (linked or sample) | own
    else:
        folders, everything = [spare, own, linked], spare or own or linked

    files = _expanded(command.files, everything)
    found: dict[str, Entry] = {}
    for path in dict.fromkeys(files):
        if not (entry := next(filter(None, (_find(path, each) for each in folders)), None)):
            raise BlottoError(f"{path}: not among your strategies; upload it first")
        found[path] = entry
    paths: dict[Entry, str] = {}
    for path, entry in found.items():
        first = paths.setdefault(entry, path)
        if base_name(first) == base_name(path) and first.removeprefix("./") != path.removeprefix(
            "./"
        ):
            raise BlottoError(f"{first} and {path} have the same file name; rename one")
    samples = [path for path, entry in found.items() if entry.is_sample]
    if samples and not set(found.values()).isdisjoint(spare.values()):
        raise BlottoError(f"{samples[0]}: only the sample has this file; upload yours first")

    present = document.run.game
    names = present.names if present.values == command.values else ()
    game = Game(command.values, found[files[0]].strategy.units, names, course=document.course)
    for path, entry in found.items():
        with error_location(path):
            game.check(entry.rows[0][0])
    plan_sizes(len(files), command.operations, document.course.ga)
    by_owner: dict[str, list[str]] = {}
    for path, entry in found.items():
        by_owner.setdefault(_owner(entry), []).append(path)
    sources = [f"{owner} {_listed(each)}" for owner, each in by_owner.items()]
    advice = " Upload your own files to use those." if samples else ""
    run = Run(game, tuple(found[path] for path in files), command.operations)
    loaded = f"{counted(len(files), 'file')} and {counted(len(run.operations), 'operation')}"
    return run, f"Loaded {loaded}. We used {' and '.join(sources)}.{advice}"


def parse_run_command(text: str) -> tuple[Command, str | None]:
    """A typed command of BlottoGA or `blotto-lab run`, and the course file that it names."""
    words = typed_words(text)
    if "--" not in words or not any("blotto-lab" in word for word in words[: words.index("--")]):
        return parse_command(without_program(words)), None
    end = words.index("--")
    flags = [part for word in words[:end] for part in word.split("=", 1)]
    course_file = next((file for flag, file in pairwise(flags) if flag == "--course"), None)
    return parse_command(words[end + 1 :]), course_file


def load_command(tab: Tab, command: Command, course_file: str | None = None) -> str:
    """Make the command's run the visitor's, and return a sentence on whose files it used."""
    tab.catch_up()
    if course_file and tab.document.course == PUBLISHED:
        raise BlottoError(f"{course_file}: no course's rules are loaded; upload this file first")
    run, sentence = _command_run(tab, command)
    if course_file:
        sentence += f" We used the rules at the top of this page, and did not read {course_file}."
    tab.edit(lambda document: document.with_run(run), len(run.operations))
    return sentence
