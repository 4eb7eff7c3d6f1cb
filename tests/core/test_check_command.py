import io
import json
import re
import shutil
import subprocess
import sys

import pytest

from blotto_cli import blotto_lab
from tests.programs import shell_program
from tests.support import (
    CASES,
    ROOT,
    case_arguments,
    case_output,
    case_run,
    in_process,
    student_output,
)

ARGUMENTS = case_arguments("handout_2")


@pytest.fixture
def printed_by(capsys, monkeypatch):
    """The exit status and stdout of `blotto-lab check`, run in this process."""

    def run(*arguments, cwd=CASES / "handout_2", stdin=b""):
        monkeypatch.chdir(cwd)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return in_process(blotto_lab.main, capsys, "check", *arguments)[:2]

    return run


@pytest.fixture
def check(printed_by):
    def run(*arguments, **options):
        status, printed = printed_by("--json", *arguments, **options)
        return status, json.loads(printed)

    return run


@pytest.mark.parametrize(
    ("text", "status", "verdict", "mistakes"),
    [
        (case_output("handout_2"), 0, "match", []),
        (case_output("handout_2").replace(", ", ","), 1, "format", []),
        (student_output(case_run("handout_2"), "worst-first"), 1, "mismatch", ["worst-first"]),
    ],
    ids=["match", "format", "mismatch"],
)
def test_output_on_stdin(check, text, status, verdict, mistakes):
    found, report = check("--output", "-", "--", *ARGUMENTS, stdin=text.encode())
    assert (found, report["verdict"], report["mistakes"]) == (status, verdict, mistakes)


def test_the_report_in_words(printed_by):
    text = student_output(case_run("all_parents"), "weights-normalised").encode()
    words = ["--output", "-", "--", *case_arguments("all_parents")]
    _, printed = printed_by(*words, cwd=CASES / "all_parents", stdin=text)
    assert "[4, 2, 2, 2] 4.000    [4, 2, 2, 2] 0.667  wrong weight" in printed
    assert "Your program turns weights into probabilities. It should keep" in printed


@pytest.mark.parametrize(
    "arguments",
    [
        ["--output", "-"],
        ["--program", "missing"],
        ["--program", CASES / "handout_1" / "a.in"],
        ["--output", "-", "--assignment", "equilibrium"],
    ],
)
def test_bad_input_is_no_verdict(arguments, printed_by, tmp_path):
    assert printed_by(*arguments, cwd=tmp_path) == (2, "")


@pytest.mark.slow
def test_a_right_program_passes_every_part(check, ga, tmp_path):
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
def test_a_failed_part_keeps_the_verdict_but_not_the_word_match(check, ga, tmp_path, few_inputs):
    few_inputs.append("bad-input")
    status, report = check("--program", ga("crashes-on-negative"), cwd=tmp_path)
    assert (status, report["verdict"], report["failure"]) == (0, "match", None)
    assert report["summary"] == "Your required outputs are right, but the bad-input part fails."
    assert report["command"].endswith("-d -1")
    assert report["parts"][-1]["detail"].startswith("Valgrind is not installed.")


@pytest.mark.slow
def test_each_mistakes_input_is_saved(check, ga, tmp_path):
    faults = ["tail-not-crossed", "by-score", "stale-total"]
    status, report = check("--program", ga(*faults), cwd=tmp_path)
    assert (status, report["mistakes"], report["unexplained"]) == (1, faults, 0)
    assert report["first_difference"]["individual"] == 3
    saved = tmp_path / report["saved"]
    assert (saved / "command.txt").read_text().strip() == report["command"]
    for folder in (saved, saved / "by-score", saved / "stale-total"):
        words = (folder / "command.txt").read_text().split()[1:]
        right = subprocess.run([ga(), *words], cwd=folder, capture_output=True)
        yours = (folder / "yours.txt").read_bytes()
        assert right.stdout == (folder / "expected.txt").read_bytes() != yours


@pytest.mark.slow
def test_the_report_in_the_students_manual_is_real(ga, printed_by, tmp_path):
    manual = (ROOT / "docs" / "students.md").read_text(encoding="utf-8")
    words, shown = re.search(r"```console\n\$ blotto-lab check (.*)\n([^`]*)```", manual).groups()
    shutil.copy(ga("drops-front"), tmp_path / "BlottoGA")
    status, printed = printed_by(*words.split(), cwd=tmp_path)
    assert (status, printed.replace(str(tmp_path.resolve()), "/home/you/hw")) == (1, shown)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("faults", "step"),
    [(["children-swapped"], 3), (["last-line-doubled", "descending-rows", "integer-weights"], 0)],
)
def test_the_first_wrong_step_is_found(check, ga, faults, step):
    status, report = check("--program", ga(*faults), "--", *ARGUMENTS)
    assert (status, report["step"], sorted(report["mistakes"])) == (1, step, sorted(faults))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "finding"),
    [
        ("kill -SEGV $$", "crashed"),
        ("sleep 60", "did not finish"),
        ("yes", "10 MB"),
        ("exit 3", "status 3"),
    ],
)
def test_crashes_and_hangs_are_findings(check, line, finding, tmp_path, few_inputs):
    program, timeout = shell_program(tmp_path, line), 0.1 if finding == "did not finish" else 20
    status, report = check("--program", program, "--timeout", timeout, cwd=tmp_path)
    assert (status, report["verdict"]) == (1, "mismatch")
    assert finding in report["failure"]


@pytest.mark.slow
def test_an_unknown_order_is_not_put_down_to_other_mistakes(check, printed_by, ga):
    case = "diagnosis/wrong_weights"
    program, words, folder = ga("unknown-equal-weights"), case_arguments(case), CASES / case
    # Some known mistakes give this one order too, but not the program's other outputs.
    first = words[: words.index("-o") + 1]
    ordered = subprocess.run([program, *first], cwd=folder, capture_output=True).stdout
    assert check("--output", "-", "--", *first, cwd=folder, stdin=ordered)[1]["mistakes"]
    _, report = check("--program", program, "--", *words, cwd=folder)
    assert (report["step"], report["mistakes"]) == (1, [])

    output = subprocess.run([program, *words], cwd=folder, capture_output=True).stdout
    text = " ".join(printed_by("--output", "-", "--", *words, cwd=folder, stdin=output)[1].split())
    assert "should not cross those two. The -o at operation 1 decides" in text
    assert not re.search("in -x|expected|child 1", text)
