"""Moving through the steps: buttons, keys, play and the timeline."""

import time
from collections.abc import Callable

import streamlit as st

from blotto_ui.widgets.keys import listen_for_keys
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
    drawn_at = workspace.step_number
    key = f"timeline-{workspace.revision}-{drawn_at}"

    def jump() -> None:
        # A slider that keys have left behind can still report, with the step it was drawn at.
        if st.session_state[key] != drawn_at:
            workspace.go_to(st.session_state[key])

    st.slider(
        "Step",
        0,
        max(workspace.last_step, 1),
        workspace.step_number,
        format="step %d",
        key=key,
        on_change=jump,
        disabled=not workspace.last_step,
        label_visibility="collapsed",
    )


def back_and_next(move: Callable[[int], None], forward: str = "Next") -> None:
    st.button("Back", icon=":material/arrow_back:", on_click=move, args=(-1,))
    st.button(
        forward,
        icon=":material/arrow_forward:",
        icon_position="right",
        key="next",
        on_click=move,
        args=(1,),
        type="primary",
    )
    listen_for_keys(move)


def transport(workspace: Workspace) -> None:
    """The full set of controls, for a horizontal container."""
    if workspace.step_number == workspace.last_step:
        st.session_state.pop("next_step_due", None)
    playing = "next_step_due" in st.session_state
    st.button("First", on_click=workspace.go_to, args=(0,))
    back_and_next(workspace.move)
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
            back_and_next(workspace.move)
