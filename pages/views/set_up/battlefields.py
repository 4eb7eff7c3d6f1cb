"""The battlefields' values, and the table in which they get names."""

from typing import Literal

import streamlit as st

from blotto_core.formats.text import parse_values, parse_whole
from blotto_ui.state.tab import Tab
from blotto_ui.streamlit_compat import session_value
from blotto_ui.widgets.controls import document_text, key_for
from blotto_ui.widgets.notices import guarded_callback


def _table(tab: Tab) -> None:
    game, key = tab.game, key_for("battlefields", tab.game)
    rows = range(game.battlefields)

    def apply() -> None:
        values = [parse_whole(session_value(f"{key}-value-{n}").strip(), "the value") for n in rows]
        names = [session_value(f"{key}-name-{n}") for n in rows]
        tab.edit(lambda document: document.with_values(values, names))

    # Plain boxes, so that Tab leads from each to the next.
    with st.form("battlefields", border=False, width=320):
        for n, name in zip(rows, game.names or [""] * len(rows), strict=True):
            shown: Literal["visible", "collapsed"] = "collapsed" if n else "visible"
            with st.container(horizontal=True, wrap=False):
                st.text_input(
                    f"Name {n + 1}" if n else "Name",
                    name,
                    key=f"{key}-name-{n}",
                    placeholder=f"#{n + 1}",
                    label_visibility=shown,
                )
                st.text_input(
                    f"Value {n + 1}" if n else "Value",
                    str(game.values[n]),
                    key=f"{key}-value-{n}",
                    label_visibility=shown,
                    width=90,
                )
        st.form_submit_button("Apply", on_click=guarded_callback(apply), type="primary")


def battlefield_controls(tab: Tab) -> None:
    def set_values(text: str) -> None:
        tab.edit(lambda document: document.with_values(parse_values(text)))

    document_text("Battlefield values", "values", " ".join(map(str, tab.game.values)), set_values)
    with st.popover("Name the battlefields", width="stretch"), st.container(key="names"):
        _table(tab)
