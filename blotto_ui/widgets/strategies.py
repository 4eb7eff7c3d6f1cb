"""Strategies' rows and weights, a page at a time."""

from collections.abc import Sequence

from blotto_core.game import Game
from blotto_core.strategy import Strategy
from blotto_ui.figures.drawings.strategies import ROWS_A_PAGE, strategies_picture
from blotto_ui.widgets.controls import page_of
from blotto_ui.widgets.pictures import picture, present_too

_MOST_PAGES_PRESENTED = 12


def _sentence(rows: slice, count: int) -> str:
    part = (
        f" Rows {rows.start + 1:,} to {min(rows.stop, count):,} of {count:,}."
        if count > ROWS_A_PAGE
        else ""
    )
    return f"A strategy draws one of its rows, by weight.{part}"


def strategy_pages(
    game: Game, names: Sequence[str], strategies: Sequence[Strategy], name: str, height: int
) -> None:
    """Draw the strategies' rows, with a pager if there are many."""
    count = sum(map(len, strategies))
    rows = page_of(count, ROWS_A_PAGE, name)
    picture(strategies_picture(game, names, strategies, rows), name, height, _sentence(rows, count))


def present_strategies(game: Game, names: Sequence[str], strategies: Sequence[Strategy]) -> None:
    """Hand Present the same pictures, a page to a scene."""
    count = sum(map(len, strategies))
    starts = range(0, count, ROWS_A_PAGE)[:_MOST_PAGES_PRESENTED]
    pages = (slice(start, start + ROWS_A_PAGE) for start in starts)
    present_too(
        (strategies_picture(game, names, strategies, r), _sentence(r, count)) for r in pages
    )
