from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blotto_core import BlottoError, Game
from blotto_core.game import Objective
from blotto_core.solve.small_program import small_program
from tests import naive, naive_rules

SHAPES = st.sampled_from([(1, 3), (2, 0), (2, 14), (3, 2), (3, 3), (3, 4), (4, 2), (5, 2), (9, 1)])


@settings(max_examples=40)
@given(st.data(), SHAPES, st.sampled_from(list(Objective)), st.booleans())
def test_the_solution_is_an_equilibrium_in_exact_fractions(data, shape, objective, is_plain):
    fields, units = shape
    values = data.draw(st.lists(st.integers(1, 9), min_size=fields, max_size=fields))
    rules = {} if is_plain else data.draw(naive_rules.battle_rules(values))
    game = Game(values, units, rule=rules)
    if not (game.is_plain or (objective == "score" and game.has_constant_total)):
        objective = Objective.WIN

    def payoff(own, other):
        if objective == "lottery":
            return naive.payoff(values, own, other, objective)
        return naive_rules.payoff(values, own, other, rules, objective)

    program, plays = small_program(game, objective), naive.all_allocations(fields, units)[::-1]
    half = Fraction(1 if objective == "win" else sum(values), 2)
    assert program.allocations == plays
    assert program.payoffs == [[payoff(own, other) for other in plays] for own in plays]
    assert (sum(program.chances), min(program.chances) >= 0) == (1, True)
    mixed = [(play, p) for play, p in zip(plays, program.chances, strict=True) if p]
    earned = [sum(p * payoff(own, other) for other, p in mixed) for own in plays]
    assert (program.earnings, max(earned), program.value) == (earned, half, half)
    assert program.guarantees == [2 * half - each for each in earned]
    assert {earned[plays.index(play)] for play, _ in mixed} == {half}


@pytest.mark.parametrize(
    ("game", "objective", "cause"),
    [
        (Game([1, 1], 15), "win", "limit of 15 allocations"),
        (Game([1, 1], 2, rule={"lead": 2}), "lottery", "only with the published rules"),
        (Game([1, 1], 2, rule={"ties": "nobody"}), "score", "total.*choose win"),
    ],
)
def test_refusals(game, objective, cause):
    with pytest.raises(BlottoError, match=cause):
        small_program(game, Objective(objective))
