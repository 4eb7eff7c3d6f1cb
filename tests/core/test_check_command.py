import json
import sys

import pytest

from tests.support import (
    CASES,
    ROOT,
    case_arguments,
    case_output,
    case_run,
    command,
    student_output,
)

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="the programs are shell scripts")
ARGUMENTS = case_arguments("handout_2")


def program(folder, line):
    path = folder / "their program"
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return path


def student(folder, bugs):
    return program(folder, f'exec "{sys.executable}" -S "{ROOT}/tests/student.py" {bugs} "$@"')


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


@pytest.mark.parametrize("arguments", [["--output", "-"], ["--program", "missing"]])
def test_bad_input_is_no_verdict(arguments, tmp_path):
    done = command("blotto-lab", "check", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, b"")


@posix_only
def test_a_right_program_passes(tmp_path):
    status, report = check("--program", student(tmp_path, "none"), cwd=tmp_path)
    assert (status, report["verdict"]) == (0, "match")
    assert report["runs"] > 100


@posix_only
@pytest.mark.parametrize("bugs", ["tail-not-crossed", "stale-total", "not-merged,by-score"])
def test_a_wrong_program_is_shrunk_saved_and_named(bugs, tmp_path):
    status, report = check("--program", student(tmp_path, bugs), cwd=tmp_path)
    assert (status, report["mistakes"]) == (1, bugs.split(","))
    saved = tmp_path / report["saved"]
    ours = command("BlottoGA", *report["command"].split()[1:], cwd=saved).stdout
    assert ours == (saved / "expected.txt").read_bytes() != (saved / "yours.txt").read_bytes()


@posix_only
def test_the_first_wrong_step_is_found(tmp_path):
    status, report = check("--program", student(tmp_path, "children-swapped"), "--", *ARGUMENTS)
    assert (status, report["step"], report["mistakes"]) == (1, 3, ["children-swapped"])


@posix_only
@pytest.mark.parametrize(
    ("line", "finding"),
    [("kill -SEGV $$", "crashed"), ("sleep 60", "hung"), ("yes", "10 MB"), ("exit 3", "status 3")],
)
def test_crashes_and_hangs_are_findings(line, finding, tmp_path):
    timeout = 0.3 if finding == "hung" else 20
    status, report = check("--program", program(tmp_path, line), "--timeout", timeout, cwd=tmp_path)
    assert (status, report["verdict"]) == (1, "mismatch")
    assert finding in report["failure"]
