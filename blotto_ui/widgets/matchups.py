"""A heatmap to click: a block zooms in, and a single cell shows the sum behind it."""

from collections.abc import Sequence

import streamlit as st

from blotto_core.game import Game
from blotto_core.genetic.history import Individual
from blotto_core.matchup import format_expected_wins, terms
from blotto_core.pool import Pool
from blotto_ui.figures.heatmap import MOST_CLICKABLE, heatmap
from blotto_ui.figures.tables import matchup_table
from blotto_ui.widgets.display import chart, page_of

_TERMS_A_PAGE = 12
_MOST_WITH_FIGURES = 10
_SIDES = ("Row", "Column")


def chosen_pair(members: Sequence[Individual], key: str) -> list[int]:
    """The positions of the two chosen. They are held by identity, to outlast a re-ordering."""
    positions = {member.id: position for position, member in enumerate(members)}
    held = st.session_state.get(key, (None, None))
    return [positions.get(held[side], min(side, len(members) - 1)) for side in (0, 1)]


def pair_chooser(
    members: Sequence[Individual], key: str, labels: Sequence[str] = _SIDES
) -> list[Individual]:
    pair = chosen_pair(members, key)
    names = {member.id: member.name for member in members}
    ids = [members[position].id for position in pair]
    keys = [f"{key}-{side}-{ids}-{hash(tuple(names.items()))}" for side in (0, 1)]

    def choose() -> None:
        st.session_state[key] = tuple(st.session_state[each] for each in keys)

    for label, position, side_key in zip(labels, pair, keys, strict=True):
        st.selectbox(
            label, list(names), position, names.__getitem__, key=side_key, on_change=choose
        )
    return [members[position] for position in pair]


def clickable_heatmap(pool: Pool, members: Sequence[Individual], key: str, height: int) -> None:
    whole = range(len(members))
    zoom_key = f"{key}-zoom-{len(members)}"
    rows, columns = st.session_state.get(zoom_key, (whole, whole))
    grid = pool.binned([member.strategy for member in members], rows, columns, MOST_CLICKABLE)
    row, column = chosen_pair(members, key)
    visible = not grid.is_binned and row in rows and column in columns

    def click() -> None:
        for point in st.session_state[f"{key}-chart"].selection.points[:1]:
            across, down = grid.rows[int(point["y"])], grid.columns[int(point["x"])]
            if grid.is_binned:
                st.session_state[zoom_key] = across, down
            else:
                st.session_state[key] = members[across.start].id, members[down.start].id

    chosen = (row - rows.start, column - columns.start) if visible else None
    picture = heatmap(grid, [member.name for member in members], _MOST_WITH_FIGURES, True, chosen)
    chart(picture, f"{key}-chart", height, on_select=click, selection_mode="points")
    if grid.is_binned:
        st.caption("Each cell is the mean of a block of matchups. Click one to zoom in.")
    else:
        st.caption("Each cell is the row's expected wins against the column. Click one.")
    if zoom_key in st.session_state:
        st.button("Zoom out", on_click=st.session_state.pop, args=(zoom_key, None))


def matchup_sum(game: Game, own: Individual, other: Individual) -> None:
    count = len(own.strategy) * len(other.strategy)
    table = st.container()
    shown = terms(game, own.strategy, other.strategy, page_of(count, _TERMS_A_PAGE, "terms"))
    total = format_expected_wins(game, own.strategy, other.strategy)
    if len(shown) < count:
        total = f"over all {count:,} pairs {total}"
    table.html(matchup_table(game, shown, (own.name, other.name), total))
    st.caption("A filled cell took its battlefield; grey cells split it. More points wins.")
