"""Files for other programs: CSV tables and zips of .in files. Names in them stay plain text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence

from blotto_core.course_ga.engine import run_operations
from blotto_core.course_ga.history import Step
from blotto_core.course_ga.run import Run
from blotto_core.formats.command import Command
from blotto_core.formats.population_text import format_population
from blotto_core.formats.strategy_file import format_strategy
from blotto_core.population import Population
from blotto_core.roster import Entry

_LONGEST_FILE_STEM = 60
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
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
        stem = re.sub(r"[^\w-]+", "_", name)[:_LONGEST_FILE_STEM].strip("_-") or "strategy"
        while stem.casefold() in taken or _WINDOWS_DEVICE.fullmatch(stem):
            stem += f"_{position}"
        taken.add(stem.casefold())
        files.append(stem + ".in")
    return files


def entry_files(entries: Sequence[Entry]) -> dict[str, str]:
    texts = (
        format_strategy(entry.rows).removesuffix("" if entry.final_newline else "\n")
        for entry in entries
    )
    return dict(zip(file_names([entry.name for entry in entries]), texts, strict=True))


def command_of(run: Run) -> Command:
    files = file_names(run.names)
    return Command(run.game.values, tuple(files), run.operations)


def run_files(run: Run) -> dict[str, str]:
    """All that is needed to repeat a run elsewhere."""
    expected = format_population(run_operations(run.population, run.operations))
    extras = {"command.txt": f"{command_of(run)}\n", "expected.txt": expected}
    return entry_files(run.entries) | extras


def zipped(files: Mapping[str, str]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, text in files.items():
            # ZipInfo's fixed date makes the same files give the same bytes.
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o644 << 16
            archive.writestr(info, text, zipfile.ZIP_DEFLATED)
    return out.getvalue()
