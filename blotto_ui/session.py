"""Finding the present visitor's workspace."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from blotto_core.formats.saved import Saved
from blotto_ui import launch
from blotto_ui.samples import samples
from blotto_ui.workspace import Workspace

T = TypeVar("T")


def current() -> Workspace:
    if "workspace" not in st.session_state:
        run = launch.opening_run or next(iter(samples().values())).run
        st.session_state.workspace = Workspace(Saved(run, min(1, len(run.operations))))
    workspace: Workspace = st.session_state.workspace
    return workspace


def remembered(name: str, inputs: object, compute: Callable[[], T]) -> T:
    """The visitor's last result of this name, worked out again only when its inputs change."""
    held: tuple[object, T] | None = st.session_state.get(f"remembered-{name}")
    if held is None or held[0] != inputs:
        held = st.session_state[f"remembered-{name}"] = inputs, compute()
    return held[1]
