"""`grade` on a class of C programs: building, checking and valgrind."""

import csv
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row, run_once
from benchmarks.program import bare_runs
from blotto_check.mistakes import MISTAKES
from tests.programs import combination, write_submission
from tests.support import script

STUDENTS = int(os.environ.get("STUDENTS", 100))


def faults_of(number: int) -> list[str]:
    """A fifth are right. Of the rest, some also leak, crash or have a fault that we do not know."""
    if number % 5 == 0:
        return []
    extras = {1: "leak", 2: "crashes-on-negative", 3: "unknown-third-row"}
    faults, harmless_choices = combination(number, [mistake.id for mistake in MISTAKES])
    return [*faults, *harmless_choices, *filter(None, [extras.get(number % 10)])]


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number in range(STUDENTS):
            write_submission(folder / "class" / f"student {number:03}", faults_of(number))
        one, began = write_submission(folder / "one", []), time.perf_counter()
        subprocess.run(["make"], cwd=one, check=True, capture_output=True)
        bare = time.perf_counter() - began + bare_runs(one / "BlottoGA", one)
        words = [script("blotto-lab"), "grade", "--jobs", 2, "--out", "out", "class"]
        cost = run_once(words, folder)
        with (folder / "out" / "grades.csv").open(newline="", encoding="utf-8-sig") as file:
            totals = [row["total"] for row in csv.DictReader(file)]
        with_valgrind = (
            "Valgrind found no" in (folder / "out/feedback/student_000.html").read_text()
        )
    right = totals[::5]
    yield Row(
        f"grade, {STUDENTS} students on two cores",
        f"{cost.seconds:.0f} s; {right.count('100')} of {len(right)} right programs get 100",
        f"one build and its runs alone: {bare:.2g} s, so {bare * STUDENTS / 2:.0f} s",
        "180 s for 100",
        cost.seconds < 1.8 * STUDENTS and set(right) == {"100"} and with_valgrind,
    )
