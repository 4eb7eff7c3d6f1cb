"""Pictures that are really tables, as HTML. The classes are in style.css."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from blotto_core.course_ga.history import History
from blotto_core.course_ga.operations import Operation
from blotto_core.formats.exports import format_play
from blotto_core.game import Allocation, Game
from blotto_core.strategy import Strategy
from blotto_core.tournament.archetypes import Archetype
from blotto_ui.figures.style import fitting_labels

_HEADING_LETTERS = 40
_VALUES = "value →"
"""It heads its row, not its column."""


def table(headings: Iterable[object], body: str, kind: str = "") -> str:
    """A table that scrolls sideways. The headings are escaped here, and the `body` is HTML."""
    head = "".join(f"<th>{escape(str(heading))}</th>" for heading in headings)
    return f'<div class="scroll"><table class="grid {kind}"><tr>{head}</tr>{body}</table></div>'


def _fit_as_headings(names: Sequence[str]) -> bool:
    """A heading wraps, so it is as wide as its longest word."""
    return sum(max(map(len, name.split(" "))) for name in names) <= _HEADING_LETTERS


def _battlefield_table(game: Game, extras: Sequence[str], body: str, kind: str = "") -> str:
    """With the battlefields' values as headings, and their names above those."""
    if not game.names:
        return table([_VALUES, *game.values, *extras], body, kind)
    values = "".join(f"<th>{each}</th>" for each in (_VALUES, *game.values, *extras))
    names = fitting_labels(game, _fit_as_headings)
    return table(["", *names], f"<tr>{values}</tr>{body}", f"named {kind}")


def _filled(kind: str, share: float, text: object) -> str:
    return f'<td class="{kind}" style="--fill:{share:.0%}">{text}</td>'


def _unit_cells(allocation: Allocation, tallest: int) -> str:
    return "".join(_filled("units", units / max(tallest, 1), units) for units in allocation)


def strategy_table(game: Game, strategy: Strategy, most: int = 9, weights: bool = True) -> str:
    """Allocations with their `weights`, or else probabilities; the likeliest, if there are many."""
    chances = strategy.probabilities
    kept = sorted(sorted(range(len(strategy)), key=lambda row: -chances[row])[:most])
    tallest = max(game.units // 2, *(max(strategy[row][0]) for row in kept))
    shares = {row: f"{strategy[row][1]:.4g}" if weights else f"{chances[row]:.1%}" for row in kept}
    body = "".join(
        f"<tr><td></td>{_unit_cells(strategy[row][0], tallest)}"
        f"{_filled('chance', chances[row], share)}</tr>"
        for row, share in shares.items()
    )
    if len(kept) < len(strategy):
        body += (
            f'<tr><td class="muted" colspan="{game.battlefields + 2}">'
            f"Showing the likeliest {len(kept)} of {len(strategy):,} rows</td></tr>"
        )
    if weights and game.names:  # Set up shows the values once, beside all its cards.
        return table(["", *fitting_labels(game, _fit_as_headings), "weight"], body, "named")
    return _battlefield_table(game, ["weight" if weights else "probability"], body)


def _chip(operation: Operation, is_now: bool) -> str:
    verb, count = operation.meaning.split()[0].lower(), operation.words[1:]
    return operation.meaning if is_now else " ".join([verb, *count])


def operation_strip(history: History, now: int, reach: int) -> str:
    """The operations around the present one, with skipped ones struck out."""
    shown = range(len(history.steps))[max(0, now - reach) :][: 2 * reach + 1]
    chips = ["…"] if shown[0] else []
    for number in shown:
        step = history.steps[number]
        classes = ("now " if number == now else "") + ("skipped" if step.refusal else "")
        words = _chip(step.operation, number == now) if step.operation else "start"
        chips.append(f'<span class="{classes}">{words}</span>')
    if shown[-1] < len(history.steps) - 1:
        chips.append("…")
    return f'<div class="strip">{"".join(chips)}</div>'


def archetype_table(game: Game, plans: Sequence[Archetype]) -> str:
    """Each archetype's allocation, with its strength and its weakness."""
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
    return _battlefield_table(game, [], body, "compact")


_LONGEST_PLAY = 200


class ReadRow(NamedTuple):
    place: str
    name: str
    strategy: Strategy | None
    remark: str
    plays: bool
    fits: bool


def _counts(strategy: Strategy | None, columns: int) -> str:
    if strategy and len(strategy) == 1 and strategy.battlefields == columns:
        return "".join(f"<td>{count}</td>" for count in strategy.allocations[0])
    play = format_play(strategy) if strategy else ""
    shown = play[:_LONGEST_PLAY] + ("..." if play[_LONGEST_PLAY:] else "")
    return f'<td colspan="{columns}">{shown}</td>'


def read_table(name_heading: str, headings: Sequence[str], rows: Sequence[ReadRow]) -> str:
    """The rows of an imported sheet as they were read, with those left out marked."""
    body = "".join(
        f'<tr class="{"" if row.plays else "out"}"><td class="muted">{escape(row.place)}</td>'
        f'<td class="remark">{escape(row.name)}</td>{_counts(row.strategy, len(headings))}'
        f'<td class="remark">{"" if row.plays else "<b>Out:</b> "}{escape(row.remark)}</td></tr>'
        for row in rows
    )
    return table(["", name_heading, *headings, ""], body, "read")
