"""Writing a file so that a reader, or a crash, meets the old one or the new one, never a part."""

import os
import time
from contextlib import suppress
from pathlib import Path

from blotto_core.errors import BlottoError

_TRIES, _SECONDS_BETWEEN_TRIES = 50, 0.1


def _replace(partial: Path, path: Path) -> None:
    """Windows refuses while a reader or a virus scanner has either file open, so wait for it."""
    for _ in range(_TRIES):
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(_SECONDS_BETWEEN_TRIES)
    partial.replace(path)


def write_whole(path: Path, data: bytes) -> None:
    partial = path.parent / f".{path.name}.partial"
    try:
        with partial.open("wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        _replace(partial, path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        advice = "; close it if it is open" if isinstance(error, PermissionError) else ""
        raise BlottoError(f"{path}: cannot be written ({error.strerror}){advice}") from None
