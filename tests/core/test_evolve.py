import json
import re
import sys
import time
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blotto_cli import blotto_lab
from blotto_core import BlottoError, Game, Strategy, crossover
from blotto_core.evolve import PRESETS, Settings, evolve, operators
from blotto_core.evolve.fitness import Exploitability
from blotto_core.evolve.hooks import Operators
from blotto_core.evolve.loop import Evolution
from blotto_core.evolve.operators import CROSSOVERS
from blotto_core.evolve.recording import begin_recording, compare_runs, record_onward
from blotto_core.evolve.settings import FITNESSES
from blotto_core.formats.checkpoint import Checkpoint, format_checkpoint, parse_checkpoint
from blotto_core.game import Objective
from tests import forked, generators, naive
from tests.support import CASES, GAME, ROOT, A, B, in_process

DRAWS = 40_000
couples = generators.games.flatmap(
    lambda g: st.tuples(st.just(g), generators.rows(g, 3), generators.rows(g, 3))
)


@pytest.fixture
def run_evolve(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda *words: in_process(blotto_lab.main, capsys, "evolve", *words)


def generations(count, settings, game=GAME, **options):
    return list(islice(evolve(game, settings, **options), count))


def assert_legal(game, strategy):
    allocations = [allocation for allocation, _ in strategy]
    assert allocations == sorted(set(allocations)) != []
    for allocation, weight in strategy:
        assert (len(allocation), sum(allocation)) == (game.battlefields, game.units)
        assert all(type(count) is int and count >= 0 for count in allocation)
        assert 0 < weight < float("inf")


@settings(max_examples=100)
@given(couples, st.integers(0, 99))
def test_every_operator_yields_legal_strategies(couple, seed):
    game, first, second = couple[0], Strategy(couple[1]), Strategy(couple[2])
    rng = Random(seed)
    made = [child for mask in CROSSOVERS.values() for child in mask(first, second, rng)]
    made += [
        change(first, rng)
        for change in (*operators.MUTATIONS.values(), partial(operators.shake, game))
    ]
    for strategy in [*made, operators.newcomer(game, 3, rng)]:
        assert_legal(game, strategy)


@settings(max_examples=60)
@given(
    generators.small_games,
    st.sampled_from(list(PRESETS)),
    st.sampled_from(["win", "score", "lottery"]),
    st.integers(0, 9),
)
def test_seeds_reproduce_and_the_best_is_kept(game, preset, objective, seed):
    chosen = replace(PRESETS[preset], objective=objective, seed=seed)
    run = generations(5, chosen, game)
    assert run == generations(5, chosen, game)
    for member in run[-1].members:
        assert_legal(game, member)
    results = [each.best_result for each in run]
    assert results == sorted(results, reverse=run[0].measure == "exploitability")
    if run[0].measure == "exploitability":
        exact = naive.exploitability(game.values, dict(run[-1].best.rows), objective)
        assert results[-1] == pytest.approx(exact, abs=1e-9)


@given(generators.small_games, st.sampled_from(list(Objective)), st.data())
def test_exploitability_without_the_table(game, objective, data):
    files = [data.draw(generators.rows(game)) for _ in range(2)]
    measure = Exploitability(game, objective)
    measure.is_tabled = False
    exact = [naive.exploitability(game.values, naive.strategy(rows), objective) for rows in files]
    assert measure([Strategy(rows) for rows in files]).tolist() == pytest.approx(exact, abs=1e-10)


def test_seeds_differ():
    assert generations(2, Settings(seed=1)) != generations(2, Settings(seed=2))


def test_selection_rates():
    rng = Random(0)
    roulette = Counter(operators.roulette(20, rng) for _ in range(DRAWS))
    assert roulette[0] / DRAWS == pytest.approx(0.1, abs=0.01)
    assert 0 < roulette[19] / DRAWS < 0.01
    assert {operators.truncation(20, rng) for _ in range(500)} == set(range(5))
    wins = sum(operators.tournament(20, rng) == 0 for _ in range(DRAWS))
    assert wins / DRAWS == pytest.approx(1 - (19 / 20) ** 3, abs=0.01)


def test_the_classic_preset_mutates_one_child_in_twenty():
    # Parents that are all alike breed true, so any other child was mutated.
    evolution = Evolution(GAME, replace(PRESETS["classic"], mutations=("add",)))
    clones = evolution.first([A] * 20)
    children = [m for n in range(500) for m in evolution.breed(replace(clones, number=n)).members]
    assert sum(child != A for child in children) / (500 * 19) == pytest.approx(0.05, abs=0.008)


def test_a_shake_moves_weights_up_down_or_not():
    rng, wide = Random(0), Strategy((each, 1) for each in naive.all_allocations(4, 10))
    weights = [weight for _ in range(100) for _, weight in operators.shake(GAME, wide, rng)]
    ways = Counter((weight > 1) - (weight < 1) for weight in weights)
    assert [ways[way] / len(weights) for way in (1, -1, 0)] == pytest.approx(
        [0.4, 0.4, 0.2], abs=0.01
    )


def test_nudges_stay_within_bounds():
    rng = Random(0)
    for weight in (operators.LOWEST_WEIGHT, operators.HIGHEST_WEIGHT):
        nudged = {
            operators.nudge(Strategy([((10, 0, 0, 0), weight)]), rng)[0][1] for _ in range(50)
        }
        assert len(nudged) > 10
        assert operators.LOWEST_WEIGHT <= min(nudged) <= max(nudged) <= operators.HIGHEST_WEIGHT


def test_crossovers():
    rng = Random(0)
    assert tuple(CROSSOVERS["alternating"](A, B, rng)) == crossover(A, B)
    firsts = Counter(
        a for _ in range(4000) for a in CROSSOVERS["uniform"](A, B, rng)[0].allocations
    )
    # A child that would be empty, 1 in 16, is a copy of its parent.
    assert [firsts[a] / 4000 for a in B.allocations] == pytest.approx([0.5, 0.5], abs=0.03)
    left, right = Strategy.pure((4, 1, 4, 1)), Strategy.pure((2, 1, 3, 4))
    for mask in CROSSOVERS.values():
        assert {c for _ in range(20) for c in mask(left, right, rng)} - {left, right}


def test_crossover_alone_invents_nothing_and_the_elite_survives():
    run = generations(30, PRESETS["crossover alone"], start=[A, B])
    assert {a for member in run[-1].members for a in member.allocations} <= {
        *A.allocations,
        *B.allocations,
    }
    assert all(before.members[0] in after.members for before, after in pairwise(run))


def test_evolution_finds_what_beats_a_field():
    assert generations(20, PRESETS["beat the field"], field=A)[-1].best_result == 1


def test_the_ladder_rises_only_when_beaten():
    run = generations(60, PRESETS["ladder"])
    for before, after in pairwise(run):
        assert after._ladder.rung - before._ladder.rung == (before.fitness[0] >= 0.65)
    assert run[-1]._ladder.rung > 5


@pytest.mark.slow
def test_exploitability_falls():
    run = islice(evolve(Game([1, 2, 3, 4], 10), PRESETS["unbeatable"]), 600)
    assert any(generation.best_result < 0.06 for generation in run)


def test_a_large_win_game_refuses_exploitability_and_says_what_it_measures():
    game = Game(range(1, 11), 100)
    with pytest.raises(BlottoError, match="too large"):
        evolve(game, PRESETS["unbeatable"])
    assert next(evolve(game, Settings())).measure == "wins against the field"


@pytest.mark.parametrize("preset", PRESETS)
def test_a_checkpoint_fixes_all_that_follows(preset):
    run = generations(12, PRESETS[preset])
    state = parse_checkpoint(
        format_checkpoint(Checkpoint(GAME, PRESETS[preset], None, 11, run[5])), "c"
    )
    assert list(islice(Evolution(GAME, state.settings).onward(state.generation), 7)) == run[5:]


def test_the_first_checkpoint_version_still_resumes(run_evolve):
    stored = ROOT / "tests/fixtures/checkpoint_v1.json"
    _, out, _ = run_evolve("--resume", stored, "--checkpoint", "c", "--generations", 5)
    assert out.startswith("# best after 5 generations")


def test_starting_afresh_keeps_the_old_checkpoint(run_evolve, tmp_path):
    (tmp_path / "c").write_text("hours of work")
    *_, errors = run_evolve(
        "--values", "1,2", "--units", 3, "--generations", 1, "--checkpoint", "c"
    )
    assert "c.previous" in errors
    assert re.search(r"working, \d+ s: generation [01] of 1, exploitability", errors)
    assert (tmp_path / "c.previous").read_text() == "hours of work"


def test_only_mutation_tries_new_allocations():
    presets = {name: (PRESETS[name], Operators()) for name in ("crossover alone", "classic")}
    alone, classic = compare_runs(GAME, presets, [0], 30, [A, B], None)
    assert set(alone.allocations_tried) == {4}
    assert classic.allocations_tried[-1] > 4


@pytest.mark.slow
def test_a_recording_holds_the_generations_of_the_plain_loop():
    *_, recording = islice(record_onward(begin_recording(GAME, Settings())), 310)
    plain = generations(311, Settings())
    assert [recording.keyframe_before(n) for n in (37, 305, 310)] == [
        plain[n] for n in (0, 300, 310)
    ]
    assert [each.fitness[-1] for each in recording.records] == [each.fitness[0] for each in plain]
    assert len(recording.up_to(plain[37]).records) == 38


@pytest.mark.slow
@pytest.mark.parametrize("fitness", FITNESSES)
def test_killed_and_resumed_ends_as_an_unbroken_run(fitness, run_evolve, tmp_path):
    words = ["--values", "1,2,3,4", "--units", "10", "--fitness", fitness, "--seed", "3"]
    files = ["--best-out", "best.in", "--checkpoint", "state.json"]
    # Saving in every generation makes the run short, and the kill likely to interrupt a write.
    (program := tmp_path / "eager.py").write_text(
        "from blotto_cli import blotto_lab, evolve;"
        "evolve._SECONDS_BETWEEN_WRITES = 0; blotto_lab.main()"
    )
    arguments = ["evolve", *words, *files, "--generations", "9999999"]
    state = tmp_path / "state.json"

    def saved_generation():
        return json.loads(state.read_text())["number"] if state.exists() else 0

    victim = forked.start([sys.executable, program, *arguments])
    try:
        while victim.poll() is None and saved_generation() < 5:
            time.sleep(0.01)
    finally:
        victim.kill()
        victim.wait()
    total = saved_generation() + 60
    status, out, _ = run_evolve("--resume", state, "--best-out", "best.in", "--generations", total)
    whole = ["--best-out", "whole_best.in", "--checkpoint", "whole_state.json"]
    assert (status, out) == (0, run_evolve(*words, *whole, "--generations", total)[1])
    for name in ("best.in", "state.json"):
        assert (tmp_path / name).read_bytes() == (tmp_path / f"whole_{name}").read_bytes()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--values", "1,2"], "--units"),
        (["--values", "1,2", "--units", 3, "--seed", -1], "seed"),
        (["--values", "1,2", "--units", 3, "--generations", -1], "0 or more"),
        (["--values", "1,2", "--units", 3, "--best-out", "no/such/best.in"], "cannot be written"),
        (["--resume", CASES / "handout_1/a.in"], "not a Blotto Lab checkpoint"),
        (["--resume", ROOT / "tests/fixtures/checkpoint_v1.json", "--seed", 9], "was made with 0"),
    ],
)
def test_bad_options(words, cause, run_evolve):
    status, out, errors = run_evolve(*words)
    assert (status, out) == (2, "")
    assert cause in errors
