"""The child process of a job: a pickled task on stdin, and its progress on stdout."""

import os
import pickle
import sys
import threading
import time
from queue import SimpleQueue
from typing import IO, Any

from blotto_ui.tasks.task import Progress

_SECONDS_BETWEEN_REPORTS = 0.2


def _take_over(descriptor: int, stand_in: int, mode: str) -> IO[bytes]:
    stream = os.fdopen(os.dup(descriptor), mode)
    os.dup2(stand_in, descriptor)
    return stream


def _exit_with_the_server(from_server: IO[bytes]) -> None:
    from_server.read(1)
    os._exit(1)


def _report(updates: SimpleQueue[Progress[Any]], to_server: IO[bytes]) -> None:
    """Each update holds all that the ones before it did, so only the latest is sent."""
    while True:
        progress = updates.get()
        while not updates.empty():
            progress = updates.get()
        try:
            pickle.dump(progress, to_server)
            to_server.flush()
        except OSError:  # The server has gone, and its terminal needs no traceback.
            os._exit(1)
        if not progress.status.is_live:
            os._exit(0)
        time.sleep(_SECONDS_BETWEEN_REPORTS)


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)
    # On Windows, loading a library hangs while another thread waits on the standard input.
    from_server = _take_over(0, os.open(os.devnull, os.O_RDONLY), "rb")
    # A solver that prints must not write into the results.
    to_server = _take_over(1, 2, "wb")
    task = pickle.load(from_server)
    updates: SimpleQueue[Progress[Any]] = SimpleQueue()
    reporter = threading.Thread(target=_report, args=(updates, to_server), daemon=True)
    reporter.start()
    threading.Thread(target=_exit_with_the_server, args=(from_server,), daemon=True).start()
    try:
        for progress in task.progress():
            updates.put(progress)
        reporter.join()
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    # An ordinary exit would wait for the lock that the thread reading from the server holds.
    os._exit(1)


if __name__ == "__main__":
    main()
