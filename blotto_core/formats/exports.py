"""Files for other programs: CSV tables and zips of .in files. Names in them stay plain text."""

import csv
import io
import os
import re
import time
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from blotto_core.course_ga.engine import Run, run_operations
from blotto_core.course_ga.history import Step
from blotto_core.errors import BlottoError
from blotto_core.formats.command import Command, shell_line
from blotto_core.formats.course_file import format_course
from blotto_core.formats.population_text import format_population
from blotto_core.formats.strategy_file import format_strategy
from blotto_core.formats.text import base_name, stem
from blotto_core.population import Population
from blotto_core.roster import Entry
from blotto_core.rules import PUBLISHED
from blotto_core.strategy import Strategy
from blotto_core.tournament.standings import Standings

COURSE_FILE = "course.toml"

_LONGEST_FILE_STEM = 60
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
# A file or folder name that every system allows, and that no shell expands once it is quoted.
_SAFE_NAME = re.compile(
    rf"(?!({_WINDOWS_DEVICE.pattern}) *(\.|$))\w[\w\u0300-\u036f .,+=@#&'()-]{{0,200}}(?<![ .])",
    re.IGNORECASE,
)
# Far finer than a tie, and coarse enough to hide rounding noise such as 0.49999999999999994.
_CSV_DECIMALS = 12


def _csv_cell(cell: object) -> object:
    if isinstance(cell, float):
        return round(float(cell), _CSV_DECIMALS) + 0.0
    # Spreadsheets run a cell that starts with one of these as a formula.
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + cell
    return cell


def format_csv(rows: Iterable[Iterable[object]]) -> str:
    """CSV text in which no name can run as a formula."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return out.getvalue()


def for_spreadsheets(csv_text: str) -> bytes:
    """Excel needs a byte-order mark to show accents. Plain text goes without, for C programs."""
    return csv_text.encode("utf-8" if csv_text.isascii() else "utf-8-sig")


def matrix_csv(step: Step) -> str:
    matrix = Population(step.pool.game, step.strategies).matrix().tolist()
    rows = ([name, *row] for name, row in zip(step.names, matrix, strict=True))
    return format_csv([["name", *step.names], *rows])


def fitness_csv(step: Step) -> str:
    columns = range(len(step.members)), step.names, step.fitness, step.win_rates
    return format_csv([("individual", "name", "fitness", "win_rate"), *zip(*columns, strict=True)])


def file_names(names: Sequence[str]) -> list[str]:
    """Distinct .in file names that are safe in a zip, in a shell and on any system."""
    taken: set[str] = set()
    files = []
    for position, name in enumerate(names):
        base = re.sub(r"[^\w-]+", "_", name)[:_LONGEST_FILE_STEM].strip("_-") or "strategy"
        while base.casefold() in taken or _WINDOWS_DEVICE.fullmatch(base):
            base += f"_{position}"
        taken.add(base.casefold())
        files.append(base + ".in")
    return files


def _real_file(entry: Entry) -> str | None:
    """The .in file that an entry was read from, if it is safe to name in a zip or a command."""
    file = entry.file or ""
    # With Hide names on, the entry's name no longer matches, and its file must stay hidden too.
    if file[-3:].lower() != ".in" or entry.name not in (stem(file), file[:-3]):
        return None
    for path in (file.replace("\\", "/").removeprefix("./"), base_name(file)):
        if all(map(_SAFE_NAME.fullmatch, path.split("/"))):
            return path
    return None


def _entry_file_names(entries: Sequence[Entry]) -> list[str]:
    """Each entry's real file, or a name made for it. Different entries never share a name."""
    made = file_names([entry.name for entry in entries])
    real = [_real_file(entry) or name for entry, name in zip(entries, made, strict=True)]
    owners: dict[str, set[Entry]] = {}
    for name, entry in zip([*made, *real], [*entries, *entries], strict=True):
        owners.setdefault(name.casefold(), set()).add(entry)
    return [a if len(owners[a.casefold()]) == 1 else b for a, b in zip(real, made, strict=True)]


def entry_files(entries: Sequence[Entry]) -> dict[str, str]:
    """The text of a .in file for each entry, by its file name."""
    texts = (
        format_strategy(entry.rows).removesuffix("" if entry.final_newline else "\n")
        for entry in entries
    )
    return dict(zip(_entry_file_names(entries), texts, strict=True))


def command_of(run: Run) -> Command:
    """The BlottoGA command that repeats a run, on the user's own files or on `entry_files`."""
    return Command(run.game.values, tuple(_entry_file_names(run.entries)), run.operations)


def reference_command(run: Run) -> str:
    """Our command that prints the run's result. Our BlottoGA knows only the published rules."""
    command = command_of(run)
    if run.game.course == PUBLISHED:
        return str(command)
    return shell_line(["blotto-lab", "run", "--course", COURSE_FILE, "--", *command.arguments])


def run_files(run: Run) -> dict[str, str]:
    """All that is needed to repeat a run elsewhere."""
    course = run.game.course
    expected = format_population(run_operations(run.population, run.operations), course.ga.decimals)
    extras = {"command.txt": f"{reference_command(run)}\n", "expected.txt": expected}
    if course != PUBLISHED:
        extras[COURSE_FILE] = format_course(course)
    return entry_files(run.entries) | extras


def zipped(files: Mapping[str, str]) -> bytes:
    """A zip of texts by their file names."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, text in files.items():
            # ZipInfo's fixed date makes the same files give the same bytes.
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o644 << 16
            archive.writestr(info, text, zipfile.ZIP_DEFLATED)
    return out.getvalue()


HEADINGS = ("rank", "name", "allocation", "wins", "losses", "ties", "win_rate", "mean_score")


def format_play(strategy: Strategy) -> str:
    """Such as 4 2 2 2, or for a mixed strategy 4 2 2 2 (0.667) | 5 5 0 0 (0.333)."""
    rows = [" ".join(map(str, allocation)) for allocation in strategy.allocations]
    if len(rows) == 1:
        return rows[0]
    return " | ".join(
        f"{row} ({p:.3g})" for row, p in zip(rows, strategy.probabilities, strict=True)
    )


def leaderboard_rows(
    names: Sequence[str], strategies: Sequence[Strategy], standings: Standings, by_score: bool
) -> list[tuple[object, ...]]:
    """The standings, best first, in the columns of HEADINGS."""
    figures = (
        standings.wins,
        standings.losses,
        standings.ties,
        standings.win_rates,
        standings.mean_scores,
    )
    return [
        (
            rank,
            names[entry],
            format_play(strategies[entry]),
            *(each[entry].item() for each in figures),
        )
        for rank, entry in standings.ranked(by_score)
    ]


_TRIES, _SECONDS_BETWEEN_TRIES = 50, 0.1


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while a reader or a virus scanner has either file open, so wait for it."""
    for _ in range(_TRIES):
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(_SECONDS_BETWEEN_TRIES)
    partial.replace(path)


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file whole or not at all, so that a crash leaves the old one."""
    partial = path.parent / f".{path.name}.partial"
    try:
        with partial.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        _replace(partial, path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        advice = "; close it if it is open" if isinstance(error, PermissionError) else ""
        raise BlottoError(f"{path}: cannot be written ({error.strerror}){advice}") from None
