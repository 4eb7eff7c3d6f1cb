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
    # Each use of session_state can end the run, so none lies between counting and moving.
    seen: dict[float, int] = st.session_state.setdefault("keys-seen", {})

    def catch_up() -> None:
        if presses := st.session_state["keys"].get("presses"):
            move(presses["total"] - seen.get(presses["listener"], 0))
            seen[presses["listener"]] = presses["total"]

    with st.container(key="unseen"):
        component("keys", js=_SCRIPT)(key="keys", on_presses_change=catch_up)
