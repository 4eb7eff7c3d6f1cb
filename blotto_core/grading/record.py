"""One student's result, as it is kept so that an interrupted batch can resume."""

import time
from dataclasses import dataclass
from pathlib import Path

import msgspec

from blotto_core.check.exam.examination import Examination
from blotto_core.formats.versioned import Envelope, decode_versioned, format_name

VERSION = 1
_KIND = "grade"
_REPLACE_ATTEMPTS = 10


@dataclass(frozen=True)
class Record:
    student: str
    key: str
    """Stands for the submission and the settings. With another key, the work is done again."""
    log: str
    examination: Examination | None = None
    unbuilt: str | None = None
    """Why there is no examination."""

    @property
    def findings(self) -> list[str]:
        """The ids of its mistakes, or of what kept any from being looked for."""
        if not self.examination:
            return ["build-failed"]
        return self.examination.mistakes + (["starter-code"] if self.examination.idle else [])


class _Stored(Envelope):
    record: Record


def format_record(record: Record) -> bytes:
    return msgspec.json.encode(_Stored(format_name(_KIND), VERSION, record))


def parse_record(data: bytes, source: str) -> Record:
    return decode_versioned(data, source, _KIND, VERSION, _Stored).record


def write_whole(path: Path, data: bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(data)
    try:
        # Windows refuses while another program, such as a virus scanner, has the file open.
        for _ in range(_REPLACE_ATTEMPTS):
            try:
                draft.replace(path)
                return
            except PermissionError:
                time.sleep(0.1)
        raise PermissionError(0, "cannot be replaced; close it if it is open", str(path))
    finally:
        draft.unlink(missing_ok=True)
