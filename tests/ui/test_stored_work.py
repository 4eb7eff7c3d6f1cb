"""Work that the released pages stored is found again by today's. See tests/write_store.py."""

import shutil
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass

import pytest

from blotto_core import Game
from blotto_core.course_ga.engine import Run
from blotto_core.stored_ids import stored
from blotto_ui.figures.slides import lesson_scenes
from blotto_ui.room.players import round_result
from blotto_ui.room.rooms import hosted_rooms
from blotto_ui.state import schema
from blotto_ui.state.packing import digest, pack, unpack
from blotto_ui.state.store import FILE_NAME, Store
from blotto_ui.state.tab import Tab
from blotto_ui.state.visitor import Visitor
from blotto_ui.tasks.jobs import JOBS
from blotto_ui.tasks.solving import SEARCHES
from blotto_ui.tasks.task import Task
from tests.support import ROOT, A, B, labelled, page_text
from tests.ui.screen import everything_drawn, figures
from tests.write_store import COOKIE, PHONES


@pytest.fixture(params=range(2, schema.VERSION + 1))
def tab(request, tmp_path, monkeypatch, short_searches):
    """The fixture's visitor. Nothing may be worked out again, so all that shows was stored."""
    shutil.copy(ROOT / f"tests/fixtures/store_v{request.param}_pages.sqlite3", tmp_path / FILE_NAME)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as file, file:
        file.execute("UPDATE visitors SET seen = ?", (time.time(),))
        file.execute("UPDATE rooms SET expires = ?", (time.time() + 3600,))
    SEARCHES.clear()
    SEARCHES.update(short_searches)
    monkeypatch.setattr(JOBS, "listen", lambda name, *_: pytest.fail(f"{name} was not found"))
    tab = Tab(Visitor(Store(tmp_path), COOKIE))
    yield tab
    assert tab.visitor.store.problem is None


def chosen(test):
    return [group.value for group in test.button_group]


def test_the_run_the_texts_and_the_lesson(app, tab):
    assert (tab.run.strategies, tab.last_step) == ((A, B), 2)
    scenes = lesson_scenes(tab.document.own_lesson, tab.run)
    assert [type(scene.picture) for scene in scenes] == [str, dict, str]
    for choice, words in ("editing the lesson", "3 slides"), ("showing own lesson", "1 of 3"):
        assert words in everything_drawn(app("lessons", choices={choice: True}).main)
    stepper = app("step_through")
    assert (chosen(stepper), labelled(stepper.toggle, "Show later").value) == (["variety"], True)
    assert [box.value for box in app("crossover").text_area][:2] == ["7 1 1\n1 2 0", "3 0 2"]
    assert app("check").text_area[0].value == "INDIVIDUAL 0\n[4, 2, 2, 2] 4.000"


def test_the_match(app):
    test = app("play")
    assert "Round 2:" in page_text(test)
    assert [each.value[:2] for each in test.text if "against [" in each.value] == ["2.", "1."]


def test_the_evolution_and_the_comparison(app):
    test = app("evolve")
    assert "Generation 51. Best so far" in page_text(test)
    assert chosen(test) == ["one-run", None, "variety"]
    (curves,) = figures(app("evolve", choices={"evolve-view": "compare-presets"}))
    assert {each.get("name") for each in curves} >= {"classic", "crossover alone", "unbeatable"}


def test_the_solves(app, tab):
    tab.edit(lambda document: document.with_run(Run(Game([1, 2, 3, 4, 5], 15), ())))
    assert chosen(test := app("equilibrium")) == ["budgets", "score"]
    assert "best play takes" in everything_drawn(test.main)
    test = app("equilibrium", choices={"equilibrium-task": "find", "objective": "win"})
    assert "An equilibrium for win" in page_text(test)


def test_the_room(app, tab):
    (room,) = hosted_rooms(tab.visitor)
    result = round_result(tab.visitor.store, room, 1)
    played = {p.name: s[0][0] for p, s in zip(result.players, result.strategies, strict=True)}
    assert played == {name: units for name, (_, units) in PHONES.items()}
    assert chosen(app("room")) == ["top-two"]


def test_a_renamed_class_and_field_read_what_the_old_ones_wrote():
    @stored("size")
    @dataclass
    class Old:
        size: int

    @stored("size")
    @dataclass
    class New:
        count: int

    assert unpack(pack((Old(3), None)), tuple[New | None, ...]) == (New(3), None)
    assert digest(Old(3)) == digest(New(3))


def test_no_two_tasks_share_an_id():
    ids = [task.stored_id for task in Task.__subclasses__() if task.__module__.startswith("blotto")]
    assert len(set(ids)) == len(ids) > 5
