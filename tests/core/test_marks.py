"""A mark depends on the student's code alone, and every lost point has a stated cause."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from dataclasses import replace

import pytest

from blotto_check.grading.record import GradeRecord, parse_record
from blotto_check.program.ga import ASSIGNMENT
from blotto_check.program.tester import ProgramTester, running
from blotto_check.report.model import PartResult, PartStatus
from tests.programs import grade, need, with_habit, write_submission
from tests.support import ROOT, command, script
from tests.ui.screen import eventually

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="it needs make, valgrind and sanitizers"),
]


def marks(grades):
    return {name: (r["total"], r["mistakes"], bool(r["review"])) for name, r in grades.items()}


@pytest.fixture
def without_memory(ga, tmp_path):
    """Options under which valgrind, which is slow, is neither there nor missed."""
    ga()
    (tmp_path / "points").write_text("printing 1\ncrossover 1\norder 1\nbad-input 1")
    return "--points", "points", "work"


def test_memory_is_marked_however_the_program_was_built(tmp_path, grade_here, few_inputs):
    need("valgrind")
    need("clang")
    work = tmp_path / "work"
    write_submission(work / "right lsan", [], "cc -g -fsanitize=leak")
    write_submission(work / "right native", [], "cc -O2 -march=native")
    write_submission(work / "leak asan", ["leak"], "cc -g -fsanitize=address")
    write_submission(work / "leak static", ["leak"], "cc -static")
    write_submission(work / "stopped", ["use-after-free"], "cc -fsanitize=address")
    # Valgrind 3.19 reads one file of clang 14's debug information, and gives up on two.
    clang = write_submission(work / "leak clang", ["leak"], "clang -g more.c")
    (clang / "more.c").write_text("int more(int n) { return n; }")
    grades, done = grade_here("work")
    assert "without -fsanitize" in grades.pop("stopped")["review"]
    found = marks(grades)
    assert found.pop("right native")[:2] == ("100", "")
    assert found == {
        "right lsan": ("100", "", False),
        **dict.fromkeys(["leak asan", "leak clang"], ("90", "leak", False)),
        "leak static": ("100", "", True),
    }
    assert done.stdout.splitlines()[1].startswith(b"  leak static: The program is linked static")
    summary = (tmp_path / "out" / "summary.html").read_text()
    assert summary.index("leak static") < summary.index("<code>leak</code>")


def test_invalid_input_is_watched_too(tmp_path, grade_here, few_inputs):
    need("valgrind")
    few_inputs += ["bad-input", "memory"]
    work = tmp_path / "work"
    write_submission(work / "trusting", [], with_habit("TRUSTS_SHORT_LINES -DNEEDS_TWO_FILES"))
    write_submission(work / "leaky", [], with_habit("LEAKS_ON_REFUSAL"))
    grades, _ = grade_here("work")
    assert marks(grades) == {
        "trusting": ("80", "crash memory-error", False),
        "leaky": ("100", "", False),
    }
    assert [grades["trusting"][part] for part in ("bad-input", "memory")] == ["0", "0"]
    pages = {page.stem: page.read_text() for page in (tmp_path / "out" / "feedback").iterdir()}
    assert "You use a value that was never set" in pages["trusting"]
    assert "row is short. Your program should refuse it." in pages["trusting"]
    assert "refuses an invalid file, it leaks" in pages["leaky"]
    assert "Given -x 2 with one file, your program crashed" in pages["trusting"]


def test_a_launcher_and_the_courses_files(without_memory, tmp_path, grade_here, few_inputs):
    work, course = tmp_path / "work", tmp_path / "course"
    launcher = write_submission(work / "launcher", [])
    (launcher / "Makefile").write_text("BlottoGA: ga.c\n\tcc -o real ga.c\n")
    (launcher / "BlottoGA").write_bytes(b'#!/bin/sh\r\nexec "${0%/*}/real" "$@"\r\n')
    write_submission(work / "no header", [], "cc -include course.h")
    grades, _ = grade_here(*without_memory)
    assert marks(grades) == {
        "launcher": ("100", "", False),
        "no header": ("0", "build-failed", True),
    }
    assert "--provide" in grades["no header"]["review"]
    _, done = grade_here(*without_memory)
    assert b"1 of 2 are already graded" in done.stderr

    (launcher / "course.h").write_text("#error an edited copy")
    (launcher / "Makefile").write_text("BlottoGA: ga.c\n\tcc -include course.h -o real ga.c\n")
    course.mkdir()
    (course / "course.h").write_text("")
    grades, _ = grade_here("--provide", "course", *without_memory)
    assert set(marks(grades).values()) == {("100", "", False)}


def test_how_the_work_is_packed_and_built_decides_no_mark(ga, tmp_path, grade_here, few_inputs):
    program, work = ga(), tmp_path / "work"
    builds, fails = f"BlottoGA:\n\tcp {program} BlottoGA\n", "Unit:\n\tcc unit.c\n"
    source = {"ga.c": "int main(void) { int unused; }", "unit.c": "int x = y;"}
    makefiles = {
        "unit broken": f"all: Unit BlottoGA\n{fails}{builds}",
        "unit first": f"Unit:\n\t@:\n{builds}",
        "one recipe": f"all:\n\tcc unit.c\n\tcp {program} BlottoGA\n",
        "werror": "BlottoGA:\n\tcc -Wall -Werror ga.c\n",
        "werror and more": "BlottoGA:\n\tcc -Wall -Werror ga.c unit.c\n",
        "many errors": "BlottoGA:\n\tcc ga.c\n",
        "launcher": "all:\n\tcc -o real unit.c\n",
    }
    students = {name: source | {"Makefile": text} for name, text in makefiles.items()}
    students["launcher"]["BlottoGA"] = '#!/bin/sh\nexec "${0%/*}/real" "$@"\n'
    errors = "".join(f"int x{n} = y{n};\n" for n in range(900))
    students["many errors"]["ga.c"] = f"#warning early\n{errors}"
    students |= {
        "zip plus": {"unit.c": source["unit.c"]},
        "zip closed": {"Makefile": fails, "unit.c": source["unit.c"]},
        "make txt": source | {"Makefile.txt": builds},
        "binary": {"Makefile": "BlottoGA:\n\tcc *.c\n"},
    }
    for name, files in students.items():
        (work / name).mkdir(parents=True)
        for file, text in files.items():
            (work / name / file).write_text(text)
        if name.startswith("zip"):
            with zipfile.ZipFile(work / name / "hw.zip", "w") as archive:
                for file, text in (source | {"Makefile": builds}).items():
                    archive.writestr(f"hw/{file}", text)
    shutil.copy(program, work / "binary" / "BlottoGA")
    (tmp_path / "points").write_text("order 1")
    (tmp_path / "changes").write_text("zip plus,5,a talk")
    grades, done = grade_here("--points", "points", "--adjustments", "changes", "work")
    assert marks(grades) == {
        **dict.fromkeys(["unit broken", "unit first", "one recipe"], ("100", "", False)),
        **dict.fromkeys(
            ["werror and more", "many errors", "launcher"], ("0", "build-failed", False)
        ),
        **dict.fromkeys(["werror", "zip closed", "make txt"], ("0", "build-failed", True)),
        "zip plus": ("105", "", False),
        "binary": ("100", "", True),
    }
    reasons = {"werror": "-Werror", "zip closed": "hw.zip", "make txt": "called Makefile"}
    for name, reason in (reasons | {"binary": "no source"}).items():
        assert reason in grades[name]["review"]
    assert b"'zip plus' has 105 out of 100" in done.stderr
    log = (tmp_path / "out" / "logs" / "many_errors.txt").read_text()
    assert re.match(r"ga.c:2:10: error: .*\by0\b", log.splitlines()[1])


def test_a_pause_and_a_slow_start_cost_nothing(without_memory, tmp_path):
    """Each takes longer than 24 timeouts, which was once the limit for a student."""
    started = tmp_path / "started"
    habits = with_habit(f"""STARTED='"{started}"' -DSLOW_START=16000""")
    write_submission(tmp_path / "work" / "ada", [], habits)
    options = ["--timeout", "0.1", *without_memory]
    words = [script("blotto-lab"), "grade", "--out", "out", *options]
    with subprocess.Popen(words, cwd=tmp_path, process_group=0) as batch:
        eventually(started.exists)
        os.killpg(batch.pid, signal.SIGSTOP)
        time.sleep(24 * 0.1)
        os.killpg(batch.pid, signal.SIGCONT)
    grades, done = grade(tmp_path, *options)
    assert b"1 of 1 are already graded" in done.stderr
    assert marks(grades) == {"ada": ("100", "", False)}


def test_parts_that_our_own_limit_cut_short_need_review(ga):
    with running() as runner:
        report = ProgramTester(runner, ga(), ASSIGNMENT, budget=1e-9).check_program(0)
    record = GradeRecord("ada", "", "", report)
    assert record.mistake_ids == ["out-of-time"]
    assert "too busy" in record.review_reason({"order": 100})


def test_faults_outside_the_catalogue_have_causes(without_memory, tmp_path, grade_here, few_inputs):
    work = tmp_path / "work"
    write_submission(work / "hang", ["hangs-in-order"])
    write_submission(work / "format", ["four-decimals"])
    grades, _ = grade_here("--timeout", "0.3", *without_memory)
    causes = ["format", "hang"]
    assert marks(grades) == {name: ("75", name, False) for name in causes}
    charted = re.findall("<code>(.*?)</code>", (tmp_path / "out" / "summary.html").read_text())
    assert charted == causes


@pytest.mark.parametrize(("status", "cause"), [("fail", "unknown"), ("blocked", "unfinished")])
def test_a_lost_part_that_names_nothing_still_has_a_cause(status, cause):
    record = parse_record((ROOT / "tests" / "fixtures" / "grade_v1.json").read_bytes(), "fixture")
    report = replace(record.report, parts=(PartResult("order", PartStatus(status), ""),))
    assert replace(record, report=report).mistake_ids == [cause]


def test_extra_tests_are_parts_and_gradescope_marks_the_same(
    ga, tmp_path, run_here, grade_here, few_inputs
):
    ga()
    ada = write_submission(tmp_path / "work" / "ada", [])
    (ada / "unit.c").write_text("int main(void) { return 0; }")
    (tmp_path / "points").write_text("order 2\nunit 1\nslow 0.5\nabsent 0.5")
    tests = ["Unit=cc -o Unit unit.c && ./Unit", "slow=sleep 60", "free=echo bad; exit 3"]
    tests.insert(2, "absent=./Absent")
    options = ["--timeout", "0.5", "--points", "points", *(f"--extra-test={t}" for t in tests)]
    grades, done = grade_here(*options, "work")
    assert marks(grades) == {"ada": ("75", "slow-failed absent-failed free-failed", True)}
    assert grades["ada"]["review"] == "The command ./Absent was not found, or cannot be run."
    assert "The extra test slow fails." in (tmp_path / "out" / "summary.html").read_text()
    assert [grades["ada"][name] for name in ("Unit", "slow", "free")] == ["25", "0", "0"]
    assert b"free is worth nothing" in done.stderr
    run_here("grade", "--gradescope", "results.json", *options, ada)
    results = json.loads((tmp_path / "results.json").read_text())
    free = results["tests"][-1]
    assert (results["score"], free["max_score"], free["status"]) == (75, 0, "failed")
    assert "exit status 3" in free["output"] and "It printed: bad" in free["output"]


@pytest.mark.parametrize("test", ["./Unit", "unit=", "order=true", "Total=true"])
def test_a_bad_extra_test_is_refused(test, tmp_path):
    done = command("blotto-lab", "grade", "--out", "out", "--extra-test", test, ".", cwd=tmp_path)
    assert (done.returncode, b"--extra-test" in done.stderr) == (2, True)
