"""Starting a command quickly, by forking a process that has already imported the libraries.

It is a real process, which runs the installed script's function. The scripts themselves are run by
the tests of the course's cases, the wheel, the console and the server's start.
"""

import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import psutil

_CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_SCRIPTS = Path(sys.executable).parent
_CAPPED_SECONDS = 20
# Not blotto_lab, whose import draws the token that tells one launch from another.
_PRELOADED = [
    "pytest",
    "pandas",
    "plotly.graph_objects",
    "streamlit.web.cli",
    "uvicorn",
    *(f"blotto_cli.{name}" for name in ("blotto", "check", "grade", "rank")),
]
if _CAN_FORK:
    multiprocessing.set_forkserver_preload(_PRELOADED)


def _run(words, cwd, env, streams, megabytes):
    # Collecting what is inherited would copy all of its memory.
    gc.freeze()
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for number, path in streams.items():
        os.dup2(os.open(path, os.O_WRONLY if number else os.O_RDONLY), number)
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

    def __init__(self, *arguments):
        process = multiprocessing.get_context("forkserver").Process(target=_run, args=arguments)
        # The child would run `__main__` again, which may be a script or Streamlit's last page.
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            process.start()
        finally:
            sys.modules["__main__"] = main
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
    if not (_CAN_FORK and Path(words[0]).parent == _SCRIPTS):
        return subprocess.Popen(words, cwd=cwd, env=env, stdin=stdin, stdout=stdout, stderr=stderr)
    words = list(map(str, words[1:] if words[0] == sys.executable else words))
    streams = {n: file.name for n, file in enumerate((stdin, stdout, stderr)) if file}
    return _Fork(words, cwd or Path.cwd(), dict(env or os.environ), streams, megabytes)
