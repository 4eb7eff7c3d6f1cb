"""Blotto --find, beside Nashpy's LP wherever the full matrix fits in memory."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.measure import BASELINES, Cost, Row, run_once, timed
from tests.support import script


def find(objective: str, units: int, values: list[int], repeats: int = 5) -> Cost:
    cost = timed(
        [script("Blotto"), "--find", f"--{objective}", "--units", units, *values], None, repeats
    )
    verify = [script("Blotto"), "--verify", f"--{objective}", *map(str, values)]
    subprocess.run(verify, input=cost.output, check=True, stdout=subprocess.DEVNULL)
    return cost


def beside_nashpy(units: int, values: list[int]) -> tuple[Cost, float, Row]:
    ours = find("win", units, values)
    theirs = run_once([sys.executable, BASELINES / "nashpy_lp.py", units, *values])
    times = theirs.seconds / ours.seconds
    work = f"win, {units} units, values {' '.join(map(str, values))}"
    return ours, times, Row(work, f"{ours}: {times:.0f}x", f"Nashpy: {theirs}")


def rows() -> Iterator[Row]:
    cost, _, row = beside_nashpy(10, [1, 2, 3, 4])
    yield row._replace(target="1 s", met=cost.seconds < 1)
    cost, times, row = beside_nashpy(15, [1, 2, 3, 4, 5])
    yield row._replace(target="10x, 400 MB", met=times >= 10 and cost.megabytes < 400)
    yield beside_nashpy(15, [3, 4, 5, 6, 7])[2]
    yield beside_nashpy(15, [1] * 5)[2]
    for objective, units, most, seconds in (
        ("win", 20, 6, 60),
        ("score", 100, 10, 15),
        ("score", 300, 10, 15),
        ("lottery", 100, 10, 15),
    ):
        cost = find(objective, units, list(range(1, most + 1)), 3)
        work = f"{objective}, {units} units, values 1 to {most}"
        yield Row(work, str(cost), "matrix too large", f"{seconds} s", cost.seconds < seconds)
