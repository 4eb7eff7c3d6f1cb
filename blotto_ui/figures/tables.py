"""Pictures that are really tables, as HTML. The classes are in style.css."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from html import escape

from blotto_core.arena.archetypes import Archetype
from blotto_core.check.marks import Marked
from blotto_core.check.wording import side_by_side
from blotto_core.game import Allocation, Game
from blotto_core.genetic.history import History
from blotto_core.matchup import Battle, Term, format_fraction
from blotto_core.strategy import Strategy

_STRIP_REACH = 8
_MOST_DIFFERENCE_ROWS = 40
_RESULTS = {Fraction(1): "win: 1", Fraction(1, 2): "draw: ½", Fraction(0): "loss: 0"}


def table(headings: Iterable[object], body: str, kind: str = "") -> str:
    head = "".join(f"<th>{escape(str(heading))}</th>" for heading in headings)
    return f'<div class="scroll"><table class="grid {kind}"><tr>{head}</tr>{body}</table></div>'


def _filled(kind: str, share: float, text: object) -> str:
    return f'<td class="{kind}" style="--fill:{share:.0%}">{text}</td>'


def _unit_cells(allocation: Allocation, tallest: int) -> str:
    return "".join(_filled("units", units / max(tallest, 1), units) for units in allocation)


def strategy_table(game: Game, strategy: Strategy, most: int = 8, weights: bool = True) -> str:
    """Allocations as bars under the battlefields' values; the likeliest, if there are many."""
    chances = strategy.probabilities
    kept = sorted(sorted(range(len(strategy)), key=lambda row: -chances[row])[:most])
    tallest = max(game.units // 2, *(max(strategy[row][0]) for row in kept))
    body = "".join(
        f"<tr><td></td>{_unit_cells(strategy[row][0], tallest)}"
        + f"<td>{strategy[row][1]:.4g}</td>" * weights
        + f"{_filled('chance', chances[row], f'{chances[row]:.1%}')}</tr>"
        for row in kept
    )
    if len(kept) < len(strategy):
        body += (
            f'<tr><td class="muted" colspan="{game.battlefields + 3}">'
            f"the likeliest {len(kept)} of {len(strategy):,} rows</td></tr>"
        )
    return table(["value", *game.values, *["weight"] * weights, "probability"], body)


def battle_rows(battle: Battle, names: Sequence[str]) -> tuple[str, str]:
    """Cells for each side: its name, its units with what it took filled in, and its points."""

    def side(name: str, allocation: Allocation, sign: int, points: float) -> str:
        classes = {sign: "won" if sign > 0 else "lost", 0: "split", -sign: "muted"}
        cells = "".join(
            f'<td class="{classes[taker]}">{units}</td>'
            for units, taker in zip(allocation, battle.takers, strict=True)
        )
        return f'<td class="left">{escape(name)}</td>{cells}<td>{points:.10g}</td>'

    own, other = battle.points
    return side(names[0], battle.own, 1, own), side(names[1], battle.other, -1, other)


def battle_table(battle: Battle, names: Sequence[str]) -> str:
    rows = "".join(f"<tr>{row}</tr>" for row in battle_rows(battle, names))
    return table(["value", *battle.game.values, "points"], rows)


def matchup_table(game: Game, terms: Sequence[Term], names: Sequence[str], total: str) -> str:
    body = ""
    for term in terms:
        own, other = battle_rows(term.battle, names)
        product = " × ".join(map(format_fraction, (term.own_chance, term.other_chance)))
        figures = (
            f"{product} = {format_fraction(term.chance)}",
            _RESULTS[term.battle.result],
            f"<b>{format_fraction(term.wins)}</b>",
        )
        cells = "".join(f'<td rowspan="2">{figure}</td>' for figure in figures)
        body += f'<tbody class="pair"><tr>{own}{cells}</tr><tr>{other}</tr></tbody>'
    body += (
        f'<tfoot><tr><td colspan="{game.battlefields + 5}" style="text-align:right">'
        f"expected wins {total}</td></tr></tfoot>"
    )
    return table(["value", *game.values, "points", "probability", "result", "adds"], body)


def operation_strip(history: History, now: int) -> str:
    """The operations around the present one, with skipped ones struck out."""
    shown = range(len(history.steps))[max(0, now - _STRIP_REACH) :][: 2 * _STRIP_REACH + 1]
    chips = ["…"] if shown[0] else []
    for number in shown:
        step = history.steps[number]
        classes = ("now " if number == now else "") + ("skipped" if step.refusal else "")
        chips.append(f'<span class="{classes}">{step.operation or "start"}</span>')
    if shown[-1] < len(history.steps) - 1:
        chips.append("…")
    return f'<div class="strip">{"".join(chips)}</div>'


def difference_table(marked: Marked) -> str:
    def cell(row: str, remark: str) -> str:
        return f'<td class="row{" fault" * bool(remark)}">{row}<small>{remark}</small></td>'

    lines = side_by_side(marked)
    first = next((n for n, line in enumerate(lines) if line[1] or line[3]), 0)
    shown = lines[max(0, first - _MOST_DIFFERENCE_ROWS // 2) :][:_MOST_DIFFERENCE_ROWS]
    body = "".join(f"<tr>{cell(*line[:2])}{cell(*line[2:])}</tr>" for line in shown)
    if len(shown) < len(lines):
        body += f'<tr><td class="muted" colspan="2">{len(shown)} of {len(lines):,} rows</td></tr>'
    return table(["expected", "yours"], body)


def podium(places: Sequence[tuple[int, str, str]]) -> str:
    """The top (rank, name, result) as steps, the highest in the middle."""
    steps = [
        f'<div style="order:{(1, 0, 2)[n]}"><b>{escape(name)}</b><span>{escape(result)}</span>'
        f'<i style="height:{7.5 - 1.7 * rank}em">{rank}</i></div>'
        for n, (rank, name, result) in enumerate(places[:3])
    ]
    return f'<div class="podium">{"".join(steps)}</div>'


def allocations_table(game: Game, rows: Sequence[tuple[str, Allocation]]) -> str:
    tallest = max(max(allocation) for _, allocation in rows)
    body = "".join(
        f'<tr><td class="left">{escape(name)}</td>{_unit_cells(allocation, tallest)}</tr>'
        for name, allocation in rows
    )
    return table(["value", *game.values], body, "compact")


def archetype_table(game: Game, plans: Sequence[Archetype]) -> str:
    body = ""
    for plan in plans:
        pure = len(plan.strategy) == 1
        cells = _unit_cells(plan.strategy[0][0], max(game.units // 2, *plan.strategy[0][0]))
        mixed = f'<td colspan="{game.battlefields}">{len(plan.strategy)} random rows</td>'
        body += (
            f'<tbody class="pair"><tr><td class="left"><b>{plan.name}</b></td>'
            f"{cells if pure else mixed}</tr>"
            f'<tr><td class="remark" colspan="{game.battlefields + 1}">'
            f"+ {plan.strength} &ensp;− {plan.weakness}</td></tr></tbody>"
        )
    return table(["value", *game.values], body, "compact")
