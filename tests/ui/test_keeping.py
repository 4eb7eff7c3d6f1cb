import pytest

from blotto_core import BlottoError
from blotto_core.formats.workspace import Saved
from blotto_core.roster import Entry
from blotto_ui.keeping import Store
from blotto_ui.workspace import Workspace
from tests.support import A, case_run

ONE, TWO = Saved(case_run("handout_1")), Saved(case_run("handout_2"))


def test_each_tab_has_its_own_and_no_other_browser_sees_it():
    store = Store()
    store.keep("browser", "first", ONE)
    store.keep("browser", "second", TWO)
    assert store.recall("browser", "first") is ONE
    assert store.recall("browser", "new") is TWO
    assert store.recall("stranger", "first") is None


def test_the_oldest_make_way():
    store = Store(most_bytes=200_000)
    for browser in range(100):
        store.keep(str(browser), "tab", ONE)
    assert 1 <= sum(store.recall(str(browser), "tab") is ONE for browser in range(100)) <= 10
    assert store.recall("99", "tab") is ONE


def test_a_run_too_large_is_refused_and_the_work_stays():
    workspace = Workspace(ONE)
    with pytest.raises(BlottoError, match="500,000 starting rows"):
        workspace.add_entries([Entry("wide", A.rows * 50)] * 5_000)
    assert workspace.saved == ONE


def test_undo_leaves_names_hidden():
    workspace = Workspace(ONE)
    workspace.open(TWO)
    workspace.hide_names(True)
    workspace.undo()
    assert (workspace.run, workspace.saved.hide_names) == (ONE.run, True)
