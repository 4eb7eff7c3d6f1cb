import random

import nashpy
import numpy as np
import pytest
from nashpy.egt.moran_process import score_all_individuals

from blotto_core import BlottoError, Game, Population, Strategy
from blotto_core.dynamics import fictitious_play, moran, replicator
from blotto_core.game import random_allocation
from tests import naive
from tests.support import GAME, A, B

ALL = [replicator, moran, fictitious_play]
CYCLE = Population(Game([1, 1, 1], 6), map(Strategy.pure, [(4, 2, 0), (0, 4, 2), (2, 0, 4)]))


def mixed_population(size):
    rng = random.Random(size)
    rows = [[(random_allocation(GAME, rng), rng.random()) for _ in range(3)] for _ in range(size)]
    return Population(GAME, map(Strategy, rows))


def matrix(population):
    members = [naive.strategy(each.rows) for each in population]
    values = population.game.values
    return np.array([[float(naive.expected(values, a, b)) for b in members] for a in members])


@pytest.mark.parametrize(
    ("population", "shares"),
    [(CYCLE, [0.6, 0.3, 0.1]), (mixed_population(7), None), (mixed_population(3), [0.5, 0, 0.5])],
)
def test_the_replicator_agrees_with_nashpy(population, shares):
    times = np.linspace(0, 40, 81)
    theirs = nashpy.Game(matrix(population)).replicator_dynamics(shares, times)
    assert replicator(population, times, shares) == pytest.approx(theirs, abs=1e-5)


def test_a_cycle_circles_for_ever():
    shares = replicator(CYCLE, np.linspace(0, 600, 200), [6, 3, 1])
    assert shares.prod(axis=1) == pytest.approx(0.018, rel=1e-6)
    assert set(shares[-20:].argmax(axis=1)) == {0, 1, 2}


def test_fictitious_play_agrees_with_nashpy():
    population = mixed_population(6)
    table, start = matrix(population), np.full(6, 1 / 6)
    theirs = nashpy.Game(table, table.T).fictitious_play(300, [start, start])
    expected = np.array([counts / counts.sum() for counts, _ in theirs])
    assert fictitious_play(population, range(301)) == pytest.approx(expected)


def test_fictitious_play_settles_where_the_replicator_circles():
    assert fictitious_play(CYCLE, [10_000], [6, 3, 1])[0] == pytest.approx([1 / 3] * 3, abs=0.01)


def test_moran_fixation_follows_nashpys_scores():
    population = Population(GAME, [Strategy.pure([4, 2, 2, 2]), B])
    size, runs, ratios = 4, 1_500, []
    for first in range(1, size):
        kinds = [0] * first + [1] * (size - first)
        scores = score_all_individuals(matrix(population), kinds)
        ratios.append(scores[-1] / scores[0])
    chance = 1 / (1 + np.cumprod(ratios).sum())
    ends = [moran(population, [500], [1, 3], size=size, seed=n)[0, 0] for n in range(runs)]
    assert set(ends) == {0, 1}
    assert np.mean(ends) == pytest.approx(chance, abs=4 * (chance * (1 - chance) / runs) ** 0.5)


def test_a_large_moran_population_follows_the_replicator():
    times, shares = [0, 4, 8], [0.6, 0.3, 0.1]
    theirs = nashpy.Game(matrix(CYCLE)).replicator_dynamics(shares, np.array(times))
    assert moran(CYCLE, times, shares, size=10_000) == pytest.approx(theirs, abs=0.04)


def test_a_seed_fixes_a_moran_process_whatever_times_are_asked():
    every = moran(CYCLE, range(21), seed=3)
    assert (moran(CYCLE, [20, 5], seed=3) == every[[20, 5]]).all()
    assert (moran(CYCLE, range(21), seed=4) != every).any()


@pytest.mark.parametrize("dynamic", ALL)
def test_times_in_any_order_and_a_population_of_one(dynamic):
    pair = Population(GAME, [A, B])
    assert dynamic(pair, [3, 0, 3])[1].tolist() == [0.5, 0.5]
    assert dynamic(pair, [3, 0, 3])[2] == pytest.approx(dynamic(pair, [0, 3])[1])
    assert dynamic(pair, []).shape == (0, 2)
    assert dynamic(Population(GAME, [A]), [0, 9]).tolist() == [[1], [1]]


@pytest.mark.parametrize("dynamic", ALL)
@pytest.mark.parametrize(
    ("times", "shares", "cause"),
    [
        ([-1], None, "times must"),
        (5, None, "times must"),
        ([1e9], None, "limit"),
        ([1], [1, 1], "expected 3 shares"),
        ([1], [0, 0, 0], "not all 0"),
        ([1], [1, float("nan"), 1], "shares must"),
    ],
)
def test_bad_input(dynamic, times, shares, cause):
    with pytest.raises(BlottoError, match=cause):
        dynamic(CYCLE, times, shares)
