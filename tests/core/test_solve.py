import io
import random
import sys
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from blotto_cli import blotto, blotto_lab
from blotto_core import BlottoError, Game, Strategy, limits
from blotto_core.formats.nfg import format_nfg
from blotto_core.game import Objective, random_allocation
from blotto_core.scoring import as_array, outcomes
from blotto_core.solve import best_response, equilibrium, find_equilibrium, response
from blotto_core.solve.double_oracle import pool_floor
from blotto_core.solve.flow_lp import flow_estimates
from blotto_core.solve.listing import all_allocations
from blotto_core.solve.local_search import search_response
from blotto_core.solve.milp import milp_response
from tests import generators, naive
from tests.support import CASES, GAME, A, case_run, command, in_process

objectives = st.sampled_from(list(Objective))
small_positions = generators.small_games.flatmap(
    lambda g: st.tuples(st.just(g), generators.rows(g))
)
KNOWN = "".join(f"{a},{b},{c},{1 / 12!r}\n" for a, b, c in permutations((0, 2, 3))) + "".join(
    f"{a},{b},{c},{1 / 6!r}\n" for a, b, c in set(permutations((1, 1, 3)))
)


@pytest.fixture
def run_blotto(capsys, monkeypatch):
    def run(arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return blotto.main(arguments.split()), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("objective", "exact"), [("win", 1 / 2), ("score", 11 / 6), ("lottery", 4005 / 9061)]
)
def test_known_exploitability(objective, exact):
    found = best_response(GAME, A, objective)
    assert found.exact
    assert found.exploitability == pytest.approx(exact, abs=1e-12)


@given(generators.small_games)
def test_listing(game):
    assert [tuple(row) for row in all_allocations(game)] == naive.all_allocations(
        game.battlefields, game.units
    )


@settings(max_examples=100)
@given(small_positions, objectives)
def test_best_responses_match_brute_force(position, objective):
    game, rows = position
    found = best_response(game, Strategy(rows), objective)
    assert found.exploitability == pytest.approx(
        naive.exploitability(game.values, naive.strategy(rows), objective), abs=1e-11
    )
    earned = naive.expected(
        game.values, {game.check(found.allocation): 1}, naive.strategy(rows), objective
    )
    assert found.payoff == pytest.approx(earned)


@given(small_positions, st.sampled_from([0, 9_899, 999_900]))
def test_the_integer_program_and_the_search_against_brute_force(position, extra):
    game, rows = position
    game, opponent = (
        Game([value + extra for value in game.values], game.units),
        naive.strategy(rows),
    )
    best = naive.exploitability(game.values, opponent) + naive.HALF
    allocation, ceiling = milp_response(game, Strategy(rows), 30)
    assert ceiling >= best - 1e-9
    if not extra:
        assert naive.expected(game.values, {game.check(allocation): 1}, opponent) == best
        assert ceiling == pytest.approx(best, abs=1e-9)
    searched = game.check(search_response(game, Strategy(rows), 0, starts=4))
    assert naive.expected(game.values, {searched: 1}, opponent) <= best


def test_every_strategy_of_the_second_handout_is_proved():
    run = case_run("handout_2")
    for opponent in [*run.population, run.population]:
        assert best_response(run.game, opponent).exact


def test_an_unproved_response_is_labelled():
    run = case_run("handout_2")
    rng = random.Random(0)
    crowd = Strategy((random_allocation(run.game, rng), 1) for _ in range(300))
    found = best_response(run.game, crowd)
    assert not found.exact
    assert "lower bound" in response.describe_exploitability(found)


def test_a_search_that_finds_only_a_loser_reports_what_it_earns(monkeypatch):
    game, loser = Game([1] * 10, 100), (100, *[0] * 9)
    monkeypatch.setattr(response, "search_response", lambda *_: loser)
    found = best_response(game, Strategy.pure([10] * 10), seconds=0)
    assert (found.payoff, found.exploitability, found.exact) == (0, 0, False)


@settings(max_examples=60)
@given(generators.small_games, objectives)
@example(Game([7], 4), Objective.WIN)
@example(Game([1, 2, 3], 1), Objective.SCORE)
@example(Game([100, 1, 1], 5), Objective.LOTTERY)
@example(Game([1, 1, 1, 1], 6), Objective.WIN)
@example(Game([2, 2, 3, 3], 6), Objective.WIN)
def test_equilibria_pass_brute_force(game, objective):
    found = find_equilibrium(game, objective)
    assert naive.exploitability(game.values, dict(found.strategy.rows), objective) <= 1e-6
    assert found.strategy.total_weight == pytest.approx(1, abs=1e-9)


@settings(max_examples=15)
@given(generators.small_games)
def test_the_flow_method_solves_lottery_too(game):
    (strategy,) = list(flow_estimates((game,), Objective.LOTTERY))[-1].strategies
    assert naive.exploitability(game.values, dict(strategy.rows), "lottery") <= 1e-6


@settings(max_examples=40)
@given(small_positions, objectives)
def test_the_floor_matches_one_whole_lp(position, objective):
    game, pool = position[0], Strategy(position[1]).allocations
    replies = naive.all_allocations(game.battlefields, game.units)
    rows = [
        [float(naive.payoff(game.values, a, b, objective)) for b in pool] + [-1] for a in replies
    ]
    best = linprog([0] * len(pool) + [1], rows, [0] * len(rows), [[1] * len(pool) + [0]], [1]).fun
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("blotto_core.solve.double_oracle._FEW_ALLOCATIONS", 0)
        floor = pool_floor(game, pool, objective)
    assert floor == pytest.approx(best - game.even_result(objective), abs=1e-5)


@pytest.mark.parametrize(("fields", "units"), [(3, 5), (3, 10), (4, 5)])
def test_equal_values_agree_with_openspiel(fields, units):
    pyspiel = pytest.importorskip("pyspiel")
    theirs = pyspiel.load_game("blotto", {"fields": fields, "coins": units})
    state = theirs.new_initial_state()
    listed = [
        tuple(map(int, state.action_to_string(0, a).strip("[]").split(",")))
        for a in state.legal_actions(0)
    ]
    table = np.array(
        pyspiel.extensive_to_matrix_game(pyspiel.convert_to_turn_based(theirs)).row_utilities()
    )
    game = Game([1] * fields, units)
    assert (outcomes(game, as_array(listed), as_array(listed)) == table).all()
    chances = dict(find_equilibrium(game).strategy.rows)
    assert (table @ [chances.get(each, 0) for each in listed]).max() <= 2e-6


def test_a_large_score_equilibrium_has_no_more_rows_than_marginals_need():
    found = find_equilibrium(Game(range(1, 11), 60), "score")
    assert len(found.strategy) <= 10 * 61


def test_an_equilibrium_too_large_to_read_back_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ALLOCATIONS", limits.Limit(5, "allocations"))
    with pytest.raises(BlottoError, match="limit of 5 allocations"):
        find_equilibrium(Game([1, 2, 3, 4], 10))


def test_nfg_varies_player_one_fastest():
    text = format_nfg(Game([2, 1], 1), Objective.WIN)
    assert text.splitlines()[0].endswith('{ "Player 1" "Player 2" } { 2 2 }')
    # [0, 1] then [1, 0], which wins.
    assert text.splitlines()[2:] == ["1/2 1/2 1 0", "0 1 1/2 1/2"]


@pytest.mark.parametrize(
    ("arguments", "stdin", "status", "text"),
    [
        ("--win", KNOWN, 0, "PASSED\n"),
        ("--score", KNOWN, 0, "PASSED\n"),
        ("--lottery", KNOWN, 1, f"gains {9 / 65:.6g}"),
        ("--lottery", "2,2,2,1", 0, "PASSED\n"),
        ("--lottery --tolerance 0", "2,2,2,1", 0, "PASSED\n"),
        ("--win", "2,2,2,1", 1, "[0, 3, 3] gains 0.5"),
        ("--score --tolerance 0.5", "2;2;2;1,0\r\n", 0, "PASSED\n"),
        ("--score --tolerance 0.499999999999999", "2,2,2,1", 1, "gains 0.5"),
    ],
)
def test_verify(run_blotto, arguments, stdin, status, text):
    found, out, _ = run_blotto(f"--verify {arguments} 1 1 1", stdin)
    assert found == status
    assert text in out
    assert ("PASSED" in out) == (status == 0)


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        ("--verify --win 1 1 1", "2,2,PASSED,1", "line 1"),
        ("--verify --win 1 PASSED", "", "not a number"),
        ("--verify --win --PASSED 1", "", "usage"),
        ("--verify --win 1 1 1", "", "no rows"),
        ("--verify --win 1 1 1", "2,2,2,0.9", "sum to 0.9"),
        ("--verify --win 1 1 1", "2,2,2,0.5\n2,2,2,0.5", "line 1 too"),
        ("--verify --win 1 1 1", "2,2,2,1\n3,3,0,0", "above 0"),
        ("--verify --win --tolerance -1 1 1 1", "2,2,2,1", "tolerance"),
        ("--find --win 1 2", "", "--units"),
        ("--find --win --score --units 3 1 2", "", "not allowed"),
        ("--find --win --units 100 1 2 3 4 5 6 7 8 9 10", "", "out of reach"),
        ("--find --score --units 1000000 1 2 3 4", "", "out of reach"),
        ("--find --lottery --units 1000000 1 2 3 4", "", "out of reach"),
    ],
)
def test_bad_input_never_says_passed(run_blotto, arguments, stdin, cause):
    status, out, err = run_blotto(arguments, stdin)
    assert (status, out) == (2, "")
    assert cause in err
    assert "PASSED" not in err


def test_a_solve_that_gives_up_states_its_best_bound(monkeypatch):
    monkeypatch.setattr(equilibrium, "MOST_SECONDS", -1)
    with pytest.raises(BlottoError, match=r"best strategy found has exploitability 0\.\d"):
        find_equilibrium(Game([1, 2, 3, 4, 5], 15))


@pytest.mark.parametrize("objective", ["--win", "--score", "--lottery"])
def test_what_find_prints_passes_verify(objective, run_blotto):
    _, found, _ = run_blotto(f"--find {objective} --units 10 1 2 3 4")
    assert run_blotto(f"--verify {objective} 1 2 3 4", found)[:2] == (0, "PASSED\n")
    lines = [line.split(",") for line in found.splitlines()]
    printed = {tuple(map(int, line[:-1])): Fraction(line[-1]) for line in lines}
    assert naive.exploitability([1, 2, 3, 4], printed, objective[2:]) <= 1e-6


def test_the_installed_command_verifies_its_stdin():
    assert (
        command("Blotto", "--verify", "--win", 1, 1, 1, stdin=KNOWN.encode()).stdout == b"PASSED\n"
    )


def test_respond(capsys):
    words = ["respond", "--values", "4,3,2,1", "--objective", "score", CASES / "handout_1/a.in"]
    assert "exploitability: 1.83333 (exact" in in_process(blotto_lab.main, capsys, *words)[1]
