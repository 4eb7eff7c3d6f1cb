"""`blotto-lab publish`, and the site's Python under CPython. tests/browser has the page itself."""

import html
import json
import re
import shutil
import zipfile
from dataclasses import replace

import pytest

from blotto_cli.blotto_lab import main
from blotto_core import BlottoError
from blotto_core.formats.own_files import MANIFEST, write_own_files
from blotto_core.roster import Entry
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from blotto_core.workspace.saved_file import format_workspace
from blotto_ui.course_site import runtime
from blotto_ui.course_site.requests import Site
from tests.programs import need
from tests.support import CASES, HOSTILE_NAMES, case_arguments, case_output, case_run, in_process

COURSE = '[battle]\nstreak = 3\n[ga]\ncrossover = "halves"\npairs = "neighbours"\ndecimals = 2\n'
STUDENTS = "Zofia Quill", "Yusuf Marlowe"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_publishing_again_replaces_only_our_own_files(tmp_path):
    write_own_files(
        tmp_path, {"index.html": b"one\n", "old/a": b"a", "old/b": b"b", "gone/c": b"c"}
    )
    (tmp_path / "CNAME").write_bytes(b"theirs")
    (tmp_path / "old/b").write_bytes(b"edited")
    (tmp_path / "index.html").write_bytes(b"one\r\n")
    write_own_files(tmp_path, {"index.html": b"two"})
    assert contents(tmp_path) == {"index.html": b"two", "CNAME": b"theirs", "old/b": b"edited"}
    assert not (tmp_path / "gone").exists()


@pytest.mark.parametrize(
    "obstacle", ["theirs", "edited", "link", "linked folder", "file as folder"]
)
def test_a_file_in_the_way_stops_it_before_any_change(tmp_path, obstacle):
    out, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    elsewhere.mkdir()
    write_own_files(out, {"first": b"old"} | ({"in/page": b"old"} if obstacle == "edited" else {}))
    if obstacle == "linked folder":
        (out / "in").symlink_to(elsewhere)
    elif obstacle == "file as folder":
        (out / "in").write_bytes(b"mine")
    else:
        (out / "in").mkdir(exist_ok=True)
        page = out / "in/page"
        page.symlink_to(elsewhere / "page") if obstacle == "link" else page.write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(BlottoError, match="nothing was written, because it would replace in/page"):
        write_own_files(out, {"first": b"new", "in/page": b"new"})
    assert contents(tmp_path) == before


def test_without_npm_it_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runtime, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, said = in_process(main, capsys, "publish", "--out", tmp_path / "site")
    assert (status, "Install Node.js" in said, (tmp_path / "site").exists()) == (2, True, False)


@pytest.fixture(scope="module")
def full_cache():
    need("npm")
    runtime.runtime_files(print)
    return runtime.cache_folder()


def test_a_wheel_with_another_hash_is_never_used(full_cache, tmp_path, monkeypatch):
    cache, source = shutil.copytree(full_cache, tmp_path / "cache"), tmp_path / "source"
    wheel = cache / next(name for name in runtime.PINNED if name.startswith("cachetools"))
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr("extra.py", "")
    source.mkdir()
    shutil.copy(wheel, source)
    monkeypatch.setattr(runtime, "cache_folder", lambda: cache)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(source))
    with pytest.raises(BlottoError, match="wrong SHA-256"):
        runtime.runtime_files(print)


def test_a_site_from_the_cache_has_the_course_and_no_names(
    full_cache, tmp_path, monkeypatch, capsys
):
    run = case_run("handout_1")
    entries = (Entry(n, e.rows, file=f"{n}.in") for n, e in zip(STUDENTS, run.entries, strict=True))
    run = replace(run, entries=tuple(entries))
    named = Snapshot("drawing", f"<svg><text>{STUDENTS[0]}</text></svg>", shows_names=True)
    slides = Slide(f"Well done, {STUDENTS[1]}!", "sum"), Slide("The winner", named)
    document = Document(run).with_new_lesson(Lesson(f"Why {STUDENTS[0]} won", slides))
    paths = tmp_path / "lesson.json", tmp_path / f"{STUDENTS[0]}.json", tmp_path / "course.toml"
    paths[0].write_bytes(format_workspace(Workspace(document)))
    paths[1].write_bytes(format_workspace(Workspace(Document(run))))
    paths[2].write_text(COURSE)
    # Neither npm nor pip can fetch anything now.
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    words = "publish", "--out", tmp_path / "site", "--course", paths[2], *paths[:2]
    status, _, said = in_process(main, capsys, *words)
    assert (status, "left out 1 slide" in said) == (0, True)

    files = contents(tmp_path / "site")
    assert sum(map(len, files.values())) <= 30e6
    assert not re.search(rb"Zofia|Quill|Yusuf|Marlowe", files["index.html"])
    page = html.unescape(files["index.html"].decode())
    for text in "Well done, entry 2!", "Why entry 1 won", "The lecturer's run 1", "3 in a row":
        assert text in page
    assert in_process(main, capsys, "tests", "--course", paths[2], "--out", tmp_path / "t")[0] == 0
    with zipfile.ZipFile(tmp_path / "site/blotto-tests.zip") as tests:
        published = {name.partition("/")[2]: tests.read(name) for name in tests.namelist()}
    assert published == contents(tmp_path / "t")
    for name in "MPL-2.0", "Python-2.0.1", "plotly", "numpy/", "msgspec/", "python_dateutil/":
        assert any(len(files[each]) > 900 for each in files if each.startswith(f"licences/{name}"))


def test_a_name_in_another_spelling_does_not_slip_out(full_cache, tmp_path, monkeypatch, capsys):
    run = case_run("handout_1")
    run = replace(run, entries=(replace(run.entries[0], name=STUDENTS[0]), run.entries[1]))
    slides = Slide(f"{STUDENTS[0]} has a quill."), Slide("Ask Zofia."), Slide("ZOFIA QUILL won.")
    document = Document(run).with_new_lesson(Lesson("Week 3", slides))
    (tmp_path / "l.json").write_bytes(format_workspace(Workspace(document)))
    monkeypatch.chdir(tmp_path)
    status, _, said = in_process(main, capsys, "publish", "--out", "site", "l.json")
    assert (status, re.findall(r"slide \d", said)) == (0, ["slide 2"])
    assert "slide 2 may name a student: Zofia." in said
    page = (tmp_path / "site/index.html").read_text()
    assert ("entry 1 won." in page, "zofia quill" in page.lower()) == (True, False)


class Student:
    """Stands for the page: it keeps the fields, and sends one event at a time."""

    def __init__(self, course=""):
        self.site, self.fields = Site(course, {}), {}

    def send(self, view, name, value=""):
        if isinstance(value, str):
            self.fields[name] = value
        self.reply = self.site.respond(view, dict(self.fields), [(view, name, value)])
        self.fields |= self.reply.fields
        assert "Something went wrong" not in "".join(self.reply.panels.values())
        return self

    def load(self, case):
        files = [(path.name, path.read_bytes()) for path in (CASES / case).glob("*.in")]
        return self.send("run", "files", files).send(
            "run", "command", " ".join(case_arguments(case))
        )

    def sees(self, panel):
        return html.unescape(re.sub("<[^>]+>", "", self.reply.panels[panel]))


def test_a_courses_run_is_the_commands_and_is_accepted(tmp_path, monkeypatch, capsys):
    (tmp_path / "course.toml").write_text(COURSE)
    monkeypatch.chdir(CASES / "unequal_parents")
    words = "run", "--course", tmp_path / "course.toml", "--", *case_arguments("unequal_parents")
    printed = in_process(main, capsys, *words)[1]
    student = Student(COURSE).load("unequal_parents")
    assert student.sees("printed").endswith(printed)
    assert "front half" in student.sees("births")
    assert "Match: " in student.send("check", "output", printed).sees("report")
    student.send("check", "output", case_output("unequal_parents"))
    assert "Mismatch: " in student.sees("report")


def test_rules_for_other_battlefields_start_an_empty_game():
    student = Student("[battle]\nlead = [1, 2, 1]")
    assert "does not use them" in student.send("battle", "").sees("first_battle")
    for view in "run", "check":
        assert "no strategies yet" in student.send(view, "").sees("command_in_force")


def test_kept_work_that_no_longer_fits_is_not_replaced():
    student = Student().load("handout_1")
    student.site = Site("[battle]\nlead = [1, 2, 1]", {})
    assert "Erase my work" in student.send("run", "values", "1 2 3").sees("fault")
    assert student.reply.fields == {}


@pytest.mark.parametrize("path", sorted((CASES / "messy/refused").iterdir()), ids=lambda p: p.name)
def test_a_bad_file_gets_the_commands_message(path, monkeypatch, capsys):
    monkeypatch.chdir(path.parent)
    said = in_process(main, capsys, "run", "--", 4, 3, 2, 1, path.name)[2]
    student = Student().load("handout_1").send("run", "files", [(path.name, path.read_bytes())])
    assert said.removeprefix("blotto-lab: ").strip() in student.sees("notices")


def test_a_refused_edit_keeps_the_run():
    student = Student().load("handout_1").send("run", "values", "4 3")
    assert "2 values; expected 4" in student.sees("notices")
    assert "BlottoGA 4 3 2 1 a.in b.in" in student.sees("command_in_force")
    assert "does not use the values" in student.sees("command_in_force")
    assert "does not use" not in student.send("run", "values", "1-4").sees("command_in_force")


def test_check_says_that_an_operation_was_skipped():
    student = Student().load("handout_1").send("check", "operations", "-d 99")
    assert "We skipped" in student.sees("command_in_force")


def test_one_strategy_has_win_rates_from_0_to_100_percent():
    student = Student().send("run", "files", [("a.in", (CASES / "handout_1/a.in").read_bytes())])
    chart = re.search('data-chart="([^"]+)"', student.reply.panels["fitness"])[1]
    assert json.loads(html.unescape(chart))["layout"]["yaxis"]["range"] == [0, 1]


def test_a_doubtful_file_is_asked_about():
    student = Student().send("run", "files", [("rows.txt", b"1 4 3 2\n1 2 3 4\n")])
    assert "Use 3 battlefieldsUse 4 battlefields" in student.sees("notices")
    assert "BlottoGA 3 2 1 " in student.send("run", "offer", "0").sees("command_in_force")


def test_a_cancelled_check_waits_to_be_asked_for_again():
    student = Student().load("handout_1").send("check", "output", case_output("handout_1"))
    assert "You cancelled" in student.send("check", "cancelled", "yes").sees("report")
    assert "Match: " in student.send("check", "check").sees("report")


def test_names_stay_text():
    data = (CASES / "handout_1/a.in").read_bytes()
    student = Student().send("run", "files", [(f"{name}.in", data) for name in HOSTILE_NAMES])
    student.send("run", "operations", "-x 4")
    assert "&lt;img" in student.reply.panels["births"]
    assert not re.search("<img|<b>tag", "".join(student.reply.panels.values()))
