"""Finding the present visitor's workspace."""

import secrets
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from blotto_core.formats import link
from blotto_core.formats.workspace import Saved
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


def remembered(name: str, inputs: object, compute: Callable[[], T], keep: int = 1) -> T:
    """A result that is worked out only if its inputs are not among the visitor's last `keep`."""
    held: list[tuple[object, T]] = st.session_state.setdefault(f"remembered-{name}", [])
    found = next((each for each in held if each[0] == inputs), None) or (inputs, compute())
    held[:] = [found, *(each for each in held if each is not found)][:keep]
    return found[1]
