"""Moving back and forth, by button or key, and what there is to say about a step."""

from collections.abc import Callable

import streamlit as st

from blotto_core.course_ga.operations import operation_label
from blotto_core.errors import counted
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.display import escape_markdown, presenting
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.session import current_session


def back_and_next(
    move: Callable[[int], None], forward: str = "Next", scenes_first: bool = False
) -> None:
    """The arrow keys and a presenter's PageUp and PageDown do the same as these.

    With `scenes_first`, the clicker in Present goes through the scenes and views instead.
    """
    if not presenting():
        step_buttons(move, forward)
    elif not scenes_first:
        current_session().stage.move = move


def step_buttons(move: Callable[[int], None], forward: str = "Next") -> None:
    current_session().move = move
    st.button(
        "Back",
        icon=":material/arrow_back:",
        key="back",
        on_click=guarded_callback(move),
        args=(-1,),
    )
    st.button(
        forward,
        icon=":material/arrow_forward:",
        icon_position="right",
        key="next",
        on_click=guarded_callback(move),
        args=(1,),
        type="primary",
    )


def step_chooser(tab: Tab) -> None:
    """For pages that look at one step."""
    if tab.last_step and not presenting():
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            st.text(f"Step {tab.step_number} of {tab.last_step}")
            back_and_next(tab.move)


def operation_remarks(tab: Tab) -> None:
    """Say which operations were skipped, and anything odd about the present one."""
    steps, now = tab.history.steps, tab.step_number
    if skipped := tab.history.skipped:
        first = steps[skipped[0]]
        assert first.operation is not None
        text = (
            f"We skipped {operation_label(skipped[0], first.operation)}, because {first.refusal}."
        )
        if later := len(skipped) - 1:
            text += f" {counted(later, 'later one is', 'later ones are')} skipped too."
        st.warning(escape_markdown(text))
    operation = steps[now].operation
    if operation and steps[now].kind and (note := operation.note(len(steps[now - 1].members))):
        st.caption(escape_markdown(f"Note: {note}."))
