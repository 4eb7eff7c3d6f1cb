"""Moving through the steps: buttons, keys, play and the timeline."""

import time

import streamlit as st

from blotto_ui.workspace import Workspace

_SECONDS_A_STEP = 1.6


def _toggle_play(workspace: Workspace) -> None:
    if st.session_state.pop("next_step_due", None) is None:
        if workspace.step_number == workspace.last_step:
            workspace.go_to(0)
        st.session_state.next_step_due = time.monotonic() + _SECONDS_A_STEP


@st.fragment(run_every=_SECONDS_A_STEP / 4)
def _play(workspace: Workspace) -> None:
    if time.monotonic() >= st.session_state.get("next_step_due", float("inf")):
        workspace.move(1)
        st.session_state.next_step_due = time.monotonic() + _SECONDS_A_STEP
        st.rerun()


def _timeline(workspace: Workspace) -> None:
    # A key that includes the step keeps the slider from swallowing fast key presses.
    key = f"timeline-{workspace.revision}-{workspace.step_number}"
    st.slider(
        "Step",
        0,
        max(workspace.last_step, 1),
        workspace.step_number,
        format="step %d",
        key=key,
        on_change=lambda: workspace.go_to(st.session_state[key]),
        disabled=not workspace.last_step,
        label_visibility="collapsed",
    )


def back_and_next(workspace: Workspace) -> None:
    # Never disabled: a button that changes state under a held key drops presses.
    st.button("Back", shortcut="Left", on_click=workspace.move, args=(-1,))
    st.button("Next", shortcut="Right", on_click=workspace.move, args=(1,), type="primary")
    with st.container(key="unseen"):
        st.button("Page up", shortcut="PageUp", on_click=workspace.move, args=(-1,))
        st.button("Page down", shortcut="PageDown", on_click=workspace.move, args=(1,))


def transport(workspace: Workspace) -> None:
    """The full set of controls, for a horizontal container."""
    if workspace.step_number == workspace.last_step:
        st.session_state.pop("next_step_due", None)
    playing = "next_step_due" in st.session_state
    st.button("First", on_click=workspace.go_to, args=(0,))
    back_and_next(workspace)
    st.button("Last", on_click=workspace.go_to, args=(workspace.last_step,))
    st.button(
        "Pause" if playing else "Play",
        key="play",
        icon=":material/pause:" if playing else ":material/play_arrow:",
        on_click=_toggle_play,
        args=(workspace,),
    )
    _timeline(workspace)
    if playing:
        with st.container(width=1):
            _play(workspace)


def step_chooser(workspace: Workspace) -> None:
    """A small version, for pages that look at one step."""
    if workspace.last_step:
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            st.text(f"Step {workspace.step_number} of {workspace.last_step}")
            back_and_next(workspace)
