"""Arrow keys and a presenter's PageUp and PageDown.

Button shortcuts lose presses that arrive during a rerun, so the browser keeps a running total
and the server moves by however far that has changed.
"""

from collections.abc import Callable
from pathlib import Path

import streamlit as st
from streamlit.components.v2 import component

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def listen_for_keys(move: Callable[[int], None]) -> None:
    def catch_up() -> None:
        if presses := st.session_state["keys"].get("presses"):
            listener, seen = st.session_state.get("keys-seen", (None, 0))
            move(presses["total"] - (seen if listener == presses["listener"] else 0))
            st.session_state["keys-seen"] = presses["listener"], presses["total"]

    with st.container(key="unseen"):
        component("keys", js=_SCRIPT)(key="keys", on_presses_change=catch_up)
