"""Tasks in child processes: a few at a time, shared by all who ask, and ended when none is left.

A solver cannot be interrupted inside the server, and would hold up every visitor's steps.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import IO, Any

from cachetools import LRUCache

from blotto_core.errors import BlottoError
from blotto_ui.paths import PACKAGE
from blotto_ui.tasks import worker
from blotto_ui.tasks.task import Progress, Result, Task, TaskStatus

MOST_AT_ONCE = 4
MOST_WAITING = 100
_CACHE_BYTES = 16 * 2**20
_POLL = 0.05
_DIED = "the work stopped unexpectedly, perhaps because memory ran out"

Listener = Callable[[Progress[Any]], bool]
"""Is told the progress many times a second, changed or not, and says whether it still cares."""


@dataclass
class _Job:
    task: Task[Any]
    progress: Progress[Any] = field(default_factory=lambda: Progress(TaskStatus.WAITING))
    listeners: list[Listener] = field(default_factory=list)


class Jobs:
    """A key stands for a task, and equal tasks have equal keys."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._places = threading.Semaphore(MOST_AT_ONCE)
        self._live: dict[Hashable, _Job] = {}
        self._answers: LRUCache[Hashable, Progress[Any]] = LRUCache(
            _CACHE_BYTES, lambda progress: len(pickle.dumps(progress)) + 1024
        )

    def answer_now(self, key: Hashable, task: Task[Result]) -> Progress[Result] | None:
        """The answer, if it is known or quick to find."""
        with self._lock:
            known = self._answers.get(key)
        if known is None and task.is_quick:
            known = deque(task.progress(), maxlen=1)[0]
            self._remember(key, task, known)
        return known

    def listen(self, key: Hashable, task: Task[Any], listener: Listener) -> None:
        with self._lock:
            if key not in self._live:
                if len(self._live) >= MOST_WAITING:
                    raise BlottoError("the server has too much work waiting; try again shortly")
                self._live[key] = _Job(task)
                threading.Thread(target=self._run, args=(key, self._live[key]), daemon=True).start()
            self._live[key].listeners.append(listener)

    def _remember(self, key: Hashable, task: Task[Any], progress: Progress[Any]) -> None:
        if task.is_reusable and progress.status == TaskStatus.DONE:
            with self._lock, contextlib.suppress(ValueError):  # Larger than the whole cache.
                self._answers[key] = progress

    def _goes_on(self, key: Hashable, job: _Job) -> bool:
        """Tell the listeners, and say whether there is any reason to go on."""
        with self._lock:
            listeners, progress = list(job.listeners), job.progress
        gone = [each for each in listeners if not each(progress) or not progress.status.is_live]
        with self._lock:
            job.listeners = [each for each in job.listeners if each not in gone]
            if not job.listeners:
                del self._live[key]
            return bool(job.listeners)

    def _run(self, key: Hashable, job: _Job) -> None:
        try:
            while not self._places.acquire(timeout=_POLL):
                if not self._goes_on(key, job):
                    return
            try:
                self._supervise(key, job)
            finally:
                self._places.release()
            self._remember(key, job.task, job.progress)
        finally:
            # Had a listener raised, later ones would otherwise wait on this job for ever.
            with self._lock:
                if self._live.get(key) is job:
                    del self._live[key]

    def _supervise(self, key: Hashable, job: _Job) -> None:
        try:
            child = _start_worker()
        except OSError as error:
            job.progress = Progress(
                TaskStatus.FAILED, note=f"no process could be started ({error.strerror})"
            )
            self._goes_on(key, job)
            return
        job.progress = Progress(TaskStatus.RUNNING)
        # Closing the pipe to a child that was killed before it had read its task fails.
        with contextlib.suppress(BrokenPipeError), child:
            pipes = child.stdin, child.stdout
            threading.Thread(target=_converse, args=(job, *pipes), daemon=True).start()
            try:
                while self._goes_on(key, job):
                    time.sleep(_POLL)
            finally:
                child.kill()


def _start_worker() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", worker.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # One thread, so that a core stays free for the pages.
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        cwd=PACKAGE.parent,
        # Ctrl-C is for the server. The worker ends when its stdin closes.
        start_new_session=True,
    )


def _converse(job: _Job, to_child: IO[bytes], from_child: IO[bytes]) -> None:
    try:
        pickle.dump(job.task, to_child)
        to_child.flush()
        while job.progress.status.is_live:
            job.progress = pickle.load(from_child)
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        job.progress = replace(job.progress, status=TaskStatus.FAILED, note=_DIED)


JOBS = Jobs()
