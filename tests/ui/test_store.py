import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace

import pytest

from blotto_core import BlottoError
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.evolve.recording import Recording, record_onward
from blotto_core.game import Objective
from blotto_core.roster import Entry, Roster
from blotto_core.tournament.match import Match
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from blotto_ui.samples import opening_sample
from blotto_ui.state import store as store_module
from blotto_ui.state import visitor
from blotto_ui.state.store import FILE_NAME, Store
from blotto_ui.state.tab import Tab
from blotto_ui.state.visitor import Visitor
from blotto_ui.tasks.solving import Solving
from tests import naive
from tests.support import GAME, ROOT, A, case_run, page_text
from tests.ui.screen import eventually

ONE, TWO = Document(case_run("handout_1")), Document(case_run("handout_2"))


def visit(folder, cookie="cookie", earlier_tab=""):
    """As to a server that has just started."""
    return Tab(Visitor(Store(folder), cookie), earlier_tab)


def saved(folder, *documents, cookie="cookie"):
    tab = visit(folder, cookie)
    for document in documents:
        tab.edit(lambda _, document=document: document)
    return tab


def test_tabs_share_the_document_but_not_the_view_and_strangers_see_neither(tmp_path):
    first = saved(tmp_path, TWO)
    first.go_to(3)
    second = visit(tmp_path)
    second.go_to(5)
    assert [visit(tmp_path, earlier_tab=each.id).step_number for each in (first, second)] == [3, 5]
    assert visit(tmp_path, "stranger", first.id).run == opening_sample()

    # The first tab has not seen this change, and must build on it all the same.
    second.edit(lambda document: document.with_values(range(1, 11)))
    first.edit(lambda document: document.with_operations(()))
    assert (first.game.values, first.last_step) == (tuple(range(1, 11)), 0)


def test_undo_goes_back_thirty_changes_and_each_only_once(tmp_path):
    tab = saved(tmp_path, ONE)
    for value in range(1, 41):
        tab.edit(lambda document, value=value: document.with_values([value, 9, 9, 9]))
    revision = tab.revision
    tab.undo(revision)
    tab.undo(revision)
    assert tab.game.values[0] == 39
    tab = visit(tmp_path)
    while tab.can_undo:
        tab.undo(tab.revision)
    assert tab.game.values[0] == 10


def test_opening_and_undoing_never_bring_names_back(tmp_path):
    tab = saved(tmp_path, ONE)
    tab.open(Workspace(TWO, 4, hide_names=True))
    assert (tab.step_number, tab.run.names[0]) == (4, "entry 1")
    tab.undo(tab.revision)
    tab.open(Workspace(TWO, hide_names=False))
    assert (visit(tmp_path).run.names[0], tab.document.run.names[0]) == ("entry 1", "a")


def test_a_run_too_large_is_refused_and_the_work_stays(tmp_path):
    tab = saved(tmp_path, ONE)
    with pytest.raises(BlottoError, match="500,000 starting rows"):
        tab.edit(lambda document: document.with_entries([Entry("wide", A.rows * 50)] * 5_001))
    assert visit(tmp_path).document == ONE


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_its_owner_can_read_it(tmp_path):
    tab = saved(tmp_path / "new", ONE)
    paths = [tmp_path / "new", *(tmp_path / "new").iterdir()]
    assert (len(paths), {path.stat().st_mode & 0o077 for path in paths}) == (4, {0})
    assert not any(b"cookie" in path.read_bytes() for path in paths[1:])
    assert tab.visitor.store.problem is None


def test_erasing_leaves_nothing_of_one_visitor_and_all_of_another(tmp_path):
    saved(tmp_path, TWO, cookie="other")
    tab = saved(tmp_path, ONE)
    tab.activities.keep("text output", "A telltale title", "text")
    tab.erase()
    assert not any(b"telltale" in path.read_bytes() for path in tmp_path.iterdir())
    again = visit(tmp_path)
    assert (again.run, again.can_undo, again.activities.listed()) == (opening_sample(), False, [])
    assert visit(tmp_path, "other").document == TWO


def test_those_longest_away_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(visitor, "MOST_STORE_BYTES", 150_000)
    store = Store(tmp_path)
    for number in range(100):
        Tab(Visitor(store, str(number))).open(Workspace(ONE))
    kept = [number for number in range(100) if Visitor(store, str(number)).revisions()]
    assert 5 < len(kept) < 60
    assert kept == list(range(100 - len(kept), 100))
    store.read("PRAGMA wal_checkpoint(TRUNCATE)")
    assert (tmp_path / FILE_NAME).stat().st_size < 180_000


@pytest.mark.parametrize(("days", "is_kept"), [(179, True), (181, False)])
def test_work_expires(tmp_path, days, is_kept):
    store = saved(tmp_path, ONE).visitor.store
    store.change("UPDATE visitors SET seen = ?", time.time() - days * 86_400)
    visit(tmp_path, "other")
    assert (visit(tmp_path).document == ONE) == is_kept


def sql(folder, *statements):
    with closing(sqlite3.connect(folder / FILE_NAME, isolation_level=None)) as connection:
        for statement in (*statements, "PRAGMA wal_checkpoint(TRUNCATE)"):
            connection.execute(statement)


def overwrite(folder, start, data):
    sql(folder)
    with (folder / FILE_NAME).open("r+b") as stream:
        stream.seek(start)
        stream.write(data)


HARM = {
    "not a database": lambda folder: overwrite(folder, 0, b"my thesis" * 50),
    "damaged|malformed": lambda folder: overwrite(folder, 4096, b"\xff" * 20_000),
    "newer": lambda folder: sql(folder, "PRAGMA user_version = 999"),
    "another program": lambda folder: sql(folder, "PRAGMA application_id = 1"),
}


@pytest.mark.parametrize("cause", HARM)
def test_a_store_that_cannot_be_used_is_left_alone(tmp_path, cause):
    saved(tmp_path / "first", ONE)
    sql(tmp_path / "first")
    shutil.copy(tmp_path / "first" / FILE_NAME, tmp_path)
    HARM[cause](tmp_path)
    before = (tmp_path / FILE_NAME).read_bytes()
    tab = saved(tmp_path, TWO, ONE)
    tab.undo(tab.revision)
    assert Tab(tab.visitor).document == TWO
    assert any(word in tab.visitor.store.problem for word in cause.split("|"))
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_damaged_row_is_set_aside_and_only_its_owner_is_told(app, tab):
    store, other = tab.visitor.store, Tab(Visitor(tab.visitor.store, "other"))
    for each in (tab, other):
        each.edit(lambda _: ONE)
        each.activities.keep("text output", "The output pasted on Check", "text")
    Tab(tab.visitor).edit(lambda _: TWO)
    latest = tab.visitor.revisions()[0]
    store.change("UPDATE documents SET data = x'01' WHERE revision = ?", latest)
    store.change("UPDATE activities SET data = x'02' WHERE visitor = ?", tab.visitor.id)
    told = " ".join(each.value for each in app("check").run().error)
    assert ("Your latest change" in told, "The output pasted on Check" in told) == (True, True)
    assert (tab.document, store.problem, len(app("check").error)) == (ONE, None, 0)
    assert store.read("SELECT data FROM damaged_rows ORDER BY 1") == [(b"\1",), (b"\2",)]
    assert (other.visitor.unreported_damage(), other.activities.get("text output", str)) == (
        [],
        "text",
    )


def test_a_snapshots_step_cannot_spoil_a_new_game(tmp_path):
    lesson = Lesson("Theirs", (Slide("One.", Snapshot("drawing", "<svg/>"), step=1),))
    tab = visit(tmp_path)
    tab.open(Workspace(replace(TWO, lesson=lesson)), is_link=True)
    tab.edit(lambda document: document.with_run(Run(GAME, ())))
    again = visit(tmp_path)
    assert (again.document.lesson, again.run, again.visitor.store.problem) == (
        lesson,
        Run(GAME, ()),
        None,
    )


def test_what_could_not_be_read_is_never_written(tmp_path):
    tab = saved(tmp_path, ONE)
    with pytest.raises(BlottoError, match="could not be saved"):
        tab.edit(lambda document: replace(document, tournament=Roster(GAME, ())))
    assert visit(tmp_path).document == ONE


def test_saving_resumes_when_a_lock_passes_and_keeps_what_others_wrote(tmp_path, monkeypatch):
    monkeypatch.setattr(store_module, "_SECONDS_FOR_A_LOCK", 0.05)
    monkeypatch.setattr(store_module, "_SECONDS_BETWEEN_TRIES", 0.02)
    saved(tmp_path, ONE, cookie="other")
    tab = saved(tmp_path, ONE)
    tab.activities.keep("text gone", "Gone", "text")
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as holder, holder:
        holder.execute("UPDATE documents SET step_before = 5 WHERE visitor != ?", (tab.visitor.id,))
        tab.edit(lambda _: TWO)
        tab.activities.end("text gone")
        assert "locked" in tab.visitor.store.problem
    eventually(lambda: tab.visitor.store.is_on_disk)
    again, other = visit(tmp_path), visit(tmp_path, "other")
    assert (again.document, again.activities.listed(), other.document) == (TWO, [], ONE)
    assert other.visitor.undo(other.revision) == 5
    again.undo(again.revision)
    assert again.document == ONE


def test_a_disk_without_modes_is_used(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("pathlib.Path.chmod", refuse)
    assert (saved(tmp_path, ONE).visitor.store.problem, visit(tmp_path).document) == (None, ONE)


def test_a_full_store_keeps_the_work_says_so_and_saves_it_later(app, tab, monkeypatch):
    def open_once_freed(*given):
        is_freed.wait()
        return open_file(*given)

    is_freed, open_file = threading.Event(), store_module._open_file
    monkeypatch.setattr(store_module, "_open_file", open_once_freed)
    monkeypatch.setattr(store_module, "_SECONDS_BETWEEN_TRIES", 0)
    tab.open(Workspace(ONE))
    tab.visitor.store.read("PRAGMA max_page_count = 1")
    rows = tuple(
        (allocation, 1 / n) for n, allocation in enumerate(naive.all_allocations(4, 10), 1)
    )
    tab.edit(lambda document: document.adding([Entry(str(n), rows[n:]) for n in range(40)]))
    test = app("set_up")
    assert "42 strategies" in page_text(test)
    assert "disk is full" in test.warning[0].value
    is_freed.set()
    eventually(lambda: tab.visitor.store.is_on_disk)
    assert (len(test.run().warning), len(visit(tab.visitor.store.path.parent).run.entries)) == (
        0,
        42,
    )


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").write_text("mine")
    tab = saved(tmp_path / "file" / "data", ONE)
    assert (Tab(tab.visitor).document, bool(tab.visitor.store.problem)) == (ONE, True)


ADD_FIFTY = """
import sys
from pathlib import Path
from blotto_core.roster import Entry
from blotto_ui.state.store import Store
from blotto_ui.state.tab import Tab
from blotto_ui.state.visitor import Visitor
tab = Tab(Visitor(Store(Path(sys.argv[1])), "cookie"))
rows = tab.run.entries[0].rows
for n in range(50):
    tab.edit(lambda document: document.adding([Entry(f"{sys.argv[2]}{n}", rows)]))
assert tab.visitor.store.problem is None
"""


def test_two_servers_starting_at_once_lose_none_of_each_others_changes(tmp_path):
    servers = [subprocess.Popen([sys.executable, "-c", ADD_FIFTY, tmp_path, name]) for name in "xy"]
    assert [server.wait() for server in servers] == [0, 0]
    assert len(set(visit(tmp_path).run.names)) == 104


@pytest.mark.parametrize("version", [1, 2])
def test_every_version_opens_whole(tmp_path, version):
    shutil.copy(ROOT / "tests" / "fixtures" / f"store_v{version}.sqlite3", tmp_path / FILE_NAME)
    tab = visit(tmp_path)
    assert tab.visitor.store.problem is None
    assert tab.document == replace(ONE, run=replace(ONE.run, operations=parse_operations(["-o"])))
    assert (tab.step_number, tab.view.hide_names, tab.chosen("objective", "")) == (1, True, "score")
    assert tab.activities.get("text output", str) == "INDIVIDUAL 0\n"
    assert tab.activities.get("match:1", Match).moves == [(4, 2, 2, 2), (5, 5, 0, 0)]
    recording = tab.activities.get("evolution:1", Recording)
    assert (recording.measured, next(record_onward(recording)).latest.number) == (Objective.WIN, 4)
    found = tab.activities.get("FindEquilibrium:1", Solving).found
    assert naive.exploitability(GAME.values, naive.strategy(found.strategy.rows), "lottery") < 1e-6
    tab.undo(tab.revision)
    assert tab.document == ONE


def test_earlier_visitors_keep_the_handouts_run_and_new_ones_get_the_first_pages_game(tmp_path):
    shutil.copy(ROOT / "tests" / "fixtures" / "store_v2.sqlite3", tmp_path / FILE_NAME)
    sql(tmp_path, "DELETE FROM documents", f"UPDATE visitors SET seen = {time.time()}")
    assert visit(tmp_path).run == case_run("handout_2").as_sample()
    run = visit(tmp_path, "newcomer").run
    assert (run.game.values, run.game.units, run.notes) == ((4, 3, 2, 1), 10, [])
    assert {each.kind for each in run.operations} == {"-o", "-d", "-x"}
