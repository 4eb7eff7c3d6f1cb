from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from blotto_core import Game, Strategy
from blotto_core.tournament.nash_rating import nash_rating
from blotto_core.tournament.standings import find_cycles, placing, round_robin
from tests import generators, naive

CYCLE = [Strategy.pure(each) for each in [(3, 2, 1), (1, 3, 2), (2, 1, 3)]]


def classes(most_rows):
    def entries(game):
        return st.lists(generators.rows(game, most_rows), min_size=2, max_size=9)

    return generators.small_games.flatmap(lambda game: st.tuples(st.just(game), entries(game)))


def exact_table(game, files, objective="win"):
    exact = [naive.strategy(rows) for rows in files]
    return [[naive.expected(game.values, a, b, objective) for b in exact] for a in exact]


@given(st.one_of(classes(1), classes(3)))
def test_standings_and_cycles_match_exact_fractions(case):
    game, files = case
    strategies, table, others = (
        [Strategy(r) for r in files],
        exact_table(game, files),
        len(files) - 1,
    )
    standings = round_robin(game, strategies)
    assert standings.wins.tolist() == [sum(cell > 0.5 for cell in row) for row in table]
    assert standings.ties.tolist() == [sum(cell == 0.5 for cell in row) - 1 for row in table]
    points = [
        (sum(row) - row[n]) / others for n, row in enumerate(exact_table(game, files, "score"))
    ]
    assert standings.mean_scores.tolist() == pytest.approx(points)
    totals = [sum(row) for row in table]
    assert {n: rank for rank, n in standings.ranked()} == {
        n: 1 + sum(t > mine for t in totals) for n, mine in enumerate(totals)
    }

    def circles(a, b, c):
        return min(table[a][b], table[b][c], table[c][a]) > 0.5

    found = find_cycles(game, strategies)
    assert found.count == sum(
        circles(a, b, c) or circles(a, c, b) for a, b, c in combinations(range(len(files)), 3)
    )
    assert len(found.examples) == min(found.count, 20)
    assert all(circles(*each) for each in found.examples)


@settings(max_examples=75)
@given(classes(1))
def test_the_nash_mixture_has_the_most_entropy(case):
    game, files = case
    files = [[(allocation, 1)] for allocation in {rows[0][0] for rows in files}]
    table, size = np.array(exact_table(game, files), dtype=float) - 0.5, len(files)
    shares = nash_rating(game, [Strategy(rows) for rows in files]).shares
    assert (table @ shares).max() <= 1e-6
    # Entropy is concave, so it is at its maximum if no equilibrium lies uphill of here.
    slope = np.log(np.maximum(shares, 1e-300))
    uphill = linprog(slope, table, np.zeros(size), np.ones((1, size)), [1])
    assert uphill.fun >= slope @ shares - 1e-4


def test_copies_sway_the_round_robin_but_not_the_nash_rating():
    game, crowded = Game([1, 1, 1], 6), [*CYCLE, *[CYCLE[0]] * 4]
    assert len(set(round_robin(game, crowded).win_rates)) == 3
    rating = nash_rating(game, crowded)
    assert rating.results.tolist() == pytest.approx([0.5] * 7)
    assert rating.shares[:3].tolist() == pytest.approx([1 / 15, 1 / 3, 1 / 3])


def test_try_mine():
    rank, standings = placing(Game([1, 1, 1], 6), CYCLE, Strategy.pure((6, 0, 0)), by_score=False)
    assert (rank, standings.record(-1)) == (4, "0-3-0")
