"""A sign of life on stderr from a command that takes long."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 3.0
_TERMINAL_SECONDS, _LOG_SECONDS = 0.5, 15.0
_WIDTH = 79

Report = Callable[[str], None]


@contextmanager
def waiting(stage: str) -> Iterator[Report]:
    """Show the stage last reported and the time taken: in place on a terminal, else as lines."""
    began, finished, stream = time.monotonic(), threading.Event(), sys.stderr
    in_place = stream.isatty()

    def report(now: str) -> None:
        nonlocal stage
        stage = now

    def show() -> None:
        if finished.wait(_QUIET_SECONDS):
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
