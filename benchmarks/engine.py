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
        yield from checking(Path(name))
