"""Grading a class."""

import json
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from blotto_check.grading.downloads import find_submissions
from blotto_check.grading.points import parse_points
from blotto_check.grading.record import parse_record
from blotto_check.grading.submissions import Submission, copy_project
from blotto_check.program.ga import ASSIGNMENT
from blotto_check.report.as_html import report_html
from blotto_core import BlottoError
from tests.programs import FORKS, await_pids, grade, is_alive, need, write_submission
from tests.support import ROOT, command, script

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the builds need make and sh")
PARTS = ["reading", "printing", "drop", "crossover", "order", "sequence", "bad-input", "memory"]


def zip_of(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def text_of(page):
    return " ".join(re.sub("<[^>]*>", " ", page.read_text(encoding="utf-8")).split())


@pytest.mark.slow
def test_a_class_is_graded(ga, tmp_path):
    work = tmp_path / "work"
    write_submission(work / "ada", [])
    write_submission(tmp_path / "zipped" / "hw3", ["tail-not-crossed", "crashes-on-negative"])
    shutil.make_archive(work / "bob", "zip", tmp_path / "zipped")
    write_submission(work / "=<b>cy", ["tail-not-crossed", "worst-first"])
    (write_submission(work / "dee", []) / "ga.c").write_text("int main( <script>")
    shutil.copy(ga(), work / "dee" / "BlottoGA")
    (work / "eve.zip").write_text("not a zip")
    (work / "notes.txt").write_text("no student")
    before = sorted(work.rglob("*"))

    grades, done = grade(tmp_path, work, jobs=2)
    assert list(grades["ada"]) == [
        "student",
        "total",
        *PARTS,
        "mistakes",
        "id",
        "late",
        "review",
        "adjustment",
    ]
    assert {name: (row["total"], row["mistakes"]) for name, row in grades.items()} == {
        "'=<b>cy": ("60", "tail-not-crossed worst-first"),
        "ada": ("100", ""),
        "bob": ("70", "tail-not-crossed crash"),
        "dee": ("0", "build-failed"),
        "eve": ("0", "not-tested"),
    }
    assert [grades["bob"][part] for part in PARTS] == ["15", "10", "5", "0", "20", "10", "0", "10"]
    assert sorted(work.rglob("*")) == before
    for said in (
        b"with your rights",
        b"notes.txt",
        b"0 of 5 graded",
        b"inputs that students have seen",
    ):
        assert said in done.stderr
    assert b"memory was skipped for 3 students" in done.stdout

    out = tmp_path / "out"
    feedback = text_of(out / "feedback" / "bob.html")
    assert re.search(r"pass 10 / 10 Right on \d+ inputs, apart from what is wrong in -x", feedback)
    assert "drop ✓ pass 5 / 5" in feedback
    assert 'aria-label="The crossover, row by row"' in (out / "feedback" / "bob.html").read_text()
    assert "Install it" not in feedback
    assert b"1 submission did not build" in done.stdout
    assert b"1 submission could not be opened" in done.stdout
    kept = json.loads((out / ".records" / "bob.json").read_text())["record"]
    assert list(kept) == ["student", "key", "log", "examination", "unbuilt", "cause", "review"]
    assert "error" in (out / "logs" / "dee.txt").read_text()
    for page in ("feedback/eve.html", "logs/eve.txt"):
        assert "eve.zip is damaged" in text_of(out / page)
    for page in out.rglob("*.html"):
        assert not re.search("<script>|<b>cy", page.read_text(encoding="utf-8"))
    bars = re.findall(
        r"<code>(.*?)</code>.*?width: (.*?)%", (out / "summary.html").read_text(), re.S
    )
    assert bars == [
        ("tail-not-crossed", "85.0"),
        *((name, "42.5") for name in ("build-failed", "crash", "not-tested", "worst-first")),
    ]

    # New points need no new runs, and only a changed submission is built again.
    (tmp_path / "points").write_text("crossover 1\norder 3\n")
    shutil.rmtree(work / "dee")
    write_submission(work / "dee", ["halves"])
    (work / "eve.zip").unlink()
    grades, done = grade(tmp_path, "--points", "points", work)
    assert b"3 of 4 are already graded" in done.stderr
    assert [row["total"] for row in grades.values()] == ["0", "100", "75", "75"]
    assert not (out / "feedback" / "eve.html").exists()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it needs setsid and a subreaper")
def test_an_interrupted_batch_leaves_no_process_and_resumes(ga, tmp_path):
    for name in ("ada", "bob"):
        (folder := tmp_path / "work" / name).mkdir(parents=True)
        wait = f"[ -e {tmp_path}/pids ] || {{\n{FORKS.format(tmp_path)}\nsleep 60\n}}\n"
        lines = f"echo {name} >>{tmp_path}/builds\n{wait if name == 'bob' else ''}"
        (folder / "build.sh").write_text(f"{lines}cp {ga()} BlottoGA\n")
    (tmp_path / "points").write_text("order 1")
    build = "PATH=/usr/bin:/bin sh build.sh"
    options = ["--build", build, "--points", "points", "--jobs", "1", "work"]
    words = [script("blotto-lab"), "grade", "--out", "out", *options]
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE) as batch:
        pids = await_pids(tmp_path)
        batch.send_signal(signal.SIGTERM)
        assert batch.wait(20) != 0
        assert not any(map(is_alive, pids))
        assert b"Traceback" not in batch.stderr.read()
    grades, _ = grade(tmp_path, *options)
    assert [row["total"] for row in grades.values()] == ["100", "100"]
    assert (tmp_path / "builds").read_text().split() == ["ada", "bob", "bob"]


def test_a_folder_of_other_results_is_not_overwritten(tmp_path):
    (tmp_path / "work" / "ada").mkdir(parents=True)
    (tmp_path / "grades.csv").write_text("last year's")
    done = command("blotto-lab", "grade", "--out", ".", "work", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "grades.csv").read_text()) == (2, "last year's")


def test_zips_as_people_make_them(tmp_path):
    inner = zip_of(tmp_path / "inner.zip", {"hw\\Makefile": "cy's", "../../escaped": ""})
    files = {
        "class/ada/Makefile": "ada's",
        "class/ada.zip": zip_of(tmp_path / "ada.zip", {"a/b/Makefile": "ada's too"}).read_bytes(),
        "class/cy/upload.zip": inner.read_bytes(),
        "class/.DS_Store": "",
        "class/loose_ga.c": "",
        "__MACOSX/class/._ada": "",
    }
    (scratch := tmp_path / "scratch").mkdir()
    found, others = find_submissions(zip_of(tmp_path / "all.zip", files), scratch, tmp_path / "out")
    assert [each.renamed for each in found] == [False, True, False]
    assert ([each.student for each in found], others) == (["ada", "ada (2)", "cy"], ["loose_ga.c"])
    projects = [copy_project(each, scratch / each.student, "BlottoGA").folder for each in found]
    assert [(each / "Makefile").read_text() for each in projects] == ["ada's", "ada's too", "cy's"]
    assert [path.parent.name for path in tmp_path.rglob("escaped")] == ["cy"]


def test_provided_files_replace_copies_in_other_folders(tmp_path):
    theirs = dict.fromkeys(
        ["Makefile", "main.c", "tests/main.c", "src/course.h", "src/io.c"], "old"
    )
    (course := tmp_path / "course").mkdir()
    for name in ("main.c", "course.h", "io.c"):
        (course / name).write_text("new")
    ada = Submission("ada", zip_of(tmp_path / "ada.zip", theirs))
    copy = copy_project(ada, tmp_path / "copy", "BlottoGA", course).folder
    kept = [name for name in theirs if (copy / name).read_text() == "old"]
    assert kept == ["Makefile", "tests/main.c"]


def test_names_in_a_macs_zip_keep_their_accents(tmp_path):
    stored = "Zoe\u0301".encode()
    archive = zip_of(tmp_path / "all.zip", {f"{'#' * len(stored)}/Makefile": "", "bo/Makefile": ""})
    archive.write_bytes(archive.read_bytes().replace(b"#" * len(stored), stored))
    found, _ = find_submissions(archive, tmp_path, tmp_path / "out")
    assert [each.student for each in found] == ["bo", "Zoé"]


def test_a_submission_past_the_limit_is_refused_unpacked(tmp_path):
    many = zip_of(tmp_path / "many.zip", dict.fromkeys(map(str, range(5_001)), ""))
    with pytest.raises(BlottoError, match="5,000 files"):
        copy_project(Submission("ada", many), tmp_path / "copy", "BlottoGA")
    assert not (tmp_path / "copy").exists()


@pytest.mark.parametrize(
    "text",
    [
        "order 1.5\nbad-input 4.5",
        "part,points\r\nOrder,1.5\r\nbad input,4.5\r\n,\r\n",
        "part;points\norder;1,5\nbad-input;4,5\n",
        '# autumn\norder = 1\n"bad-input" = 3  # strict\n',
        '{"order": 25, "bad-input": 75}',
        '{\n  "order": 25,\n  "bad_input": 75\n}',
    ],
)
def test_points_as_people_write_them(text):
    expected = dict.fromkeys(PARTS, 0) | {"order": 25, "bad-input": 75}
    assert parse_points(text, "points", ASSIGNMENT) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("oder 5", "line 1: 'oder' is not a part"),
        ("ordr 30%\ndrop 5", "line 1: 'ordr' is not a part"),
        ("ordr thirty\ndrop 5", "line 1: 'ordr' is not a part"),
        ("order 5\norder 6", "line 2: order is given twice"),
        ("order -5", "0 or more"),
        ("order five", "not a number"),
        ("order", "expected a part and its points"),
        ("order 0", "no part is worth anything"),
    ],
)
def test_bad_points_are_refused(text, cause):
    with pytest.raises(BlottoError, match=cause):
        parse_points(text, "points", ASSIGNMENT)


def test_a_version_1_record_opens():
    record = parse_record((ROOT / "tests" / "fixtures" / "grade_v1.json").read_bytes(), "fixture")
    assert (record.student, record.mistake_ids) == ("ada", ["tail-not-crossed"])
    assert record.report.having("blocked") == ["sequence"]
    assert "./BlottoGA 1 1 a.in b.in c.in -x 2" in "".join(report_html(record.report))


def test_a_version_2_record_opens():
    record = parse_record((ROOT / "tests" / "fixtures" / "grade_v2.json").read_bytes(), "fixture")
    assert (record.student, record.mistake_ids) == ("ada", ["tail-not-crossed", "crash"])
    assert "linked statically" in record.review_reason({"memory": 10})
    assert record.review_reason({"memory": 0}) == ""


# Installing pip into a new environment would take most of the test's time.
PYTHON_WITH_OUR_PIP = f"""#!/bin/sh
[ "$2" = venv ] || exec '{sys.executable}' "$@"
'{sys.executable}' "$@" --without-pip
echo 'exec "${{0%/*}}/python" -m pip "$@"' >"$3/bin/pip"
/bin/chmod +x "$3/bin/pip"
"""


@pytest.mark.slow
def test_the_manuals_gradescope_scripts(wheel, path_without_valgrind, tmp_path):
    """As written, but under another root, with no apt-get, and with the libraries that are here."""
    need("make")
    root, manual = tmp_path / "autograder", (ROOT / "docs" / "grading.md").read_text()
    for folder in (root / "source", root / "results", tools := tmp_path / "bin"):
        folder.mkdir(parents=True)
    scripts = re.findall(r"```sh\n(#!/bin/sh\n# (\S+)\n.*?)```", manual, re.S)
    for text, name in [*scripts, ("#!/bin/sh\n", "../../bin/apt-get")]:
        (root / "source" / name).write_text(text.replace("/autograder", str(root)))
        (root / "source" / name).chmod(0o755)
    (tools / "python3").write_text(PYTHON_WITH_OUR_PIP)
    (tools / "python3").chmod(0o755)
    shutil.copy(wheel, root / "source")
    environment = {
        "PATH": f"{tools}:{path_without_valgrind}",
        "PYTHONPATH": sysconfig.get_path("purelib"),
        **dict.fromkeys(["PIP_NO_INDEX", "PIP_NO_DEPS", "PIP_IGNORE_INSTALLED"], "1"),
        "PIP_COMPILE": "0",
    }

    def run(name):
        subprocess.run([root / "source" / name], cwd=root, env=environment, check=True)

    def results():
        run("run_autograder")
        return json.loads((root / "results" / "results.json").read_text())

    run("setup.sh")
    project = write_submission(root / "submission" / "wrapping folder", ["worst-first"])
    marked = results()
    assert (marked["score"], [test["name"] for test in marked["tests"]]) == (80, PARTS)
    order = marked["tests"][4]
    assert (order["score"], order["max_score"], "worst-first" in order["output"]) == (0, 20, True)
    assert [test["status"] for test in marked["tests"][3:5]] == ["passed", "failed"]
    (project / "ga.c").write_text("#include <stdio.h>\nbroken")
    marked = results()
    assert (marked["score"], marked["output_format"]) == (0, "text")
    assert re.match(r"ga.c:2:\d+: error", marked["output"].splitlines()[1])
