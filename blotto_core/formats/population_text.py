"""BlottoGA's output: INDIVIDUAL headings, each above its rows."""

import re
from collections.abc import Iterable, Iterator

from blotto_core import limits
from blotto_core.errors import BlottoError, error_location, items_of, quoted
from blotto_core.formats.strategy_file import RowReader
from blotto_core.formats.text import content_lines, decode, is_number, parse_weight, split_numbers
from blotto_core.game import Allocation, format_allocation
from blotto_core.roster import Entry
from blotto_core.rules import PUBLISHED, GaRules
from blotto_core.strategy import Row, Strategy, typed_rows

_HEADING = re.compile(r"INDIVIDUAL\s+([0-9]+)", re.IGNORECASE)
_ROW = re.compile(r"\[([^\]]*)\]\s*([^\s,;]\S*)")


def format_row(row: Row, decimals: int = PUBLISHED.ga.decimals) -> str:
    return f"{format_allocation(row[0])} {row[1]:.{decimals}f}"


def population_blocks(strategies: Iterable[Iterable[Row]], decimals: int) -> Iterator[str]:
    """The output an individual at a time, so that a large one need not be held whole."""
    shown: dict[Allocation, str] = {}
    style = f".{decimals}f"
    for number, rows in enumerate(strategies):
        lines = [f"INDIVIDUAL {number}\n"]
        for allocation, weight in rows:
            if allocation not in shown:
                shown[allocation] = format_allocation(allocation)
            lines.append(f"{shown[allocation]} {weight:{style}}\n")
        yield "".join(lines)


def format_population(
    strategies: Iterable[Iterable[Row]], decimals: int = PUBLISHED.ga.decimals
) -> str:
    """Strategies exactly as BlottoGA prints them."""
    GaRules(decimals=decimals)
    members = items_of(strategies, "a Population, or a list of strategies")
    typed = (each if isinstance(each, Strategy) else typed_rows(each) for each in members)
    return "".join(population_blocks(typed, decimals))


def is_population_text(text: str) -> bool:
    """Whether it starts with a heading, or with a row such as [4, 2, 2, 2] 4.000."""
    first = next(content_lines(text), (0, ""))[1]
    return bool(_HEADING.fullmatch(first) or ((row := _ROW.fullmatch(first)) and is_number(row[2])))


def parse_population(
    data: bytes | str, source: str, battlefields: int | None = None, units: int | None = None
) -> list[Entry]:
    """The individuals of well-formed output. transcript.py reads a student's, faults and all."""
    individuals: list[tuple[int, str, RowReader]] = []
    for number, line in content_lines(decode(data, source)):
        with error_location(source, number):
            if heading := _HEADING.fullmatch(line):
                limits.STRATEGIES.check(len(individuals) + 1)
                individuals.append((number, heading[1], RowReader(battlefields, units)))
            elif row := _ROW.fullmatch(line):
                individuals = individuals or [(number, "0", RowReader(battlefields, units))]
                if re.fullmatch(r"0\.0+", row[2]):
                    raise BlottoError(
                        f"the weight is {row[2]}, but must be above 0. Printed output keeps only "
                        "a few decimals, so load the .in files instead"
                    )
                reader = individuals[-1][2]
                reader.add(split_numbers(row[1]), parse_weight(row[2]))
                battlefields, units = reader.battlefields, reader.units
            else:
                raise BlottoError(
                    f"found {quoted(line)}; expected INDIVIDUAL 0 or a row like [4, 2, 2, 2] 4.000"
                )
    if not individuals:
        raise BlottoError(f"{source}: no individuals; expected INDIVIDUAL 0 and its rows")
    entries = []
    for number, title, reader in individuals:
        with error_location(source, number):
            entries.append(reader.entry(f"individual {title}"))
    return entries
