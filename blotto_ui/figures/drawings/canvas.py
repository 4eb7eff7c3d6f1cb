"""Pictures of numbers in rows and columns, as SVG. The classes are in drawing.css.

Type is 20 units high. A drawing of up to 1,300 by 500 is thus legible when presented.
"""

from dataclasses import dataclass, field
from html import escape

from blotto_core.game import Allocation, Game
from blotto_ui.figures.style import battlefield_labels

LETTER = 10.5
ROW = 34
_NARROWEST, _WIDEST, _NAME_GAP = 44, 150, 12


@dataclass
class Canvas:
    parts: list[str] = field(default_factory=list)

    def text(self, x: float, y: float, text: object, kind: str = "") -> None:
        words = escape(" ".join(str(text).split()))
        self.parts.append(f'<text x="{x:.0f}" y="{y:.0f}" class="{kind}">{words}</text>')

    def box(self, x: float, y: float, width: float, height: float, kind: str) -> None:
        frame = f'x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}"'
        self.parts.append(f'<rect {frame} class="{kind}"/>')

    def path(self, outline: str, kind: str) -> None:
        self.parts.append(f'<path d="{outline}" class="{kind}"/>')

    def rule(self, left: float, right: float, y: float) -> None:
        self.path(f"M{left:.0f} {y:.0f}H{right:.0f}", "rule")

    def finished(self, width: float, height: float, description: str) -> str:
        return (
            f'<svg class="drawing" role="img" aria-label="{escape(" ".join(description.split()))}" '
            f'viewBox="0 0 {width:.0f} {height:.0f}">{"".join(self.parts)}</svg>'
        )


class Columns:
    """A column for each battlefield, as wide as its name needs and `room` allows."""

    def __init__(self, game: Game, left: float, room: float, least: float = _NARROWEST) -> None:
        self.game, self.left = game, left
        digits = len(str(max(game.units, *game.values))) * LETTER + 16
        named = min(max(map(len, game.names), default=0) * LETTER + _NAME_GAP, _WIDEST)
        self.step = max(digits, _NARROWEST, min(max(named, least), room / game.battlefields))
        self.right = left + self.step * game.battlefields
        longest = max(int((self.step - _NAME_GAP) / LETTER), 4)
        self.names = battlefield_labels(game, longest) if game.names else []

    def middle(self, battlefield: int) -> float:
        return self.left + (battlefield + 0.5) * self.step

    def heading(self, canvas: Canvas, top: float = 0) -> float:
        """Draws the names and values, and returns the middle of the values' line."""
        for battlefield, name in enumerate(self.names):
            canvas.text(self.middle(battlefield), top + 14, name, "middle bold")
        y = top + (40 if self.names else 16)
        for battlefield, value in enumerate(self.game.values):
            canvas.text(self.middle(battlefield), y, value, "middle muted")
        return y

    def cell(self, canvas: Canvas, battlefield: int, y: float, kind: str) -> None:
        left = self.left + battlefield * self.step
        canvas.box(left + 1, y - ROW / 2 + 1, self.step - 2, ROW - 2, kind)

    def units(self, canvas: Canvas, y: float, allocation: Allocation, tallest: int) -> None:
        """The counts, each above a bar of its size."""
        for battlefield, count in enumerate(allocation):
            canvas.text(self.middle(battlefield), y - 2, count, "middle")
            if length := (self.step - 6) * count / max(tallest, 1):
                canvas.box(self.middle(battlefield) - length / 2, y + 10, length, 5, "bar")
