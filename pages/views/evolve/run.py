"""One evolution: running it, pausing it, looking back, and taking a generation away."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from blotto_core.course_ga.engine import Run
from blotto_core.evolve.loop import Generation
from blotto_core.evolve.recording import Recording, history_rows
from blotto_core.evolve.settings import Settings
from blotto_core.formats.exports import format_csv
from blotto_core.formats.population_text import format_population
from blotto_core.formats.strategy_file import format_strategy
from blotto_core.roster import Entry
from blotto_core.workspace.document import EvolveSetup
from blotto_ui.figures.charts import evolution as figures
from blotto_ui.figures.charts.frame import Chart
from blotto_ui.state.packing import digest
from blotto_ui.state.tab import Tab
from blotto_ui.state.uploads import load_run
from blotto_ui.streamlit_compat import Container
from blotto_ui.tasks.evolving import BeginEvolution, Evolve, ReplayGeneration
from blotto_ui.tasks.task import Progress, TaskStatus
from blotto_ui.widgets.controls import controlled
from blotto_ui.widgets.display import download, title
from blotto_ui.widgets.notices import guarded_callback, notify
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.progress import result_of, show_failure, watch
from blotto_ui.widgets.stage import Panel, off_stage, on_stage, panels_on_show
from pages.views.evolve.birth import one_birth
from pages.views.evolve.setup import FIELDS, chosen_field, chosen_start

_CHART_HEIGHT = 400


def _chart(recording: Recording, chart: Chart, key: str, meaning: str) -> None:
    sentence = f"Generation {recording.latest.number:,}. {meaning}"
    picture(chart, key, _CHART_HEIGHT, sentence, caption=meaning)


def _scores(recording: Recording, field: str) -> None:
    against = {"field": field, "ladder": "the ladder"}.get(recording.settings.fitness, "the others")
    meaning = (
        f"How the strategies do against {against}. Higher is better. The band covers them all."
    )
    _chart(recording, figures.fitness_figure(recording), "progress", meaning)


def _exploitability(recording: Recording, field: str) -> None:
    first, last = (each.exploitability for each in (recording.records[0], recording.records[-1]))
    if not (first and last):
        st.info("This game is too large for an exact exploitability in every generation.")
        return
    meaning = (
        f"An opponent who knew the leader could gain {first[0]:.2g} at the start, and "
        f"{last[0]:.2g} now. Lower is better; an equilibrium has 0."
    )
    _chart(recording, figures.exploitability_figure(recording), "exploitability", meaning)


def _variety(recording: Recording, field: str) -> None:
    meaning = "How many different allocations and strategies are alive."
    _chart(recording, figures.diversity_figure(recording), "variety", meaning)


def _units(recording: Recording, field: str) -> None:
    meaning = "Where the population puts its units, on average."
    _chart(recording, figures.units_figure(recording), "units", meaning)


def _panels(settings: Settings) -> dict[str, Panel]:
    """The chart that shows the point of these settings comes first."""
    panels = {
        "scores": Panel("Scores", _scores),
        "exploitability": Panel("Exploitability", _exploitability),
        "variety": Panel("Variety", _variety),
        "units": Panel("Units", _units),
    }
    if settings.fitness == "exploitability":
        del panels["scores"]
    return {"variety": panels["variety"]} | panels if settings.fitness == "round-robin" else panels


def _charts(tab: Tab, field: str, panels: list[Panel], recording: Recording) -> None:
    recording = replace(recording, game=tab.game)
    latest, settings = recording.latest, recording.settings
    rung = f" Ladder rung {latest._ladder.rung}." if settings.fitness == "ladder" else ""
    full = (
        " This is the page's limit. For more, use the command blotto-lab evolve."
        if recording.is_full
        else ""
    )
    best = f"{latest.measure.replace('the field', field)} {latest.best_result:.3g}"
    counting = "" if settings.objective == "win" else f" (objective {settings.objective})"
    title(f"Generation {latest.number:,}. Best so far: {best}{counting}.{rung}{full}")
    for panel in panels:
        panel.draw(recording, field)


_OPENING_GENERATIONS = 50
_LOOKING_BACK, _BIRTHS_FROM = "generation on show", "generation giving birth"


class _Evolution:
    """The visitor's evolution for a game and setup. It keeps the population that it began with."""

    def __init__(self, tab: Tab, setup: EvolveSetup) -> None:
        self.tab, self.setup = tab, setup
        self.name = (
            f"evolution:{digest(tab.game.unnamed, setup.settings, setup.start, setup.field)}"
        )

    def progress(self) -> Progress[Recording] | None:
        return self.tab.activities.progress(self.name, Recording)

    def begin(self, generations: int) -> Progress[Recording]:
        inputs = chosen_start(self.tab, self.setup), chosen_field(self.tab, self.setup)
        task = BeginEvolution(self.tab.game, self.setup.settings, *inputs, generations)
        return self.tab.activities.start(self.name, task)

    def go_on(self, generations: int | None) -> None:
        progress = self.progress()
        if progress and progress.result and not progress.status.is_live:
            self.tab.choose(_LOOKING_BACK, None)
            self.tab.activities.start(
                self.name, Evolve(progress.result, generations), progress.result
            )

    def step(self) -> None:
        """To the generation after the one on show, which is bred only if it is the latest."""
        recording = (progress := self.progress()) and progress.result
        if recording and (number := self.number_on_show(recording)) < recording.latest.number:
            self.look_at(number + 1)
        else:
            self.go_on(1)

    def look_at(self, number: int) -> None:
        self.tab.choose(_LOOKING_BACK, (self.name, number))

    def start_again(self) -> None:
        self.tab.choose(_LOOKING_BACK, None)
        self.tab.choose("evolve afresh", True)
        self.tab.end_activity(self.name)

    def number_on_show(self, recording: Recording) -> int:
        name, number = self.tab.chosen(_LOOKING_BACK, ("", 0))
        return (
            min(number, recording.latest.number) if name == self.name else recording.latest.number
        )


def _buttons(evolution: _Evolution, progress: Progress[Recording]) -> None:
    is_live, recording = progress.status.is_live, progress.result
    is_stuck = recording is None or recording.is_full
    if is_live:
        pause = guarded_callback(evolution.tab.activities.stop)
        st.button("Pause", type="primary", on_click=pause, args=(evolution.name,), width=90)
    else:
        run = guarded_callback(evolution.go_on)
        st.button("Run", type="primary", on_click=run, args=(None,), disabled=is_stuck, width=90)
    st.button(
        "One generation",
        key="repeat-generation",
        on_click=guarded_callback(evolution.step),
        disabled=is_live or is_stuck,
    )
    label = "Start again" if recording or is_live else "Retry"
    st.button(
        label, on_click=guarded_callback(evolution.start_again), help="Undo brings this one back"
    )


def _take_away(tab: Tab, recording: Recording) -> None:
    generation, number = recording.latest, recording.latest.number

    def send() -> None:
        members = enumerate(generation.members)
        entries = tuple(Entry(f"g{number} #{place}", member.rows) for place, member in members)
        load_run(tab, Run(tab.game, entries))
        notify(f"Generation {number} is now the starting population. Undo goes back.")

    with st.popover("Send or export"):
        st.text(f"Generation {number:,}")
        if st.button("Send to Step through", type="primary", on_click=guarded_callback(send)):
            st.switch_page("step_through.py")
        text, decimals = f"generation-{number}.txt", tab.game.course.ga.decimals
        download("Population (text)", lambda: format_population(generation.members, decimals), text)
        download("Best so far (.in)", lambda: format_strategy(generation.best), "best.in")
        download("History (CSV)", lambda: format_csv(history_rows(recording)), "history.csv")


def _replayed(recording: Recording, number: int) -> Generation | None:
    inputs = recording.game, recording.settings, recording.field
    return result_of(ReplayGeneration(*inputs, recording.keyframe_before(number), number))


def _slider(name: str, number: int, last: int, go_to: Callable[[int], None]) -> None:
    if not last:
        return
    with off_stage():
        binding = controlled(name, number, go_to, last)
        st.slider(
            "Generation",
            0,
            last,
            number,
            format="generation %d",
            label_visibility="collapsed",
            **binding,
        )


def _paused(
    evolution: _Evolution,
    recording: Recording,
    controls: Container,
    draw: Callable[[Recording], None],
) -> None:
    number = evolution.number_on_show(recording)
    with controls:
        _slider("generation", number, recording.latest.number, evolution.look_at)
    if shown := _replayed(recording, number):
        with controls, off_stage():
            _take_away(evolution.tab, recording.up_to(shown))
        draw(recording.up_to(shown))


def _slowed(evolution: _Evolution, recording: Recording, top: Container) -> None:
    # From generation 0 unless asked, as later ones are often clones with nothing to show.
    tab, last = evolution.tab, recording.latest.number
    name, number = tab.chosen(_BIRTHS_FROM, ("", 0))
    number = min(number, last) if name == evolution.name else 0

    def go_to(chosen: int) -> None:
        if chosen > last:
            evolution.go_on(1)
        tab.choose(_BIRTHS_FROM, (evolution.name, chosen))

    if shown := _replayed(recording, number):
        with one_birth(tab, recording, shown, lambda: go_to(number + 1), top):
            _slider("births-from", number, last, go_to)


def one_run(tab: Tab, setup: EvolveSetup, birth_headline: Container | None) -> None:
    """With a place for its headline, the run is slowed down to one birth."""
    evolution = _Evolution(tab, setup)
    if (progress := evolution.progress()) is None:
        is_afresh = birth_headline or tab.chosen("evolve afresh", False)
        progress = evolution.begin(0 if is_afresh else _OPENING_GENERATIONS)
        tab.choose("evolve afresh", None)
    if birth_headline and progress.result and not progress.status.is_live:
        _slowed(evolution, progress.result, birth_headline)
        return
    with (controls := on_stage()):
        _buttons(evolution, progress)
        with off_stage():
            chooser = st.popover("Chart")
    with chooser:
        panels = panels_on_show("Chart", _panels(setup.settings), "evolve-charts")
    draw = partial(_charts, tab, FIELDS[setup.field], panels)
    if progress.status.is_live:
        watch(evolution.progress, draw)
        return
    if progress.status == TaskStatus.FAILED:
        show_failure(progress)
    if progress.result:
        _paused(evolution, progress.result, controls, draw)
    if "population" in (setup.start, setup.field) or setup.field == "class":
        st.caption(
            "This evolution uses your strategies as they were when it began. "
            "To use them as they are now, press Start again."
        )
