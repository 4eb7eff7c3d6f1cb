"""Long work in child processes: limited in number, cached, and stopped when nobody watches.

A solver cannot be interrupted inside the server, and would hold up every visitor's steps.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from typing import IO, Any

from cachetools import LRUCache

from blotto_core.errors import BlottoError
from blotto_ui import worker
from blotto_ui.paths import PACKAGE
from blotto_ui.worker import Task

MOST_AT_ONCE = 2
MOST_WAITING = 100
_CACHE_BYTES = 16 * 2**20
_SECONDS_UNWATCHED = 8
_POLL = 0.05


@dataclass
class Job:
    results: list[Any] = field(default_factory=list)
    error: str | None = None
    started: bool = False
    done: bool = False
    watchers: dict[str, float] = field(default_factory=dict)

    def take(self, result: Any) -> None:
        if isinstance(result, BlottoError):
            self.error = str(result)
        else:
            self.results.append(result)


class Jobs:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._places = threading.Semaphore(MOST_AT_ONCE)
        self._live: dict[Task, Job] = {}
        self._finished: LRUCache[Task, tuple[Job, int]] = LRUCache(
            _CACHE_BYTES, lambda held: held[1]
        )

    def watch(self, task: Task, visitor: str, quick: bool = False) -> Job:
        """The task's job, started if need be. Call again every few seconds to keep it running."""
        with self._lock:
            if task in self._finished:
                return self._finished[task][0]
            if not quick:
                if task not in self._live:
                    if len(self._live) >= MOST_WAITING:
                        raise BlottoError("the server has too much work waiting; try again shortly")
                    self._live[task] = Job()
                    threading.Thread(
                        target=self._run, args=(task, self._live[task]), daemon=True
                    ).start()
                self._live[task].watchers[visitor] = time.monotonic()
                return self._live[task]
        job = Job(started=True)
        for result in worker.results(task):
            job.take(result)
        self._finish(task, job)
        return job

    def leave(self, task: Task, visitor: str) -> None:
        """Stop watching. The job stops too unless someone else is waiting for the same result."""
        with self._lock:
            if task in self._live:
                self._live[task].watchers.pop(visitor, None)

    def _abandoned(self, task: Task, job: Job) -> bool:
        with self._lock:
            if time.monotonic() - max(job.watchers.values(), default=-1e9) < _SECONDS_UNWATCHED:
                return False
            del self._live[task]
            return True

    def _finish(self, task: Task, job: Job, keep: bool = True) -> None:
        size = len(pickle.dumps((task, job.results))) + 1024
        with self._lock:
            job.done = True
            self._live.pop(task, None)
            if keep and size <= _CACHE_BYTES:
                self._finished[task] = job, size

    def _run(self, task: Task, job: Job) -> None:
        while not self._places.acquire(timeout=_POLL):
            if self._abandoned(task, job):
                return
        try:
            job.started = True
            self._supervise(task, job)
        finally:
            self._places.release()

    def _supervise(self, task: Task, job: Job) -> None:
        # One thread, so that a core stays free for the pages.
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        command = [sys.executable, "-m", worker.__name__]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, env=environment, cwd=PACKAGE.parent
        ) as child:
            talker = threading.Thread(
                target=_converse, args=(task, job, child.stdin, child.stdout), daemon=True
            )
            talker.start()
            while talker.is_alive():
                if self._abandoned(task, job):
                    child.kill()
                    talker.join()
                    return
                talker.join(_POLL)
            if child.wait():
                job.error = "the solver stopped unexpectedly, perhaps for want of memory"
        self._finish(task, job, keep=not child.returncode)


def _converse(task: Task, job: Job, to_child: IO[bytes], from_child: IO[bytes]) -> None:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        pickle.dump(task, to_child)
        to_child.flush()
        while True:
            job.take(pickle.load(from_child))


JOBS = Jobs()
