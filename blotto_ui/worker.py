"""The child process of a job: a pickled task on stdin, and each of its results on stdout."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from blotto_core.errors import BlottoError

Task = tuple[Callable[..., Iterable[Any]], tuple[Any, ...]]


def once(function: Callable[..., Any], *arguments: Any) -> Iterator[Any]:
    """A plain function as a task."""
    yield function(*arguments)


def results(task: Task) -> Iterator[Any]:
    """What the task yields, ending with its BlottoError if it raises one."""
    function, arguments = task
    try:
        yield from function(*arguments)
    except BlottoError as error:
        yield error


def _exit_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)
    # A solver that prints must not write into the results.
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    task = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_the_server, daemon=True).start()
    for result in results(task):
        pickle.dump(result, channel)
        channel.flush()


if __name__ == "__main__":
    main()
