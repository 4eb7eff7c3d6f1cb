"""A line on stderr that shows slow work to be alive. Quick work shows nothing."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 2


@contextmanager
def ticking(doing: str, things: str = "") -> Iterator[Callable[[], None]]:
    """Yields a function to call for each of the things done."""
    finished, began, done = threading.Event(), time.monotonic(), 0

    def count() -> None:
        nonlocal done
        done += 1

    def show() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from tqdm import tqdm  # Importing it would slow every quick check.

        with tqdm(bar_format="{desc}", leave=False) as line:
            while not finished.is_set():
                so_far = f"{done} {things}, " if things else ""
                line.set_description_str(f"{doing}: {so_far}{time.monotonic() - began:.0f} s")
                finished.wait(1)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield count
    finally:
        finished.set()
        thread.join()
