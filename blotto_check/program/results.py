"""The text file that the kit writes. It holds the inputs too, so it outlives any change to ours.

After the heading, each run is a line `input JSON`, its stderr after `!`, its stdout after `|`, and
`ended HOW STATUS SECONDS`. The last line is `end`.
"""

import re
from dataclasses import dataclass

import msgspec

from blotto_check.program.assignments import ASSIGNMENTS, assignment_named
from blotto_check.program.examination import Assignment, Examination, Probe, Trial
from blotto_check.program.running.outcome import Ending, Outcome
from blotto_core.errors import BlottoError, error_location, quoted
from blotto_core.formats.archive import is_zip
from blotto_core.formats.text import decode, split_lines
from blotto_core.limits import Limit

VERSION = 1
_NAME = "blotto-lab-results"
_HEADING = re.compile(rf"{_NAME} ([0-9]{{1,6}}) (\S+)")
_ENDED = re.compile(rf"ended ({'|'.join(Ending)}) ([0-9]{{1,3}}) ([0-9]{{1,6}})")
_RUNS = Limit(400, "runs in a kit's results")


@dataclass(frozen=True)
class Results:
    assignment: str
    trials: tuple[Trial, ...]

    def examination(self) -> Examination:
        return assignment_named(self.assignment).assess(self.trials, None)


def heading(assignment: Assignment) -> str:
    return f"{_NAME} {VERSION} {assignment.name}"


def input_line(probe: Probe) -> str:
    return f"input {msgspec.json.encode(probe).decode()}\n"


def _assignment(line: str) -> str:
    if not (found := _HEADING.fullmatch(line.strip())):
        raise BlottoError("this is not a kit's results; expected blotto-results.txt from run.sh")
    if int(found[1]) != VERSION or found[2] not in ASSIGNMENTS:
        raise BlottoError("these results are from a newer Blotto Lab; download this one's kit")
    if line != line.rstrip():
        # They could not be told from blanks that the program printed.
        raise BlottoError("copying has added blanks to its lines; upload the file itself")
    return found[2]


def _probe(text: str) -> Probe:
    try:
        return msgspec.json.decode(text, type=Probe)
    except (msgspec.MsgspecError, RecursionError, ValueError):
        raise BlottoError("this input is damaged; upload the file as run.sh wrote it") from None


def parse_results(data: bytes | str, source: str) -> Results:
    if isinstance(data, bytes) and is_zip(data):
        raise BlottoError(f"{source}: this is a zip; expected blotto-results.txt from run.sh")
    lines = [each for each in enumerate(split_lines(decode(data, source)), 1) if each[1].strip()]
    with error_location(source):
        assignment = _assignment(lines[0][1] if lines else "")
        if lines[-1][1].strip() != "end":
            raise BlottoError("the file stops early; run the kit again, and upload all of the file")
    trials: list[Trial] = []
    probe: Probe | None = None
    streams: dict[str, list[str]] = {"|": [], "!": []}
    for number, line in lines[1:-1]:
        if probe and line[0] in streams:
            streams[line[0]].append(line[1:])
            continue
        with error_location(source, number):
            if not probe and line.startswith("input "):
                _RUNS.check(len(trials) + 1)
                probe = _probe(line.removeprefix("input "))
            elif probe and (ended := _ENDED.fullmatch(line.rstrip())):
                output, errors = map("\n".join, streams.values())
                outcome = Outcome(Ending(ended[1]), int(ended[2]), output, errors, int(ended[3]))
                trials.append(Trial(probe, outcome))
                probe, streams = None, {"|": [], "!": []}
            else:
                raise BlottoError(f"found {quoted(line)}; upload the file as run.sh wrote it")
    if probe:
        raise BlottoError(f"{source}: the last run has no end; upload the file as run.sh wrote it")
    return Results(assignment, tuple(trials))
