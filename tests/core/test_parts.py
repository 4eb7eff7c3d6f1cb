"""A compiled program, examined part by part."""

import re
from dataclasses import replace

import pytest

from blotto_check.mistakes import BY_ID, MISTAKES
from blotto_check.program.ga import ASSIGNMENT
from blotto_check.program.ga.inputs import input_of
from blotto_check.program.ga.search import prepared_run
from blotto_check.program.tester import ProgramTester, running
from blotto_check.report.as_html import report_html
from blotto_check.report.as_json import report_json
from blotto_check.report.as_text import report_text
from blotto_check.report.outline import compared_outputs, summary, tally
from tests.programs import GA_SOURCE, check_program, diagnose, shell_program
from tests.support import CASES, RUN_CASES, case_arguments, case_output, student_output


def faults(report):
    return {p.name: p.status for p in report.parts if p.status not in ("pass", "skipped")}


def part(report, name):
    return next(each for each in report.parts if each.name == name)


def line_of(comment):
    lines = GA_SOURCE.read_text().splitlines()
    return f"blotto_ga.c:{next(n for n, line in enumerate(lines, 1) if comment in line)}"


def test_the_c_program_is_right_without_faults(ga):
    program = ga()
    with running() as runner:
        for case in set(RUN_CASES) - {"all_parents"}:
            outcome = runner.run([str(program), *case_arguments(case)], CASES / case, 20)
            assert outcome.output == case_output(case), case


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "harmless_choices"),
    [(0, "ties-reversed"), (2, "ties-shuffled,plays-itself")],
)
def test_a_right_program_is_never_blamed(ga, seed, harmless_choices):
    found = diagnose(ga(harmless_choices), seed=seed)
    assert (found.verdict, faults(found), found.wrong, found.remarks) == ("match", {}, 0, ())


def test_the_c_program_has_every_mistake():
    source = GA_SOURCE.read_text()
    assert [each.id for each in MISTAKES if f'"{each.id}"' not in source] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mistake", "expected"),
    [
        ("last-line-doubled", {"reading": "fail"}),
        ("first-row-only", {"reading": "fail", "crossover": "blocked"}),
        ("adjacent-pairs", {"crossover": "fail"}),
        ("comparator-truncated", {"order": "fail"}),
    ],
)
def test_one_mistake_fails_one_part(ga, mistake, expected):
    found = diagnose(ga(mistake))
    assert (found.mistakes, faults(found), found.unexplained) == ([mistake], expected, 0)
    assert [each.id for each in part(found, next(iter(expected))).mistakes] == [mistake]


@pytest.mark.slow
@pytest.mark.parametrize(
    "planted",
    [
        "last-line-dropped file-order tail-not-crossed not-merged stale-total",
        "integer-weights both-way-pairs integer-halves worst-first raw-weights",
    ],
)
def test_any_number_are_named_each_with_an_input_that_needs_it(ga, planted):
    planted = set(planted.split())
    found = diagnose(ga(*planted))
    assert (set(found.mistakes), found.unexplained) == (planted, 0)
    for named in (each for result in found.parts for each in result.mistakes):
        run = prepared_run(named.example.test_run.input).run
        printed = named.example.test_run.outcome.output
        assert (
            printed == student_output(run, *planted) != student_output(run, *planted - {named.id})
        )
        assert named.example.expected == student_output(run)
        assert run.row_count <= 6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "failing"),
    [
        ("unknown-weight-cap", "reading"),
        ("unknown-last-opponent", "order"),
        ("hangs-in-order", "order"),
    ],
)
def test_an_unknown_fault_fails_one_part_and_is_not_named(ga, fault, failing):
    found = check_program(ga(fault), seconds=0.3) if "hangs" in fault else diagnose(ga(fault))
    assert (found.mistakes, faults(found)) == ([], {failing: "fail", "sequence": "blocked"})
    assert f"not name the mistake behind {found.wrong} of these" in tally(found)
    assert part(found, failing).example.test_run.input.part == failing
    # Only a hang in -o leaves nothing of a sequence to judge.
    assert ("could not test" in part(found, "sequence").detail) == ("hangs" in fault)
    assert part(found, failing).causes == ("hang" if "hangs" in fault else "unknown",)


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault",
    [
        "evens-together",
        "needs-final-newline",
        "not-merged:2",
        "values-ignored",
        "later-opponents-only",
        "fitness-not-reset",
        "drop-keeps-n",
        "drop-off-by-one",
        "drop-off-by-one:2",
    ],
)
def test_a_mistake_explains_every_output(ga, fault):
    found = diagnose(ga(fault))
    assert (found.mistakes, found.unexplained) == ([fault.partition(":")[0]], 0)
    assert list(faults(found).values()) == ["fail"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "mistakes"),
    [
        ("first-count-only", ["first-count-only"]),
        ("first-count-only:2", ["first-count-only"]),
        ("unknown-first-and-last", []),
        ("unknown-larger-weight", []),
    ],
)
def test_a_wrong_comparison_or_merge_of_rows_is_charged_once(ga, fault, mistakes):
    found = diagnose(ga(fault))
    assert (found.mistakes, found.having("fail")) == (mistakes, ["reading"])
    assert found.having("blocked") == (["sequence"] if fault == "unknown-first-and-last" else [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("unknown", "known"),
    [
        ("unknown-third-row", ["children-swapped"]),
        ("unknown-moved-weight", ["tail-dropped"]),
        ("unknown-last-opponent", ["worst-first"]),
        ("unknown-weight-cap", ["file-order", "tail-not-crossed", "draw-as-loss"]),
        ("unknown-ninth-unscored", ["values-ignored"]),
        # It leans like later-opponents-only.
        ("unknown-position-bonus", []),
        # Every row's number is one less, so the children look swapped.
        ("unknown-first-line-lost", []),
    ],
)
def test_an_unknown_fault_neither_hides_nor_invents_a_known_one(ga, unknown, known):
    found = diagnose(ga(unknown, *known))
    assert found.mistakes == known
    assert "unknown" in part(found, found.having("fail")[0]).causes


@pytest.mark.slow
def test_an_unknown_crossover_is_drawn_on_its_smallest_input_and_described_truly(ga):
    found = diagnose(ga("unknown-moved-weight"))
    crossover = part(found, "crossover")
    assert (faults(found)["crossover"], crossover.causes) == ("fail", ("unknown",))
    assert prepared_run(crossover.example.test_run.input).run.row_count == 4
    drawn = []
    assert "<svg/>" in "".join(report_html(found, lambda birth: drawn.append(birth) or "<svg/>"))
    assert [[parent.name for parent in each.children[0].parents] for each in drawn] == [["a", "b"]]
    text = " ".join(report_text(found).split())
    for said in ("wrong weight", "the rows come from a and b", "c.in is not crossed"):
        assert said in text

    # It is wrong on the population of 122 too, but not only there.
    crossover = part(diagnose(ga("unknown-child-weight")), "crossover")
    assert re.fullmatch(r"Wrong on (\d+) of \1 inputs.", crossover.detail)
    assert "122" not in " ".join(crossover.facts)


def test_causes_and_reviews_are_in_every_form_of_the_report(ga):
    found = diagnose(ga("four-decimals"))
    printing = replace(part(found, "printing"), review="It is <odd>.")
    found = replace(found, parts=(printing,))
    assert "(format) (needs review)" in report_text(found)
    assert "A person must check this part: It is <odd>." in report_text(found)
    html = "".join(report_html(found))
    assert "<code>format</code> <b>Needs review.</b>" in html
    assert "It is &lt;odd&gt;." in html
    (shown,) = report_json(found)["parts"]
    assert (shown["causes"], shown["review"]) == (("format",), "It is <odd>.")


def test_two_that_fit_are_told_apart_by_a_further_run(ga):
    # With a parent of one row, every other row is in the tail.
    few = [ASSIGNMENT.inputs(0)[0], input_of(BY_ID["copies-parents"].example)]
    for mistake in ("copies-parents", "tail-not-crossed"):
        program = ga(mistake)
        with running() as runner:
            tester = ProgramTester(runner, program, ASSIGNMENT)
            test_runs = list(map(tester.attempt, few))
            assert ASSIGNMENT.make_report(test_runs, tester.attempt).mistakes == [mistake]
    undecided = ASSIGNMENT.make_report(test_runs, None)
    assert undecided.mistakes == []
    assert "copies-parents or tail-not-crossed" in part(undecided, "crossover").facts[0]


def test_fussy_reading_is_only_a_remark(ga):
    found = diagnose(ga("strict-lines"))
    assert (found.verdict, faults(found)) == ("match", {})
    for remark, cause in zip(found.remarks, ["CRLF", "blanks", "2.in"], strict=True):
        assert cause in remark


@pytest.mark.parametrize(
    ("fault", "verdict", "cause"),
    [("no-spaces", "format", "format"), ("returns-one", "mismatch", "exit-status")],
)
def test_how_a_right_population_is_printed_fails_only_printing(ga, fault, verdict, cause):
    found = diagnose(ga(fault))
    assert (found.verdict, faults(found)) == (verdict, {"printing": "fail"})
    assert part(found, "printing").causes == (cause,)


@pytest.mark.slow
def test_bad_input_fails_on_a_crash_or_a_hang(ga, few_inputs):
    few_inputs.append("bad-input")
    found = check_program(ga("crashes-on-negative", "hangs-on-letters"), seconds=0.3)
    assert (found.verdict, faults(found)) == ("match", {"bad-input": "fail"})
    assert part(found, "bad-input").facts == (
        "Given a letter for a weight, your program did not finish within 0.3 s and was stopped.",
        "Given -d with a negative count, your program crashed (segmentation fault).",
    )


@pytest.mark.slow
def test_valgrinds_findings_have_their_source_lines(ga, few_inputs):
    found = check_program(ga("leak", "use-after-free", valgrind=True))
    assert (found.verdict, faults(found)) == ("match", {"memory": "fail"})
    leak = f"You do not free all of the memory that you allocate at {line_of('the rows */')}"
    assert part(found, "memory").facts == (
        "You read memory that is outside your arrays, or already freed (valgrind says "
        f'"Invalid read of size 4") at {line_of("the stale read")}, in main.',
        f"{leak}, in add, called at {line_of('add(&children[')}, in cross.",
    )


@pytest.mark.slow
def test_a_crash_fails_its_own_part_and_valgrind_gives_its_line(ga, few_inputs):
    found = check_program(ga("crashes-in-crossover", valgrind=True))
    assert faults(found) == {"crossover": "fail", "sequence": "blocked", "memory": "blocked"}
    assert part(found, "crossover").causes == ("crash",)
    assert line_of("the crash") in part(found, "memory").facts[0]


@pytest.mark.slow
def test_a_crash_in_the_clean_up_is_put_down_to_memory(ga, few_inputs):
    found = check_program(ga("frees-twice", valgrind=True))
    assert (found.verdict, found.having("fail")) == ("mismatch", ["memory"])
    assert line_of("the second free") in part(found, "memory").facts[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "failing", "cause"),
    [
        ("unknown-byte-order", "reading", "counts above 255"),
        ("unknown-fixed-array", "crossover", "a population of 122"),
    ],
)
def test_a_fault_that_needs_a_large_input_is_found(ga, fault, failing, cause):
    found = diagnose(ga(fault))
    assert faults(found) == {failing: "fail"}
    assert f"Your program goes wrong with {cause}." in part(found, failing).facts


@pytest.mark.slow
def test_a_fixed_array_of_rows_is_shown_with_the_whole_file_that_breaks_it(ga):
    found = check_program(ga("unknown-fixed-rows"))
    assert (faults(found), part(found, "reading").causes) == ({"reading": "fail"}, ("crash",))
    ((_, text),) = part(found, "reading").example.test_run.input.files
    shown = "".join(report_html(found))
    assert (text.count("\n") > 100, text.rstrip() in shown) == (True, True)
    assert "Your program printed nothing." in shown


@pytest.mark.slow
def test_a_fault_of_format_does_not_hide_the_row_that_is_wrong(ga):
    (named,) = part(diagnose(ga("no-spaces", "drop-ignored")), "drop").mistakes
    lines = compared_outputs(named.example)
    assert any(ours and ours != theirs for ours, _, theirs, _ in lines)
    assert [bool(line.yours_remark) for line in lines] == [not line.expected for line in lines]


def test_a_script_skips_memory_and_says_why(ga, tmp_path, few_inputs):
    memory = part(check_program(shell_program(tmp_path, f'exec "{ga()}" "$@"')), "memory")
    assert (memory.status, "script" in memory.detail) == ("skipped", True)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("", "prints nothing. Is it still the starter code?"),
        ("echo TODO", "prints 'TODO' for every input. Is it still the starter code?"),
        ('echo "INDIVIDUAL $#"', "headings but no rows. Is it still the starter code?"),
    ],
)
def test_a_program_that_does_no_work_is_told_so(line, said, tmp_path):
    found = diagnose(shell_program(tmp_path, line))
    assert summary(found).endswith(said)
    assert (found.having("fail"), found.having("pass"), found.mistakes) == (["printing"], [], [])


def test_unwritten_operations_are_starter_code(ga):
    found = diagnose(ga("order-ignored", "cross-ignored", "drop-ignored"))
    assert "starter code" in summary(found)
    assert found.having("fail") == ["drop", "crossover", "order"]
    assert found.having("blocked") == ["sequence"]


def test_running_out_of_time_earns_no_pass(ga):
    with running() as runner:
        found = ProgramTester(runner, ga(), ASSIGNMENT, budget=1e-9).check_program(0)
    assert (found.verdict, found.having("pass")) == ("undecided", [])
