import json

import pytest

from tests.programs import shell_program
from tests.support import (
    CASES,
    case_arguments,
    case_output,
    case_run,
    command,
    student_output,
)

ARGUMENTS = case_arguments("handout_2")


def check(*arguments, cwd=CASES / "handout_2", stdin=b""):
    done = command("blotto-lab", "check", "--json", *arguments, cwd=cwd, stdin=stdin)
    return done.returncode, json.loads(done.stdout)


@pytest.mark.parametrize(
    ("text", "status", "verdict", "mistakes"),
    [
        (case_output("handout_2"), 0, "match", []),
        (case_output("handout_2").replace(", ", ","), 1, "format", []),
        (student_output(case_run("handout_2"), "worst-first"), 1, "mismatch", ["worst-first"]),
    ],
    ids=["match", "format", "mismatch"],
)
def test_output_on_stdin(text, status, verdict, mistakes):
    found, report = check("--output", "-", "--", *ARGUMENTS, stdin=text.encode())
    assert (found, report["verdict"], report["mistakes"]) == (status, verdict, mistakes)


def test_the_report_in_words():
    text = student_output(case_run("all_parents"), "weights-normalised").encode()
    words = ["check", "--output", "-", "--", *case_arguments("all_parents")]
    printed = command("blotto-lab", *words, cwd=CASES / "all_parents", stdin=text).stdout.decode()
    assert "[4, 2, 2, 2] 4.000    [4, 2, 2, 2] 0.667  wrong weight" in printed
    assert "weights-normalised: Weights are turned into probabilities" in printed


@pytest.mark.parametrize(
    "arguments",
    [
        ["--output", "-"],
        ["--program", "missing"],
        ["--program", CASES / "handout_1" / "a.in"],
        ["--output", "-", "--assignment", "equilibrium"],
    ],
)
def test_bad_input_is_no_verdict(arguments, tmp_path):
    done = command("blotto-lab", "check", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, b"")


@pytest.mark.slow
def test_a_right_program_passes_every_part(ga, tmp_path):
    status, report = check("--program", ga("ties-shuffled", valgrind=True), cwd=tmp_path)
    assert (status, report["verdict"], report["summary"]) == (
        0,
        "match",
        "Match: every part passes.",
    )
    names = ["reading", "printing", "drop", "crossover", "order", "sequence", "bad-input", "memory"]
    assert [(p["name"], p["status"], p["mistakes"]) for p in report["parts"]] == [
        (name, "pass", []) for name in names
    ]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_failed_part_keeps_the_verdict_but_not_the_word_match(ga, tmp_path):
    status, report = check("--program", ga("crashes-on-negative"), cwd=tmp_path)
    assert (status, report["verdict"], report["failure"]) == (0, "match", None)
    assert report["summary"] == "The required outputs are right, but bad-input fails."
    assert report["command"].endswith("-d -1")
    assert report["parts"][-1]["detail"] == "Valgrind is not installed."


@pytest.mark.slow
def test_each_mistakes_input_is_saved(ga, tmp_path):
    faults = ["tail-not-crossed", "by-score", "stale-total"]
    status, report = check("--program", ga(*faults), cwd=tmp_path)
    assert (status, report["mistakes"], report["unexplained"]) == (1, faults, 0)
    assert report["first_difference"]["individual"] == 3
    saved = tmp_path / report["saved"]
    assert (saved / "command.txt").read_text().strip() == report["command"]
    for folder in (saved, saved / "by-score", saved / "stale-total"):
        ours = command("BlottoGA", *(folder / "command.txt").read_text().split()[1:], cwd=folder)
        yours = (folder / "yours.txt").read_bytes()
        assert ours.stdout == (folder / "expected.txt").read_bytes() != yours


@pytest.mark.slow
def test_the_report_on_a_program_in_words(ga, tmp_path):
    done = command("blotto-lab", "check", "--program", ga("tail-not-crossed"), cwd=tmp_path)
    text = " ".join(done.stdout.decode().split())
    assert "passes the course's own unit test, which crosses 3 rows with 2" in text
    assert "$ ./BlottoGA 1 1 a.in b.in c.in -x 2 a.in: 1 0 2 / 1 1 1" in text
    assert text.endswith("Mismatch: crossover fails; sequence is blocked.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("faults", "step"),
    [(["children-swapped"], 3), (["last-line-doubled", "descending-rows", "integer-weights"], 0)],
)
def test_the_first_wrong_step_is_found(ga, faults, step):
    status, report = check("--program", ga(*faults), "--", *ARGUMENTS)
    assert (status, report["step"], sorted(report["mistakes"])) == (1, step, sorted(faults))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "finding"),
    [("kill -SEGV $$", "crashed"), ("sleep 60", "hung"), ("yes", "10 MB"), ("exit 3", "status 3")],
)
def test_crashes_and_hangs_are_findings(line, finding, tmp_path):
    program, timeout = shell_program(tmp_path, line), 0.1 if finding == "hung" else 20
    status, report = check("--program", program, "--timeout", timeout, cwd=tmp_path)
    assert (status, report["verdict"]) == (1, "mismatch")
    assert finding in report["failure"]
