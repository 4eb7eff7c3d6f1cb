"""A student's program is capped, and leaves no process and no file that it should not."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from blotto_check.program import tester as runner_module
from blotto_check.program.failure_folder import leave_failures
from blotto_check.program.runs import Ending, Outcome
from blotto_check.program.tester import running
from tests.programs import FORKS, await_pids, is_alive, shell_program
from tests.support import script
from tests.ui.screen import eventually

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs setsid and a subreaper")


@linux_only
@pytest.mark.parametrize("ending", ["exit 0", "sleep 60"])
def test_nothing_outlives_a_run_though_it_forks_and_detaches(ending, tmp_path):
    program = shell_program(tmp_path, f"{FORKS.format(tmp_path)}\n{ending}")
    with running() as runner:
        runner.run([str(program)], tmp_path, 1)
        assert not any(map(psutil.pid_exists, await_pids(tmp_path)))


@linux_only
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL], ids=str)
def test_nothing_outlives_a_check_that_is_stopped(number, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    program = shell_program(tmp_path, f"{FORKS.format(tmp_path)}\nsleep 60")
    words = [script("blotto-lab"), "check", "--program", program, "--timeout", "60"]
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE) as check:
        pids = await_pids(tmp_path)
        check.send_signal(number)
        assert check.wait(20) != 0
        if number == signal.SIGKILL:
            eventually(lambda: not list(scratch.iterdir()))
        assert not any(map(is_alive, pids))
        assert (list(scratch.iterdir()), b"Traceback" in check.stderr.read()) == ([], False)


@linux_only
@pytest.mark.parametrize(
    ("line", "ending"),
    [
        (f'exec {sys.executable} -c \'x = b"x" * 2**27; __import__("time").sleep(60)\'', "memory"),
        ("for n in $(seq 80); do sleep 60 & done; wait", "processes"),
        ("yes >&2", "output"),
    ],
)
def test_caps(line, ending, tmp_path, monkeypatch):
    monkeypatch.setattr(runner_module, "MOST_MEGABYTES", 100 if ending == "memory" else 1000)
    with running() as runner:
        assert runner.run([str(shell_program(tmp_path, line))], tmp_path, 20).ending == ending


@linux_only
def test_waiting_for_a_processor_is_not_charged_but_a_loop_is(tmp_path):
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    loop = [*pinned, "sh", "-c", "while :; do :; done"]
    work = [*pinned, sys.executable, "-S", "-c", "import time\nwhile time.process_time() < 0.2: 0"]
    with running() as runner:
        assert runner.run(loop, tmp_path, 0.1).ending == "time"
        rivals = [subprocess.Popen(loop, start_new_session=True) for _ in range(3)]
        try:
            assert runner.run(work, tmp_path, 0.5).ending == "exited"
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()


@pytest.mark.parametrize(
    ("status", "failure"),
    [
        (0xC0000005, "crashed (access violation)"),
        (0xC0000096, "crashed (exception 0xC0000096)"),
        (-11, "crashed (segmentation fault)"),
        (139, "crashed (segmentation fault)"),
        (255, "ended with exit status 255"),
        (0xFFFFFFFF, "ended with exit status 4294967295"),
    ],
)
def test_a_crash_is_no_refusal_on_any_system(status, failure):
    outcome = Outcome(Ending.EXITED, status)
    assert (outcome.failure, outcome.refused) == (failure, "exit status" in failure)


def contents(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_one_failure_folder_is_left_and_goes_when_all_is_well(tmp_path):
    leave_failures(tmp_path, {"a.in": "1", "halves/a.in": "2"})
    leave_failures(tmp_path, {"b.in": "3"})
    assert contents(tmp_path) == {"blotto-failure/b.in": "3"}
    assert leave_failures(tmp_path, {}) is None
    assert list(tmp_path.iterdir()) == []


def test_only_what_we_wrote_is_replaced(tmp_path):
    (tmp_path / "blotto-failure").mkdir()
    (tmp_path / "blotto-failure" / "a.in").write_text("theirs")
    ours = leave_failures(tmp_path, {"a.in": "1"})
    (ours / "notes.txt").write_text("notes")
    assert leave_failures(tmp_path, {"a.in": "2"}) == ours
    (ours / "a.in").write_text("edited")
    for text in "34":
        leave_failures(tmp_path, {"a.in": text})
    assert contents(tmp_path) == {
        "blotto-failure/a.in": "theirs",
        "blotto-failure-2/a.in": "edited",
        "blotto-failure-2/notes.txt": "notes",
        "blotto-failure-3/a.in": "4",
    }
