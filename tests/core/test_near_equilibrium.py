import json
from functools import cache
from itertools import islice

import numpy as np
import pytest

from benchmarks.near import compiled_judge, most_wins_against
from blotto_cli import blotto_lab, solve
from blotto_core import Game
from blotto_core.solve import near_equilibrium
from blotto_core.solve.local_search import random_allocations
from blotto_core.solve.margin_tables import MarginTables
from blotto_core.solve.near_equilibrium import near_estimates
from blotto_core.solve.solution import solution_steps
from tests import naive
from tests.programs import need

HANDOUT = Game(range(10, 0, -1), 25)
SOLVE = ["solve", "--values", "10,9,8,7,6,5,4,3,2,1", "--units", "25"]


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    need("cc")
    return compiled_judge(tmp_path_factory.mktemp("judge"))


def wins(values, rows, columns):
    rows, columns = np.array(rows), np.array(columns)
    margins = sum(v * np.sign(rows[:, [n]] - columns[:, n]) for n, v in enumerate(values))
    return (np.sign(margins) + 1) / 2


def most_wins(game, strategy):
    everything = naive.all_allocations(game.battlefields, game.units)
    return (wins(game.values, everything, strategy.allocations) @ strategy.probabilities).max()


def estimates(rounds, sides, seed=0):
    return list(islice(filter(None, near_estimates(sides, seed)), rounds))


@cache
def small_search(budgets):
    sides = tuple(Game([2, 3, 4, 5, 6], units) for units in budgets)
    return sides, estimates(4, sides)


@pytest.mark.parametrize("game", [HANDOUT, Game([1_000_000, 999_999, 70_000, 1], 1_000_000)])
def test_margin_tables_count_wins_less_losses(game):
    rng = np.random.default_rng(0)
    pool, support, chances = (
        random_allocations(game, 4_200, rng),
        random_allocations(game, 200, rng),
        rng.random(200),
    )
    tables, table = MarginTables(game.values, pool, support), wins(game.values, pool, support)
    chosen = rng.integers(200, size=130)
    assert (tables.against(chosen, 1) == (2 * table[:, chosen] - 1).sum(axis=1)).all()
    chances /= chances.sum()
    assert tables.rough_gains(chances) == pytest.approx(table @ chances - 0.5, abs=0.01)


@pytest.mark.parametrize("budgets", [(12,), (12, 10)])
def test_the_search_nears_the_equilibrium_and_never_overstates_a_gain(budgets):
    sides, (*_, found) = small_search(budgets)
    true = [most_wins(*pair) - 0.5 for pair in zip(sides, found.strategies[::-1], strict=True)]
    assert sum(true) / len(true) < 0.03
    for gain, most in zip(found.gains, true, strict=True):
        assert most - 0.01 < gain <= most + 1e-12


@pytest.mark.slow
def test_the_printed_figure_is_near_the_truth_in_a_game_too_large_to_search_whole(
    monkeypatch, judge
):
    # Few rows in a smaller game are overfitted as quickly as 9,000 are in the handout's.
    monkeypatch.setattr(near_equilibrium, "MOST_SUPPORT", 1_500)
    game = Game(range(9, 0, -1), 16)
    found = estimates(14, (game,))[-1]
    true = most_wins_against(judge, game.values, game.units, found.strategies[0].rows) - 0.5
    assert 0.75 * true <= found.gap <= true + 1e-9 < 0.03


def test_a_seed_fixes_each_round():
    first, again, other = (estimates(1, (HANDOUT,), seed) for seed in (1, 1, 2))
    assert first == again != other


def test_the_handouts_game_is_answered_and_labelled(capsys):
    blotto_lab.main([*SOLVE, "--seconds", "0.5", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert (found["value"], found["exact"], found["opponent"]) == (0.5, False, found["strategy"])
    assert {sum(allocation) for allocation, _ in found["strategy"]} == {25}
    assert sum(chance for _, chance in found["strategy"]) == pytest.approx(1)


def test_an_interrupted_solve_prints_its_best_so_far(capsys, monkeypatch):
    steps = []

    def interrupted(*arguments):
        steps.extend(islice(solution_steps(*arguments), 2))
        yield from steps
        raise KeyboardInterrupt

    monkeypatch.setattr(solve, "solution_steps", interrupted)
    assert blotto_lab.main(SOLVE) == 0
    kind, _, nearness, *_ = capsys.readouterr().out.splitlines()
    assert kind == "near-equilibrium, not certified"
    assert f"at least {steps[-1].exploitability:.2g} (a lower bound" in nearness


@pytest.mark.slow
def test_the_benchmarks_judge_against_brute_force(judge):
    (game,), found = small_search((12,))
    for estimate in found:
        (strategy,) = estimate.strategies
        judged = most_wins_against(judge, game.values, game.units, strategy.rows)
        assert judged == pytest.approx(most_wins(game, strategy), abs=1e-9)
