"""Strategies row by row, and the sum behind a matchup."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

from blotto_core.game import Game
from blotto_core.matchup import Term, format_expected_wins, format_fraction, terms
from blotto_core.strategy import Strategy
from blotto_ui.figures.drawings.canvas import LETTER, ROW, Canvas, Columns, part_note
from blotto_ui.figures.style import shortened

ROWS_A_PAGE = 12
TERMS_A_PAGE = 5
_LONGEST_NAME = 18
_RESULTS = {Fraction(1): "win: 1", Fraction(1, 2): "draw: ½", Fraction(0): "loss: 0"}


def strategies_picture(
    game: Game, names: Sequence[str], strategies: Sequence[Strategy], rows: slice
) -> str:
    """Part of all the strategies' rows, taken one strategy after another."""
    everything = ((n, row) for n, each in enumerate(strategies) for row in range(len(each)))
    shown = list(islice(everything, rows.start, rows.stop))
    owners = list(dict.fromkeys(owner for owner, _ in shown))
    labels = dict(zip(owners, shortened([names[n] for n in owners], _LONGEST_NAME), strict=True))
    canvas = Canvas()
    columns = Columns(game, max(7, *map(len, labels.values())) * LETTER + 12, 700, least=56)
    tallest = max(max(strategies[owner][row][0]) for owner, row in shown)
    decimals = game.course.ga.decimals
    weights = columns.right + 90 + max(decimals - 3, 0) * LETTER
    y, right = columns.heading(canvas), weights + 130
    canvas.text(0, y, "value", "muted")
    canvas.text(weights, y, "weight", "end muted")
    canvas.text(right, y, "probability", "end muted")
    for place, (owner, row) in enumerate(shown):
        y += ROW
        allocation, weight = strategies[owner][row]
        if not row or not place:
            canvas.rule(0, right, y - ROW / 2 + 1)
            canvas.text(0, y, labels[owner], "muted" if row else "bold")
        columns.units(canvas, y, allocation, tallest)
        text = f"{weight:.{decimals}f}" if weight < 1e4 else f"{weight:.3g}"
        canvas.text(weights, y, text, "end")
        canvas.text(right, y, f"{weight / strategies[owner].total_weight:.1%}", "end")
    count = sum(map(len, strategies))
    note = part_note("rows", range(count)[rows], count)
    return canvas.finished(
        right + 2, y + ROW / 2 + 2, f"The rows of {', '.join(labels.values())}", note
    )


def sum_picture(
    game: Game, terms: Sequence[Term], names: Sequence[str], total: str, note: str = ""
) -> str:
    """Each pair of rows, with the battlefields that each takes filled in."""
    canvas, labels = Canvas(), shortened(names, 14)
    columns = Columns(game, max(5, *map(len, labels)) * LETTER + 12, 560)
    products = [
        f"{format_fraction(t.own_chance)} × {format_fraction(t.other_chance)}" for t in terms
    ]
    chances = columns.right + 95 + max(10, *map(len, products)) * LETTER / 2
    results = 2 * chances - columns.right - 40
    right, y = results + 130, columns.heading(canvas)
    canvas.text(0, y, "value", "muted")
    for x, heading in ((columns.right + 42, "points"), (chances, "chance"), (results, "result")):
        canvas.text(x, y, heading, "middle muted")
    canvas.text(right, y, "adds", "end muted")
    for term, product in zip(terms, products, strict=True):
        battle, y = term.battle, y + 4
        canvas.rule(0, right, y + ROW / 2 - 2)
        sides = zip((1, -1), labels, (battle.own, battle.other), battle.points, strict=True)
        for side, label, allocation, points in sides:
            y += ROW
            canvas.text(0, y, label)
            for battlefield, (count, (taker, how)) in enumerate(
                zip(allocation, battle.fields, strict=True)
            ):
                kind = ("win" if side > 0 else "loss") if taker == side else "tile"
                if taker == side or how == "split":
                    columns.cell(canvas, battlefield, y, kind)
                look = f"bold on-{kind}" if taker == side else "muted"
                canvas.text(columns.middle(battlefield), y, count, f"middle {look}")
            canvas.text(columns.right + 42, y, f"{points:.10g}", "middle")
        canvas.text(chances, y - ROW / 2, product, "middle")
        canvas.text(results, y - ROW / 2, _RESULTS[battle.result], "middle")
        canvas.text(right, y - ROW / 2, format_fraction(term.wins), "end bold")
    canvas.rule(0, right, y + ROW / 2 + 2)
    canvas.text(right, y + ROW + 4, f"expected wins {total}", "end bold")
    return canvas.finished(right + 2, y + 1.7 * ROW, f"{names[0]} against {names[1]} {total}", note)


def sum_page(
    game: Game, own: Strategy, other: Strategy, names: Sequence[str], page: slice
) -> tuple[str, str]:
    """The picture of these pairs of rows in a matchup's sum, and a sentence about the whole sum."""
    count, total = len(own) * len(other), format_expected_wins(game, own, other)
    shown = terms(game, own, other, page)
    footer = total if len(shown) == count else f"over all {count:,} pairs {total}"
    sentence = (
        f"Expected wins of {names[0]} against {names[1]} {total}: each pair's chance times its "
        "result."
    )
    note = part_note("pairs", range(count)[page], count)
    return sum_picture(game, shown, names, footer, note), sentence
