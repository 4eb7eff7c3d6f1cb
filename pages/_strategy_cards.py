"""The starting population as cards, and the table in which a strategy is typed."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from blotto_core.errors import BlottoError, located
from blotto_core.formats.strategy_file import RowReader
from blotto_core.formats.text import format_number, parse_weight
from blotto_core.game import Game
from blotto_core.roster import Entry
from blotto_ui.figures.tables import strategy_table
from blotto_ui.widgets.display import page_of, title
from blotto_ui.widgets.notices import reporting, show_error
from blotto_ui.widgets.uploaders import fresh_key, spend_key
from blotto_ui.workspace import Workspace

_CARDS_A_PAGE = 6
_MOST_BATTLEFIELDS_IN_HALF = 10


def entry_from_table(name: str, table: pd.DataFrame, game: Game) -> Entry:
    if not name.strip():
        raise BlottoError("the name is empty; expected a few letters")
    reader = RowReader(game.battlefields, game.units)
    for number, row in enumerate(table.fillna("").itertuples(index=False), 1):
        weight, *counts = cells = [str(cell).strip() for cell in row]
        if any(cells):
            with located(f"row {number}"):
                if not all(cells):
                    raise BlottoError("a cell is empty; expected a number in each (0 is allowed)")
                reader.add(counts, parse_weight(weight))
    return reader.entry(name.strip())


def edit_dialog(workspace: Workspace, position: int) -> None:
    """Edit the strategy at a position or, one past the end, type a new one."""
    # New keys each time, or an abandoned edit would come back.
    spend_key("editor")
    _editor(workspace, position, fresh_key("editor"))


@st.dialog("Strategy", width="large")
def _editor(workspace: Workspace, position: int, key: str) -> None:
    game, entries = workspace.game, workspace.run.entries
    blank = Entry("mine", (((game.units, *[0] * (game.battlefields - 1)), 1.0),))
    entry = entries[position] if position < len(entries) else blank
    name = st.text_input("Name", entry.name, key=f"{key}-name")
    st.caption(
        f"Values are in brackets. Each row spends {game.units:,} units. Click below to add one."
    )
    columns = ["weight", *(f"#{n} ({value})" for n, value in enumerate(game.values, 1))]
    cells = [[format_number(weight), *map(str, counts)] for counts, weight in entry.rows]
    table = st.data_editor(
        pd.DataFrame(cells, columns=columns), num_rows="dynamic", key=key, hide_index=True
    )
    if st.button("Save", type="primary"):
        try:
            edited = entry_from_table(name, table, game)
            workspace.replace_entry(position, replace(edited, final_newline=entry.final_newline))
        except BlottoError as error:
            show_error(error)
        else:
            st.rerun()


def _card(workspace: Workspace, position: int) -> None:
    entries = workspace.run.entries
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        title(f"{position} · {workspace.history.steps[0].members[position].name}")
        for text, target in (("Up", position - 1), ("Down", position + 1)):
            st.button(
                text,
                key=f"{text}-{position}",
                type="tertiary",
                on_click=reporting(workspace.move_entry),
                args=(position, target),
                disabled=not 0 <= target < len(entries),
            )
        if st.button("Edit", key=f"Edit-{position}", type="tertiary"):
            edit_dialog(workspace, position)
        st.button(
            "Remove",
            key=f"Remove-{position}",
            type="tertiary",
            on_click=reporting(workspace.replace_entry),
            args=(position,),
            disabled=len(entries) == 1,
        )
    st.html(strategy_table(workspace.game, entries[position].strategy))


def strategy_cards(workspace: Workspace) -> None:
    count = len(workspace.run.entries)
    positions = range(count)[page_of(count, _CARDS_A_PAGE, "cards")]
    across = 2 if workspace.game.battlefields <= _MOST_BATTLEFIELDS_IN_HALF else 1
    for start in range(0, len(positions), across):
        for column, position in zip(st.columns(across), positions[start:], strict=False):
            with column.container(border=True, gap="xxsmall"):
                _card(workspace, position)
