"""Figures are plain data, made without Plotly or Streamlit."""

import json
import subprocess
import sys

import pytest

from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from tests.support import ROOT, case_run
from tests.ui.screen import figures

_DRAW_EVERY_SLIDE = """
import importlib, json, pkgutil, sys
import blotto_ui.figures as figures
for module in pkgutil.walk_packages(figures.__path__, "blotto_ui.figures."):
    importlib.import_module(module.name)
from blotto_core.course_ga.history import History
from blotto_ui.samples import lessons
for ready in lessons():
    history = History.start(ready.run).replayed(ready.run.operations)
    for slide in ready.lesson.slides:
        json.dumps(figures.slides.slide_picture(slide, lambda: history), allow_nan=False)
print(json.dumps(sorted({name.partition(".")[0] for name in sys.modules})))
"""


def test_figures_import_neither_plotly_nor_streamlit():
    printed = subprocess.check_output([sys.executable, "-c", _DRAW_EVERY_SLIDE], cwd=ROOT)
    assert {"numpy", "plotly", "streamlit", "pandas"} & set(json.loads(printed)) == {"numpy"}


def opened(app, tab, trace, layout):
    content = json.dumps({"data": [{"type": "bar"} | trace], "layout": layout})
    lesson = Lesson("t", (Slide("s", Snapshot("chart", content)),))
    tab.open(Workspace(Document(case_run("handout_1"), lesson=lesson)))
    return app("lessons")


def test_a_stored_chart_with_a_binary_array_opens(app, tab):
    heights = {"dtype": "i1", "bdata": "AQID"}
    assert figures(opened(app, tab, {"y": heights}, {}))[0][0]["y"] == heights


@pytest.mark.parametrize(
    ("trace", "layout"), [({"colour": 1}, {}), ({}, {"xaxis": 3}), ({}, {"margin": {"l": "x"}})]
)
def test_a_stored_chart_with_unknown_settings_is_called_damaged(app, tab, trace, layout):
    assert "picture is damaged" in opened(app, tab, trace, layout).error[0].value
    tab.set_view(presenting=True)
    assert "picture is damaged" in app("lessons").error[0].value
