from dataclasses import replace
from itertools import islice

import pytest

from blotto_core import BlottoError, Game, Population, Strategy, expected_wins
from blotto_core.evolve import PRESETS, Settings, evolve
from tests.support import GAME, A, B


def generations(count, settings, **parts):
    return list(islice(evolve(GAME, settings, **parts), count))


def test_a_population_as_the_field_is_its_even_mixture():
    both = Strategy([((4, 2, 2, 2), 4), ((5, 5, 0, 0), 2), ((1, 2, 4, 3), 3), ((5, 0, 4, 1), 3)])
    (first,) = generations(1, PRESETS["beat the field"], field=Population(GAME, [A, B]))
    wins = [expected_wins(GAME, each, both) for each in first.members]
    assert list(first.fitness) == pytest.approx(wins)


def test_your_fitness_ranks_the_members_and_picks_the_best_at_any_scale():
    def on_the_last(strategy):
        return strategy.allocations[0][-1] * 1e-20

    run = generations(30, PRESETS["beat the field"], fitness=on_the_last)
    for each in run:
        assert list(each.fitness) == sorted(map(on_the_last, each.members), reverse=True)
    assert (run[-1].best.allocations, run[-1].measure) == (((0, 0, 0, 10),), "your fitness")


def test_your_fitness_replaces_one_that_the_game_is_too_large_for():
    first = next(evolve(Game(range(1, 11), 100), PRESETS["unbeatable"], fitness=len))
    assert first.best_result == max(map(len, first.members))


def test_your_crossover_makes_every_child():
    settings = Settings(size=6, elite=0, mutation_rate=0)
    _, second = generations(2, settings, crossover=lambda first, second, rng: (A, B))
    assert sorted(each.rows for each in second.members) == [B.rows] * 3 + [A.rows] * 3


def test_your_mutation_follows_the_rate_and_the_seed():
    def shuffled(strategy, rng):
        return Strategy.pure(rng.sample([7, 2, 1, 0], 4))

    def members(**changes):
        settings = replace(Settings(elite=0, mutations=(), mutation_rate=1), **changes)
        return generations(3, settings, start=[A], mutation=shuffled)[-1].members

    assert {tuple(sorted(each[0][0])) for each in members()} == {(0, 1, 2, 7)}
    assert members() == members() != members(seed=1)
    assert {row for each in members(mutation_rate=0) for row in each.allocations} == {
        *A.allocations
    }


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"fitness": lambda _: None}, "your fitness returned None"),
        ({"fitness": lambda _: float("nan")}, "your fitness returned nan"),
        ({"crossover": lambda *_: A}, "expected two strategies"),
        ({"crossover": lambda *_: [A, (1, 2, 3, 4)]}, "expected a Strategy"),
        ({"mutation": lambda *_: None}, "your mutation returned None"),
        ({"mutation": lambda *_: Strategy.pure([9, 9, 9, 9])}, "your mutation: the units total 36"),
    ],
)
def test_a_result_that_does_not_fit_names_its_operator(parts, cause):
    with pytest.raises(BlottoError, match=cause):
        generations(2, Settings(mutation_rate=1), **parts)
