"""One student's result, as it is kept so that an interrupted batch can resume."""

from dataclasses import dataclass

import msgspec

from blotto_check.program.examination import Examination
from blotto_core.formats.versioned import Envelope, decode_versioned, format_name

VERSION = 1
_KIND = "grade"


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
