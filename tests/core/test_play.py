import pytest
from hypothesis import given

from blotto_core import Game
from blotto_core.tournament.archetypes import archetypes, scarce_to_plentiful
from blotto_core.tournament.match import Adaptive, Match, duel
from tests import generators, naive
from tests.support import GAME, A, B


@given(generators.games)
def test_archetypes_fit_any_game(game):
    for plan in archetypes(game):
        assert all(game.check(allocation) == allocation for allocation in plan.strategy.allocations)


def test_archetypes_are_what_they_are_called():
    plans = {p.name: p.strategy[0][0] for p in archetypes(Game([1, 2, 3, 4], 60))}
    del plans["random"]
    spoiler = plans.pop("spoiler")
    assert plans == {
        "even spread": (15, 15, 15, 15),
        "proportional": (6, 12, 18, 24),
        "bare majority": (0, 20, 0, 40),
        "all-in": (0, 0, 0, 60),
        "sniper": (10, 20, 30, 0),
    }
    medians = [sorted(counts)[2] for counts in zip(*plans.values(), strict=True)]
    outbid = [ours > theirs for ours, theirs in zip(spoiler, medians, strict=True)]
    assert sum(value for value, is_won in zip([1, 2, 3, 4], outbid, strict=True) if is_won) > 5


def test_the_ranking_changes_with_the_budget():
    standings = list(scarce_to_plentiful(Game(range(1, 11), 100)).values())
    assert standings[0].ranked() != standings[-1].ranked()


@pytest.mark.parametrize("opponent", [B, *Adaptive])
def test_the_opponent_commits_before_seeing_the_move(opponent):
    answers = set()
    for move in naive.all_allocations(4, 10)[::25]:
        match = Match(GAME, seed=4).after((4, 2, 2, 2), opponent)
        answers.add(match.after(move, opponent).rounds[-1].battle.other)
    assert len(answers) == 1


@pytest.mark.parametrize("opponent", Adaptive)
def test_adaptive_opponents_play_a_best_response(opponent):
    match, moves = Match(GAME), naive.all_allocations(4, 10)[::40]
    for move in [*moves, moves[0]]:
        match = match.after(move, opponent)
    studied = dict.fromkeys(moves[-1:] if opponent == Adaptive.CHASER else moves, 1)
    earned = naive.expected(GAME.values, {match.rounds[-1].battle.other: 1}, studied)
    assert earned == naive.HALF + naive.exploitability(GAME.values, studied)


def test_the_average_settles_on_the_exact_figure():
    rounds = list(duel(GAME, A, B, 2000, seed=0))
    assert rounds[-1].expected == pytest.approx(7 / 12)
    assert sum(each.battle.result for each in rounds) / 2000 == pytest.approx(7 / 12, abs=0.03)
    assert rounds[:50] == list(duel(GAME, A, B, 50, seed=0))
