"""The process that starts a student's programs, caps them and ends all that they leave behind.

It is a process of its own so that it can clean up however its parent dies: the pipe of requests
closes. It is run as a script and imports nothing of ours, so that it starts at once. A request and
a reply are each a line of JSON.
"""

import contextlib
import ctypes
import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any

import psutil

_POLL_SECONDS = 0.03
# A longer gap between two looks means that we were paused too.
_LONGEST_TICK = 0.25
_MOST_OPEN_FILES = 65_536
_LARGEST_FILE = 256 * 2**20
_PR_SET_CHILD_SUBREAPER = 36

_parent_gone = threading.Event()
_environment = dict(os.environ)


def _prepare() -> None:
    """Settings that every program inherits."""
    if sys.platform == "win32":
        # A crash must end the program, and not wait behind a dialog.
        ctypes.windll.kernel32.SetErrorMode(0x0003)
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_FSIZE, (_LARGEST_FILE, _LARGEST_FILE))
    # Valgrind does not start under the huge limit that some containers have.
    if resource.getrlimit(resource.RLIMIT_NOFILE)[0] > _MOST_OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (_MOST_OPEN_FILES, _MOST_OPEN_FILES))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if sys.platform == "linux":
        # Orphans then become our children, even those that left their session.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _descendants() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def _has_children() -> bool:
    """Collects those that have ended, and is far quicker than listing every process."""
    if sys.platform == "win32":
        return False
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _kill(processes: set[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def _end(process: subprocess.Popen[bytes], seen: set[psutil.Process]) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    _kill(seen)
    process.wait()
    while _has_children():
        _kill(set(_descendants()))


def _usage(family: list[psutil.Process]) -> tuple[int, float, bool]:
    """Their memory, their processor time, and whether any of them wants a processor now."""
    resident, worked, is_ready = 0, 0.0, False
    for process in family:
        with contextlib.suppress(psutil.Error), process.oneshot():
            resident += process.memory_info().rss
            worked += sum(process.cpu_times()[:4])
            # Other systems call a sleeping process running.
            is_ready |= sys.platform == "linux" and process.status() == psutil.STATUS_RUNNING
    return resident, worked, is_ready


def _printed(request: dict[str, Any]) -> int:
    return max(Path(request[stream]).stat().st_size for stream in ("stdout", "stderr"))


def _watch(
    process: subprocess.Popen[bytes], request: dict[str, Any], seen: set[psutil.Process]
) -> str:
    """How the run ended. Time spent waiting for a processor is not the program's own."""
    elapsed, asleep, before = 0.0, 0.0, time.monotonic()
    family, listed = list[psutil.Process](), set[int]()
    # A wait with a timeout sleeps between looks, for longer than most runs take.
    waiter = threading.Thread(target=process.wait, daemon=True)
    waiter.start()
    while not _parent_gone.is_set():
        waiter.join(_POLL_SECONDS)
        if _printed(request) > request["bytes"]:
            return "output"
        if process.returncode is not None:
            return "exited"
        # Finding the family means reading every process, and only a new one can have joined it.
        if not (pids := set(psutil.pids())) <= listed:
            family, listed = _descendants(), pids
        seen.update(family)
        if len(family) > request["processes"]:
            return "processes"
        resident, worked, is_ready = _usage(family)
        if resident > request["megabytes"] * 2**20:
            return "memory"
        now = time.monotonic()
        tick, before = min(now - before, _LONGEST_TICK), now
        elapsed += tick
        asleep += 0 if is_ready else tick
        if min(elapsed, worked + asleep) > request["seconds"]:
            return "time"
        if elapsed > request["patience"]:
            return "not-run"
    sys.exit()


def _run(request: dict[str, Any]) -> dict[str, Any]:
    with (
        Path(request["stdin"]).open("rb") as stdin,
        Path(request["stdout"]).open("ab") as stdout,
        Path(request["stderr"]).open("ab") as stderr,
    ):
        process = subprocess.Popen(
            request["command"],
            shell=isinstance(request["command"], str),
            cwd=request["folder"],
            env=_environment | request["environment"],
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
    seen: set[psutil.Process] = set()
    try:
        ending = _watch(process, request, seen)
    finally:
        _end(process, seen)
    return {"ending": ending, "status": process.returncode if ending == "exited" else 0}


def _listen(requests: "queue.Queue[bytes]") -> None:
    # Not sys.stdin, whose lock a thread must not hold when Python exits.
    with open(0, "rb", closefd=False) as lines:
        for line in lines:
            requests.put(line)
    _parent_gone.set()
    requests.put(b"")


def main(scratch: str) -> None:
    _prepare()
    requests: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    try:
        while line := requests.get():
            try:
                reply = _run(json.loads(line))
            except OSError as error:
                reply = {"error": error.strerror}
            os.write(1, json.dumps(reply).encode() + b"\n")
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt):
        main(sys.argv[1])
