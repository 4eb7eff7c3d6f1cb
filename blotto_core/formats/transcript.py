"""A population as someone else's program printed it, perhaps amid a terminal's other lines."""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from blotto_core import limits
from blotto_core.errors import error_location
from blotto_core.formats.text import decode, split_lines, split_numbers
from blotto_core.game import Allocation, Game, format_allocation
from blotto_core.rules import PUBLISHED
from blotto_core.strategy import Row, Rows

_DECIMALS = PUBLISHED.ga.decimals
PUBLISHED_DECIMALS = "decimals (3 is the published rule, which this course has changed)"
LONGEST_LINE = 2_500
_COUNTS = r"-?[0-9]{1,20}(?:[\s,;]+-?[0-9]{1,20})*"
_LIST = rf"[\[({{]\s*(?P<counts>{_COUNTS})[\s,]*[\])}}]"
_WEIGHT = r"(?P<weight>-?(?:[0-9]+(?:[.,](?P<decimals>[0-9]*))?(?:e[+-]?[0-9]+)?|nan|inf))"
_ROW = re.compile(rf"{_LIST}[\s:,]*{_WEIGHT}", re.IGNORECASE)
_WEIGHT_FIRST = re.compile(rf"{_WEIGHT}[\s:,]*{_LIST}", re.IGNORECASE)
_NO_BRACKETS = re.compile(rf"(?P<counts>{_COUNTS})[\s:,]+(?=[0-9]+\.){_WEIGHT}")
HEADING = re.compile(r"(INDIVIDUAL|OFFSPRING)[\s#:]*([0-9]{1,9})\s*:?", re.IGNORECASE)
_CUT_LINE = re.compile(r"\[[0-9, ]*\]?|I(N(D(I(V(I(D(U(AL?)?)?)?)?)?)?)?)?")
# Without a final newline, the prompt or valgrind carries on along the last row.
_RUN_ON = re.compile(r"(\[[0-9, ]+\] [0-9]+\.[0-9]{1,6})(==.*|[^\s0-9].*[$%#>].*|%)")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Line(NamedTuple):
    number: int
    text: str


@dataclass(frozen=True)
class Transcript:
    individuals: tuple[Rows, ...]
    decimals: int = _DECIMALS
    """To how many decimals the weights can be compared."""
    format_differences: tuple[str, ...] = ()
    set_aside: tuple[Line, ...] = ()
    cut_line: Line | None = None
    """A last line that stops halfway, and was left out."""
    required_decimals: int = _DECIMALS
    text: str = field(default="", compare=False, repr=False)

    def under(self, game: Game) -> "Transcript":
        """As read with the decimals that the game's course asks for."""
        decimals = game.course.ga.decimals
        if not self.text or self.required_decimals == decimals:
            return self
        return parse_transcript(self.text, "the output", game.battlefields, decimals)

    def same_weight(self, exact: float, printed: float) -> bool:
        """Whether `printed` is a rounding of `exact`. At an exact half, both are."""
        return bool(abs(exact - printed) <= 0.5 * 10**-self.decimals + 1e-14 * max(100, exact))


class PrintedRow(NamedTuple):
    line: Line
    allocation: Allocation
    weight: str
    decimals: int

    @property
    def row(self) -> Row:
        return self.allocation, float(self.weight.replace(",", "."))


@dataclass
class _Block:
    heading: Line
    number: int
    rows: list[PrintedRow] = field(default_factory=list)


def parse_row(line: Line, battlefields: int) -> PrintedRow | None:
    """A row in any of the usual formats, or None if the line is something else."""
    text = line.text.strip()
    found = _ROW.fullmatch(text) or _WEIGHT_FIRST.fullmatch(text)
    if not (match := found or _NO_BRACKETS.fullmatch(text)):
        return None
    counts = tuple(map(int, split_numbers(match["counts"])))
    # A bracketed row of the wrong length is a wrong row, but "[3] 1.5" is a debug print.
    if len(counts) != battlefields and (not found or len(counts) == 1):
        return None
    return PrintedRow(line, counts, match["weight"], len(match["decimals"] or ""))


def printed_lines(text: str) -> list[Line]:
    """Numbered lines without colour codes. A prompt that follows a row is split from it."""
    lines = []
    for number, line in enumerate(split_lines(_COLOUR_CODE.sub("", text)), 1):
        run_on = _RUN_ON.fullmatch(line[:LONGEST_LINE])
        lines += [Line(number, part) for part in (run_on.groups() if run_on else [line])]
    return lines


def _sort_lines(lines: list[Line], battlefields: int) -> tuple[list[_Block], list[Line]]:
    blocks: list[_Block] = []
    others: list[Line] = []
    for line in lines:
        if len(line.text) > LONGEST_LINE:
            others.append(Line(line.number, line.text[:LONGEST_LINE]))
        elif heading := HEADING.fullmatch(line.text.strip()):
            number = int(heading[2])
            if blocks and blocks[0].number == number < blocks[-1].number:
                # The numbering starts again: what came before was a debug print of the population.
                others += [x for b in blocks for x in (b.heading, *(row.line for row in b.rows))]
                blocks = []
            limits.STRATEGIES.check(len(blocks) + 1)
            blocks.append(_Block(line, number))
        elif blocks and (row := parse_row(line, battlefields)):
            blocks[-1].rows.append(row)
        elif line.text.strip():
            others.append(line)
    return blocks, sorted(others)


def _remove_cut_line(
    blocks: list[_Block], others: list[Line], last: Line, decimals: int
) -> Line | None:
    """Take out a last line that stops halfway."""
    if not blocks:
        return None
    rows = blocks[-1].rows
    end = rows[-1].line.number if rows else blocks[-1].heading.number
    for line in others:
        if line.number == end + 1 and _CUT_LINE.fullmatch(line.text.strip()):
            others.remove(line)
            return line
    earlier = [row.decimals for block in blocks for row in block.rows][:-1]
    unfinished = rows and rows[-1].line == last and rows[-1].decimals < decimals
    return rows.pop().line if unfinished and set(earlier) == {decimals} else None


def _format_differences(
    blocks: list[_Block], lines: list[Line], others: list[Line], decimals: int
) -> list[str]:
    found: dict[str, str] = {}

    def note(kind: str, line: Line, expected: str) -> None:
        found.setdefault(
            kind, f"{kind}: line {line.number} is {line.text!r}; expected {expected!r}"
        )

    for position, block in enumerate(blocks):
        heading = f"INDIVIDUAL {position}"
        if block.number != position:
            from_one = blocks[0].number == 1 and block.number == position + 1
            note("numbering from 1" if from_one else "numbering", block.heading, heading)
        if block.heading.text != f"INDIVIDUAL {block.number}":
            note("heading", block.heading, heading)
        for row in block.rows:
            counts, weight = format_allocation(row.allocation), f"{row.row[1]:.{decimals}f}"
            if row.weight != weight and math.isfinite(row.row[1]):
                is_published = row.decimals == _DECIMALS != decimals
                note(
                    PUBLISHED_DECIMALS if is_published else "decimals",
                    row.line,
                    f"{counts} {weight}",
                )
            if row.line.text != f"{counts} {row.weight}":
                note("spacing or punctuation", row.line, f"{counts} {weight}")
    noise = {line.number for line in others}
    ours = [x.number for b in blocks for x in (b.heading, *(row.line for row in b.rows))]
    for line in lines:
        inside = ours and ours[0] < line.number < ours[-1] and not line.text.strip()
        if inside and not {line.number - 1, line.number + 1} & noise:
            found.setdefault(
                "blank", f"spacing: line {line.number} is blank; expected no blank lines"
            )
    return list(found.values())


def parse_transcript(
    data: bytes | str, source: str, battlefields: int, decimals: int = _DECIMALS
) -> Transcript:
    """Find the population in a program's output. Other lines are set aside."""
    lines = printed_lines(text := decode(data, source))
    with error_location(source):
        blocks, others = _sort_lines(lines, battlefields)
    cut_line = _remove_cut_line(blocks, others, lines[-1], decimals)
    printed = max((row.decimals for block in blocks for row in block.rows), default=decimals)
    return Transcript(
        tuple(tuple(row.row for row in block.rows) for block in blocks),
        # 2 for 2.5 is a lost fraction, where 0.33 for 0.333 is only a shorter format.
        min(printed, decimals) or decimals,
        tuple(_format_differences(blocks, lines, others, decimals)),
        tuple(others),
        cut_line,
        decimals,
        text,
    )
