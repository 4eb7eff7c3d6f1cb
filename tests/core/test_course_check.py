"""Checking outputs and programs under a course's own rules, and the public tests."""

import json
import random
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blotto_check.grading.marking import GradingOptions
from blotto_check.grading.record import parse_record
from blotto_check.grading.submissions import Submission
from blotto_check.mistakes.course import usual_variants
from blotto_check.mistakes.model import Model
from blotto_check.output.check import check_output
from blotto_check.output.children import check_children, parse_children
from blotto_check.output.examples import under_course
from blotto_check.output.replay import PreparedRun
from blotto_check.program.assignments import assignment_named
from blotto_check.program.ga.parts import VALID_PARTS
from blotto_check.program.ga.public_tests import public_test_files
from blotto_check.program.ga.robustness import is_invalid
from blotto_check.program.kit import kit_zip, parse_results
from blotto_check.report.as_json import report_json
from blotto_check.report.as_text import report_text
from blotto_core import BlottoError, Game
from blotto_core.course_ga.crossover import trace_crossover
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.formats.course_file import course_from_tables, format_course
from blotto_core.formats.exports import command_of, entry_files
from blotto_core.formats.transcript import parse_transcript
from blotto_core.roster import Entry
from tests import naive, naive_rules
from tests.programs import GA_SOURCE, diagnose, folder_with, need, run_kit, write_submission
from tests.support import ROOT

GA_KEYS = ("crossover", "pairs", "decimals")
EVERYTHING = {"lead": 2, "streak": 2, "crossover": "halves", "pairs": "neighbours", "decimals": 5}
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="the script needs a POSIX shell")


def course_of(rules):
    ga = {key: value for key, value in rules.items() if key in GA_KEYS}
    return course_from_tables(
        {"ga": ga, "battle": dict(p for p in rules.items() if p[0] not in ga)}
    )


def switches(rules):
    """The compiler's flags that give blotto_ga.c these rules."""
    words = {"nobody": "TIES_NOBODY", "halves": "HALVES", "neighbours": "NEIGHBOURS"}
    return [
        f"-D{words[value]}"
        if isinstance(value, str)
        else f"-D{key.upper()}={str(value).strip('[]').replace(' ', '')}"
        for key, value in rules.items()
    ]


def compiled(folder, rules):
    subprocess.run(["cc", *switches(rules), "-o", folder / "ours", GA_SOURCE], check=True)
    return folder / "ours"


def checked(program, rules):
    return diagnose(program, course=course_of(rules))


def seeded_run(seed, rules, operations):
    rng, plays = random.Random(seed), naive.all_allocations(5, 10)
    entries = tuple(
        Entry(
            name, tuple((a, rng.randint(1, 30) / 7) for a in rng.sample(plays, rng.randint(2, 5)))
        )
        for name in "abcde"
    )
    game = Game([1, 2, 3, 4, 9], 10, course=course_of(rules))
    return Run(game, entries, parse_operations(operations.split()))


def output_of(run, rules):
    population = [naive.strategy(entry.rows) for entry in run.entries]
    operations = [(each.kind.value, each.count) for each in run.operations]
    return naive_rules.printed(
        naive_rules.run(run.game.values, population, operations, rules), rules
    )


def check(run, text):
    return check_output(run, parse_transcript(text, "out", run.game.battlefields))


def named(report):
    return [[each.id for each in group] for group in report.diagnosis.explanations]


@settings(max_examples=60, deadline=None)
@given(st.data())
def test_the_models_scores_follow_the_rules(data):
    values = data.draw(st.lists(st.integers(1, 9), min_size=2, max_size=4))
    rules, plays = (
        data.draw(naive_rules.battle_rules(values)),
        naive.all_allocations(len(values), 5),
    )
    plays = data.draw(st.lists(st.sampled_from(plays), min_size=2, max_size=6, unique=True))
    game = Game(values, 5, course=course_of(rules))
    prepared = PreparedRun(Run(game, (Entry("a", tuple((each, 1.0) for each in plays)),)))
    plays.sort()
    for objective in ("win", "score"):
        table = prepared.table(Model(game.course, by_points=objective == "score").scoring)
        assert table.tolist() == [
            [naive_rules.payoff(values, a, b, rules, objective) for b in plays] for a in plays
        ]


@pytest.mark.parametrize(
    ("rules", "mistakes"),
    [
        ({"crossover": "halves"}, ["published-crossover"]),
        ({"pairs": "neighbours"}, ["published-pairs"]),
        ({"streak": 2}, ["published-battle"]),
        (EVERYTHING, ["published-crossover", "published-pairs", "published-battle"]),
    ],
    ids=str,
)
def test_an_output_by_the_published_rules_is_told_just_that(rules, mistakes):
    run = seeded_run(3, rules, "-o -x 3 -o -d 2")
    right = check(run, output_of(run, rules))
    assert right.verdict == "match"
    assert named(check(run, output_of(run, {}))) == [mistakes]


def test_decimals_are_the_courses():
    run = seeded_run(0, {"decimals": 5}, "")
    report = check(run, output_of(run, {}))
    assert report.verdict == "format"
    assert "3 is the published rule" in report.transcript.format_differences[0]
    weight = run.strategies[0][0][1]
    report = check(
        run, output_of(run, {"decimals": 5}).replace(f"{weight:.5f}", f"{weight + 2e-5:.5f}", 1)
    )
    assert report.verdict == "mismatch"
    assert f"{weight + 2e-5:.5f}  wrong weight" in report_text(report)


def test_children_and_their_picture_follow_the_course():
    rules = {"crossover": "halves", "pairs": "neighbours"}
    run = seeded_run(1, rules, "-x 4")
    parents = replace(run, entries=run.entries[1:3])
    birth = trace_crossover(*parents.strategies)

    def compared(followed):
        return check_children(
            parents, birth, parse_children(output_of(run, followed), "", run.game)
        )

    assert (compared(rules).faults, compared(rules).positions) == (0, (7, 8))
    assert named(compared({"pairs": "neighbours"})) == [["published-crossover"]]
    drawn = check(run, output_of(run, {"pairs": "neighbours"})).birth.birth
    ours = naive_rules.children(*(dict(each.rows) for each in run.strategies[:2]), rules)
    assert [dict(child.rows) for child in drawn.children] == ours


def test_advice_and_examples_follow_the_course():
    rules = EVERYTHING | {"lead": [1, 2, 1, 2]}
    course = course_of(rules)
    mistakes = {each.id: under_course(each, course) for each in usual_variants(course)}
    for mistake in mistakes.values():
        assert mistake.example.game.course == course
        for word in ("even", "odd", "every pair", "2.500 "):
            assert f" {word} " not in f" {mistake.should} {mistake.where}" or "split" in mistake.id
    for name in ("published-crossover", "published-pairs", "published-battle"):
        run = mistakes[name].example
        assert output_of(run, rules) != output_of(run, {"decimals": 5})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "failing", "mistake"),
    [
        ({"lead": 2}, "order", "published-battle"),
        ({"lead": [1, 3, 2, 1, 1, 4]}, "order", "published-battle"),
        ({"ratio": 1.1}, "order", "published-battle"),
        ({"ratio": [3, 1.5]}, "order", "published-battle"),
        ({"streak": 3}, "order", "published-battle"),
        ({"first_to": 20}, "order", "published-battle"),
        ({"crossover": "halves"}, "crossover", "published-crossover"),
        ({"pairs": "neighbours"}, "crossover", "published-pairs"),
        ({"decimals": 1}, "printing", "published-decimals"),
    ],
    ids=str,
)
def test_this_years_program_passes_and_last_years_is_told_why_not(
    ga, tmp_path, rules, failing, mistake
):
    last_years = ga("ties-reversed")
    right = checked(compiled(tmp_path, rules), rules)
    assert (right.verdict, right.having("pass"), right.remarks) == (
        "match",
        [*VALID_PARTS, "bad-input"],
        (),
    )
    assert assignment_named("ga", course_of(rules)).warnings(0) == []
    wrong = checked(last_years, rules)
    assert (wrong.having("fail"), wrong.mistakes, wrong.unexplained) == ([failing], [mistake], 0)
    assert wrong.having("blocked") == []
    assert report_json(wrong)["rules"] == course_of(rules).sentences


@pytest.mark.parametrize(
    "rules", [{}, EVERYTHING, {"lead": [1, 2, 1, 2], "pairs": "neighbours"}], ids=str
)
def test_a_right_program_finishes_the_run_that_is_watched_for_leaks(rules, tmp_path):
    need("cc")
    inputs = assignment_named("ga", course_of(rules)).inputs(0)
    (watched,) = [each for each in inputs if each.part == "memory" and not is_invalid(each)]
    words, folder = [compiled(tmp_path, rules), *watched.arguments], folder_with(watched.files).name
    printed = subprocess.check_output(words, cwd=folder, text=True)
    # Seven files, less one of the children of three parents.
    assert printed.count("INDIVIDUAL") == (10 if rules else 12)
    # The first two have 45 rows and 2, and one pair of them merges in a child.
    crossed = subprocess.check_output(words[: words.index("-d")], cwd=folder, text=True)
    assert sum(each.count("[") for each in crossed.split("INDIVIDUAL")[-2:]) == 46


@pytest.mark.slow
def test_one_forgotten_rule_is_found_beside_ordinary_mistakes(ga, tmp_path):
    rules = {"first_to": 20, "ties": "nobody", "crossover": "halves"}
    ga("halves:2", "drops-front")
    found = checked(compiled(tmp_path, {"first_to": 20, "crossover": "halves"}), rules)
    assert (found.mistakes, found.unexplained) == (["drops-front", "halves", "published-battle"], 0)
    assert "puts the middle row of a parent into its front half" in report_text(found)


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ({"ties": "nobody"}, 'ties = "nobody" changes no winner'),
        ({"lead": [1, 2, 1], "streak": 3}, "the course's streak"),
    ],
)
def test_a_rule_that_no_input_can_tell_is_warned_of(
    rules, said, tmp_path, run_here, few_inputs, monkeypatch
):
    # No run tells these rules, so the search always goes to its end.
    monkeypatch.setattr(sys.modules["blotto_check.program.ga.inputs"], "_RUNS_SEARCHED", 60)
    (tmp_path / "course.toml").write_text(format_course(course_of(rules)))
    done = run_here("tests", "--out", "out", "--course", "course.toml")
    (warning,) = [line for line in done.stderr.decode().splitlines() if "making" not in line]
    assert (done.returncode, said in warning) == (0, True)


@needs_sh
@pytest.mark.slow
def test_this_years_program_gets_100_and_a_new_course_grades_again(ga, tmp_path, grade_here):
    ga()
    (tmp_path / "course.toml").write_text(format_course(course_of(EVERYTHING)))
    write_submission(tmp_path / "work" / "new", [], " ".join(["cc", *switches(EVERYTHING)]))
    write_submission(tmp_path / "work" / "old", [])
    grades, _ = grade_here("--course", "course.toml", "work")
    assert [(row["total"], row["mistakes"].split()) for row in grades.values()] == [
        ("100", []),
        ("50", [f"published-{each}" for each in ("decimals", "crossover", "pairs", "battle")]),
    ]
    kept = parse_record((tmp_path / "out" / ".records" / "old.json").read_bytes(), "old")
    assert kept.report.course == course_of(EVERYTHING)
    shutil.rmtree(tmp_path / "work" / "new")
    assert grade_here("work")[0]["old"]["total"] == "100"


def test_the_resume_key_changes_with_a_rule_that_changes_no_input(tmp_path):
    options = GradingOptions("ga", "make", 0, 5)
    other = replace(options, course=course_of({"decimals": 4}))
    assert options.key(Submission("ada", tmp_path)) != other.key(Submission("ada", tmp_path))


@pytest.mark.slow
def test_check_takes_the_course_in_each_of_its_forms(ga, tmp_path, run_here, few_inputs):
    last_years, run = ga(), seeded_run(3, EVERYTHING, "-o -x 3")
    files = {"course.toml": format_course(run.game.course), "printed": output_of(run, EVERYTHING)}
    for name, text in (entry_files(run.entries) | files).items():
        (tmp_path / name).write_text(text)

    def report(*words):
        return json.loads(run_here("check", "--json", "--course", "course.toml", *words).stdout)

    own, program = ("--", *command_of(run).arguments), compiled(tmp_path, EVERYTHING)
    for words in (
        ("--output", "printed", *own),
        ("--program", program, *own),
        ("--program", program),
    ):
        assert report(*words)["verdict"] == "match"
    assert report("--program", last_years, *own)["mistakes"] == ["published-battle"]


@needs_sh
@pytest.mark.slow
def test_the_kits_results_carry_the_course(ga, tmp_path):
    rules = {"lead": [1, 2, 3], "crossover": "halves"}
    assignment = assignment_named("ga", course_of(rules))
    ga()
    inputs = assignment.inputs(0)[::3]
    run_kit(kit_zip(assignment, inputs), tmp_path, compiled(tmp_path, {"lead": [1, 2, 3]}))
    found = parse_results((tmp_path / "blotto-results.txt").read_bytes(), "results").report()
    assert (found.course, found.mistakes) == (course_of(rules), ["published-crossover"])
    assert found.having("fail") == ["crossover"]


def test_version_2_results_with_a_course_open():
    text = (ROOT / "tests" / "fixtures" / "results_v2_course.txt").read_text()
    found = parse_results(text, "results").report()
    assert (found.course, found.mistakes) == (course_of({"decimals": 2}), ["published-decimals"])
    for damage in ('"decimals":9', '"decimals":', '"digits":2'):
        with pytest.raises(BlottoError, match="line 2: this line is damaged"):
            parse_results(text.replace('"decimals":2', damage), "results")


def test_the_equilibrium_assignment_keeps_the_published_rules():
    assignment = assignment_named("equilibrium", course_of({"streak": 2}))
    assert assignment.course == course_of({})
    assert "keeps the published rules" in assignment.warnings(0)[0]


def test_public_tests_have_the_rules_outputs_and_no_ties():
    files = public_test_files(course_of(EVERYTHING), 5)
    folders = [name.removesuffix("/command.txt") for name in files if name.endswith("command.txt")]
    assert {name.partition("-")[2] for name in folders} == set(VALID_PARTS)
    for folder in folders:
        words = files[f"{folder}/command.txt"].split()[1:]
        names = [word for word in words if word.endswith(".in")]
        values = list(map(int, words[: words.index(names[0])]))
        operations = [
            (o.kind.value, o.count) for o in parse_operations(words[len(values) + len(names) :])
        ]
        lines = (
            [line.split() for line in files[f"{folder}/{name}"].splitlines()] for name in names
        )
        people = [
            naive.strategy((tuple(map(int, x[1:])), float(x[0])) for x in each) for each in lines
        ]
        for operation in operations:
            after = naive_rules.run(values, people, [operation], EVERYTHING)
            if operation[0] == "-o":
                assert after == naive_rules.run(values, people[::-1], [operation], EVERYTHING)
            people = after
        assert naive_rules.printed(people, EVERYTHING) == files[f"{folder}/expected.txt"]


@needs_sh
@pytest.mark.slow
def test_the_public_tests_script_runs_a_compiled_program(
    compiled_ga, tmp_path, run_here, few_inputs
):
    few_inputs += ["order", "sequence"]
    (tmp_path / "rules.toml").write_text(format_course(course_of(EVERYTHING)))
    count = run_here("tests", "--out", "our tests", "--course", "rules.toml").stdout.split()[1]

    def run(program):
        return subprocess.run(
            ["sh", "our tests/run.sh", program], cwd=tmp_path, capture_output=True
        )

    done = run(compiled(tmp_path, EVERYTHING).name)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, count + b" passed, 0 failed.")
    done = run(compiled(tmp_path, EVERYTHING | {"streak": 0}))
    failed = {line[4:].split(b":")[0] for line in done.stdout.splitlines() if b"FAILED" in line}
    assert (done.returncode, failed) == (1, {b"order", b"sequence"})
    assert b"< [1, 3] 1.00000\n---\n> [1, 3] 1.000\n" in run(compiled_ga).stdout
    assert run("missing").returncode == 2


def test_public_tests_replace_only_what_we_wrote(tmp_path, run_here, few_inputs):
    def write(*words):
        return run_here("tests", "--out", ".", *words)

    def texts():
        paths = (path for path in tmp_path.rglob("[!.]*") if path.is_file())
        return {path.relative_to(tmp_path).as_posix(): path.read_text() for path in paths}

    (tmp_path / "run.sh").write_text("mine")
    assert (write().returncode, texts()) == (2, {"run.sh": "mine"})
    (tmp_path / "run.sh").rename(tmp_path / "notes.txt")
    assert (write().returncode, write("--seed", "1").returncode) == (0, 0)
    assert texts() == public_test_files(seed=1) | {"notes.txt": "mine"}
    (tmp_path / "001-reading" / "a.in").write_text("edited")
    before, done = texts(), write()
    assert (done.returncode, b"nothing was written" in done.stderr, texts()) == (2, True, before)
