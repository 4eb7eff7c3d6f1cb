"""What every command does with errors and output."""

import gc
import io
import os
import sys
from collections.abc import Callable

from blotto_core.errors import BlottoError
from blotto_core.formats.text import read_file, read_stream

DONE, NO, NO_VERDICT = 0, 1, 2
_INTERRUPTED = 130
_LONGEST_WAIT = 1e6


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def read_input(path: str) -> tuple[bytes, str]:
    """A file's bytes, or standard input's for -, and what to call it in messages."""
    return (read_stream(sys.stdin.buffer), "stdin") if path == "-" else (read_file(path), path)


def positive_number(word: str) -> float:
    """An argparse type."""
    if not 0 < (number := float(word)) <= _LONGEST_WAIT:
        raise ValueError(word)
    return number


def guarded(program: str, work: Callable[[], int]) -> int:
    """Run a command, turning bad input into one line on stderr and exit status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The same bytes on every system.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Spares the collector a walk through everything imported, during the work and at exit.
    gc.freeze()
    try:
        status = work()
        sys.stdout.flush()
    except BlottoError as error:
        warn(f"{program}: {error}")
        return NO_VERDICT
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except OSError as error:
        warn(f"{program}: {error.filename or 'output'}: {error.strerror}")
        return NO_VERDICT
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status
