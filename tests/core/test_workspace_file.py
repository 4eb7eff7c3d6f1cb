import json
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blotto_core import BlottoError, Game, format_population
from blotto_core.course_ga.engine import Run, run_operations
from blotto_core.evolve import Settings
from blotto_core.roster import Entry, Roster
from blotto_core.rules import BattleRules, Course
from blotto_core.workspace.document import Document, EvolveSetup, Workspace
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot, with_aliases
from blotto_core.workspace.saved_file import (
    VERSION,
    format_link,
    format_workspace,
    parse_link,
    parse_workspace,
)
from tests import generators
from tests.support import GAME, ROOT, A, case_output, case_run

FIXTURES = ROOT / "tests" / "fixtures"
CYCLE = case_run("tied_cycle")
FIRST = Document(
    case_run("handout_2"),
    tournament=Roster(CYCLE.game, tuple(replace(each, file=None) for each in CYCLE.entries)),
    set_aside=("class.csv, row 5: over budget",),
    evolve=EvolveSetup(Settings(seed=7, size=12), "population", "class"),
    lesson=Lesson("A title", (Slide("First.", "step", 1), Slide("Second.", "sum", 3, (0, 2), 4))),
)
SECOND = replace(
    FIRST,
    run=FIRST.run.as_sample(),
    spare=(Entry("mine", A.rows, False, "my file.txt"),),
    evolve=replace(FIRST.evolve, objective_chosen=False),
)
THIRD = replace(
    SECOND,
    run=replace(SECOND.run, game=Game(range(10, 0, -1), 25, ["Ohio", *[""] * 8, "Åland"])),
    lesson=FIRST.lesson.adding([Slide("Third.", "birth", terms=2, settings=Settings(size=6))]),
    own_lesson=Lesson("Mine", (Slide("Kept.", Snapshot("drawing", "<svg/>", True)),)),
)
FOURTH = replace(THIRD, lesson=THIRD.lesson.adding([Slide("Fourth.", "replicator", terms=40)]))
COURSE = Course(BattleRules(streak=3))
NEW_SLIDES = (
    Slide("Two\nlines."),
    Slide("Who wins?", "matchups", 1, (0, 1), answer="Nobody.", run=CYCLE.under(COURSE)),
)
FIFTH = replace(
    FOURTH,
    spare=(*FOURTH.spare, Entry("a", A.rows, file="a.in", is_from_link=True)),
    lesson=FOURTH.lesson.adding(NEW_SLIDES),
    other_lessons=(Lesson("Empty"), Lesson("Week 2", NEW_SLIDES)),
    course=COURSE,
    tournament=FOURTH.tournament.under(COURSE),
)
DOCUMENTS = {1: FIRST, 2: SECOND, 3: THIRD, 4: FOURTH, 5: FIFTH}
SAVED = Workspace(DOCUMENTS[VERSION], 3, 1, hide_names=True)
weights = st.floats(1e-300, 1e300)
entries = st.builds(
    Entry,
    st.text(),
    st.lists(st.tuples(generators.allocations(GAME), weights), min_size=1, max_size=4).map(tuple),
    st.booleans(),
    st.none() | st.text(),
    st.booleans(),
)


def as_linked(workspace):
    return replace(
        workspace, document=replace(workspace.document, spare=(), own_lesson=None, other_lessons=())
    )


def lesson_of(slide):
    return {"own_lesson": {"title": "t", "slides": [{"sentence": ""} | slide]}}


@given(st.lists(entries, max_size=4))
def test_files_and_links_hold_everything_in_full(listed):
    run = replace(SAVED.document.run, game=GAME, entries=tuple(listed))
    saved = replace(SAVED, document=replace(SAVED.document, run=run))
    assert parse_workspace(format_workspace(saved), "w.json") == saved
    assert parse_link(format_link("", saved).partition("=")[2]) == as_linked(saved)


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_version_opens_whole(version):
    saved = parse_workspace((FIXTURES / f"workspace_v{version}.json").read_bytes(), "w.json")
    run = saved.document.run
    assert format_population(run_operations(run.population, run.operations)) == case_output(
        "handout_2"
    )
    assert saved == replace(SAVED, document=DOCUMENTS[version])
    assert parse_link((FIXTURES / f"link_v{version}.txt").read_text().strip()) == as_linked(saved)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": VERSION + 1, "population": 0}, "newer Blotto Lab"),
        ({"format": "other"}, "not a Blotto Lab workspace"),
        ({"step": 8}, "expected 0 to 7"),
        ({"step": "x"}, "damaged"),
        ({"operations": "-q"}, "not an operation"),
        ({"tournament": {"values": [1], "units": 1, "strategies": []}}, "no strategies"),
        (
            {
                "population": {
                    "values": [1],
                    "units": 1,
                    "strategies": [{"name": "", "rows": [[[2], 1]]}],
                }
            },
            "strategy 0: the units total 2",
        ),
        ({"other_lessons": [{"title": "Mine", "slides": []}]}, "two own lessons have one title"),
        (lesson_of({"picture": "step"}), "no run to draw it from"),
        (lesson_of({"picture": "step", "run": -1}), "run -1, which its lesson lacks"),
        ({"padding": "x" * 10 * 2**20}, "10 MB"),
    ],
)
def test_bad_files(change, cause):
    with pytest.raises(BlottoError, match=cause):
        parse_workspace(json.dumps(json.loads(format_workspace(SAVED)) | change), "w.json")


def test_links_too_long_or_cut_short():
    rng = random.Random(0)
    large = Workspace(
        Document(Run(GAME, tuple(Entry(rng.randbytes(20).hex(), A.rows) for _ in range(400))))
    )
    with pytest.raises(BlottoError, match="Send the file instead"):
        format_link("", large)
    with pytest.raises(BlottoError, match="cut short"):
        parse_link(format_link("", SAVED).partition("=")[2][:-9])


def test_a_name_is_hidden_in_any_capitals():
    aliases = {"Zoe Ames": "entry 1", "a": "entry 2"}
    assert with_aliases("A win: ZOE AMES beats a.", aliases) == "A win: entry 1 beats entry 2."
