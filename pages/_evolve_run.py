"""One evolution: running it, pausing it, looking back, and taking a generation away."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from blotto_core.document import EvolveSetup
from blotto_core.evolve.loop import Generation
from blotto_core.evolve.record import Recording
from blotto_core.formats.population_text import format_population
from blotto_core.formats.strategy_file import format_strategy
from blotto_core.genetic.run import Run
from blotto_core.roster import Entry
from blotto_ui.figures import evolution as figures
from blotto_ui.state.packing import digest
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.evolving import BeginEvolution, Evolve, ReplayGeneration
from blotto_ui.tasks.task import Progress, Status
from blotto_ui.widgets.controls import bound
from blotto_ui.widgets.display import chart, download, title
from blotto_ui.widgets.notices import intent, notify
from blotto_ui.widgets.progress import result_of, show_failure, working_caption
from blotto_ui.widgets.run_sources import load_run
from pages._evolve_setup import chosen_field, chosen_start

_REFRESH_SECONDS = 0.6
_OPENING_GENERATIONS = 50
_CHART_HEIGHT = 228
_LOOKING_BACK = "generation on show"


def _charts(recording: Recording) -> None:
    latest, settings = recording.latest, recording.settings
    rung = f" Ladder rung {latest._ladder.rung}." if settings.fitness == "ladder" else ""
    full = " That is the page's limit; blotto-lab evolve has none." if recording.is_full else ""
    best = f"{latest.measure} {latest.best_result:.4g}"
    setting = f"objective {settings.objective}, {recording.game}"
    title(f"Generation {latest.number:,}. Best so far: {best} ({setting}).{rung}{full}")
    left, right = st.columns(2, gap="medium")
    with left:
        chart(figures.fitness_figure(recording), "evolve-fitness", _CHART_HEIGHT)
        chart(figures.diversity_figure(recording), "evolve-diversity", _CHART_HEIGHT)
    with right:
        if recording.measured:
            chart(figures.exploitability_figure(recording), "evolve-gap", _CHART_HEIGHT)
        else:
            st.info("This game is too large for an exact exploitability in every generation.")
        chart(figures.units_figure(recording), "evolve-units", _CHART_HEIGHT)


@st.fragment(run_every=_REFRESH_SECONDS)
def _live_charts(tab: Tab, name: str) -> None:
    progress = tab.activities.progress(name, Recording)
    if progress is None or not progress.status.is_live:
        st.rerun()
    if progress.result:
        _charts(progress.result)
    if not progress.result or progress.status == Status.WAITING:
        working_caption(progress)


class _Evolution:
    """The visitor's evolution for a game and setup. It keeps the population that it began with."""

    def __init__(self, tab: Tab, setup: EvolveSetup) -> None:
        self.tab, self.setup = tab, setup
        self.name = f"evolution:{digest(tab.game, setup.settings, setup.start, setup.field)}"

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

    def start_again(self) -> None:
        self.tab.choose(_LOOKING_BACK, None)
        self.tab.choose("evolve afresh", True)
        self.tab.activities.end(self.name)

    def number_on_show(self, recording: Recording) -> int:
        name, number = self.tab.chosen(_LOOKING_BACK, ("", 0))
        return (
            min(number, recording.latest.number) if name == self.name else recording.latest.number
        )


def _buttons(evolution: _Evolution, progress: Progress[Recording]) -> None:
    is_live, recording = progress.status.is_live, progress.result
    is_stuck = recording is None or recording.is_full
    if is_live:
        pause = intent(evolution.tab.activities.stop)
        st.button("Pause", type="primary", on_click=pause, args=(evolution.name,), width=90)
    else:
        run = intent(evolution.go_on)
        st.button("Run", type="primary", on_click=run, args=(None,), disabled=is_stuck, width=90)
    st.button(
        "One generation",
        key="repeat-generation",
        on_click=intent(evolution.go_on),
        args=(1,),
        disabled=is_live or is_stuck,
    )
    label = "Start again" if recording or is_live else "Retry"
    st.button(label, on_click=intent(evolution.start_again), help="Discards this evolution")


def _take_away(tab: Tab, recording: Recording, generation: Generation) -> None:
    number = generation.number

    def send() -> None:
        members = enumerate(generation.members)
        entries = tuple(Entry(f"g{number} #{place}", member.rows) for place, member in members)
        load_run(tab, Run(recording.game, entries))
        notify(f"Generation {number} is now the starting population. Undo goes back.")

    with st.popover("Send or export"):
        st.text(f"Generation {number:,}")
        if st.button("Send to the stepper", type="primary", on_click=intent(send)):
            st.switch_page("step_through.py")
        text = f"generation-{number}.txt"
        download("Population (text)", lambda: format_population(generation.members), text)
        download("Best so far (.in)", lambda: format_strategy(generation.best), "best.in")


def _paused(evolution: _Evolution, recording: Recording, controls: DeltaGenerator) -> None:
    tab, number, last = evolution.tab, evolution.number_on_show(recording), recording.latest.number

    def look_at(chosen: int) -> None:
        tab.choose(_LOOKING_BACK, (evolution.name, chosen))

    if last:
        binding = bound("generation", number, look_at, last)
        controls.slider(
            "Generation",
            0,
            last,
            number,
            format="generation %d",
            label_visibility="collapsed",
            **binding,
        )
    inputs = recording.game, recording.settings, recording.field
    if shown := result_of(ReplayGeneration(*inputs, recording.landmark_before(number), number)):
        with controls:
            _take_away(tab, recording, shown)
        _charts(recording.up_to(shown))


def one_run(tab: Tab, setup: EvolveSetup) -> None:
    evolution = _Evolution(tab, setup)
    if (progress := evolution.progress()) is None:
        progress = evolution.begin(
            0 if tab.chosen("evolve afresh", False) else _OPENING_GENERATIONS
        )
        tab.choose("evolve afresh", None)
    with (controls := st.container(horizontal=True, vertical_alignment="center")):
        _buttons(evolution, progress)
    if progress.status.is_live:
        _live_charts(tab, evolution.name)
        return
    if progress.status == Status.FAILED:
        show_failure(progress)
    if progress.result:
        _paused(evolution, progress.result, controls)
    if "population" in (setup.start, setup.field) or setup.field == "class":
        st.caption(
            "It keeps the strategies that it began with. Start again takes the present ones."
        )
