"""The .in file: one strategy, each line a weight and then a unit count for each battlefield."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from blotto_core import limits
from blotto_core.errors import BlottoError, check_type, error_location
from blotto_core.formats.text import (
    decode,
    parse_weight,
    parse_whole,
    read_file,
    split_lines,
    stem,
)
from blotto_core.game import Allocation, checked_allocation
from blotto_core.roster import Entry
from blotto_core.strategy import Row, Strategy, typed_rows


@dataclass
class RowReader:
    """Collects one strategy's rows. The first row fixes whatever of the shape is not given."""

    battlefields: int | None = None
    units: int | None = None

    def __post_init__(self) -> None:
        self.rows: list[Row] = []
        self._distinct: set[Allocation] = set()

    def checked(self, counts: Sequence[str]) -> Allocation:
        limits.BATTLEFIELDS.check(len(counts))
        allocation = checked_allocation(map(parse_whole, counts), self.battlefields, self.units)
        self.battlefields, self.units = len(allocation), sum(allocation)
        self._distinct.add(allocation)
        limits.ALLOCATIONS.check(len(self._distinct))
        return allocation

    def add(self, counts: Sequence[str], weight: float) -> None:
        self.rows.append((self.checked(counts), weight))

    def entry(self, name: str, final_newline: bool = True) -> Entry:
        if not self.rows:
            raise BlottoError("no rows; expected a weight and unit counts on each line")
        entry = Entry(name, tuple(self.rows), final_newline)
        _ = entry.strategy  # Fails here, where the file is known, if the weights overflow.
        return entry


def _lone_word(word: str) -> tuple[str, str]:
    if "," in word or ";" in word:
        raise BlottoError(
            "this line has no spaces; expected a weight and unit counts "
            "with spaces between them, as in 1.0 4 2 2 2"
        )
    return word, ""


def parse_entry(
    data: bytes | str, source: str, battlefields: int | None = None, units: int | None = None
) -> Entry:
    """The strategy in a .in file's text. `source` names the file in messages."""
    lines = split_lines(decode(data, source))
    reader = RowReader(battlefields, units)
    # A long file can only repeat itself, so each line, and each allocation, is checked once.
    rows: dict[str, Row | None] = dict.fromkeys(lines)
    allocations: dict[str, Allocation] = {}
    try:
        for line in rows:
            if words := line.partition("#")[0].split(None, 1):
                weight, counts = words if len(words) == 2 else _lone_word(words[0])
                value = parse_weight(weight)
                if counts not in allocations:
                    allocations[counts] = reader.checked(counts.split())
                rows[line] = allocations[counts], value
    except BlottoError:
        with error_location(source, lines.index(line) + 1):
            raise
    reader.rows = list(filter(None, map(rows.__getitem__, lines)))
    with error_location(source):
        return reader.entry(stem(source), final_newline=rows[lines[-1]] is None)


def read_strategy(path: str | Path) -> Strategy:
    """The strategy in a .in file."""
    check_type(path, str | PathLike, "a file's path")
    return parse_entry(read_file(path), str(path)).strategy


def format_strategy(rows: Iterable[Row]) -> str:
    """A strategy as a .in file that reads back equal."""
    return "".join(
        f"{weight!r} {' '.join(map(str, counts))}\n" for counts, weight in typed_rows(rows)
    )
