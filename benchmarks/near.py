"""Near-equilibria of the handout's game, judged in C against every allocation.

It takes about a minute and a half: 70 s to solve, and 20 s to judge.
"""

import json
import math
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.measure import BASELINES, Row, run_once
from tests.support import script

VALUES, UNITS = range(10, 0, -1), 25


def compiled_judge(folder: Path) -> Path:
    source, judge = BASELINES / "every_allocation.c", folder / "every_allocation"
    flags = ["-O3", "-march=native", "-ffast-math"]
    subprocess.run(["cc", *flags, source, "-o", judge, "-lm"], check=True)
    return judge


def most_wins_against(judge: Path, values: Sequence[int], units: int, rows: Sequence) -> float:
    text = "".join(f"{chance!r} {' '.join(map(str, counts))}\n" for counts, chance in rows)
    words = [judge, str(units), *map(str, values)]
    wins, tried = subprocess.check_output(words, input=text, text=True).split()
    if int(tried) != math.comb(units + len(values) - 1, units):
        raise RuntimeError(f"the judge tried only {tried} allocations")
    return float(wins)


def rows() -> Iterator[Row]:
    solve = [script("blotto-lab"), "solve", "--values", ",".join(map(str, VALUES)), "--json"]
    with tempfile.TemporaryDirectory() as folder:
        judge = compiled_judge(Path(folder))
        for seconds, target in ((10, 0.05), (60, 0.008)):
            cost = run_once([*solve, "--units", UNITS, "--seconds", seconds])
            found = json.loads(cost.output)
            played = found["strategy"]
            if any(sum(counts) != UNITS or min(counts) < 0 for counts, _ in played):
                raise RuntimeError("an allocation is illegal")
            if not math.isclose(sum(chance for _, chance in played), 1):
                raise RuntimeError("the probabilities do not sum to 1")
            true = most_wins_against(judge, VALUES, UNITS, played) - 0.5
            printed = found["exploitability"]
            small = len(played) <= 20_000 and cost.megabytes < 1024
            yield Row(
                f"win, 25 units, values 10 to 1, --seconds {seconds}",
                f"true exploitability {true:.4f}; {len(played):,} rows, {cost}",
                f"it prints {printed:.4f}, {printed / true:.0%} of the truth",
                f"{target} in {seconds} s, 20,000 rows, 1 GB; prints 75%",
                0.75 * true <= printed and true <= target and small and cost.seconds <= seconds,
            )
