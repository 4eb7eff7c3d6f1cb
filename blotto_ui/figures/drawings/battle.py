"""One battle: two allocations facing each other, who takes each battlefield, and the score."""

from collections.abc import Sequence
from itertools import groupby
from operator import mul
from textwrap import wrap

from blotto_core.errors import listed
from blotto_core.matchup import Battle, FieldResult
from blotto_ui.figures.drawings.canvas import LETTER, Canvas, Columns
from blotto_ui.figures.style import shortened

_MARGIN, _LONGEST_NAME = 34, 16
_MOST_LISTED, _NARROWEST_REMARK = 3, 56
_MARKS = {"taken": " ✓", "split": " =", "nobody": " ✗"}
_SIDES = ((1, "win"), (-1, "loss"))


def _fields(battle: Battle) -> list[FieldResult]:
    """A caller's own rule gives only the points, and says nothing about each battlefield."""
    return [] if battle.game.rule else battle.fields


def _is_too_close(battle: Battle, battlefield: int, result: FieldResult) -> bool:
    is_level = battle.own[battlefield] == battle.other[battlefield]
    return result.how in ("split", "nobody") and not is_level


def _reasons(battle: Battle, names: Sequence[str]) -> list[str]:
    """A sentence for each thing that the plain rules would not explain."""
    fields, labels, rules = _fields(battle), battle.game.labels, battle.game.course.battle
    close = [labels[n] for n, each in enumerate(fields) if _is_too_close(battle, n, each)]
    nobody, given, unfought = (
        [labels[n] for n, each in enumerate(fields) if each.how == how]
        for how in ("nobody", "streak", "not fought")
    )
    said = [f"The lead was too small at {listed(close, _MOST_LISTED)}."] if close else []
    if nobody:
        said.append(f"Nobody got the points of {listed(nobody, _MOST_LISTED)}.")
    if given:
        taker = names[fields[-1].taker < 0]
        said.append(
            f"After {rules.streak} in a row, {listed(given, _MOST_LISTED)} went to {taker}."
        )
    if unfought:
        last = labels[-len(unfought) - 1]
        said.append(f"The battle stopped after {last}, as a side had {rules.first_to} or more.")
    return said


def battle_sentence(battle: Battle, names: Sequence[str]) -> str:
    """Who won and by how many points, and what a course's own rules had to do with it."""
    points = battle.points
    verdict = f"A draw: {points[0]:.10g} points each."
    if 2 * battle.result != 1:
        winner = names[battle.result == 0]
        verdict = f"A win for {winner}, by {max(points):.10g} points to {min(points):.10g}."
    return " ".join([verdict, *_reasons(battle, names)])


def _draw_remarks(
    canvas: Canvas, columns: Columns, battle: Battle, fields: Sequence[FieldResult], top: float
) -> float:
    """A bracket with a few words under the battlefields that need them. Returns the bottom."""
    rules, bottom = battle.game.course.battle, top
    words = {
        "nobody": "nobody",
        "streak": f"given for {rules.streak} in a row",
        "not fought": f"not fought: {rules.first_to} was reached",
    }

    def remark(battlefield: int) -> str:
        result = fields[battlefield]
        is_close = _is_too_close(battle, battlefield, result)
        return "lead too small" if is_close else words.get(result.how, "")

    for text, group in groupby(range(len(fields)), remark):
        under = list(group)
        left = columns.middle(under[0]) - columns.widths[under[0]] / 2 + 4
        width = sum(columns.widths[n] for n in under) - 8
        if text:
            canvas.path(f"M{left:.0f} {top:.0f}v8h{width:.0f}v-8", "link")
            lines = wrap(text, max(int(width / LETTER) + 1, 1), break_long_words=False)
            # Where columns are too narrow for words, the sentence still has them.
            for number, line in enumerate(lines if width >= _NARROWEST_REMARK else [""]):
                canvas.text(left + width / 2, top + 24 + 22 * number, line, "middle")
                bottom = max(bottom, top + 38 + 22 * number)
    return bottom


def battle_picture(battle: Battle, names: Sequence[str], decided: int | None = None) -> str:
    """The battle. With `decided`, only that many battlefields count, and there is no winner yet."""
    game, canvas, labels = battle.game, Canvas(), shortened(names, _LONGEST_NAME)
    columns = Columns(game, max(map(len, labels)) * LETTER + 24, 860, least=120)
    bar = min(max(columns.right / 7, 96), 150)
    band = 58 if game.names else 36
    centre, tallest = _MARGIN + bar + band / 2, max(*battle.own, *battle.other, 1)
    fields, is_roomy = _fields(battle)[:decided], columns.step >= 84
    for battlefield, value in enumerate(game.values):
        x, across = columns.middle(battlefield), columns.widths[battlefield]
        taker, how = fields[battlefield] if battlefield < len(fields) else (0, "")
        untaken = "empty" if how in ("nobody", "not fought") else "tile"
        kind = {1: "win", -1: "loss"}.get(taker, untaken)
        canvas.box(x - across / 2 + 2, centre - band / 2, across - 4, band, kind)
        worth = f"worth {value}" if is_roomy else value
        canvas.text(x, centre + (13 if game.names else 0), worth, f"middle on-{kind}")
        if game.names:
            canvas.text(x, centre - 13, columns.names[battlefield], f"middle bold on-{kind}")
        for (side, colour), allocation in zip(_SIDES, (battle.own, battle.other), strict=True):
            length, edge = bar * allocation[battlefield] / tallest, centre - side * (band / 2 + 3)
            width = columns.step * 0.5
            look = colour if (taker, how) == (side, "taken") else f"{colour} faint"
            canvas.box(x - width / 2, min(edge, edge - side * length), width, length, look)
            text = f"{allocation[battlefield]}{_MARKS.get(how, '') if taker != -side else ''}"
            canvas.text(x, edge - side * (length + 15), text, "middle bold")
    for (side, colour), label, points in zip(_SIDES, labels, battle.points, strict=True):
        y = centre - side * (band / 2 + bar / 2) - 8
        canvas.text(0, y, label, "bold")
        canvas.box(0, y + 16, min(len(label) * LETTER, 60), 5, colour)
        shares = (0.5 if each.how == "split" else each.taker == side for each in fields)
        so_far = points if decided is None else sum(map(mul, game.values, shares))
        canvas.text(columns.right + 70, y - 12, f"{so_far:.10g}", "middle huge")
        canvas.text(columns.right + 70, y + 22, "point" if so_far == 1 else "points", "middle")
        if decided is None and battle.result == (side > 0):
            canvas.box(columns.right + 20, y + 38, 100, 28, colour)
            canvas.text(columns.right + 70, y + 52, "winner", f"middle bold on-{colour}")
    facing = f"{names[0]} plays {list(battle.own)} against {list(battle.other)}."
    result = battle_sentence(battle, names) if decided is None else ""
    bottom = _draw_remarks(canvas, columns, battle, fields, 2 * centre)
    return canvas.finished(columns.right + 140, bottom, f"{facing} {result}")
