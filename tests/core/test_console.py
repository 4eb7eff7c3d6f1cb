"""Commands whose streams are closed, whose work is long, or whose verdict is a near thing."""

import io
import os
import re
import signal
import subprocess
import sys
import time
from decimal import Decimal
from pathlib import Path

import pytest

from blotto_cli import blotto, blotto_ga, blotto_lab, console
from blotto_core import BlottoError, Game
from blotto_core.solve import find_equilibrium
from blotto_core.tournament.nash_rating import nash_rating
from tests.support import CASES, GAME, A, B, case_arguments, case_output, in_process, script

VERIFY = [script("Blotto"), "--verify", "--win", "1", "1", "1"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and pipes")


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_does_not_change_the_verdict(unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run(
        VERIFY, input=b"2,2,2,1", stdout=writing, stderr=subprocess.PIPE, env=environment
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


@posix_only
@pytest.mark.parametrize(
    ("redirection", "stdin", "status"),
    [(">&-", b"2,2,2,1", 1), ("<&-", b"", 2), ("2>&-", b"nonsense", 2)],
)
def test_an_absent_stream_does_not_change_the_verdict(redirection, stdin, status):
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh", *VERIFY]
    done = subprocess.run(shell, input=stdin, capture_output=True)
    assert (done.returncode, done.stdout, b"Traceback" in done.stderr) == (status, b"", False)


@pytest.fixture
def verify(capsys, monkeypatch):
    def run(text, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return in_process(blotto.main, capsys, "--verify", *arguments)[:2]

    return run


@pytest.mark.parametrize(
    "line", ["[{},0.5],", "[{}], 0.5,", "({}, 0.5),", "[[{}], 0.5],", "[{}] 0.5", "{},0.5,"]
)
def test_verify_reads_bracketed_lines(line, verify):
    text = f"[\n{line.format('1, 0')}\n{line.format('0, 1').rstrip(',')}\n]\n"
    assert verify(text, "--win", 1, 1) == (0, "PASSED\n")


@pytest.mark.parametrize("chance", ["2.0000001e-9", "2.000000000001e-9", "3e-9"])
def test_a_no_quotes_a_gain_above_the_tolerance(chance, verify):
    # With one unit on values 2 and 1, (1, 0) gains half the chance that (0, 1) is played.
    text = f"0,1,{chance}\n1,0,{1 - Decimal(chance)}\n"
    status, out = verify(text, "--win", "--tolerance", "1e-9", 2, 1)
    gain = Decimal(re.search(r"\[1, 0\] gains (\S+)", out)[1])
    assert status == 1
    assert Decimal("1e-9") < gain == pytest.approx(Decimal(chance) / 2, rel=Decimal("1e-6"))


@pytest.mark.parametrize(
    ("values", "units"), [([10**5, 2 * 10**5, 300_001], 12), (range(10**4, 7 * 10**4, 10**4), 40)]
)
@pytest.mark.parametrize("objective", ["score", "lottery"])
def test_find_never_refuses_with_a_figure_within_the_tolerance(values, units, objective):
    try:
        found = find_equilibrium(Game(values, units), objective, tolerance=1e-9)
    except BlottoError as error:
        quoted = re.search(r"has exploitability (\S+)", str(error))
        assert float(quoted[1]) > 1e-9 if quoted else "rounding error" in str(error)
    else:
        assert found.exploitability < 2e-9


def test_a_long_command_shows_its_stage_on_stderr_only(capsys, monkeypatch):
    monkeypatch.chdir(CASES / "handout_2")
    monkeypatch.setattr(console, "_QUIET_SECONDS", 0.05)
    run = blotto_ga.run_operations
    monkeypatch.setattr(blotto_ga, "run_operations", lambda *a: (time.sleep(0.3), run(*a))[1])
    status, out, errors = in_process(blotto_ga.main, capsys, *case_arguments("handout_2"))
    assert (status, out) == (0, case_output("handout_2"))
    assert re.match(r"working, \d s: reading the files\n", errors)


def test_a_file_that_windows_holds_open_is_replaced_a_moment_later(capsys, monkeypatch, tmp_path):
    refusals, replace = [PermissionError(13, "in use")] * 2, Path.replace

    def as_on_windows(path, target):
        if refusals:
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    words = ["evolve", "--values", "1,2", "--units", 3, "--generations", 1]
    status, out, _ = in_process(blotto_lab.main, capsys, *words, "--best-out", tmp_path / "best.in")
    assert (status, (tmp_path / "best.in").read_text()) == (0, out.partition("\n")[2])


def test_without_piqp_games_are_still_solved_and_the_nash_rating_says_why_not(monkeypatch):
    monkeypatch.setitem(sys.modules, "piqp", None)
    game = Game([1, 2, 3, 4], 6)
    assert find_equilibrium(game, "win").exploitability <= 1e-6
    assert find_equilibrium(game, "lottery").exploitability <= 1e-6
    assert find_equilibrium(game, "score").exploitability <= 1e-6
    with pytest.raises(BlottoError, match="the Nash rating needs"):
        nash_rating(GAME, [A, B])


@pytest.mark.parametrize("name", ["BlottoGA", "Blotto", "blotto-lab"])
def test_ctrl_c_during_start_up_is_quiet(name, tmp_path):
    (tmp_path / "numpy.py").write_text("import os, signal\nos.kill(os.getpid(), signal.SIGINT)")
    done = subprocess.run(
        [script(name), "--help"], env={"PYTHONPATH": str(tmp_path)}, capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (-signal.SIGINT, b"", b"")
