"""Running an evolution live, and comparing presets."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from blotto_core.errors import counted
from blotto_core.evolve.loop import Evolution
from blotto_core.evolve.record import Recording, compare_presets, exact_exploitability
from blotto_core.evolve.settings import PRESETS, Settings
from blotto_core.formats.population_text import format_population
from blotto_core.formats.strategy_file import format_strategy
from blotto_core.game import Objective
from blotto_core.genetic.run import Run
from blotto_core.roster import Entry
from blotto_core.strategy import Strategy
from blotto_ui.figures import evolution as figures
from blotto_ui.session import remembered
from blotto_ui.widgets.background import in_background
from blotto_ui.widgets.display import chart, choice, download, title
from blotto_ui.widgets.notices import tell
from blotto_ui.workspace import Workspace

_TICK_SECONDS, _WORK_SECONDS = 0.8, 0.2
_GENERATIONS_A_TICK, _OPENING_GENERATIONS = 20, 50
_RUNS_KEPT = 3
_CHART_HEIGHT = 228
_SEEDS, _COMPARED_GENERATIONS = 5, 150


@dataclass
class _Live:
    recording: Recording
    start: Sequence[Strategy]
    running: bool = False

    def advance(self, generations: int, seconds: float = _WORK_SECONDS) -> None:
        """Within a time that leaves the server free for other visitors."""
        deadline = time.monotonic() + seconds
        for _ in range(generations):
            if self.recording.is_full or time.monotonic() > deadline:
                break
            self.recording.advance()

    def toggle(self) -> None:
        self.running = not self.running

    def reset(self) -> None:
        self.recording, self.running = Recording(self.recording.evolution, self.start), False


def _charts(recording: Recording) -> None:
    latest = recording.latest
    rung = f" Ladder rung {latest._ladder.rung}." * (
        recording.evolution.settings.fitness == "ladder"
    )
    full = " That is the page's limit; blotto-lab evolve has none." * recording.is_full
    best = f"{latest.measure} {latest.best_result:.4g}"
    game = recording.evolution.game
    setting = f"{counted(game.units, 'unit')} on {counted(game.battlefields, 'battlefield')}"
    title(f"Generation {latest.number:,}. Best so far: {best} ({setting}).{rung}{full}")
    left, right = st.columns(2, gap="medium")
    with left:
        chart(figures.fitness_figure(recording), "evolve-fitness", _CHART_HEIGHT)
        chart(figures.diversity_figure(recording), "evolve-diversity", _CHART_HEIGHT)
    with right:
        if recording.exploitability:
            chart(figures.exploitability_figure(recording), "evolve-gap", _CHART_HEIGHT)
        else:
            st.info("This game is too large for an exact exploitability in every generation.")
        chart(figures.units_figure(recording), "evolve-units", _CHART_HEIGHT)


@st.fragment(run_every=_TICK_SECONDS)
def _running_charts(live: _Live) -> None:
    live.advance(_GENERATIONS_A_TICK)
    if live.recording.is_full:
        live.running = False
        st.rerun()
    _charts(live.recording)


def _take_away(workspace: Workspace, recording: Recording) -> None:
    last = recording.latest.number
    number = st.number_input("Generation", 0, last, last, key=f"generation-{last}")

    if st.button("Send to the stepper", type="primary"):
        members = enumerate(recording.generation(number).members)
        entries = tuple(Entry(f"g{number} #{place}", member.rows) for place, member in members)
        workspace.load(Run(recording.evolution.game, entries))
        tell(f"Generation {number} is now the starting population. Undo goes back.")
        st.switch_page("step_through.py")
    download(
        "Population (text)",
        lambda: format_population(recording.generation(number).members),
        f"generation-{number}.txt",
    )
    download(
        "Best so far (.in)", lambda: format_strategy(recording.generation(number).best), "best.in"
    )


def live_run(
    workspace: Workspace, settings: Settings, start: Sequence[Strategy], field: Strategy | None
) -> None:
    def begin() -> _Live:
        recording = Recording(Evolution(workspace.game, settings, field), start)
        live = _Live(recording, start)
        live.advance(_OPENING_GENERATIONS, _TICK_SECONDS)
        return live

    live = remembered("evolution", (workspace.game, settings, start, field), begin, _RUNS_KEPT)
    with st.container(horizontal=True, vertical_alignment="center"):
        full = live.recording.is_full
        st.button(
            "Pause" if live.running else "Run",
            key="evolve-run",
            type="primary",
            on_click=live.toggle,
            disabled=full,
            width=90,
        )
        st.button("One generation", on_click=live.advance, args=(1,), disabled=live.running or full)
        st.button("Back to generation 0", on_click=live.reset)
        with st.popover("Send or export", disabled=live.running):
            _take_away(workspace, live.recording)
    if live.running:
        _running_charts(live)
    else:
        _charts(live.recording)


def comparison(
    workspace: Workspace, settings: Settings, start: Sequence[Strategy], field: Strategy | None
) -> None:
    game, objective = workspace.game, Objective(settings.objective)
    exact = exact_exploitability(game, objective)
    usable = [
        name
        for name in PRESETS
        if PRESETS[name].fitness != "exploitability" or (exact and exact.objective == objective)
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        default = [name for name in ("classic", "crossover alone", "unbeatable") if name in usable]
        presets = tuple(st.multiselect("Presets", usable, default, label_visibility="collapsed"))
        measures = {
            "Allocations tried": ("allocations_tried", "distinct allocations tried so far"),
            "Against the field": ("against_field", f"best result against the field ({objective})"),
        }
        if exact:
            measures["Exploitability"] = (
                "exploitability",
                f"least exploitability ({exact.objective})",
            )
        measure, label = measures[choice("Measure", list(measures), f"measure-{len(measures)}")]

    def draw(trials: list[Any]) -> None:
        curves = {
            name: [getattr(t, measure) for t in trials if t.preset == name] for name in presets
        }
        chart(figures.comparison_figure(curves, label), "comparison", 420)

    task = compare_presets, (game, settings, presets, _SEEDS, _COMPARED_GENERATIONS, start, field)
    if (results := in_background("comparison", task, draw=draw)) is not None:
        draw(results)
        st.caption(
            f"Each line is the median of {_SEEDS} seeds, in a band from the lowest to the highest."
        )
