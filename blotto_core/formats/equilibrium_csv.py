"""Blotto's format: on each line the unit counts and then a probability, joined by commas."""

import math
import re
from collections.abc import Iterable, Iterator

import numpy as np

from blotto_core.errors import BlottoError, error_location
from blotto_core.formats.strategy_file import RowReader
from blotto_core.formats.text import content_lines, decode, parse_decimal, stem
from blotto_core.game import Allocation, format_allocation
from blotto_core.roster import Entry
from blotto_core.strategy import Strategy

# The second term lets a sum that is out by exactly 1e-6 pass despite rounding.
_SUM_TOLERANCE = 1e-6 + 1e-15


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows of cells, less the brackets and last commas that other programs print."""
    for number, padded in content_lines(text):
        if line := padded.lstrip("[( ").rstrip("]),;\t "):
            # Spreadsheets with a decimal comma separate by semicolons or tabs.
            separator = r"[;\t]" if ";" in line or "\t" in line else ","
            cells = re.split(rf'[\])]"? *{separator}?|{separator}', line)
            yield number, [cell.strip().strip('"[(') for cell in cells]


def check_probabilities(chances: Iterable[float]) -> None:
    """Refuse probabilities that do not sum to 1."""
    if abs((total := math.fsum(chances)) - 1) > _SUM_TOLERANCE:
        raise BlottoError(f"the probabilities sum to {total:.9g}; expected 1, within 1e-6")


def parse_equilibrium(
    data: bytes | str, source: str, battlefields: int | None = None, units: int | None = None
) -> Entry:
    """A strategy in Blotto's format. `source` names the file in messages."""
    reader = RowReader(battlefields, units)
    first_seen: dict[Allocation, int] = {}
    for number, (*counts, word) in _rows(decode(data, source)):
        with error_location(source, number):
            if not counts:
                raise BlottoError(
                    "this line has no commas; "
                    "expected unit counts and a probability, as in 0,2,3,0.25"
                )
            chance = float(parse_decimal(word, "the probability", "a number above 0, at most 1"))
            if not 0 < chance <= 1:
                raise BlottoError(f"the probability is {chance:g}; expected above 0 and at most 1")
            reader.add(counts, chance)
            allocation = reader.rows[-1][0]
            if (first := first_seen.setdefault(allocation, number)) != number:
                raise BlottoError(
                    f"{format_allocation(allocation)} is on line {first} too; "
                    "list each allocation once"
                )
    with error_location(source):
        if not reader.rows:
            raise BlottoError("no rows; expected unit counts and a probability on each line")
        check_probabilities(chance for _, chance in reader.rows)
        return reader.entry(stem(source))


def format_equilibrium(strategy: Strategy) -> str:
    """A strategy whose weights are already probabilities."""
    return "".join(
        f"{','.join(map(str, counts))},{np.format_float_positional(chance, trim='-')}\n"
        for counts, chance in strategy
    )
