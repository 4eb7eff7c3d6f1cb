import json

import plotly.graph_objects as go
import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.testing.v1 import AppTest, app_test, local_script_runner

from blotto_core.workspace.document import Document, Workspace
from blotto_ui.state.store import Store
from blotto_ui.state.tab import Tab
from blotto_ui.state.visitor import Visitor
from blotto_ui.tasks import jobs
from blotto_ui.tasks.solving import SEARCHES
from blotto_ui.widgets.session import Session
from tests import forked
from tests.support import ROOT


@pytest.fixture(autouse=True)
def validated_figures(monkeypatch):
    """The product skips Plotly's validation for speed, so the tests put it back."""
    build = go.Figure.__init__

    def validating(self, *args, **options):
        json.dumps(args, allow_nan=False)  # A chart is plain data.
        build(self, *args, **options | {"_validate": True})

    monkeypatch.setattr(go.Figure, "__init__", validating)


@pytest.fixture(autouse=True)
def no_component_search(monkeypatch):
    """Each AppTest would read every installed package's metadata, for components we never use."""
    monkeypatch.setattr(
        BidiComponentManager, "discover_and_register_components", lambda *_, **__: None
    )


@pytest.fixture(scope="session")
def compiled_pages():
    return ScriptCache()


@pytest.fixture(autouse=True)
def quick_runs(compiled_pages, monkeypatch):
    """Each run of an AppTest would compile its pages again, and poll until the script ended."""
    poll = local_script_runner.require_widgets_deltas

    def wait(runner, timeout):
        runner._script_thread.join(timeout)
        if not runner.script_stopped():
            poll(runner, 0)

    monkeypatch.setattr(local_script_runner, "require_widgets_deltas", wait)
    for module in app_test, local_script_runner:
        monkeypatch.setattr(module, "ScriptCache", lambda: compiled_pages)


@pytest.fixture(autouse=True)
def short_searches():
    """A page's first search for a near-equilibrium ends after one round."""
    usual = dict(SEARCHES)
    SEARCHES.clear()
    SEARCHES.update({0.01: "a moment", 600: "long"})
    yield usual
    SEARCHES.clear()
    SEARCHES.update(usual)


@pytest.fixture
def tab(tmp_path):
    """A first visit, to a store of its own. Whatever it has running ends with the test."""
    tab = Tab(Visitor(Store(tmp_path / "data"), "cookie"))
    yield tab
    tab.erase()


@pytest.fixture
def handout(tab):
    """The visitor is one whose first visit opened on the handout's second example."""
    tab.visitor.store.change("UPDATE visitors SET first_sample = 'handout_2'")
    tab.document = tab.visitor.first_document()


@pytest.fixture
def app(tab, monkeypatch):
    """Opens a page in a new session of `tab`, first giving it a run and any choices."""
    if forked.CAN_FORK:
        monkeypatch.setattr(jobs, "_start_worker", forked.Worker)

    def start(page, run=None, step=0, choices=None):
        if run:
            tab.open(Workspace(Document(run), step))
        tab.set_view(choices=tab.view.choices | (choices or {}))
        test = AppTest.from_file(str(ROOT / "pages" / "_router.py"), default_timeout=120)
        test.session_state.session = Session(tab)
        test.switch_page(f"{page}.py").run()
        assert not test.exception
        # A page passes over an id that it does not know, and the test would see another view.
        shown = {group.key.rpartition("-")[0]: group.value for group in test.button_group}
        assert all(shown.get(name, wanted) == wanted for name, wanted in (choices or {}).items())
        return test

    return start
