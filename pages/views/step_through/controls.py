"""The stepper's controls: moving through the steps, and adding and editing operations."""

import time

import streamlit as st

from blotto_core.course_ga.operations import (
    Operation,
    OperationKind,
    format_operations,
    parse_operations,
)
from blotto_core.errors import error_location
from blotto_core.formats.command import typed_words
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import controlled, document_text, whole_number
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.session import Session, current_session
from blotto_ui.widgets.stepping import back_and_next

_SECONDS_A_STEP = 1.6


def _play(session: Session) -> None:
    if session.tab.step_number == session.tab.last_step:
        session.tab.go_to(0)
    session.next_step_due = time.monotonic() + _SECONDS_A_STEP


def _pause(session: Session) -> None:
    session.next_step_due = None


@st.fragment(run_every=_SECONDS_A_STEP / 4)
def _step_when_due(session: Session) -> None:
    if session.next_step_due is not None and time.monotonic() >= session.next_step_due:
        session.tab.move(1)
        session.next_step_due = time.monotonic() + _SECONDS_A_STEP
        st.rerun()


def _timeline(tab: Tab) -> None:
    st.slider(
        "Step",
        0,
        max(tab.last_step, 1),
        tab.step_number,
        format="step %d",
        disabled=not tab.last_step,
        label_visibility="collapsed",
        **controlled("timeline", tab.step_number, tab.go_to, tab.last_step),
    )


def playback_controls(tab: Tab) -> None:
    """For a horizontal container."""
    session = current_session()
    if tab.step_number == tab.last_step:
        _pause(session)
    is_playing = session.next_step_due is not None
    st.button("First", on_click=guarded_callback(tab.go_to), args=(0,))
    back_and_next(tab.move)
    st.button("Last", on_click=guarded_callback(tab.go_to), args=(tab.last_step,))
    if is_playing:
        st.button(
            "Pause", icon=":material/pause:", on_click=guarded_callback(_pause), args=(session,)
        )
    else:
        st.button(
            "Play", icon=":material/play_arrow:", on_click=guarded_callback(_play), args=(session,)
        )
    _timeline(tab)
    if is_playing:
        with st.container(width=1):
            _step_when_due(session)


_USUAL_COUNT = 2


def _append(tab: Tab, kind: OperationKind, after: int) -> None:
    """Make it the operation after the first `after`, unless that has happened since."""
    operation = Operation(
        kind, 0 if kind == OperationKind.ORDER else tab.chosen("count", _USUAL_COUNT)
    )
    tab.catch_up()
    if tab.last_step == after:
        with error_location(str(operation)):
            operation.size_after(len(tab.history.steps[-1].members), tab.game.course.ga)
        tab.set_operations(lambda run: [*run.operations, operation])


def operation_controls(tab: Tab) -> None:
    def retype(text: str) -> None:
        tab.set_operations(lambda _: parse_operations(typed_words(text)))

    with st.container(horizontal=True, vertical_alignment="top", key="operations"):
        for text, kind in (
            ("Order by fitness (-o)", OperationKind.ORDER),
            ("Drop last N (-d)", OperationKind.DROP),
            ("Cross first N (-x)", OperationKind.CROSS),
        ):
            st.button(
                text,
                icon=":material/add:",
                key=f"append{kind}-{tab.last_step}",
                on_click=guarded_callback(_append),
                args=(tab, kind, tab.last_step),
            )
        whole_number("N", "count", _USUAL_COUNT, min_value=1, width=125)
        document_text(
            "All operations: edit any, then press Enter",
            "operations-text",
            format_operations(tab.run.operations),
            retype,
            placeholder="-o -d 1 -x 3",
        )
