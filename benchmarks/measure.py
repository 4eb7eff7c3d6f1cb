"""Timing a whole process, and a line of the report."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BASELINES = Path(__file__).parent / "baselines"
_MB_PER_RSS_UNIT = 1 / 2**20 if sys.platform == "darwin" else 1 / 2**10


class Row(NamedTuple):
    work: str
    measured: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = "" if self.met is None else "yes" if self.met else "NO"
        return f"| {' | '.join([*self[:4], verdict])} |"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"


def run_once(words: list[object], cwd: Path | str | None = None, status: int = 0) -> Cost:
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(
            map(str, words), cwd=cwd, stdout=output, stderr=subprocess.DEVNULL
        )
        _, code, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(code)
        if process.returncode != status:
            raise RuntimeError(f"{words[:6]} ended with status {process.returncode}")
        output.seek(0)
        return Cost(seconds, usage.ru_maxrss * _MB_PER_RSS_UNIT, output.read())


def median(costs: list[Cost]) -> Cost:
    seconds = statistics.median(cost.seconds for cost in costs)
    return Cost(seconds, max(cost.megabytes for cost in costs), costs[0].output)


def timed(
    words: list[object], cwd: Path | str | None = None, repeats: int = 5, status: int = 0
) -> Cost:
    return median([run_once(words, cwd, status) for _ in range(repeats)])
