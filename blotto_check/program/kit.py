"""The kit: our inputs and a shell script, for a student who can install nothing."""

import shlex
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from blotto_check.program.examination import Assignment, Probe
from blotto_check.program.results import heading, input_line
from blotto_check.program.running import valgrind
from blotto_check.program.running.outcome import MOST_MEGABYTES
from blotto_check.program.running.runner import ENVIRONMENT, KEPT_ERRORS
from blotto_check.program.tester import KEPT_OUTPUT, stops_allowed
from blotto_core.formats.exports import zipped

FOLDER = "blotto-kit"


def _script(assignment: Assignment, probes: Sequence[Probe]) -> str:
    tries = []
    for part, group in groupby(enumerate(probes), key=lambda each: each[1].part):
        tries.append(f"    part {part} {stops_allowed(part)}")
        tries += [f"    try {n:03} {shlex.join(probe.arguments)}".rstrip() for n, probe in group]
    settings = {
        "EXECUTABLE": assignment.executable,
        "HEADING": heading(assignment),
        "SANITIZER_MARK": valgrind.SANITIZER_MARK,
        "ENVIRONMENT": shlex.join(map("=".join, ENVIRONMENT.items())),
        "KILOBYTES": MOST_MEGABYTES * 1024,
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


def kit_zip(assignment: Assignment, probes: Sequence[Probe]) -> bytes:
    files = {"run.sh": _script(assignment, probes)}
    for number, probe in enumerate(probes):
        folder = f"inputs/{number:03}"
        files[f"{folder}/input.txt"] = input_line(probe)
        files |= {f"{folder}/files/{name}": text for name, text in probe.files}
        if probe.stdin:
            files[f"{folder}/stdin"] = probe.stdin
    return zipped({f"{FOLDER}/{name}": text for name, text in files.items()})
