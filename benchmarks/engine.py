"""BlottoGA and check."""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import BASELINES, Row, median, run_once, timed
from blotto_core import Game, format_strategy
from blotto_core.game import random_allocation
from tests.sheets import workbook
from tests.support import CASES, case_arguments, case_run, script, student_output

GAME = Game(range(1, 11), 100)
HANDOUT, ARGUMENTS = CASES / "handout_2", case_arguments("handout_2")


def random_files(folder: Path, count: int, rows: int) -> list[object]:
    rng = random.Random(0)
    for number in range(count):
        strategy = [(random_allocation(GAME, rng), rng.randint(1, 9)) for _ in range(rows)]
        (folder / f"{number}.in").write_text(format_strategy(strategy))
    return [script("BlottoGA"), *GAME.values, *(f"{number}.in" for number in range(count))]


def large_run(folder: Path) -> Row:
    subprocess.run(["cc", "-O2", "-o", folder / "all_pairs", BASELINES / "all_pairs.c"], check=True)
    plain = run_once([folder / "all_pairs"])
    ours = timed([*random_files(folder, 40, 20), *["-x", 30, "-o", "-d", 870] * 5], folder)
    times = plain.seconds / ours.seconds
    work = "BlottoGA, 40 files x 20 rows, five generations"
    return Row(work, f"{ours}: {times:.0f}x", f"C loop: {plain.seconds:.3g} s", "20x", times >= 20)


def start_up() -> Row:
    commands = [script("BlottoGA"), *ARGUMENTS], [sys.executable, "-c", "import numpy"]
    turns = [[run_once(words, HANDOUT) for words in commands] for _ in range(31)]
    ours, bare = (median(list(costs)).seconds for costs in zip(*turns, strict=True))
    measured = f"{ours:.3f} s: {ours / bare:.2f}x"
    return Row(
        "BlottoGA on handout_2", measured, f"import numpy: {bare:.3f} s", "1.5x", ours <= 1.5 * bare
    )


def ordering(folder: Path) -> Iterator[Row]:
    small, large = (timed([*random_files(folder, n, 2), "-o"], folder, 3) for n in (1_000, 10_000))
    met = large.seconds < 5 and large.megabytes < 1000
    yield Row(
        "-o, 10,000 strategies, 20,000 allocations", str(large), f"1,000: {small}", "5 s, 1 GB", met
    )
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    measured = f"time {time:.1f}x, memory {memory:.1f}x"
    yield Row(
        "-o, growth from 1,000",
        measured,
        "matchups 100x, input 10x",
        "no faster",
        time <= 100 and memory <= 10,
    )


def large_files(folder: Path) -> Iterator[Row]:
    rng = random.Random(0)
    counts = [" ".join(map(str, random_allocation(GAME, rng))) for _ in range(20_000)]
    kinds = {
        "the shortest lines": ([1, 1], "1 1 0\n" * 2_000_000),
        "no two lines alike": (
            GAME.values,
            "".join(f"{rng.random()} {rng.choice(counts)}\n" for _ in range(250_000)),
        ),
    }
    for name, (values, text) in kinds.items():
        (folder / "large.in").write_text(text[: text.rfind("\n", 0, 10 * 2**20) + 1])
        cost = timed([script("BlottoGA"), *values, "large.in"], folder, 3)
        plain = timed(
            [sys.executable, "-c", "[[*map(float, x.split())] for x in open('large.in')]"],
            folder,
            3,
        )
        baseline = f"split and float alone: {plain.seconds:.3g} s"
        yield Row(f"BlottoGA, a 10 MB file, {name}", str(cost), baseline, "3 s", cost.seconds < 3)


def refusals(folder: Path) -> Iterator[Row]:
    (folder / "f").write_text("".join(f"1 {n} {10_000 - n}\n" for n in range(10_000)))
    sheets = {f"s{n}": {"A1": 1, "CV19000": 1} for n in range(300)}
    (folder / "far.xlsx").write_bytes(workbook(sheets))
    works = {
        "80 million rows to be born": [script("BlottoGA"), 1, 1, *["f"] * 91, "-x", 90],
        "300 sheets with far cells": [script("blotto-lab"), "rank", "--values", "1,2", "far.xlsx"],
    }
    for name, words in works.items():
        cost = timed(words, folder, 3, status=2)
        met = cost.seconds < 3 and cost.megabytes < 300
        yield Row(f"refusing {name}", str(cost), "", "3 s, 300 MB", met)


def checking(folder: Path) -> Iterator[Row]:
    run = case_run("handout_2")
    outputs = {
        "right": student_output(run),
        "one mistake": student_output(run, "worst-first"),
        "no known mistake": student_output(run).replace("0.500", "0.700"),
    }
    plain = timed([script("BlottoGA"), *ARGUMENTS], HANDOUT)
    for name, text in outputs.items():
        (folder / "output").write_text(text)
        words = [script("blotto-lab"), "check", "--output", folder / "output", "--", *ARGUMENTS]
        cost = timed(words, HANDOUT, status=int(name != "right"))
        yield Row(
            f"check on handout_2, {name}",
            str(cost),
            f"the run: {plain.seconds:.2f} s",
            "1 s",
            cost.seconds < 1,
        )


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        yield large_run(Path(name))
        yield start_up()
        yield from ordering(Path(name))
        yield from refusals(Path(name))
        yield from checking(Path(name))
        # Last, as this process grows with them, and its children's peak memory counts that.
        yield from large_files(Path(name))
