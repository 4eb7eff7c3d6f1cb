"""Running commands through a warden: capped in time, memory and output, and leaving no process."""

import contextlib
import json
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from blotto_check.program.running.outcome import MOST_MEGABYTES, MOST_PROCESSES, Ending, Outcome
from blotto_core import limits
from blotto_core.errors import BlottoError

KEPT_ERRORS = 2_000
# A sanitizer then shows a crash as a crash, and leaves leaks to the part that is about them.
ENVIRONMENT = {"ASAN_OPTIONS": "abort_on_error=1:detect_leaks=0"}


class CannotRun(BlottoError):
    """The file is missing, or is not a program."""


def tail_of(path: Path, most: int) -> str:
    with path.open("rb") as stream:
        stream.seek(max(0, path.stat().st_size - most))
        return stream.read(most).decode(errors="replace")


class Runner:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], scratch: Path) -> None:
        self._requests, self._replies, self.scratch = requests, replies, scratch

    def run(
        self,
        command: Sequence[str] | str,
        folder: Path,
        seconds: float,
        stdin: str = "",
        kept: int = limits.FILE_BYTES.most,
        kept_errors: int = KEPT_ERRORS,
    ) -> Outcome:
        """Run a list of words, or a line for the shell. The end of its output is kept."""
        streams = {name: self.scratch / name for name in ("stdin", "stdout", "stderr")}
        for name, path in streams.items():
            path.write_bytes(stdin.encode() if name == "stdin" else b"")
        request = {
            **{name: str(path) for name, path in streams.items()},
            "command": command,
            "folder": str(folder),
            "environment": ENVIRONMENT,
            "seconds": seconds,
            "bytes": limits.FILE_BYTES.most,
            "megabytes": MOST_MEGABYTES,
            "processes": MOST_PROCESSES,
        }
        with contextlib.suppress(BrokenPipeError):
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()
        if not (line := self._replies.readline()):
            raise BlottoError("the process that watches the program was ended from outside")
        reply = json.loads(line)
        if "error" in reply:
            raise CannotRun(f"{command[0]}: cannot be run ({reply['error']}); expected a program")
        ending = Ending(reply["ending"])
        output = "" if ending == Ending.OUTPUT else tail_of(streams["stdout"], kept)
        errors = tail_of(streams["stderr"], kept_errors)
        return Outcome(ending, reply["status"], output, errors, seconds)


@contextlib.contextmanager
def running() -> Iterator[Runner]:
    """A runner and its scratch folder. Nothing that it started is left afterwards."""
    scratch = Path(tempfile.mkdtemp(prefix="blotto-lab-"))
    words = [sys.executable, "-P", str(Path(__file__).with_name("supervisor.py")), str(scratch)]
    # In a session of its own, a signal to our whole group does not end it before it cleans up.
    warden = subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    )
    assert warden.stdin and warden.stdout
    try:
        yield Runner(warden.stdin, warden.stdout, scratch)
    finally:
        with contextlib.suppress(BrokenPipeError):
            warden.stdin.close()
        warden.wait()
        warden.stdout.close()
        shutil.rmtree(scratch, ignore_errors=True)


@contextlib.contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """Treat SIGTERM as an exit, so that the programs are gone by the time that we are."""
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
