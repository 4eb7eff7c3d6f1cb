"""What every command does with errors and output."""

import io
import os
import sys
from collections.abc import Callable

from blotto_core.errors import BlottoError

DONE, NO, NO_VERDICT = 0, 1, 2
_INTERRUPTED = 130


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def guarded(program: str, work: Callable[[], int]) -> int:
    """Run a command, turning bad input into one line on stderr and exit status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The same bytes on every system.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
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
