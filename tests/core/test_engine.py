from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blotto_core import (
    BlottoError,
    Game,
    Population,
    Strategy,
    crossover,
    expected_payoff,
    expected_wins,
    format_population,
    pool,
    run,
)
from blotto_core.matchup import Battle, terms
from blotto_core.population import best_first
from tests import generators, naive
from tests.support import GAME, A, B


def test_known_answers():
    assert Battle(GAME, (4, 2, 2, 2), (1, 2, 4, 3)).points == (5.5, 4.5)
    assert Battle(Game([1, 2, 3, 4], 10), (1, 0, 4, 5), (1, 1, 3, 5)).points[0] == 5.5
    assert expected_wins(GAME, A, B) == pytest.approx(7 / 12, abs=1e-15)
    assert sum(term.wins for term in terms(GAME, A, B, slice(None))) == Fraction(7, 12)


@settings(max_examples=250)
@given(generators.runs())
def test_runs_match_exact_fractions(case):
    game, files, operations = case
    result = run(Population(game, map(Strategy, files)), generators.spelled(operations))
    exact = naive.run(game.values, map(naive.strategy, files), operations)
    assert format_population(result) == naive.printed(exact)


@given(generators.runs(), st.sampled_from(["win", "score", "lottery"]))
def test_payoffs_match_exact_fractions(case, objective):
    game, files, _ = case
    exact = naive.expected(
        game.values, naive.strategy(files[0]), naive.strategy(files[-1]), objective
    )
    found = expected_payoff(game, Strategy(files[0]), Strategy(files[-1]), objective)
    assert found == pytest.approx(float(exact), rel=1e-12, abs=1e-9)


@pytest.mark.parametrize("kept", [0, 4096])
@given(case=generators.runs())
def test_fitness_and_matrix_match_exact_fractions(kept, case):
    game, files, _ = case
    exact = [naive.strategy(rows) for rows in files]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pool, "_LARGEST_KEPT_POOL", kept)
        population = Population(game, map(Strategy, files))
        fitness, matrix = population.fitness(), population.matrix()
    assert fitness.tolist() == pytest.approx(naive.fitness(game.values, exact), abs=1e-12)
    pairs = [float(naive.expected(game.values, a, b)) for a in exact for b in exact]
    assert matrix.ravel().tolist() == pytest.approx(pairs, abs=1e-12)


@pytest.mark.parametrize("size", [700, 5000])
def test_pools_of_several_blocks(size):
    # On two battlefields, whoever has more on the dearer one wins.
    population = Population(Game([2, 1], size), (Strategy.pure([i, size - i]) for i in range(size)))
    assert population.fitness().tolist() == list(range(size))


def test_ties_keep_their_order_and_only_within_the_tolerance():
    assert best_first(np.array([1, 1 + 9e-10, 2, 1 - 2e-9])) == [2, 0, 1, 3]
    assert best_first(np.array([1, 1 + 2e-9])) == [1, 0]
    assert best_first(np.array([1 + 8e-10, 1, 1 + 16e-10])) == [0, 2, 1]


def test_strategy_merges_sorts_and_never_normalises():
    strategy = Strategy([((10, 0), 1), ((9, 1), 2)]).with_row((10, 0), 0.5)
    assert strategy.rows == (((9, 1), 2.0), ((10, 0), 1.5))


def test_population_drops_from_the_end():
    population = Population(GAME, [A, B, A])
    population.drop(2)
    assert list(population) == [A]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Game([1] * 101, 5), "100 battlefields"),
        (lambda: Game([1_000_001], 5), "1,000,000 for a battlefield's value"),
        (lambda: Game([1], 1_000_001), "1,000,000 units"),
        (lambda: Game([1.5], 1), "whole numbers"),
        (lambda: Strategy([]), "no rows"),
        (lambda: Strategy([((1, 0), 1e308), ((0, 1), 1e308)]), "finite"),
        (lambda: Strategy([((1, 0), 1), ((2, 0), 1)]), "total 2; expected 1"),
        (lambda: Population(GAME, [A] * 10_001), "10,000 strategies"),
        (lambda: Population(GAME, [Strategy.pure([10, 0])]), "expected 4"),
        (lambda: Population(GAME, [A]).drop(1), "drop at least 1 and keep 1"),
        (lambda: crossover(A, Strategy.pure([1, 1, 1, 1])), "expected 10"),
        (lambda: expected_payoff(GAME, A, B, "wins"), "not an objective"),
        (lambda: run(Population(GAME, [A, B]), "-o " * 10_001), "10,000 operations"),
        (
            lambda: Population(
                Game([1, 1], 30_000), [Strategy(((i, 30_000 - i), 1) for i in range(20_001))]
            ),
            "20,000 distinct",
        ),
    ],
)
def test_refusals_name_their_cause(make, cause):
    with pytest.raises(BlottoError, match=cause):
        make()
