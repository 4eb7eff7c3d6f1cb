"""A task on a page: its state, the button that stops or continues it, and its result."""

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


_STATES = {
    TaskStatus.RUNNING: "Working...",
    TaskStatus.WAITING: f"Waiting, as the server is running {MOST_AT_ONCE} other tasks.",
    TaskStatus.DEFERRED: "Waiting until your newer work has ended.",
    TaskStatus.STOPPED: "You stopped this before it had finished.",
}


def show_failure(progress: Progress[Any]) -> None:
    show_error(f"Not finished: {progress.note.removesuffix('.')}.")


def _show_state(progress: Progress[Any], task: Task[Any] | None) -> None:
    """With a task, the buttons that its state calls for come first."""
    activities, status = current_tab().activities, progress.status
    if status == TaskStatus.FAILED:
        show_failure(progress)
    with st.container(horizontal=True, vertical_alignment="center"):
        if task and status.is_unfinished:
            name = task_name(task)
            st.button("Cancel", key=f"cancel-{name}", on_click=activities.stop, args=(name,))
        if task and not status.is_live:
            label = "Retry" if status == TaskStatus.FAILED else "Continue"
            resume = guarded_callback(activities.resume)
            st.button(label, key=f"resume-{task_name(task)}", on_click=resume, args=(task,))
        if status in _STATES:
            st.caption(f"{_STATES[status]} {progress.note}")


@st.fragment(run_every=_REFRESH_SECONDS)
def watch(
    read: Callable[[], Progress[Result] | None],
    draw: Callable[[Result], None] | None,
    task: Task[Result] | None = None,
) -> None:
    """Draw a running task's result again and again, and the whole page once it has ended.

    Leave out `task` where the page has buttons of its own for it.
    """
    refresh_stage()
    progress = read()
    if progress is None or not progress.status.is_unfinished:
        st.rerun()
    if task or progress.result is None or progress.status != TaskStatus.RUNNING:
        _show_state(progress, task)
    if draw and progress.result is not None:
        draw(progress.result)


def show_progress(
    task: Task[Result], progress: Progress[Result], draw: Callable[[Result], None] | None = None
) -> None:
    """For a task that is not done: its state, its button, and the result so far."""
    if progress.status.is_unfinished:
        activities = current_tab().activities
        watch(lambda: activities.follow(task), draw, task)
        return
    _show_state(progress, task)
    if draw and progress.status == TaskStatus.STOPPED and progress.result is not None:
        draw(progress.result)


def result_of(task: Task[Result], draw: Callable[[Result], None] | None = None) -> Result | None:
    """The answer, or None with the task's progress or failure on show.

    `draw` shows the result so far. The task goes on whether or not the page stays open.
    """
    progress = current_tab().activities.follow(task)
    if progress.status == TaskStatus.DONE:
        return progress.result
    show_progress(task, progress, draw)
    return None
