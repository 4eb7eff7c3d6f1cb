"""Finding the present visitor's workspace."""

import secrets
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from blotto_core.formats import link
from blotto_core.formats.saved import Saved
from blotto_ui import keeping, launch
from blotto_ui.samples import samples
from blotto_ui.widgets.notices import reporting, tell
from blotto_ui.workspace import Workspace

T = TypeVar("T")


def _opening() -> Saved:
    run = launch.opening_run or next(iter(samples().values())).run
    return Saved(run, min(1, len(run.operations)))


def current() -> Workspace:
    workspace: Workspace = st.session_state.workspace
    return workspace


def attend() -> None:
    """Before every page: restore the work after a refresh, open a link, and keep the work."""
    state = st.session_state
    if "tab" not in state:
        state.browser = str(st.context.cookies.get(keeping.COOKIE) or secrets.token_hex(16))
        if "workspace" not in state:
            kept = keeping.STORE.recall(state.browser, st.query_params.get("tab", ""))
            state.workspace = Workspace(kept or _opening())
        # Always a new one, so that a duplicated tab goes its own way.
        state.tab = secrets.token_hex(4)
    if (token := st.query_params.get(link.PARAMETER)) is not None:
        del st.query_params[link.PARAMETER]
        reporting(_open_link)(token)
    keeping.STORE.keep(state.browser, state.tab, current().saved)
    if st.query_params.get("tab") != state.tab:
        st.query_params["tab"] = state.tab


def _open_link(token: str) -> None:
    current().open(link.parse_link(token))
    tell("Opened your own copy of the shared workspace.")


def remembered(name: str, inputs: object, compute: Callable[[], T]) -> T:
    """The visitor's last result of this name, worked out again only when its inputs change."""
    held: tuple[object, T] | None = st.session_state.get(f"remembered-{name}")
    if held is None or held[0] != inputs:
        held = st.session_state[f"remembered-{name}"] = inputs, compute()
    return held[1]
