"""Presets side by side."""

from collections.abc import Sequence

import streamlit as st

from blotto_core.evolve.recording import PresetRun, exact_exploitability
from blotto_core.evolve.settings import PRESETS
from blotto_core.game import Objective
from blotto_core.workspace.document import EvolveSetup
from blotto_ui.figures.charts.evolution import comparison_figure
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.evolving import SEEDS, ComparePresets
from blotto_ui.widgets.controls import choice, controlled_by_view
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.progress import result_of
from pages.views.evolve.setup import FIELDS, chosen_field, chosen_start

_MEASURES = {
    "allocations-tried": "Allocations tried",
    "against-the-field": "Against fixed opponents",
    "exploitability": "Exploitability",
}
_USUAL = ["classic", "crossover alone", "unbeatable"]


def comparison(tab: Tab, setup: EvolveSetup) -> None:
    game, objective = tab.game, Objective(setup.settings.objective)
    exact = exact_exploitability(game, objective)
    usable = [
        name
        for name in PRESETS
        if PRESETS[name].fitness != "exploitability" or (exact and exact.objective == objective)
    ]
    measures = {
        "against-the-field": (
            "against_field",
            f"best result against {FIELDS[setup.field]}",
            f"How the best strategy so far does against {FIELDS[setup.field]}. Higher is better",
        ),
        "allocations-tried": (
            "allocations_tried",
            "different allocations tried so far",
            "Higher means a wider search",
        ),
    }
    if exact:
        lowest = (
            "exploitability",
            f"lowest exploitability ({exact.objective})",
            "How much an opponent could gain against the best strategy so far. Lower is better",
        )
        measures = {"exploitability": lowest} | measures
    with st.container(horizontal=True, vertical_alignment="center"):
        presets = [name for name in tab.chosen("presets", _USUAL) if name in usable]
        binding = controlled_by_view("presets", presets, usable)
        st.multiselect("Presets", usable, presets, label_visibility="collapsed", **binding)
        labels = {key: _MEASURES[key] for key in measures}
        measure, label, better = measures[choice("Measure", labels, "measure")]

    def draw(trials: Sequence[PresetRun]) -> None:
        curves = {
            name: [getattr(each, measure) for each in trials if each.preset == name]
            for name in presets
        }
        runs = f"{SEEDS} runs"
        if len(trials) < SEEDS * len(presets):
            runs = f"its runs so far ({len(trials)} of {SEEDS * len(presets)} are done)"
        sentence = f"{better}. Each line is the middle one of {runs}, and its band covers them all."
        picture(comparison_figure(curves, label), "comparison", 440, sentence)

    inputs = chosen_start(tab, setup), chosen_field(tab, setup)
    task = ComparePresets(
        game.unnamed, tuple(presets), objective.value, setup.settings.seed, *inputs
    )
    if presets and (trials := result_of(task, draw)):
        draw(trials)
