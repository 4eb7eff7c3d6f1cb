"""One battle: two allocations facing each other, who takes each battlefield, and the score."""

from collections.abc import Sequence

from blotto_core.matchup import Battle
from blotto_ui.figures.drawings.canvas import LETTER, Canvas, Columns
from blotto_ui.figures.style import shortened

_MARGIN, _LONGEST_NAME = 34, 16
_SIDES = ((1, "win"), (-1, "loss"))


def battle_sentence(battle: Battle, names: Sequence[str]) -> str:
    """Who won, and by how many points."""
    points = battle.points
    if points[0] == points[1]:
        return f"A draw: {points[0]:.10g} points each."
    winner = names[points[1] > points[0]]
    return f"A win for {winner}, by {max(points):.10g} points to {min(points):.10g}."


def battle_picture(battle: Battle, names: Sequence[str], decided: int | None = None) -> str:
    """The battle. With `decided`, only that many battlefields count, and there is no winner yet."""
    game, canvas, labels = battle.game, Canvas(), shortened(names, _LONGEST_NAME)
    columns = Columns(game, max(map(len, labels)) * LETTER + 24, 860, least=120)
    bar = min(max(columns.right / 7, 96), 150)
    band = 58 if game.names else 36
    centre, tallest = _MARGIN + bar + band / 2, max(*battle.own, *battle.other, 1)
    takers, is_roomy = battle.takers[:decided], columns.step >= 84
    for battlefield, value in enumerate(game.values):
        x, across = columns.middle(battlefield), columns.widths[battlefield]
        taker = takers[battlefield] if battlefield < len(takers) else None
        kind = {1: "win", -1: "loss"}.get(taker or 0, "tile")
        canvas.box(x - across / 2 + 2, centre - band / 2, across - 4, band, kind)
        worth = f"worth {value}" if is_roomy else value
        canvas.text(x, centre + (13 if game.names else 0), worth, f"middle on-{kind}")
        if game.names:
            canvas.text(x, centre - 13, columns.names[battlefield], f"middle bold on-{kind}")
        for (side, colour), allocation in zip(_SIDES, (battle.own, battle.other), strict=True):
            length, edge = bar * allocation[battlefield] / tallest, centre - side * (band / 2 + 3)
            width, look = columns.step * 0.5, colour if taker == side else f"{colour} faint"
            canvas.box(x - width / 2, min(edge, edge - side * length), width, length, look)
            count = allocation[battlefield]
            text = f"{count} {'✓' if taker else '='}" if taker in (side, 0) else count
            canvas.text(x, edge - side * (length + 15), text, "middle bold")
    for (side, colour), label, points in zip(_SIDES, labels, battle.points, strict=True):
        y = centre - side * (band / 2 + bar / 2) - 8
        canvas.text(0, y, label, "bold")
        canvas.box(0, y + 16, min(len(label) * LETTER, 60), 5, colour)
        so_far = sum(v * (1 + side * t) / 2 for v, t in zip(game.values, takers, strict=False))
        canvas.text(columns.right + 70, y - 12, f"{so_far:.10g}", "middle huge")
        canvas.text(columns.right + 70, y + 22, "point" if so_far == 1 else "points", "middle")
        if decided is None and 2 * points > game.total_value:
            canvas.box(columns.right + 20, y + 38, 100, 28, colour)
            canvas.text(columns.right + 70, y + 52, "winner", f"middle bold on-{colour}")
    facing = f"{names[0]} plays {list(battle.own)} against {list(battle.other)}."
    result = battle_sentence(battle, names) if decided is None else ""
    return canvas.finished(columns.right + 140, 2 * centre, f"{facing} {result}")
