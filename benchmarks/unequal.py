"""Unequal budgets, with each result checked by code apart from the product's."""

import json
import statistics
import time
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import linprog

from benchmarks.measure import Row, timed
from blotto_core import Game
from blotto_core.solve import TwoSidedGame, solve_game
from tests import naive
from tests.support import script


def _wins(values: Sequence[int], rows: Sequence, columns: Sequence) -> np.ndarray:
    rows, columns = np.array(rows), np.array(columns)
    margins = sum(v * np.sign(rows[:, [n]] - columns[:, n]) for n, v in enumerate(values))
    return (np.sign(margins) + 1) / 2


def _most_points(values: Sequence[int], units: int, opponent: Sequence) -> float:
    best = [0.0] * (units + 1)
    for n, value in enumerate(values):
        worth = [
            value * sum(p * ((own > a[n]) + (own == a[n]) / 2) for a, p in opponent)
            for own in range(units + 1)
        ]
        best = [max(best[u - own] + worth[own] for own in range(u + 1)) for u in range(units + 1)]
    return best[units]


def _win_row() -> Row:
    values, times = range(1, 6), []
    for _ in range(5):
        began = time.perf_counter()
        found = solve_game(TwoSidedGame(Game(values, 15), 12))
        times.append(time.perf_counter() - began)
    strong, weak = naive.all_allocations(5, 15), naive.all_allocations(5, 12)
    below = np.column_stack([-_wins(values, strong, weak).T, np.ones(len(weak))])
    cost, sums = [0] * len(strong) + [-1], [[1] * len(strong) + [0]]
    began = time.perf_counter()
    value = -linprog(cost, below, np.zeros(len(weak)), sums, [1], method="highs").fun
    theirs, ours = time.perf_counter() - began, statistics.median(times)
    floor = (found.strategy.probabilities @ _wins(values, found.strategy.allocations, weak)).min()
    ceiling = _wins(values, strong, found.opponent.allocations) @ found.opponent.probabilities
    right = ceiling.max() - floor <= 1e-6 and abs(found.value - value) <= 1e-6
    return Row(
        "win, 15 against 12 units, values 1 to 5",
        f"{ours:.3g} s: {theirs / ours:.0f}x; value {found.value:.7f}",
        f"linprog: {theirs:.3g} s; value {value:.7f}",
        "20x",
        right and theirs / ours >= 20,
    )


def _score_row() -> Row:
    values = range(1, 11)
    game = ["--values", ",".join(map(str, values)), "--units", 100, "--opponent-units", 80]
    cost = timed([script("blotto-lab"), "solve", *game, "--objective", "score", "--json"], None, 3)
    found = json.loads(cost.output)
    floor = sum(values) - _most_points(values, 80, found["strategy"])
    ceiling = _most_points(values, 100, found["opponent"])
    return Row(
        "score, 100 against 80 units, values 1 to 10",
        f"{cost}; best responses {ceiling - floor:.1g} apart",
        "matrix too large",
        "10 s",
        cost.seconds < 10 and max(ceiling - found["value"], found["value"] - floor) <= 1e-6,
    )


def rows() -> Iterator[Row]:
    yield _score_row()
    yield _win_row()
