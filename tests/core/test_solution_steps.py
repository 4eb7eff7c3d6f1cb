"""Stopping a solve, by a time limit or by hand, and continuing it."""

from dataclasses import replace
from itertools import count, islice
from types import SimpleNamespace

import pytest

from blotto_cli import blotto_lab
from blotto_core import BlottoError, Game
from blotto_core.game import Objective
from blotto_core.solve import TwoSidedGame, solution, solve_game
from blotto_core.solve.solution import solution_steps
from tests import naive
from tests.core.test_near_equilibrium import HANDOUT
from tests.core.test_unequal import assert_optimal
from tests.support import GAME, in_process

EXACT_METHODS = [
    ([1, 2, 3, 4], 7, 7, Objective.WIN),
    ([2, 3, 4, 4], 7, 6, Objective.WIN),
    ([1, 2, 3], 7, 7, Objective.SCORE),
    ([1, 2, 3], 7, 5, Objective.SCORE),
    ([2, 3], 9, 7, Objective.SCORE),
    ([1, 2, 9], 3, 8, Objective.LOTTERY),
]


@pytest.fixture
def clock(monkeypatch):
    """Each look at the time takes a second, so work is counted in its chances to stop."""
    ticks = count()
    monkeypatch.setattr(solution, "time", SimpleNamespace(monotonic=ticks.__next__))
    return ticks


@pytest.mark.parametrize(("values", "units", "opponent_units", "objective"), EXACT_METHODS)
def test_a_cancelled_solve_continues_to_an_exact_result(values, units, opponent_units, objective):
    game = TwoSidedGame(Game(values, units), opponent_units)
    cancelled = next(solution_steps(game, objective))
    first, *_, last = solution_steps(game, objective, start=cancelled)
    assert (cancelled.exact, last.exact) == (False, True)
    assert first.strategy.allocations == cancelled.strategy.allocations
    assert first.exploitability == pytest.approx(cancelled.exploitability)
    assert_optimal(values, units, opponent_units, objective, last.strategy, last.opponent)
    assert next(solution_steps(game, objective, start=last)).exploitability <= 1e-6


@pytest.mark.parametrize("opponent_units", [25, 22])
def test_a_search_continues_from_its_result_and_shows_no_gain_for_the_same_one(opponent_units):
    game = TwoSidedGame(HANDOUT, opponent_units)
    *_, cancelled = islice(solution_steps(game, Objective.WIN), 3)
    steps = solution_steps(game, Objective.WIN, start=replace(cancelled, exploitability=0.49))
    first = next(steps)
    assert (first.strategy, first.opponent) == (cancelled.strategy, cancelled.opponent)
    assert first.exploitability == 0.49
    assert any(each.exploitability < cancelled.exploitability for each in islice(steps, 8))


def test_a_start_from_another_game_is_refused():
    with pytest.raises(BlottoError, match="total 10; expected 9"):
        next(solution_steps(TwoSidedGame(GAME, 9), Objective.WIN, start=solve_game(GAME)))


@pytest.mark.parametrize("objective", Objective)
def test_a_solve_out_of_time_gives_its_true_exploitability(objective):
    game = Game([1, 2, 3, 9, 9], 6)
    found = solve_game(game, objective, seconds=1e-9)
    true = naive.exploitability(game.values, dict(found.strategy.rows), objective)
    assert (found.exact, found.exploitability) == (False, pytest.approx(true))


@pytest.mark.parametrize(
    ("game", "objective"),
    [(Game(range(1, 11), 300), "score"), (Game(range(1, 7), 20), "win"), (HANDOUT, "win")],
)
def test_a_long_round_reports_and_can_be_stopped_in_the_middle(game, objective, clock):
    steps = list(islice(solution_steps(game, Objective(objective), seconds=10**6), 4))
    assert all(each is steps[0] for each in steps)
    assert solve_game(game, objective, seconds=10) == steps[0]


def test_solve_says_that_a_stopped_result_is_measured_but_no_equilibrium(capsys):
    words = "solve --values 1-10 --units 300 --objective score --seconds 0.001"
    status, out, errors = in_process(blotto_lab.main, capsys, *words.split())
    kind, _, nearness, *_ = out.splitlines()
    assert (status, kind) == (0, "near-equilibrium, not certified")
    assert nearness.endswith("(measured exactly; an equilibrium has 0)")
    assert errors.startswith("working, ")
