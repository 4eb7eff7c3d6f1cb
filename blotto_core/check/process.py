"""Running a student's executable: no shell, no input, and a cap on time and output."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from blotto_core import limits
from blotto_core.errors import BlottoError

_MOST_OUTPUT = limits.FILE_BYTES.most
_ERROR_TAIL = 200


@dataclass(frozen=True)
class Outcome:
    output: str
    failure: str | None = None
    hung: bool = False
    refused: bool = False


def _stop(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)


def _describe(status: int, errors: str) -> str | None:
    if status == 0:
        return None
    if status < 0:
        return f"crashed ({signal.strsignal(-status)})"
    said = f", saying {errors.strip()[-_ERROR_TAIL:]!r}" if errors.strip() else ""
    return f"ended with exit status {status}{said}"


def run_program(
    program: Path, arguments: Sequence[str], seconds: float, folder: Path | None = None
) -> Outcome:
    try:
        process = subprocess.Popen(
            [program.absolute(), *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise BlottoError(
            f"{program}: cannot be run ({error.strerror}); expected a compiled program"
        ) from None
    captured = [b"", b""]

    def drain(index: int, stream: IO[bytes]) -> None:
        with stream:
            captured[index] = stream.read(_MOST_OUTPUT + 1)
            if len(captured[index]) > _MOST_OUTPUT:
                _stop(process)

    streams = enumerate((process.stdout, process.stderr))
    readers = [threading.Thread(target=drain, args=each, daemon=True) for each in streams]
    for reader in readers:
        reader.start()
    try:
        status = process.wait(seconds)
    except subprocess.TimeoutExpired:
        status = None
    finally:
        _stop(process)
        process.wait()
    for reader in readers:
        reader.join(seconds)
    if max(map(len, captured)) > _MOST_OUTPUT:
        return Outcome("", "printed more than 10 MB and was stopped", hung=True)
    output, errors = (data.decode(errors="replace") for data in captured)
    if status is None:
        return Outcome(output, f"hung: it was stopped after {seconds:g} s", hung=True)
    return Outcome(output, _describe(status, errors), refused=status > 0)
