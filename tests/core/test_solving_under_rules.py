"""Ranking, best responses, equilibria and evolution under a course's rules, against naive code."""

import json
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blotto_cli import blotto_lab
from blotto_core import BlottoError, Game, Population, Strategy
from blotto_core.evolve import PRESETS, evolve
from blotto_core.formats.checkpoint import parse_checkpoint
from blotto_core.solve import TwoSidedGame, best_response, find_equilibrium, solve_game
from blotto_core.tournament.standings import round_robin
from tests import generators, naive, naive_rules
from tests.support import CASES, ROOT, A, in_process


@st.composite
def ruled_games(draw):
    plain = draw(generators.small_games)
    rules = draw(naive_rules.battle_rules(plain.values))
    return Game(plain.values, plain.units, rule=rules), rules


def best_payoff(values, units, strategy, rules, objective):
    opponent = naive.strategy(strategy.rows)
    everything = naive.all_allocations(len(values), units)
    return max(naive_rules.expected(values, {a: 1}, opponent, rules, objective) for a in everything)


def is_zero_sum(rules):
    return rules.get("ties") != "nobody" and "first_to" not in rules


@given(ruled_games(), st.data())
def test_ranking_and_best_responses(ruled, data):
    game, rules = ruled
    rows = data.draw(st.lists(generators.rows(game, 3), min_size=2, max_size=4))
    strategies, exact = list(map(Strategy, rows)), list(map(naive.strategy, rows))
    standings = round_robin(game, strategies)
    for objective, found in ("win", standings.win_rates), ("score", standings.mean_scores):
        means = [
            sum(
                naive_rules.expected(game.values, a, b, rules, objective)
                for b in exact
                if b is not a
            )
            / (len(exact) - 1)
            for a in exact
        ]
        assert found.tolist() == pytest.approx(means)
        response = best_response(game, strategies[0], objective)
        best = best_payoff(game.values, game.units, strategies[0], rules, objective)
        assert (response.payoff, response.exact) == (pytest.approx(best), True)
        assert np.isnan(response.exploitability) == (
            objective == "score" and not is_zero_sum(rules)
        )


@settings(max_examples=40)
@given(ruled_games(), st.sampled_from(["win", "score"]), st.integers(-1, 1))
def test_equilibria(ruled, objective, handicap):
    (game, rules), units = ruled, max(ruled[0].units + handicap, 0)
    if objective == "score" and not is_zero_sum(rules):
        with pytest.raises(BlottoError, match="score has no equilibrium"):
            solve_game(game, objective)
        return
    found = solve_game(TwoSidedGame(game, units), objective)
    total = 1 if objective == "win" else sum(game.values)
    gains = (
        best_payoff(game.values, game.units, found.opponent, rules, objective),
        best_payoff(game.values, units, found.strategy, rules, objective),
    )
    assert found.exact
    assert sum(gains) <= total + Fraction(2, 10**6)


@pytest.mark.slow
def test_a_win_equilibrium_is_certified_over_twenty_thousand_allocations():
    game = Game([1, 1, 2, 2, 3, 5], 16, rule={"streak": 3})
    found = find_equilibrium(game).strategy
    other = np.array(found.allocations)
    heads = [(a, b) for a in range(17) for b in range(17 - a)]
    own = np.array([(*h, *t) for h in heads for t in naive.all_allocations(4, 16 - sum(h))])
    signs = np.sign(own[:, None].astype(np.int8) - other.astype(np.int8))
    for field in range(3, 6):
        is_decided = abs(signs[..., field - 3 : field].sum(axis=2)) == 3
        signs[..., field] = np.where(is_decided, signs[..., field - 1], signs[..., field])
    assert len(own) == 20_349
    assert (np.sign(signs @ np.array(game.values, np.int8)) @ found.probabilities).max() / 2 <= 1e-6


def test_a_large_game_is_searched_and_labelled_or_refused():
    rules, values = {"streak": 3}, range(1, 11)
    game = Game(values, 100, rule=rules)
    crowd = Strategy(((10,) * n + (100 - 10 * n,) + (0,) * (9 - n), 1) for n in range(10))
    for objective in ("win", "score"):
        found = best_response(game, crowd, objective)
        exact = naive_rules.expected(
            values, {found.allocation: 1}, naive.strategy(crowd.rows), rules, objective
        )
        assert found.payoff == pytest.approx(exact)
        assert found.payoff > game.even_result(objective) * 1.3
        assert found.exact == (found.payoff > 1 - 1e-9 and objective == "win")
        with pytest.raises(BlottoError, match="Under these rules we can solve"):
            solve_game(game, objective, seconds=1)
    with pytest.raises(BlottoError, match="only with the published rules"):
        best_response(game, crowd, "lottery")


def test_the_callers_own_rule_is_solved_as_the_named_one():
    def needs_two_more(own, other):
        return (own - other >= 2) @ np.array([4, 3, 2, 1])

    found = find_equilibrium(Game([4, 3, 2, 1], 7, rule=needs_two_more)).strategy
    assert best_payoff([4, 3, 2, 1], 7, found, {"lead": 2}, "win") <= 0.5 + 1e-6


def test_evolution_measures_under_the_rules():
    game = Game([4, 3, 2, 1], 10, rule={"first_to": 4})
    *_, last = islice(evolve(game, PRESETS["unbeatable"], start=Population(game, [A])), 4)
    gain = best_payoff(game.values, 10, last.best, {"first_to": 4}, "win") - 0.5
    assert last.best_result == pytest.approx(gain)


def test_every_command_obeys_the_course(tmp_path, capsys):
    def printed(*words):
        status, out, errors = in_process(blotto_lab.main, capsys, *words, "--values", "4,3,2,1")
        return out if status == 0 else errors

    rules, course = {"lead": 2, "ties": "nobody"}, ["--course", tmp_path / "c.toml"]
    course[1].write_text('[battle]\nlead = 2\nties = "nobody"\n')
    a, b = (CASES / "handout_1" / name for name in ("a.in", "b.in"))
    best = best_payoff([4, 3, 2, 1], 10, A, rules, "score")
    said = printed("respond", *course, "--objective", "score", a)
    assert (f"points: {float(best):.6g}" in said, "exploitability" in said) == (True, False)
    assert printed(*course, "rank", a, b) == printed("rank", *course, a, b) != printed("rank", a, b)
    rows = json.loads(printed("solve", *course, "--units", 6, "--json"))["strategy"]
    assert best_payoff([4, 3, 2, 1], 6, Strategy(rows), rules, "win") <= 0.5 + 1e-6

    whole = printed("evolve", *course, "--units", 10, "--generations", 6)
    printed("evolve", *course, "--units", 10, "--generations", 3, "--checkpoint", tmp_path / "c")
    assert printed("evolve", "--generations", 6, "--resume", tmp_path / "c") == whole
    course[1].write_text("")
    assert "under other rules" in printed("evolve", *course, "--resume", tmp_path / "c")


def test_a_checkpoint_of_version_2_opens_with_its_rules():
    saved = parse_checkpoint((ROOT / "tests/fixtures/checkpoint_v2.json").read_bytes(), "c")
    assert (saved.game, saved.generation.number) == (Game([4, 3, 2, 1], 10, rule={"streak": 2}), 3)
