"""Pictures of numbers in rows and columns, as SVG. The classes are in drawing.css.

Type is 20 units high. A drawing of up to 1,300 by 500 is thus legible when presented.
"""

import re
from dataclasses import dataclass, field
from html import escape
from itertools import accumulate

from blotto_core.game import Allocation, Game
from blotto_ui.figures.style import CSS_COLOURS, fitting_labels, room_for
from blotto_ui.paths import STATIC

LETTER = 10.5
ROW = 34
_NARROWEST = 44
_NAME_SCALE = 1.35  # From the type that `room_for` measures to a drawing's bold type.


def drawing_style() -> str:
    """All the CSS that a drawing needs, on one line. It changes nothing else on a page."""
    rules = (STATIC / "drawing.css").read_text(encoding="utf-8")
    colours = CSS_COLOURS.replace(":root", "svg.drawing, svg.birth")
    return " ".join([colours, *re.sub(r"/\*.*?\*/", "", rules).split()])


@dataclass
class Canvas:
    """An SVG drawing in the making. Each shape's `kind` is its CSS classes."""

    parts: list[str] = field(default_factory=list)

    def text(self, x: float, y: float, text: object, kind: str = "") -> None:
        words = escape(re.sub(r"\s", " ", str(text)))
        self.parts.append(f'<text x="{x:.0f}" y="{y:.0f}" class="{kind}">{words}</text>')

    def box(self, x: float, y: float, width: float, height: float, kind: str) -> None:
        frame = f'x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}"'
        self.parts.append(f'<rect {frame} class="{kind}"/>')

    def path(self, outline: str, kind: str) -> None:
        self.parts.append(f'<path d="{outline}" class="{kind}"/>')

    def curve(self, x0: float, y0: float, x1: float, y1: float, kind: str) -> None:
        """An S-shaped line that leaves and arrives level."""
        middle = f"{(x0 + x1) / 2:.0f}"
        self.path(f"M{x0:.0f} {y0:.0f}C{middle} {y0:.0f} {middle} {y1:.0f} {x1:.0f} {y1:.0f}", kind)

    def rule(self, left: float, right: float, y: float) -> None:
        self.path(f"M{left:.0f} {y:.0f}H{right:.0f}", "rule")

    def finished(
        self, width: float, height: float, description: str, note: str = "", kind: str = ""
    ) -> str:
        """The SVG. A `note` goes under the drawing, to say what it leaves out."""
        if note:
            self.text(0, height + 14, note, "muted")
            width, height = max(width, len(note) * LETTER), height + 28
        classes, label = f"drawing {kind}".strip(), escape(" ".join(description.split()))
        return (
            f'<svg class="{classes}" role="img" aria-label="{label}" '
            f'viewBox="0 0 {width:.0f} {height:.0f}">{"".join(self.parts)}</svg>'
        )


def part_note(things: str, shown: range, count: int) -> str:
    """Such as "Showing rows 1 to 12 of 14", or nothing when all are shown."""
    if len(shown) == count:
        return ""
    return f"Showing {things} {shown.start + 1:,} to {shown.stop:,} of {count:,}"


class Columns:
    """A column for each battlefield: as wide as its name needs, and all alike if `room` allows."""

    def __init__(self, game: Game, left: float, room: float, least: float = _NARROWEST) -> None:
        self.game, self.left = game, left
        narrowest = max(len(str(max(game.units, *game.values))) * LETTER + 16, _NARROWEST)

        def needed(names: list[str]) -> list[float]:
            return [max(room_for([name]) * _NAME_SCALE, narrowest) for name in names]

        self.names = fitting_labels(game, lambda n: sum(needed(n)) <= room) if game.names else []
        needs = needed(self.names or [""] * game.battlefields)
        wanted = max(least, *needs)
        missing = sum(wanted - need for need in needs)
        share = min(max(room - sum(needs), 0) / missing, 1) if missing else 0
        self.widths = [need + (wanted - need) * share for need in needs]
        self.step = min(self.widths)
        *self._lefts, self.right = accumulate(self.widths, initial=left)

    def middle(self, battlefield: int) -> float:
        return self._lefts[battlefield] + self.widths[battlefield] / 2

    def heading(self, canvas: Canvas, top: float = 0) -> float:
        """Draws the names and values, and returns the middle of the values' line."""
        for battlefield, name in enumerate(self.names):
            canvas.text(self.middle(battlefield), top + 14, name, "middle bold")
        y = top + (40 if self.names else 16)
        for battlefield, value in enumerate(self.game.values):
            canvas.text(self.middle(battlefield), y, value, "middle muted")
        return y

    def cell(self, canvas: Canvas, battlefield: int, y: float, kind: str) -> None:
        """Fills that battlefield's cell in the row at `y`."""
        left, width = self._lefts[battlefield], self.widths[battlefield]
        canvas.box(left + 1, y - ROW / 2 + 1, width - 2, ROW - 2, kind)

    def units(self, canvas: Canvas, y: float, allocation: Allocation, tallest: int) -> None:
        """The counts, each above a bar of its size."""
        for battlefield, count in enumerate(allocation):
            canvas.text(self.middle(battlefield), y - 2, count, "middle")
            if length := (self.step - 6) * count / max(tallest, 1):
                canvas.box(self.middle(battlefield) - length / 2, y + 10, length, 5, "bar")
