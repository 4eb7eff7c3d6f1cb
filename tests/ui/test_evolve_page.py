"""What Evolve opens on."""

from itertools import islice

import pytest

from blotto_core.evolve import PRESETS, evolve
from blotto_core.evolve.recording import begin_recording, history_rows, record_onward
from tests import naive
from tests.support import GAME, page_text
from tests.ui.screen import figures, finished


def exploitability(strategy):
    return float(naive.exploitability(GAME.values, naive.strategy(strategy.rows)))


@pytest.mark.slow
def test_it_opens_on_one_chart_of_a_run_that_improves(app):
    first, *_, last = islice(evolve(GAME, PRESETS["unbeatable"]), 51)
    before, after = (exploitability(each.members[0]) for each in (first, last))
    test = finished(app("evolve"))
    assert f"could gain {before:.2g} at the start, and {after:.2g} now. Lower is" in page_text(test)
    assert (len(figures(test)), after < before / 2) == (1, True)
    assert "by rank (roulette)" in next(s for s in test.selectbox if s.label == "Selection").options


def test_the_history_has_a_row_for_each_generation():
    recording = next(record_onward(begin_recording(GAME, PRESETS["classic"])))
    headings, *rows = history_rows(recording)
    last = dict(zip(headings, rows[-1], strict=True))
    assert (len(rows), last["generation"]) == (2, 1)
    assert last["leader_exploitability"] == pytest.approx(
        exploitability(recording.latest.members[0])
    )
