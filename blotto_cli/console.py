"""What every command does with errors, output and progress."""

import errno
import gc
import io
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from blotto_cli import INTERRUPTED
from blotto_core.errors import BlottoError
from blotto_core.formats.text import read_file, read_stream

DONE, NO, NO_VERDICT = 0, 1, 2


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def read_input(path: str) -> tuple[bytes, str]:
    """A file's bytes, or standard input's for -, and what to call it in messages."""
    if path != "-":
        return read_file(path), path
    if sys.stdin is None:
        raise BlottoError("stdin is closed; expected the input there")
    return read_stream(sys.stdin.buffer), "stdin"


class _Outlet:
    """A stream that may be absent or lose its reader, neither of which changes a verdict."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _reader_may_leave(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python would try the unwritten rest again on exit, and complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            # Windows reports a closed pipe as EINVAL.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise

    def write(self, text: str) -> int:
        self.writelines([text])
        return len(text)

    def writelines(self, texts: Iterable[str]) -> None:
        with self._reader_may_leave():
            self._stream.writelines(texts)

    def flush(self) -> None:
        with self._reader_may_leave():
            self._stream.flush()


def run_command(program: str, work: Callable[[], int]) -> int:
    """Run a command, turning bad input into one line on stderr and exit status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The same bytes on every system.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Spares the collector a walk through everything imported, during the work and at exit.
    gc.freeze()
    with redirect_stdout(_Outlet(sys.stdout)), redirect_stderr(_Outlet(sys.stderr)):
        try:
            status = work()
            sys.stdout.flush()
        except BlottoError as error:
            warn(f"{program}: {error}")
            return NO_VERDICT
        except OSError as error:
            warn(f"{program}: {error.filename or 'output'}: {error.strerror}")
            return NO_VERDICT
        except KeyboardInterrupt:
            return INTERRUPTED
    return status


_QUIET_SECONDS = 3.0
_TERMINAL_SECONDS, _LOG_SECONDS = 0.5, 15.0
_WIDTH = 79

ReportStage = Callable[[str], None]


@contextmanager
def progress_line(stage: str, at_once: bool = False) -> Iterator[ReportStage]:
    """Show the stage last reported and the time taken: in place on a terminal, else as lines.

    Nothing shows for the first few seconds, unless `at_once`.
    """
    began, finished, stream = time.monotonic(), threading.Event(), sys.stderr
    in_place = stream.isatty()

    def report(now: str) -> None:
        nonlocal stage
        stage = now

    def show() -> None:
        if not at_once and finished.wait(_QUIET_SECONDS):
            return
        while True:
            line = f"working, {time.monotonic() - began:.0f} s: {stage}"
            stream.write(f"\r{line[:_WIDTH]:{_WIDTH}}" if in_place else f"{line}\n")
            stream.flush()
            if finished.wait(_TERMINAL_SECONDS if in_place else _LOG_SECONDS):
                break
        if in_place:
            stream.write(f"\r{'':{_WIDTH}}\r")
            stream.flush()

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield report
    finally:
        finished.set()
        thread.join()
