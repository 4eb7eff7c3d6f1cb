import plotly.graph_objects as go
import pytest
from streamlit.testing.v1 import AppTest

from blotto_core.formats.workspace import Saved
from blotto_ui.workspace import Workspace
from tests.support import ROOT


@pytest.fixture(autouse=True)
def validated_figures(monkeypatch):
    """The product skips Plotly's validation for speed, so the tests put it back."""
    build = go.Figure.__init__

    def validating(self, *args, **options):
        build(self, *args, **options | {"_validate": True})

    monkeypatch.setattr(go.Figure, "__init__", validating)


@pytest.fixture
def app():
    def start(page, run=None, step=0):
        test = AppTest.from_file(str(ROOT / "pages" / "_router.py"), default_timeout=120)
        if run:
            test.session_state.workspace = Workspace(Saved(run, step))
        test.run().switch_page(f"{page}.py").run()
        assert not test.exception
        return test

    return start
