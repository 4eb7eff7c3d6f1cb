import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from blotto_cli import blotto_lab
from blotto_core import BlottoError, Game, Strategy
from blotto_core.game import Objective
from blotto_core.solve import TwoSidedGame, best_response, solve_game
from blotto_core.solve.estimate import finished
from blotto_core.solve.flow_lp import flow_estimates
from blotto_core.solve.interior_point import interior_mixtures
from blotto_core.solve.local_search import search_response
from blotto_core.solve.milp import milp_response
from tests import naive
from tests.support import CASES

values = st.lists(st.integers(1, 5), min_size=1, max_size=4)
budgets = st.integers(0, 6)
objectives = st.sampled_from(list(Objective))


def full_matrix(values, units, opponent_units, objective):
    rows, columns = (naive.all_allocations(len(values), n) for n in (units, opponent_units))
    table = [[float(naive.payoff(values, a, b, objective)) for b in columns] for a in rows]
    return rows, columns, np.array(table)


def plain_lp(table):
    height, width = table.shape
    below = np.column_stack([table, -np.ones(height)])
    bounds = [(0, None)] * width + [(None, None)]
    return linprog([0] * width + [1], below, [0] * height, [[1] * width + [0]], [1], bounds).fun


def chances(rows, allocations):
    played = {tuple(allocation): chance for allocation, chance in rows}
    assert set(played) <= set(allocations)
    assert sum(played.values()) == pytest.approx(1, abs=1e-9)
    return np.array([played.get(each, 0) for each in allocations])


def assert_optimal(values, units, opponent_units, objective, strategy, opponent):
    rows, columns, table = full_matrix(values, units, opponent_units, objective)
    value = plain_lp(table)
    assert (chances(strategy, rows) @ table).min() >= value - 1e-6
    assert (table @ chances(opponent, columns)).max() <= value + 1e-6
    return value


@pytest.mark.slow
@given(values, budgets, budgets, objectives)
@example([1, 1, 1], 6, 4, Objective.WIN)
@example([2, 1, 1], 4, 3, Objective.WIN)
@example([1, 2, 3], 0, 5, Objective.LOTTERY)
@example([10_000, 9_999, 3], 6, 4, Objective.SCORE)
def test_both_sides_match_a_plain_lp(values, units, opponent_units, objective):
    found = solve_game(TwoSidedGame(Game(values, units), opponent_units), objective)
    value = assert_optimal(values, units, opponent_units, objective, found.strategy, found.opponent)
    assert found.exact
    assert found.exploitability <= 1e-6
    assert found.value == pytest.approx(value, abs=1e-6)


def exact_best_payoff(values, units, opponent, objective):
    rows = {allocation: Fraction(chance) for allocation, chance in opponent}
    replies = naive.all_allocations(len(values), units)
    return max(naive.expected(values, {each: 1}, rows, objective) for each in replies)


wide_values = st.one_of(st.integers(1, 9), st.integers(1, 10**6), st.integers(10**6 - 1, 10**6))


@pytest.mark.slow
@settings(max_examples=20)
@given(st.lists(wide_values, min_size=2, max_size=4), budgets, budgets, objectives)
@example([6, 10**6], 5, 4, Objective.SCORE)
@example([4, 10**6, 999_999, 64], 4, 6, Objective.SCORE)
@example([10**6, 60_131, 9, 10**6], 5, 7, Objective.LOTTERY)
@example([1, 999_999, 105_619, 10**6], 7, 7, Objective.SCORE)
def test_values_of_any_scale_are_solved_exactly(values, units, opponent_units, objective):
    found = solve_game(TwoSidedGame(Game(values, units), opponent_units), objective)
    ours = exact_best_payoff(values, units, found.opponent, objective)
    theirs = exact_best_payoff(values, opponent_units, found.strategy, objective)
    at_stake = 1 if objective == Objective.WIN else sum(values)
    assert found.exact
    assert ours + theirs - at_stake <= (2e-6 if units == opponent_units else 1e-6)
    assert found.value == pytest.approx(ours, abs=2e-6, rel=0)


@pytest.mark.parametrize(
    ("values", "units", "opponent_units"),
    [([999_999, 5, 9, 999_999, 10**6], 14, 25), ([9, 10**6, 999_999, 384], 8, 15)],
)
def test_simplex_finds_the_digits_that_the_flow_method_cannot(values, units, opponent_units):
    assert solve_game(TwoSidedGame(Game(values, units), opponent_units), "score").exact


@settings(max_examples=10)
@given(values, budgets, budgets)
def test_the_flow_method_solves_unequal_lottery_too(values, units, opponent_units):
    sides = Game(values, units), Game(values, opponent_units)
    *_, last = flow_estimates(sides, Objective.LOTTERY)
    assert_optimal(values, units, opponent_units, "lottery", *last.strategies)


@pytest.mark.parametrize(
    ("units", "opponent_units", "objective", "value"),
    [(5_000, 2_000, "win", 1), (25, 90, "win", 0), (100_000, 9_999, "score", 55)],
)
def test_very_unequal_games_of_any_size(units, opponent_units, objective, value):
    found = solve_game(TwoSidedGame(Game(range(1, 11), units), opponent_units), objective)
    assert (found.value, found.exploitability, found.exact) == (value, 0, True)
    assert (found.strategy.units, found.opponent.units) == (units, opponent_units)


def test_score_nears_the_continuous_games_value():
    # Roberson (2006): the weaker side takes M / 2N of equal battlefields.
    found = solve_game(TwoSidedGame(Game([1] * 5, 30), 40), "score")
    assert found.exact
    assert found.value / 5 == pytest.approx(30 / 80, abs=0.005)


@given(values, budgets, budgets, objectives, st.randoms(use_true_random=False))
def test_responses_with_another_budget(values, units, opponent_units, objective, rng):
    rows, columns, table = full_matrix(values, units, opponent_units, objective)
    opponent = Strategy((rng.choice(columns), 1 / 4) for _ in range(4))
    payoffs, game = table @ chances(opponent, columns), Game(values, units)
    found = best_response(TwoSidedGame(game, opponent_units), opponent, objective)
    assert found.payoff == pytest.approx(payoffs.max())
    assert payoffs[rows.index(found.allocation)] == pytest.approx(payoffs.max())
    if objective == Objective.WIN:
        assert milp_response(game, opponent, 30)[1] == pytest.approx(payoffs.max(), abs=1e-9)
        assert search_response(game, opponent, 0, starts=4) in rows


def test_an_opponent_with_the_wrong_budget_is_refused():
    with pytest.raises(BlottoError, match="total 5; expected 4"):
        best_response(TwoSidedGame(Game([1, 2], 5), 4), Strategy.pure([2, 3]))


@pytest.mark.parametrize("shape", [(60, 90), (90, 60), (1, 5)])
def test_the_interior_point_method_matches_a_plain_lp(shape):
    table = np.random.default_rng(0).integers(-1, 2, shape).astype(float)
    rows, columns = finished(interior_mixtures(table))
    assert [(rows @ table).min(), (table @ columns).max()] == pytest.approx(
        [plain_lp(table)] * 2, abs=1e-7
    )


@pytest.fixture
def lab(capsys):
    return lambda words: (blotto_lab.main(words.split()), *capsys.readouterr())


def test_solve_prints_json(lab):
    status, out, _ = lab("solve --values 1,2,3,4 --units 6 --opponent-units 7 --json")
    found = json.loads(out)
    assert list(found) == ["value", "strategy", "opponent", "exploitability", "exact"]
    value = assert_optimal([1, 2, 3, 4], 6, 7, "win", found["strategy"], found["opponent"])
    assert (status, found["value"], found["exact"]) == (0, pytest.approx(value, abs=1e-6), True)


def test_solve_prints_text(lab):
    assert lab("solve --values 1,1,1 --units 6 --objective lottery")[1].splitlines() == [
        "equilibrium",
        "value: 1.5 expected points for the first player",
        "exploitability: 0 (exact)",
        "both players (6 units, 1 allocation):",
        "2,2,2,1",
    ]


def test_solve_prints_a_large_value_in_full(lab):
    _, out, _ = lab("solve --values 6,1000000 --units 50 --opponent-units 4 --objective score")
    assert "value: 1000006 expected points" in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solve --values 1,2 --units 3 --opponent-units -1", "-1 units"),
        ("solve --values 1,0 --units 3", "worth 0"),
        ("solve --values 1,2,3 --units 900000 --objective lottery", "out of reach"),
        ("respond --values 4,3,2,1 --opponent-units 10 a.in", "--units too"),
    ],
)
def test_bad_input(lab, words, cause):
    status, out, err = lab(words)
    assert (status, out) == (2, "")
    assert cause in err


def test_respond_with_fewer_units(lab, monkeypatch):
    monkeypatch.chdir(CASES / "handout_1")
    _, out, _ = lab("respond --values 4,3,2,1 --units 7 --opponent-units 10 --objective score a.in")
    opponent = {(4, 2, 2, 2): 4, (5, 5, 0, 0): 2}
    best = max(
        naive.expected([4, 3, 2, 1], {each: 1}, opponent, "score")
        for each in naive.all_allocations(4, 7)
    )
    assert f"expected points: {float(best):.6g}\nno allocation gets more (exact" in out
