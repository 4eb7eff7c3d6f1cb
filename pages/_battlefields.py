"""The battlefields' values, and the table in which they get names."""

import pandas as pd
import streamlit as st

from blotto_core.errors import BlottoError
from blotto_core.formats.text import parse_values, parse_whole
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import document_text, key_for, retire_key
from blotto_ui.widgets.notices import intent
from blotto_ui.widgets.session import widget_value


def _table(tab: Tab) -> None:
    game = tab.game
    names = game.names or ("",) * game.battlefields
    # The table reports its edits against what it was first given, so that must not change.
    key = key_for("battlefields", game)

    def apply() -> None:
        cells = [[name, str(value)] for name, value in zip(names, game.values, strict=True)]
        for row, edits in widget_value(key)["edited_rows"].items():
            for column, text in edits.items():
                cells[int(row)][column == "value"] = text or ""
        try:
            values = [parse_whole(value.strip(), "the value") for _, value in cells]
            tab.edit(lambda document: document.with_values(values, [name for name, _ in cells]))
        except BlottoError:
            retire_key("battlefields")
            raise

    table = pd.DataFrame({"name": names, "value": [str(value) for value in game.values]})
    st.data_editor(table, key=key, on_change=intent(apply), hide_index=True, width=340)
    st.caption("Names are optional, and are shown in every picture.")


def battlefield_controls(tab: Tab) -> None:
    def set_values(text: str) -> None:
        tab.edit(lambda document: document.with_values(parse_values(text)))

    document_text("Battlefield values", "values", " ".join(map(str, tab.game.values)), set_values)
    with st.popover("Name the battlefields", width="stretch"):
        _table(tab)
