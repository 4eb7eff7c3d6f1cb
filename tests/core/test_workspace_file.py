import json
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blotto_core import BlottoError, format_population
from blotto_core.evolve import Settings
from blotto_core.formats.link import format_link, parse_link
from blotto_core.formats.workspace import VERSION, EvolveSetup, Saved, format_saved, parse_saved
from blotto_core.genetic.engine import run_operations
from blotto_core.genetic.run import Run
from blotto_core.lesson import Lesson, Slide
from blotto_core.roster import Entry, Roster
from tests import generators
from tests.support import GAME, ROOT, A, case_output, case_run

FIXTURES = ROOT / "tests" / "fixtures"
SAVED = Saved(
    case_run("handout_2"),
    3,
    case_run("tied_cycle"),
    EvolveSetup(Settings(seed=7, size=12), "population", "class"),
)
SAVED = replace(
    SAVED,
    tournament=Roster(SAVED.tournament.game, SAVED.tournament.entries),
    set_aside=("class.csv, row 5: over budget",),
    hide_names=True,
    lesson=Lesson(
        "A title", (Slide("First.", "step", 1), Slide("Second.", "sum", 3, (0, 2), 4)), 1
    ),
)
weights = st.floats(1e-300, 1e300)
entries = st.builds(
    Entry,
    st.text(),
    st.lists(st.tuples(generators.allocations(GAME), weights), min_size=1, max_size=4).map(tuple),
    st.booleans(),
)


@given(st.lists(entries, min_size=1, max_size=4))
def test_files_and_links_hold_everything_in_full(listed):
    saved = replace(SAVED, run=replace(SAVED.run, game=GAME, entries=tuple(listed)))
    assert parse_saved(format_saved(saved), "w.json") == saved
    assert parse_link(format_link("", saved).partition("=")[2]) == saved


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_version_opens_whole(version):
    saved = parse_saved((FIXTURES / f"workspace_v{version}.json").read_bytes(), "w.json")
    assert format_population(
        run_operations(saved.run.population, saved.run.operations)
    ) == case_output("handout_2")
    assert saved == SAVED
    assert parse_link((FIXTURES / f"link_v{version}.txt").read_text().strip()) == saved


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2, "population": 0}, "newer Blotto Lab"),
        ({"format": "other"}, "not a Blotto Lab workspace"),
        ({"step": 8}, "expected 0 to 7"),
        ({"step": "x"}, "damaged"),
        ({"operations": "-q"}, "no operation"),
        ({"population": {"values": [1], "units": 1, "strategies": []}}, "no strategies"),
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
        ({"padding": "x" * 10 * 2**20}, "10 MB"),
    ],
)
def test_bad_files(change, cause):
    with pytest.raises(BlottoError, match=cause):
        parse_saved(json.dumps(json.loads(format_saved(SAVED)) | change), "w.json")


def test_links_too_long_or_cut_short():
    rng = random.Random(0)
    large = Saved(Run(GAME, tuple(Entry(rng.randbytes(20).hex(), A.rows) for _ in range(400))))
    with pytest.raises(BlottoError, match="Send the file instead"):
        format_link("", large)
    with pytest.raises(BlottoError, match="cut short"):
        parse_link(format_link("", SAVED).partition("=")[2][:-9])
