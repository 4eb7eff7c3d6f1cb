"""A task on a page: its progress, Cancel, Retry and its result."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from blotto_ui.state.activities import task_name
from blotto_ui.tasks.jobs import MOST_AT_ONCE
from blotto_ui.tasks.task import Progress, Result, Task, TaskStatus
from blotto_ui.widgets.notices import guarded_callback, show_error
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stage import refresh_stage

_REFRESH_SECONDS = 0.5


def _working_caption(progress: Progress[Any]) -> None:
    is_waiting = progress.status == TaskStatus.WAITING
    state = (
        f"Waiting, as the server is running {MOST_AT_ONCE} other tasks."
        if is_waiting
        else "Working..."
    )
    st.caption(f"{state} {progress.note}")


def show_failure(progress: Progress[Any]) -> None:
    show_error(f"Not finished: {progress.note.removesuffix('.')}.")


@st.fragment(run_every=_REFRESH_SECONDS)
def watch(
    read: Callable[[], Progress[Result] | None],
    draw: Callable[[Result], None] | None,
    cancels: str | None = None,
) -> None:
    """Draw a running task's result again and again, and the whole page once it has ended.

    With `cancels`, an activity's name, there is a Cancel button above it.
    """
    refresh_stage()
    progress = read()
    if progress is None or not progress.status.is_live:
        st.rerun()
    if cancels:
        with st.container(horizontal=True, vertical_alignment="center"):
            stop = current_tab().activities.stop
            st.button("Cancel", key=f"cancel-{cancels}", on_click=stop, args=(cancels,))
            _working_caption(progress)
    if draw and progress.result is not None:
        draw(progress.result)
    if not cancels and (progress.result is None or progress.status == TaskStatus.WAITING):
        _working_caption(progress)


def result_of(task: Task[Result], draw: Callable[[Result], None] | None = None) -> Result | None:
    """The answer, or None with the task's progress or failure on show.

    `draw` shows the result so far. The task goes on whether or not the page stays open.
    """
    activities = current_tab().activities
    progress, name = activities.follow(task), task_name(task)
    if progress.status == TaskStatus.DONE:
        return progress.result
    if progress.status.is_live:
        watch(lambda: activities.follow(task), draw, name)
        return None
    if progress.status == TaskStatus.FAILED:
        show_failure(progress)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Retry",
            key=f"retry-{name}",
            on_click=guarded_callback(activities.start),
            args=(name, task),
        )
        if progress.status == TaskStatus.STOPPED:
            st.caption(progress.note or "Cancelled.")
    return None
