"""Every document that edits can reach is read back as it was written."""

from contextlib import suppress
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from blotto_core import BlottoError
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.evolve.settings import PRESETS
from blotto_core.formats.course_file import course_from_tables
from blotto_core.roster import Entry, Roster
from blotto_core.workspace.document import Document, EntryAtPosition, EvolveSetup, Workspace
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from blotto_core.workspace.saved_file import decode_workspace, encode_workspace
from blotto_ui.samples import lessons, opening_sample
from tests import generators, naive_rules
from tests.support import HOSTILE_NAMES

NAMES = st.sampled_from(["a", "b", "Zoë", *HOSTILE_NAMES])
SNAPSHOTS = st.builds(Snapshot, st.just("drawing"), st.just("<svg></svg>"), st.booleans())
WORDS = NAMES | st.text(max_size=5)
SLIDES = st.builds(Slide, WORDS, st.none() | SNAPSHOTS, st.integers(0, 2), answer=WORDS)


def entries(game):
    rows = generators.rows(game, 3).map(tuple)
    return st.builds(Entry, NAMES, rows, st.booleans(), st.none() | NAMES, st.booleans())


@st.composite
def rosters(draw, kind=Run, least=0):
    game = draw(generators.small_games)
    return kind(game, tuple(draw(st.lists(entries(game), min_size=least, max_size=3))))


def places(listed):
    return st.sampled_from([EntryAtPosition(*each) for each in enumerate(listed)])


SHOWN = st.builds(Lesson, st.just("Theirs"), st.tuples(SLIDES))
EDITS_OF_ANY_DOCUMENT = {
    Document.anonymous: st.tuples(),
    Document.with_course: st.tuples(
        naive_rules.battle_rules([1, 2]).map(lambda rules: course_from_tables({"battle": rules}))
    ),
    Document.with_run: st.tuples(rosters()),
    Document.with_lesson: st.sampled_from(lessons()).map(lambda each: (each.run, each.lesson)),
    Document.with_operations: st.tuples(
        generators.operations(3).map(generators.spelled).map(str.split).map(parse_operations)
    ),
    Document.with_own_lesson: st.tuples(
        st.lists(SLIDES, max_size=2).map(lambda new: lambda lesson: lesson.adding(new))
    ),
    Document.without_lesson: st.tuples(st.sampled_from(["Theirs", "My lesson"])),
    Document.with_tournament: st.tuples(rosters(Roster, 1), st.lists(NAMES, max_size=2)),
    Document.opening: st.tuples(
        st.builds(Document, rosters(), lesson=st.none() | SHOWN, own_lesson=st.none() | SHOWN),
        st.booleans(),
    ),
    lambda document, setup: replace(document, evolve=setup): st.tuples(
        st.builds(EvolveSetup, st.sampled_from(list(PRESETS.values())))
    ),
}


def edits(document):
    """Each method that can change it, with the arguments that it can be given."""
    game, run = document.run.game, document.run
    values = st.lists(st.integers(1, 9), min_size=game.battlefields, max_size=game.battlefields + 1)
    arguments = EDITS_OF_ANY_DOCUMENT | {
        Document.with_values: st.tuples(values, st.none() | st.lists(NAMES, max_size=4)),
        Document.adding: st.tuples(st.lists(entries(game), max_size=2)),
        Document.authoring: st.tuples(entries(game)),
        Document.with_new_lesson: st.tuples(SHOWN | st.just(document.lesson or Lesson("New"))),
    }
    if run.entries:
        arguments[Document.replacing] = st.tuples(places(run.entries))
        arguments[Document.moving] = st.tuples(places(run.entries), st.integers(0, 3))
    if document.spare:
        arguments[Document.without_spare] = st.tuples(places(document.spare))
    return arguments


@settings(max_examples=25)
@given(st.data())
def test_every_document_that_edits_reach_survives_encoding(data):
    document = Document(opening_sample())
    for _ in range(8):
        edit, possible = data.draw(st.sampled_from(list(edits(document).items())))
        arguments = data.draw(possible)
        with suppress(BlottoError):
            document = edit(document, *arguments)
        assert decode_workspace(encode_workspace(Workspace(document))).document == document


def test_opening_keeps_my_lessons_and_adds_the_others_once():
    one, two, three = (Lesson("Week 1", (Slide(word),)) for word in ("one", "two", "three"))
    mine = Document(opening_sample(), own_lesson=one)
    theirs = Document(opening_sample(), own_lesson=two, other_lessons=(replace(three, title="X"),))
    opened = mine.opening(theirs).opening(theirs).opening(mine)
    found = [(each.title, each.slides[0].sentence) for each in opened.own_lessons]
    assert found == [("Week 1", "one"), ("Week 1 (2)", "two"), ("X", "three")]
    assert opened.own_lesson == one
    no_run = replace(theirs, run=Run(mine.run.game, ()), lesson=three)
    assert mine.opening(no_run) == replace(opened, lesson=three)
