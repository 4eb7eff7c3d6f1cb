import streamlit as st

from blotto_core.evolve.settings import POINTS
from blotto_ui.widgets.controls import (
    choice,
)
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.run_sources import new_game
from blotto_ui.widgets.session import current_tab
from pages._evolve_compare import comparison
from pages._evolve_run import one_run
from pages._evolve_setup import current_setup, preset_of, setup_controls

tab = current_tab()
setup = current_setup(tab)

top = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    comparing = choice("View", ["One run", "Compare presets"], "evolve-view") != "One run"
    setup_controls(tab, comparing)
    new_game(tab)
with top:
    point = POINTS.get(preset_of(setup.settings) or "", "A run with your own settings.")
    headline("Evolve", "What each part of a genetic algorithm adds." if comparing else point)

(comparison if comparing else one_run)(tab, setup)
