"""The kit's script, run by a real shell, and the file that it writes."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from blotto_check.program.assignments import assignment_named
from blotto_check.program.ga.robustness import memory_result
from blotto_check.program.kit import kit_zip, parse_results
from blotto_core import BlottoError
from tests.programs import (
    EQUILIBRIUM_SOURCE,
    FORKS,
    GA_SOURCE,
    await_pids,
    check_program,
    is_alive,
    need,
    run_kit,
    shell_program,
)
from tests.support import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the kit needs a POSIX shell")
GA = assignment_named("ga")
TWO_INPUTS = [each for each in GA.inputs(0) if each.about in ("one row", "whole generations")]
FIXTURE = (ROOT / "tests" / "fixtures" / "results_v1.txt").read_text()


def results(folder):
    return parse_results((folder / "blotto-results.txt").read_bytes(), "results")


def gist(found):
    parts = [(p.name, p.status, p.detail, p.facts, [m.id for m in p.mistakes]) for p in found.parts]
    return found.verdict, found.wrong, found.unexplained, found.remarks, parts


@pytest.mark.slow
def test_the_kit_gives_the_same_report(ga, tmp_path):
    mistakes = ["last-line-dropped", "tail-not-crossed", "by-score"]
    program = ga(*mistakes, "leak", "crashes-on-negative", "strict-lines", valgrind=True)
    (folder := tmp_path / "my work").mkdir()
    shutil.copy(program, folder / "Blotto GA")
    assert run_kit(kit_zip(GA, GA.inputs(0)), folder, "Blotto GA").returncode == 0
    found = results(folder).report()
    assert found.mistakes == mistakes
    assert found.having("fail") == ["reading", "crossover", "order", "bad-input", "memory"]
    assert gist(found) == gist(check_program(program))
    assert {path.name for path in folder.iterdir()} == {
        "Blotto GA",
        "blotto-kit",
        "blotto-results.txt",
    }


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it needs a static C library")
def test_a_static_build_is_not_blamed_for_its_library(tmp_path, few_inputs):
    subprocess.run(["cc", "-static", "-o", program := tmp_path / "ga", GA_SOURCE], check=True)
    run_kit(kit_zip(GA, TWO_INPUTS), tmp_path, program)
    for found in (check_program(program), results(tmp_path).report()):
        assert (found.having("fail"), found.having("skipped")) == ([], ["memory"])
        assert "statically" in found.parts[-1].detail


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it needs LeakSanitizer and valgrind")
@pytest.mark.parametrize("compiler", ["cc -fsanitize=leak", "cc -fsanitize=address", "clang"])
def test_the_kit_finds_a_leak_however_the_program_was_built(compiler, tmp_path, monkeypatch):
    need("valgrind")
    need(compiler.split()[0])
    (tmp_path / "more.c").write_text("int more(int n) { return n; }")
    subprocess.run([*compiler.split(), "-g", "more.c", GA_SOURCE], cwd=tmp_path, check=True)
    monkeypatch.setenv("FAULTS", "leak")
    run_kit(kit_zip(GA, TWO_INPUTS), tmp_path, "a.out")
    reading, memory = results(tmp_path).test_runs
    assert reading.outcome.output == "INDIVIDUAL 0\n[1, 3] 1.000\n"
    facts = memory_result([memory], dies_elsewhere=False).facts
    (fact,) = (each for each in facts if "cross" in each)
    assert fact.startswith("You do not free all") and re.search("in add, called .*in cross", fact)


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize(
    ("line", "failure"),
    [
        (FORKS.replace("setsid ", "") + "\nsleep 60", "did not finish within 1 s and was stopped"),
        ("exec yes", "printed more than 10 MB and was stopped"),
        (
            "printf 'end\\n\\377\\000'; echo no >&2; exit 3",
            "ended with exit status 3 and the message 'no'",
        ),
    ],
    ids=["hang", "flood", "refusal"],
)
def test_the_script_stops_what_it_must(shell, line, failure, tmp_path):
    program = shell_program(tmp_path, line.format(tmp_path))
    run_kit(kit_zip(replace(GA, seconds=1), GA.inputs(0)[:2]), tmp_path, program, shell)
    first, second = (test_run.outcome for test_run in results(tmp_path).test_runs)
    assert (first.failure, second.ran) == (failure, not first.stopped)
    if "did not finish" in failure:
        assert not any(map(is_alive, await_pids(tmp_path)))


def test_the_script_needs_few_tools_and_overwrites_only_its_own_file(ga, tmp_path):
    kit = kit_zip(GA, TWO_INPUTS)
    assert b"is not a program" in run_kit(kit, tmp_path, "./BlottoGA").stderr
    (tmp_path / "blotto-results.txt").write_text("my notes\n")
    assert run_kit(kit, tmp_path, ga()).returncode == 2
    assert (tmp_path / "blotto-results.txt").read_text() == "my notes\n"
    (tmp_path / "blotto-results.txt").write_text(FIXTURE)
    assert run_kit(kit, tmp_path, ga()).stderr.split() == [b"reading", b"memory"]
    reading, memory = (test_run.outcome for test_run in results(tmp_path).test_runs)
    assert (reading.output, memory.ending) == ("INDIVIDUAL 0\n[1, 3] 1.000\n", "no-valgrind")


def test_the_kit_feeds_a_blotto_its_strategies(tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTS", "loose")
    assignment = assignment_named("equilibrium")
    inputs = [each for each in assignment.inputs(0) if each.part == "verify-win"]
    program = shell_program(tmp_path, f'exec "{sys.executable}" -S "{EQUILIBRIUM_SOURCE}" "$@"')
    run_kit(kit_zip(assignment, inputs), tmp_path, program)
    assert results(tmp_path).report().mistakes == ["loose-tolerance"]


@pytest.mark.parametrize(
    "data",
    [FIXTURE.encode(), FIXTURE.replace("\n", "\r\n").encode("utf-16")],
    ids=["plain", "utf-16"],
)
def test_version_1_results_open(data):
    found = parse_results(data, "results").report()
    assert found.mistakes == ["last-line-dropped", "worst-first"]
    assert found.having("fail") == ["reading", "order", "bad-input"]


def test_version_2_results_open():
    data = (ROOT / "tests" / "fixtures" / "results_v2.txt").read_bytes()
    memory = parse_results(data, "results").report().parts[-1]
    assert (memory.detail, memory.causes) == ("The sanitizer found a fault in 2 places.", ("leak",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a kit's results"),
        ("INDIVIDUAL 0\n", "not a kit's results"),
        (FIXTURE.replace("\n", " \n"), "extra spaces"),
        (FIXTURE[:2000], "stops early"),
        (FIXTURE.replace("results 1", "results 3"), "newer"),
        (FIXTURE.replace('"part"', '"pert"'), "line 2: this line is damaged"),
        (FIXTURE.replace("ended exited", "ended well"), "line 6: we did not expect 'ended well"),
        (FIXTURE.replace('"-o"]', '"-o"' + ',"-x","2"' * 99 + "]"), "300"),
        ("blotto-lab-results 1 ga\nend\n", "not run on any valid input"),
    ],
    ids=lambda each: each[:20],
)
def test_a_damaged_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(BlottoError, match=cause):
        parse_results(text, "results").report()
