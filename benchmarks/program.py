"""`check --program` on one C program, valgrind included."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row, timed
from blotto_check.program.ga import ASSIGNMENT
from tests.programs import compile_ga
from tests.support import script

_PROGRAMS = {
    "right": "",
    "five mistakes, a leak and a crash": "last-line-dropped,file-order,tail-not-crossed,"
    "comparator-truncated,stale-total,leak,crashes-on-negative",
    "faults that we do not know": "unknown-third-row,unknown-last-opponent",
    "hangs in -o": "hangs-in-order",
}


def bare_runs(program: Path, folder: Path) -> float:
    """The seconds that the inputs take with nothing watching or judging."""
    began = time.perf_counter()
    for test_input in ASSIGNMENT.inputs(0):
        for name, text in test_input.files:
            (folder / name).write_text(text)
        tool = ["valgrind", "--leak-check=full"] if test_input.part == "memory" else []
        subprocess.run([*tool, program, *test_input.arguments], cwd=folder, capture_output=True)
    return time.perf_counter() - began


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        program = compile_ga(Path(name) / "BlottoGA")
        baseline = f"a right program's runs alone: {bare_runs(program, Path(name)):.2g} s"
        for title, faults in _PROGRAMS.items():
            os.environ["FAULTS"] = faults
            words = [script("blotto-lab"), "check", "--json", "--program", program]
            cost = timed(words, name, repeats=1, status=int(bool(faults)))
            memory = json.loads(cost.output)["parts"][-1]["status"]
            met = cost.seconds < 15 and memory != "skipped"
            yield Row(
                f"check --program, {title}", f"{cost}; memory: {memory}", baseline, "15 s", met
            )
        del os.environ["FAULTS"]
