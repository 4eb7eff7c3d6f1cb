"""An evolution's charts, at rest or as it runs."""

from dataclasses import replace

import streamlit as st

from blotto_core.evolve.recording import Recording
from blotto_ui.figures.charts import evolution as figures
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.task import Status
from blotto_ui.widgets.display import presenting, title
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.progress import working_caption
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stage import refresh_stage

_REFRESH_SECONDS = 0.6
_CHART_HEIGHT = 410
_CHARTS = (
    (figures.fitness_figure, "Fitness picks the parents. The band spans everyone."),
    (figures.exploitability_figure, "What the best single allocation gains. Lower is safer."),
    (figures.diversity_figure, "How many different allocations and strategies are alive."),
    (figures.units_figure, "Where the population puts its units, on average."),
)


def charts(recording: Recording) -> None:
    latest, settings = recording.latest, recording.settings
    rung = f" Ladder rung {latest._ladder.rung}." if settings.fitness == "ladder" else ""
    full = " That is the page's limit; blotto-lab evolve has none." if recording.is_full else ""
    best = f"{latest.measure} {latest.best_result:.4g}"
    setting = f"objective {settings.objective}, {recording.game}"
    title(f"Generation {latest.number:,}. Best so far: {best} ({setting}).{rung}{full}")
    first = 2 if current_tab().chosen("evolve-charts", "") == "Variety" else 0
    shown = _CHARTS if presenting() else _CHARTS[first : first + 2]
    for cell, (draw, meaning) in zip(st.columns(len(shown), gap="medium"), shown, strict=True):
        with cell:
            if draw is figures.exploitability_figure and not recording.measured:
                st.info("This game is too large for an exact exploitability in every generation.")
            else:
                sentence = f"Generation {latest.number:,}. {meaning}" if presenting() else meaning
                picture(draw(recording), draw.__name__, _CHART_HEIGHT, sentence)


@st.fragment(run_every=_REFRESH_SECONDS)
def live_charts(tab: Tab, name: str) -> None:
    refresh_stage()
    progress = tab.activities.progress(name, Recording)
    if progress is None or not progress.status.is_live:
        st.rerun()
    if progress.result:
        charts(replace(progress.result, game=tab.game))
    if not progress.result or progress.status == Status.WAITING:
        working_caption(progress)
