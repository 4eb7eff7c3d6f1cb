"""The .in file: one strategy, each line a weight and then a unit count for each battlefield."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from blotto_core import limits
from blotto_core.errors import BlottoError, located
from blotto_core.formats.text import (
    content_lines,
    decode,
    is_number,
    parse_weight,
    parse_whole,
    read_file,
    stem,
)
from blotto_core.game import Allocation, checked_allocation
from blotto_core.roster import Entry
from blotto_core.strategy import Row, Strategy

_SAMPLED_LINES = 50


@dataclass
class RowReader:
    """Collects one strategy's rows. The first row fixes whatever of the shape is not given."""

    battlefields: int | None = None
    units: int | None = None

    def __post_init__(self) -> None:
        self.rows: list[Row] = []
        self._distinct: set[Allocation] = set()

    def add(self, counts: Sequence[str], weight: float) -> None:
        limits.BATTLEFIELDS.check(len(counts))
        allocation = checked_allocation(map(parse_whole, counts), self.battlefields, self.units)
        self.battlefields, self.units = len(allocation), sum(allocation)
        self._distinct.add(allocation)
        limits.ALLOCATIONS.check(len(self._distinct))
        self.rows.append((allocation, weight))

    def entry(self, name: str, final_newline: bool = True) -> Entry:
        if not self.rows:
            raise BlottoError("no rows; expected a weight and unit counts on each line")
        entry = Entry(name, tuple(self.rows), final_newline)
        _ = entry.strategy  # Fails here, where the file is known, if the weights overflow.
        return entry


def is_strategy_text(text: str, source: str, battlefields: int | None) -> bool:
    """Whether text is a .in file, and not allocations that happen to be spaced apart."""
    lines = [line for _, line in islice(content_lines(text), _SAMPLED_LINES)]
    weight, *counts = lines[0].split() if lines else [""]
    separators = set("".join(counts)) & set(",;[|")
    if not counts or not is_number(weight) or weight.endswith(",") or separators:
        return False
    if source.lower().endswith(".in") or (not weight.isdigit() and "".join(counts).isdigit()):
        return True
    rows = [line.split()[1:] for line in lines]
    if "\t" in lines[0] or not all(word.isdecimal() and len(word) < 9 for word in chain(*rows)):
        return False
    if battlefields is not None:
        return len(counts) == battlefields
    return len({sum(map(int, row)) for row in rows}) == 1


def parse_entry(
    data: bytes | str, source: str, battlefields: int | None = None, units: int | None = None
) -> Entry:
    text = decode(data, source)
    reader = RowReader(battlefields, units)
    for number, line in content_lines(text):
        with located(source, number):
            weight, *counts = line.split()
            if not counts and ("," in weight or ";" in weight):
                raise BlottoError("no spaces; expected a weight and unit counts, spaced apart")
            reader.add(counts, parse_weight(weight))
    last_line = text[max(text.rfind("\n"), text.rfind("\r")) + 1 :]
    with located(source):
        return reader.entry(stem(source), final_newline=not any(content_lines(last_line)))


def read_strategy(path: str | Path) -> Strategy:
    """The strategy in a .in file."""
    return parse_entry(read_file(path), str(path)).strategy


def format_strategy(rows: Iterable[Row]) -> str:
    """A strategy as a .in file that reads back equal."""
    return "".join(f"{weight!r} {' '.join(map(str, counts))}\n" for counts, weight in rows)
