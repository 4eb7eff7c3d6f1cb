"""One student's result, and the file that keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from blotto_check.grading.points import Points
from blotto_check.report.model import PartStatus, ProgramReport
from blotto_core.errors import BlottoError
from blotto_core.formats.versioned import Envelope, decode_versioned, format_name

VERSION = 2
_KIND = "grade"
# The fields whose key in a stored record is not their name.
_STORED_KEYS = {
    "report": "examination",
    "build_failure": "unbuilt",
    "starter_code": "idle",
    "test_run": "trial",
    "input": "probe",
}


@dataclass(frozen=True)
class GradeRecord:
    """One student's result, as it is kept on disk."""

    student: str
    key: str
    """Stands for the submission and the settings. With another key, the work is done again."""
    log: str
    report: ProgramReport | None = None
    build_failure: str | None = None
    """Why there is no report."""
    cause: str = "build-failed"
    """The short id of `build_failure`."""
    review: str = ""
    """Why a person must look at it, apart from its parts' reasons. Students are not shown it."""

    @property
    def mistake_ids(self) -> list[str]:
        """The ids of its named mistakes and other causes. A part that is lost always has one."""
        if not self.report:
            return [self.cause]
        failed = [part for part in self.report.parts if part.status == PartStatus.FAIL]
        ids = [*self.report.mistakes, *(each for part in self.report.parts for each in part.causes)]
        for part in failed:
            died = part.example and part.example.test_run.outcome.cause
            if died or not (part.mistakes or part.causes):
                ids.append(died or "unknown")
        if self.report.starter_code:
            ids = [*(each for each in ids if each != "unknown"), "starter-code"]
        # A part is blocked by one that fails, whose cause is then its own.
        if not ids and self.report.having(PartStatus.BLOCKED):
            ids.append("unfinished")
        return list(dict.fromkeys(ids))

    def review_reason(self, points: Points) -> str:
        """Why a person must look at this mark. Empty if no points are in doubt."""
        parts = self.report.parts if self.report else ()
        reasons = (part.review for part in parts if points.get(part.name))
        return " ".join(dict.fromkeys(filter(None, [self.review, *reasons])))


class _StoredGrade(Envelope):
    record: dict[str, Any]


def _with_keys(data: Any, keys: Mapping[str, str]) -> Any:
    if isinstance(data, dict):
        return {keys.get(key, key): _with_keys(value, keys) for key, value in data.items()}
    return [_with_keys(each, keys) for each in data] if isinstance(data, list | tuple) else data


def format_record(record: GradeRecord) -> bytes:
    """The file that `parse_record` reads."""
    stored = _with_keys(msgspec.to_builtins(record), _STORED_KEYS)
    return msgspec.json.encode(_StoredGrade(format_name(_KIND), VERSION, stored))


def parse_record(data: bytes, source: str) -> GradeRecord:
    """Read one student's result, as an earlier batch kept it."""
    stored = decode_versioned(data, source, _KIND, VERSION, _StoredGrade).record
    fields = _with_keys(stored, {key: name for name, key in _STORED_KEYS.items()})
    try:
        return msgspec.convert(fields, GradeRecord)
    except msgspec.ValidationError:
        raise BlottoError(f"{source}: this grade is damaged") from None
