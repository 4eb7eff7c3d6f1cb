"""Children as a student gives them: pasted from their program, or typed as the parents were."""

import re

from blotto_core import limits
from blotto_core.errors import BlottoError, error_location, quoted
from blotto_core.formats.text import decode, is_number, parse_decimal, parse_whole
from blotto_core.formats.transcript import (
    HEADING,
    LONGEST_LINE,
    Line,
    Transcript,
    parse_row,
    printed_lines,
)
from blotto_core.game import Game
from blotto_core.strategy import Row

_TYPED_HEADING = re.compile(r"((first|second)\s+child|child\s*[0-9ab])\s*:?", re.IGNORECASE)
_MEANT_AS_A_ROW = re.compile(r"[\[(]\s*[0-9]+[\s,;]+[0-9].*|[0-9.]\S*[\s,;]+[\[(]?[0-9].*")


def _typed_row(words: list[str], game: Game) -> Row | None:
    """Bare numbers. The weight comes first, unless only the other way round uses all the units."""
    if len(words) != game.battlefields + 1 or not all(map(is_number, words)):
        return None
    readings = [
        (tuple(map(parse_whole, counts)), float(parse_decimal(weight, "the weight", "a number")))
        for weight, counts in ((words[0], words[1:]), (words[-1], words[:-1]))
        if all(word.isdecimal() for word in counts)
    ]
    return min(readings, key=lambda row: sum(row[0]) != game.units, default=None)


def _row(line: Line, game: Game) -> Row | None:
    if typed := _typed_row(line.text.partition("#")[0].split(), game):
        return typed
    if printed := parse_row(line, game.battlefields):
        return printed.row
    if _MEANT_AS_A_ROW.fullmatch(line.text.strip()):
        raise BlottoError(
            f"{quoted(line.text.strip())} cannot be read as a row; expected a weight and "
            f"{game.battlefields} unit counts, or a row as BlottoGA prints it"
        )
    return None


def parse_children(data: bytes | str, source: str, game: Game) -> Transcript:
    """Headings separate the individuals or, where there are none, blank lines do."""
    lines = [Line(n, text[:LONGEST_LINE]) for n, text in printed_lines(decode(data, source))]
    headings = {
        line
        for line in lines
        if HEADING.fullmatch(line.text.strip()) or _TYPED_HEADING.fullmatch(line.text.strip())
    }
    individuals: list[list[Row]] = [] if headings else [[]]
    aside = []
    for line in lines:
        with error_location(source, line.number):
            if line in headings or (not headings and not line.text.strip() and individuals[-1]):
                limits.STRATEGIES.check(len(individuals))
                individuals.append([])
            elif individuals and (row := _row(line, game)):
                individuals[-1].append(row)
            elif line.text.strip():
                aside.append(line)
    kept = tuple(tuple(rows) for rows in individuals if rows or headings)
    return Transcript(kept, set_aside=tuple(aside))
