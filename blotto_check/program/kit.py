"""The kit, for a student who can install nothing: our inputs, a shell script, and its results.

The results file holds the inputs too, so it still opens after ours have changed. After its heading,
each run is a line `input JSON`, its stderr after `!`, its stdout after `|`, and a line
`ended HOW STATUS SECONDS`. The last line is `end`. Since version 2, the memory part may hold a
sanitizer's report, and runs on invalid input. A line `course JSON` after the heading gives a
course's own rules.
"""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import msgspec

from blotto_check.program import valgrind
from blotto_check.program.assignments import Assignment, assignment_named
from blotto_check.program.runs import (
    ENVIRONMENT,
    EXECUTABLES,
    KEPT_ERRORS,
    KEPT_OUTPUT,
    MOST_MEGABYTES,
    Ending,
    Outcome,
    TestInput,
    TestRun,
    stops_allowed,
)
from blotto_check.report.model import ProgramReport
from blotto_core.errors import BlottoError, error_location, quoted
from blotto_core.formats.archive import is_zip
from blotto_core.formats.course_file import course_from_tables, course_tables
from blotto_core.formats.exports import zipped
from blotto_core.formats.text import decode, split_lines
from blotto_core.limits import Limit
from blotto_core.rules import PUBLISHED, Course

VERSION = 2
_UNCHANGED = "Upload the file exactly as run.sh wrote it"
_NAME = "blotto-lab-results"
_HEADING = re.compile(rf"{_NAME} ([0-9]{{1,6}}) (\S+)")
_ENDED = re.compile(rf"ended ({'|'.join(Ending)}) ([0-9]{{1,3}}) ([0-9]{{1,6}})")
_RUNS = Limit(400, "runs in a kit's results")


@dataclass(frozen=True)
class KitResults:
    assignment: str
    test_runs: tuple[TestRun, ...]
    course: Course = PUBLISHED

    def report(self) -> ProgramReport:
        return assignment_named(self.assignment, self.course).make_report(self.test_runs, None)


def _heading(assignment: Assignment) -> str:
    return f"{_NAME} {VERSION} {assignment.name}"


def _course_line(course: Course) -> str:
    return f"course {msgspec.json.encode(course_tables(course)).decode()}"


def _parse_course(text: str) -> Course:
    try:
        return course_from_tables(msgspec.json.decode(text, type=dict))
    except (msgspec.MsgspecError, RecursionError, ValueError, BlottoError):
        raise BlottoError(f"this line is damaged. {_UNCHANGED}") from None


def _input_line(test_input: TestInput) -> str:
    return f"input {msgspec.json.encode(test_input).decode()}\n"


def _assignment(line: str) -> str:
    if not (found := _HEADING.fullmatch(line.strip())):
        raise BlottoError(
            "this is not a kit's results. Upload blotto-results.txt, which run.sh writes"
        )
    if not 1 <= int(found[1]) <= VERSION or found[2] not in EXECUTABLES:
        raise BlottoError(
            "these results are from a newer Blotto Lab. Download the kit from this page, and run "
            "it again"
        )
    if line != line.rstrip():
        # They could not be told from blanks that the program printed.
        raise BlottoError(
            "its lines have extra spaces at the end, probably from copying. Upload the file that "
            "run.sh wrote"
        )
    return found[2]


def _parse_input(text: str) -> TestInput:
    try:
        return msgspec.json.decode(text, type=TestInput)
    except (msgspec.MsgspecError, RecursionError, ValueError):
        raise BlottoError(f"this line is damaged. {_UNCHANGED}") from None


def parse_results(data: bytes | str, source: str) -> KitResults:
    """Read the file that the kit's script wrote."""
    if isinstance(data, bytes) and is_zip(data):
        raise BlottoError(
            f"{source}: this is a zip. Upload blotto-results.txt, which run.sh writes"
        )
    lines = [each for each in enumerate(split_lines(decode(data, source)), 1) if each[1].strip()]
    with error_location(source):
        assignment = _assignment(lines[0][1] if lines else "")
        if lines[-1][1].strip() != "end":
            raise BlottoError("the file stops early. Run the kit again, and upload the whole file")
    course = PUBLISHED
    if lines[1][1].startswith("course "):
        number, line = lines.pop(1)
        with error_location(source, number):
            course = _parse_course(line.removeprefix("course "))
    test_runs: list[TestRun] = []
    test_input: TestInput | None = None
    streams: dict[str, list[str]] = {"|": [], "!": []}
    for number, line in lines[1:-1]:
        if test_input and line[0] in streams:
            streams[line[0]].append(line[1:])
            continue
        with error_location(source, number):
            if not test_input and line.startswith("input "):
                _RUNS.check(len(test_runs) + 1)
                test_input = _parse_input(line.removeprefix("input "))
            elif test_input and (ended := _ENDED.fullmatch(line.rstrip())):
                output, errors = map("\n".join, streams.values())
                outcome = Outcome(Ending(ended[1]), int(ended[2]), output, errors, int(ended[3]))
                test_runs.append(TestRun(test_input, outcome))
                test_input, streams = None, {"|": [], "!": []}
            else:
                raise BlottoError(f"we did not expect {quoted(line)} here. {_UNCHANGED}")
    if test_input:
        raise BlottoError(f"{source}: the last run is incomplete. {_UNCHANGED}")
    return KitResults(assignment, tuple(test_runs), course)


FOLDER = "blotto-kit"


def _script(assignment: Assignment, inputs: Sequence[TestInput]) -> str:
    tries = []
    for part, group in groupby(enumerate(inputs), key=lambda each: each[1].part):
        tries.append(f"    part {part} {stops_allowed(part)}")
        tries += [
            f"    try {n:03} {shlex.join(test_input.arguments)}".rstrip() for n, test_input in group
        ]
    settings = {
        "EXECUTABLE": assignment.executable,
        "HEADING": _heading(assignment),
        "COURSE": "" if assignment.course == PUBLISHED else _course_line(assignment.course),
        "LEAK_SANITIZERS": valgrind.LEAK_SANITIZERS,
        "OTHER_SANITIZERS": valgrind.OTHER_SANITIZERS,
        "SANITIZER_HEADING": valgrind.SANITIZER_HEADING,
        "LEAK_ENVIRONMENT": shlex.join(map("=".join, valgrind.LEAK_ENVIRONMENT.items())),
        "ENVIRONMENT": shlex.join(map("=".join, ENVIRONMENT.items())),
        # The shell can only cap address space, of which a program uses just a part.
        "KILOBYTES": 2 * MOST_MEGABYTES * 1024,
        "SECONDS": round(assignment.seconds),
        "VALGRIND_SECONDS": round(valgrind.SLOWDOWN * assignment.seconds),
        "VALGRIND_OPTIONS": shlex.join(valgrind.OPTIONS),
        "KEPT_REPORT": valgrind.KEPT_REPORT,
        "KEPT_ERRORS": KEPT_ERRORS,
        "KEPT_OUTPUT": KEPT_OUTPUT,
        "TRIES": "\n".join(tries),
    }
    script = Path(__file__).with_name("kit.sh").read_text(encoding="utf-8")
    for name, value in settings.items():
        script = script.replace(f"@{name}@", str(value))
    return script


def kit_zip(assignment: Assignment, inputs: Sequence[TestInput]) -> bytes:
    """The kit to download: run.sh, and a folder for each input."""
    files = {"run.sh": _script(assignment, inputs)}
    for number, test_input in enumerate(inputs):
        folder = f"inputs/{number:03}"
        files[f"{folder}/input.txt"] = _input_line(test_input)
        files |= {f"{folder}/files/{name}": text for name, text in test_input.files}
        if test_input.stdin:
            files[f"{folder}/stdin"] = test_input.stdin
    return zipped({f"{FOLDER}/{name}": text for name, text in files.items()})
