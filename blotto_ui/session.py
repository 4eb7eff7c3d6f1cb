"""Finding the present visitor's workspace."""

import streamlit as st

from blotto_core.formats.saved import Saved
from blotto_ui import launch
from blotto_ui.samples import samples
from blotto_ui.workspace import Workspace


def current() -> Workspace:
    if "workspace" not in st.session_state:
        run = launch.opening_run or next(iter(samples().values())).run
        st.session_state.workspace = Workspace(Saved(run, min(1, len(run.operations))))
    workspace: Workspace = st.session_state.workspace
    return workspace
