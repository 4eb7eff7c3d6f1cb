from hypothesis import given

from blotto_core import Strategy, format_population
from blotto_core.course_ga.crossover import Source, trace_crossover
from blotto_core.course_ga.history import History, ancestry, distinct_names, narrate
from blotto_core.course_ga.operations import parse_operations
from tests import generators, naive
from tests.support import GAME, A, B, case_run, roster


def history(operations, names=("a", "b")):
    return History.start(roster(GAME, names, [A, B])).replayed(parse_operations(operations.split()))


@given(generators.runs())
def test_every_step_matches_exact_fractions(case):
    game, files, operations = case
    start = History.start(roster(game, ["x"] * len(files), [Strategy(rows) for rows in files]))
    steps = start.replayed(parse_operations(generators.spelled(operations).split())).steps
    for number, step in enumerate(steps):
        exact = naive.run(game.values, map(naive.strategy, files), operations[:number])
        assert format_population(step.strategies) == naive.printed(exact)
        assert len(set(step.names)) == len({m.id for m in step.members}) == len(exact)


def test_children_know_their_parents_and_keep_their_names():
    last = history("-x 2 -o").steps[-1]
    assert last.names == ["a", "child 1", "child 2", "b"]
    assert [each.name for each in ancestry([last.members[2]], 10)] == ["child 2", "a", "b"]


def test_a_merged_row_has_two_origins():
    first, second, _ = (entry.strategy for entry in case_run("merged_rows").entries)
    assert trace_crossover(first, second).origins(0) == [[Source(0, 0), Source(1, 1)]]


def test_an_invalid_operation_is_marked_and_the_rest_go_on():
    run = history("-d 2 -x 2")
    assert "from 1 to 1" in run.steps[1].refusal
    assert [len(step.members) for step in run.steps] == [2, 2, 4]
    assert [str(operation) for operation in run.operations_run(2)] == ["-x 2"]


def test_an_edit_reuses_the_steps_before_it():
    before = history("-x 2 -o -d 1")
    after = before.replayed(parse_operations(["-x", "2", "-d", "1"]))
    assert after.steps[1] is before.steps[1]
    assert after.steps[2].names == ["a", "b", "child 1"]


def test_names_never_collide():
    assert distinct_names(["a", "a", "a (2)"]) == ["a", "a (3)", "a (2)"]
    assert history("-x 2", ["child 1", "b"]).steps[1].names[2:] == ["child 1'", "child 2"]


def test_each_step_has_its_sentence():
    run = history("-o -x 2 -d 3")
    assert [narrate(run, number) for number in range(4)] == [
        "The run starts with 2 strategies, with 4 distinct allocations.",
        "Ordered by fitness: the order did not change, and a is now individual 0, "
        "with a win rate of 58.3%.",
        "Crossed a and b, adding child 1 and child 2 as individuals 2 and 3.",
        "Dropped b, child 1 and child 2 from the end. The population no longer plays 2 of its "
        "allocations.",
    ]


def test_a_run_too_large_to_keep_is_marked_before_the_work():
    crowd = History.start(roster(GAME, ["a"] * 10_000, [A] * 10_000))
    steps = crowd.replayed(parse_operations(["-d", "1"] * 520)).steps
    assert "5,000,000 individuals" in steps[-1].refusal
    wide = Strategy((allocation, 1) for allocation in naive.all_allocations(4, 10))
    run = History.start(roster(GAME, ["a"] * 100, [wide] * 100)).replayed(
        parse_operations(["-x", "100"])
    )
    assert "2,000,000 rows" in run.steps[1].refusal
