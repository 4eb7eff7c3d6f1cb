"""Watching a job from a page: its progress, Cancel, and its result."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from blotto_ui.jobs import JOBS, MOST_AT_ONCE, Job
from blotto_ui.widgets.notices import show_error
from blotto_ui.worker import Task

_REFRESH_SECONDS = 0.5


@dataclass
class _Watch:
    task: Task
    watcher: str
    job: Job | None = None
    cancelled: bool = False

    def cancel(self) -> None:
        JOBS.leave(self.task, self.watcher)
        self.cancelled, self.job = True, None

    def restart(self) -> None:
        self.cancelled = False

    def look(self, quick: bool = False) -> Job:
        if self.job is None or not self.job.done:
            self.job = JOBS.watch(self.task, self.watcher, quick)
        return self.job


@st.fragment(run_every=_REFRESH_SECONDS)
def _progress(name: str, watch: _Watch, draw: Callable[[list[Any]], None] | None) -> None:
    if watch.cancelled or (job := watch.look()).done:
        st.rerun()
    if draw:
        draw(list(job.results))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", key=f"cancel-{name}", on_click=watch.cancel)
        st.caption("Working..." if job.started else f"Waiting: {MOST_AT_ONCE} solves are running.")


def in_background(
    name: str, task: Task, quick: bool = False, draw: Callable[[list[Any]], None] | None = None
) -> list[Any] | None:
    """The task's results, or None with its progress or failure on show. Quick ones run at once."""
    key = f"watch-{name}"
    watch: _Watch | None = st.session_state.get(key)
    if watch is None or watch.task != task:
        if watch:
            watch.cancel()
        watch = st.session_state[key] = _Watch(task, secrets.token_hex(8))
    if watch.cancelled:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Start again", key=f"restart-{name}", on_click=watch.restart)
            st.caption("Cancelled.")
        return None
    job = watch.look(quick)
    if not job.done:
        _progress(name, watch, draw)
    elif job.error:
        show_error(f"Not solved: {job.error.removesuffix('.')}.")
    else:
        return job.results
    return None
