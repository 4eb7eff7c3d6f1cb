"""Starting a command quickly, by forking a process that has already imported the libraries.

It is a real process, which runs the installed script's function. The scripts themselves are run by
the tests of the course's cases, the wheel, the console, the server's start and its tasks.
"""

import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
from multiprocessing import spawn
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from blotto_ui.tasks import worker

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_SCRIPTS = Path(sys.executable).parent
_CAPPED_SECONDS = 20
# Not blotto_lab, whose import draws the token that tells one launch from another.
_PRELOADED = [
    __name__,
    "pandas",
    "plotly.graph_objects",
    "streamlit.web.cli",
    "uvicorn",
    *(f"blotto_cli.{name}" for name in ("blotto", "check", "grade", "rank")),
    *(f"blotto_ui.tasks.{name}" for name in ("checking", "evolving", "solving")),
]
if CAN_FORK:
    multiprocessing.set_forkserver_preload(_PRELOADED)


def _without_main(name, usual=spawn.get_preparation_data):
    """Our child must not run `__main__` again, which may be a script or Streamlit's last page."""
    return {k: v for k, v in usual(name).items() if name != __name__ or "init_main" not in k}


spawn.get_preparation_data = _without_main


def _run(words, cwd, env, streams, megabytes):
    # Collecting what is inherited would copy all of its memory.
    gc.freeze()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for number, stream in streams.items():
        with stream:
            os.dup2(stream.fileno(), number)
    # Multiprocessing has put a stand-in there.
    sys.stdin, sys.argv = os.fdopen(0, closefd=False), words
    if megabytes:
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (_CAPPED_SECONDS,) * 2)
        most = psutil.Process().memory_info().vms + megabytes * 2**20
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
    runpy.run_path(words[0], run_name="__main__")


class _Fork:
    """The part of Popen that the tests use."""

    def __init__(self, words, cwd, env, files, megabytes=None):
        # A Connection is what multiprocessing can hand to a child.
        streams = {n: Connection(os.dup(file.fileno())) for n, file in enumerate(files) if file}
        arguments = words, cwd or Path.cwd(), dict(env or os.environ), streams, megabytes
        process = multiprocessing.get_context("forkserver").Process(None, _run, __name__, arguments)
        process.start()
        for stream in streams.values():
            stream.close()
        self._process, self.pid, self.kill = process, process.pid, process.kill

    def poll(self):
        return self._process.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self._process.name, timeout)
        return self.poll()


def start(words, cwd=None, env=None, stdin=None, stdout=None, stderr=None, megabytes=None):
    """As Popen, for an installed script or `python FILE`, with open files for streams.

    `megabytes` caps, on Linux, the memory that it may add.
    """
    if not (CAN_FORK and Path(words[0]).parent == _SCRIPTS):
        return subprocess.Popen(words, cwd=cwd, env=env, stdin=stdin, stdout=stdout, stderr=stderr)
    words = list(map(str, words[1:] if words[0] == sys.executable else words))
    return _Fork(words, cwd, env, (stdin, stdout, stderr), megabytes)


def _pipe():
    reading, writing = os.pipe()
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")


class Worker(_Fork):
    """The process of one of the dashboard's tasks."""

    def __init__(self):
        (given, self.stdin), (self.stdout, printed) = _pipe(), _pipe()
        with given, printed:
            super().__init__([worker.__file__], None, None, (given, printed))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.stdin, self.stdout:
            self.wait()
