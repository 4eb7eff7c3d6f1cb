"""What each part is worth, and what a program earns."""

import math
import re
from collections.abc import Mapping

from blotto_check.program.assignments import Assignment
from blotto_check.report.model import PartResult, PartStatus, ProgramReport
from blotto_core.errors import BlottoError, error_location, quoted
from blotto_core.formats.text import content_lines, decode, parse_decimal

TOTAL = 100
Points = Mapping[str, float]

# `order 20`, as a spreadsheet, TOML, YAML or JSON would also write it.
_PAIR = re.compile(
    r"""["']?([A-Za-z][\w -]*?)["']?\s*[\s,;:=]\s*["']?([^\s"',;:=]+(?:,\d+)?)["']?"""
)
POINTS_HEADING = re.compile(
    r"(points?|pts|worth|marks?|weights?|scores?|values?|max)", re.IGNORECASE
)
_JSON_BREAKS = re.compile(r'[{}]|,(?=\s*")')


def scaled(points: Points) -> dict[str, float]:
    """The same shares, out of 100."""
    return {str(name): worth * TOTAL / sum(points.values()) for name, worth in points.items()}


def plain_name(name: str) -> str:
    """A part's name, whichever way it was typed."""
    return re.sub("[ _]", "-", name.lower())


def parse_points(data: bytes | str, source: str, assignment: Assignment) -> dict[str, float]:
    """A part and its points on each line. Parts left out are worth nothing."""
    text = decode(data, source)
    is_json = text.lstrip().startswith("{")
    entries = [
        (number, entry)
        for number, line in content_lines(text)
        for piece in (_JSON_BREAKS.split(line) if is_json else [line])
        if (entry := piece.strip(",; \t"))
    ]
    given: dict[str, float] = {}
    parts = {plain_name(name): name for name in assignment.points}
    for number, entry in entries:
        with error_location(source, number):
            if not (pair := _PAIR.fullmatch(entry)):
                raise BlottoError(
                    f"found {quoted(entry)}; expected a part and its points: order 20"
                )
            if not (name := parts.get(plain_name(pair[1]))):
                if (number, entry) == entries[0] and POINTS_HEADING.fullmatch(pair[2]):
                    continue  # A row of headings.
                raise BlottoError(
                    f"{quoted(pair[1])} is not a part; expected one of "
                    f"{', '.join(assignment.points)}"
                )
            if name in given:
                raise BlottoError(f"{name} is given twice; expected each part once")
            given[name] = float(parse_decimal(pair[2], "the worth", "a number of points"))
            if not 0 <= given[name] < math.inf:
                raise BlottoError(f"{name} is worth {pair[2]}; expected 0 or more")
    if not 0 < sum(given.values()) * TOTAL < math.inf:
        raise BlottoError(f"{source}: no part is worth anything; expected lines such as order 20")
    return scaled({name: given.get(name, 0) for name in assignment.points})


def earns(part: PartResult) -> bool:
    """What we could not try costs nothing. But an optional part must pass."""
    return part.status == PartStatus.PASS or (
        part.status == PartStatus.SKIPPED and not part.optional
    )


def earned(report: ProgramReport | None, points: Points) -> dict[str, float]:
    """The points for each part. With no report, there are none."""
    earning = {part.name for part in report.parts if earns(part)} if report else set()
    return {name: worth if name in earning else 0.0 for name, worth in points.items()}


def format_points(points: float) -> str:
    return f"{round(points, 2):g}"
