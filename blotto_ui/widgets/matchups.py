"""A heatmap to click: a block zooms in, and a single cell shows the sum behind it."""

from collections.abc import Sequence

import streamlit as st

from blotto_core.game import Game
from blotto_core.genetic.history import Individual
from blotto_core.matchup import format_expected_wins, terms
from blotto_core.pool import Pool
from blotto_ui.figures.heatmap import MOST_CLICKABLE, heatmap
from blotto_ui.figures.tables import matchup_table
from blotto_ui.widgets.controls import key_for, page_of, select
from blotto_ui.widgets.display import chart
from blotto_ui.widgets.notices import intent
from blotto_ui.widgets.session import current_tab, widget_value

_TERMS_A_PAGE = 12
_MOST_WITH_FIGURES = 10
_SIDES = ("Row", "Column")


def chosen_pair(members: Sequence[Individual], name: str) -> list[int]:
    """The positions of the two chosen. They are held by identity, to outlast a re-ordering."""
    positions = {member.id: position for position, member in enumerate(members)}
    held = (current_tab().chosen(f"{name}-{side}", -1) for side in (0, 1))
    return [positions.get(each, min(side, len(members) - 1)) for side, each in enumerate(held)]


def pair_chooser(
    members: Sequence[Individual], name: str, labels: Sequence[str] = _SIDES
) -> list[Individual]:
    pair = [members[position] for position in chosen_pair(members, name)]
    names = {member.id: member.name for member in members}
    for side, (label, member) in enumerate(zip(labels, pair, strict=True)):
        select(label, names, f"{name}-{side}", member.id)
    return pair


def clickable_heatmap(pool: Pool, members: Sequence[Individual], name: str, height: int) -> None:
    tab, size, zoom_name = current_tab(), len(members), f"{name}-zoom"
    zoomed_at, *ends = tab.chosen(zoom_name, (0, 0, 0, 0, 0))
    rows, columns = range(size), range(size)
    if zoomed_at == size:
        rows, columns = range(ends[0], ends[1]), range(ends[2], ends[3])
    key = key_for(f"{name}-chart")
    grid = pool.binned([member.strategy for member in members], rows, columns, MOST_CLICKABLE)
    row, column = chosen_pair(members, name)
    visible = not grid.is_binned and row in rows and column in columns

    def click() -> None:
        for point in widget_value(key).selection.points[:1]:
            across, down = grid.rows[int(point["y"])], grid.columns[int(point["x"])]
            if grid.is_binned:
                tab.choose(zoom_name, (size, across.start, across.stop, down.start, down.stop))
            else:
                tab.choose(f"{name}-0", members[across.start].id)
                tab.choose(f"{name}-1", members[down.start].id)

    chosen = (row - rows.start, column - columns.start) if visible else None
    picture = heatmap(grid, [member.name for member in members], _MOST_WITH_FIGURES, True, chosen)
    chart(picture, key, height, on_select=intent(click), selection_mode="points")
    if grid.is_binned:
        st.caption("Each cell is the mean of a block of matchups. Click one to zoom in.")
    else:
        st.caption("Each cell is the row's expected wins against the column. Click one.")
    if zoomed_at == size:
        st.button("Zoom out", on_click=intent(tab.choose), args=(zoom_name, None))


def matchup_sum(game: Game, own: Individual, other: Individual) -> None:
    count = len(own.strategy) * len(other.strategy)
    table = st.container()
    shown = terms(game, own.strategy, other.strategy, page_of(count, _TERMS_A_PAGE, "terms"))
    total = format_expected_wins(game, own.strategy, other.strategy)
    if len(shown) < count:
        total = f"over all {count:,} pairs {total}"
    table.html(matchup_table(game, shown, (own.name, other.name), total))
    st.caption("A filled cell took its battlefield; grey cells split it. More points wins.")
