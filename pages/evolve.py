import streamlit as st

from blotto_core.evolve.settings import POINTS
from blotto_ui.widgets.controls import choice
from blotto_ui.widgets.display import headline, name_game
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.uploads import new_game
from pages.views.evolve.compare import comparison
from pages.views.evolve.run import one_run
from pages.views.evolve.setup import current_setup, preset_of, setup_controls

VIEWS = {"one-run": "One run", "one-birth": "One birth", "compare-presets": "Compare presets"}

tab = current_tab()
setup = current_setup(tab)
name_game(tab.game)

top = st.empty()
with st.container(horizontal=True, vertical_alignment="center"):
    view = choice("View", VIEWS, "evolve-view")
    setup_controls(tab, view == "compare-presets")
    new_game(tab)

if not setup.objective_chosen and setup.settings.objective != "win":
    st.caption(
        "This game is too large to work out exploitability for wins, so we count points instead."
    )

if view == "compare-presets":
    with top:
        headline("Evolve", "Which genetic algorithm breeds the best strategies?")
    comparison(tab, setup)
else:
    with top:
        headline(
            "Evolve", POINTS.get(preset_of(setup.settings) or "", "A run with your own settings.")
        )
    one_run(tab, setup, top if view == "one-birth" else None)
