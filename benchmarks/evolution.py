"""blotto-lab evolve with its defaults, beside a plain DEAP loop given the same time."""

import csv
from collections.abc import Callable, Iterator
from statistics import median

import numpy as np

from benchmarks.baselines.deap_loop import best_within
from benchmarks.measure import Row, run_once
from blotto_core.formats.strategy_file import parse_entry
from tests import naive
from tests.support import RIDDLER, script

SECONDS, SEEDS = 10, range(5)


def evolved(*options: object) -> Iterator[dict[tuple[int, ...], float]]:
    for seed in SEEDS:
        words = [script("blotto-lab"), "evolve", *options, "--seed", seed, "--seconds", SECONDS]
        yield dict(parse_entry(run_once(words).output, "best").rows)


def deap(length: int, score: Callable[[np.ndarray], float]) -> float:
    return median(best_within(SECONDS, seed, length, score) for seed in SEEDS)


def least_exploitable() -> Row:
    values, allocations = [1, 2, 3, 4], naive.all_allocations(4, 10)
    bests = evolved("--values", "1,2,3,4", "--units", 10, "--fitness", "exploitability")
    ours = median(float(naive.exploitability(values, best)) for best in bests)
    table = np.array(
        [[float(naive.payoff(values, a, b)) - 0.5 for b in allocations] for a in allocations]
    )
    theirs = -deap(len(allocations), lambda shares: -(table @ shares).max())
    return Row(
        "exploitability, 10 units, values 1 to 4",
        f"{ours:.4f}",
        f"DEAP: {theirs:.4f}",
        "0.03",
        ours <= 0.03,
    )


def against_riddler() -> Row:
    work, path, values = "wins against Riddler round 1", RIDDLER / "round1.csv", np.arange(1, 11)
    if not path.is_file():
        return Row(work, "skipped: the data is not beside the checkout")
    with path.open(newline="") as stream:
        field = np.array([row[:10] for row in list(csv.reader(stream))[1:]], dtype=int)

    def wins(allocation: np.ndarray) -> float:
        return float(np.sign(np.sign(allocation - field) @ values).mean() + 1) / 2

    bests = evolved("--values", ",".join(map(str, values)), "--fitness", "field", "--field", path)
    ours = median(wins(np.array(next(iter(best)))) for best in bests)
    theirs = deap(10, lambda shares: wins(np.diff(np.round(100 * shares.cumsum()), prepend=0)))
    return Row(work, f"{ours:.1%}", f"DEAP: {theirs:.1%}", "91%", ours >= 0.91)


def rows() -> Iterator[Row]:
    yield least_exploitable()
    yield against_riddler()
