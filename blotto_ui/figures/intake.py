"""What an import read, row by row, under the sheet's own headings."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from blotto_core.formats.leaderboard import format_play
from blotto_core.strategy import Strategy
from blotto_ui.figures.tables import table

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
    body = "".join(
        f'<tr class="{"" if row.plays else "out"}"><td class="muted">{escape(row.place)}</td>'
        f'<td class="remark">{escape(row.name)}</td>{_counts(row.strategy, len(headings))}'
        f'<td class="remark">{"" if row.plays else "<b>Out:</b> "}{escape(row.remark)}</td></tr>'
        for row in rows
    )
    return table(["", name_heading, *headings, ""], body, "read")
