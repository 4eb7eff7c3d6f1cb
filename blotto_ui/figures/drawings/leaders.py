"""The top of a leaderboard."""

from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from blotto_core.game import Game
from blotto_core.strategy import Strategy
from blotto_ui.figures.drawings.canvas import LETTER, ROW, Canvas, Columns
from blotto_ui.figures.style import shortened

_STEP, _HEIGHT = 160, 345


class Place(NamedTuple):
    """One line of a leaderboard."""

    rank: int
    name: str
    result: str
    strategy: Strategy


def podium_picture(places: Sequence[Place]) -> str:
    """The first three as steps, the highest in the middle."""
    canvas, top = Canvas(), places[:3]
    names = shortened([place.name for place in top], 26)
    for slot, place, name in zip((1, 0, 2), top, names, strict=False):
        x, height = (slot + 0.5) * _STEP, 310 - 65 * place.rank
        canvas.box(x - _STEP / 2 + 4, _HEIGHT - height, _STEP - 8, height, "win")
        canvas.text(x, _HEIGHT - height + 36, place.rank, "middle huge on-win")
        for line, words in enumerate(reversed(wrap(name, 14, max_lines=2, placeholder="…"))):
            canvas.text(x, _HEIGHT - height - 48 - 24 * line, words, "middle bold")
        canvas.text(x, _HEIGHT - height - 20, place.result, "middle")
    return canvas.finished(3 * _STEP, _HEIGHT, f"The podium: {', '.join(names)}")


def leaders_picture(game: Game, places: Sequence[Place]) -> str:
    """The leaders in a list, each with what it played and its result."""
    canvas, names = Canvas(), shortened([place.name for place in places], 22)
    columns = Columns(game, 56 + max(6, *map(len, names)) * LETTER, 700, least=56)
    tallest = max(max(place.strategy[0][0]) for place in places)
    y, right = columns.heading(canvas), columns.right + 140
    canvas.text(44, y, "value", "muted")
    for place, name in zip(places, names, strict=True):
        y += ROW + 2
        canvas.rule(0, right, y - ROW / 2)
        canvas.text(28, y, place.rank, "end muted")
        canvas.text(44, y, name, "bold")
        if len(place.strategy) == 1:
            columns.units(canvas, y, place.strategy[0][0], tallest)
        else:
            mixed = f"a mixture of {len(place.strategy):,} allocations"
            canvas.text((columns.left + columns.right) / 2, y, mixed, "middle muted")
        canvas.text(right, y, place.result, "end bold")
    return canvas.finished(
        right + 2,
        y + ROW / 2 + 2,
        f"The leaders: {', '.join(names)}",
        f"Showing the top {len(places)}",
    )
