import streamlit as st

from blotto_core.evolve.settings import POINTS
from blotto_ui import session
from blotto_ui.widgets import sources
from blotto_ui.widgets.display import choice, headline
from pages._evolve_run import comparison, live_run
from pages._evolve_setup import chosen_field, current_setup, preset_of, setup_controls

workspace = session.current()
setup = current_setup(workspace)

top = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    comparing = choice("View", ["One run", "Compare presets"], "evolve-view") != "One run"
    setup_controls(workspace, with_preset=not comparing)
    sources.new_game(workspace)
with top:
    point = POINTS.get(preset_of(setup.settings) or "", "A run with your own settings.")
    headline("Evolve", "What each part of a genetic algorithm adds." if comparing else point)

start = tuple(workspace.step.strategies) if setup.start == "population" else ()
(comparison if comparing else live_run)(
    workspace, setup.settings, start, chosen_field(workspace, setup)
)
