import streamlit as st

from blotto_core.game import Objective
from blotto_core.importing.any_file import parse_one_strategy
from blotto_core.solve.equilibrium import likely_objective
from blotto_core.strategy import mixture
from blotto_ui import session
from blotto_ui.widgets import sources
from blotto_ui.widgets.display import choice, headline
from blotto_ui.widgets.solving import objective_choice
from blotto_ui.widgets.uploaders import paste_or_upload
from pages._equilibrium_views import show_equilibrium, show_verification

POPULATION, OWN = -2, -1

workspace = session.current()
game, step = workspace.game, workspace.step

top = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    finding = choice("Task", ["Find", "Verify"], "equilibrium-task") == "Find"
    objective = objective_choice("objective", likely_objective(game))
    st.text("Beside" if finding else "Strategy")
    names = {POPULATION: "the population", OWN: "my own strategy"} | dict(enumerate(step.names))
    chosen = st.selectbox(
        "Strategy", list(names), format_func=names.__getitem__, label_visibility="collapsed"
    )
    if chosen == OWN:
        with st.popover("Paste or upload it", type="primary"):
            hint = "5,5,0,0,0.25\n4,2,2,2,0.75"
            text = paste_or_upload(
                "Equilibrium CSV or a .in file (Ctrl+Enter applies)", "own", hint
            )
    sources.new_game(workspace)
with top:
    goal = {
        Objective.WIN: "games won",
        Objective.SCORE: "points",
        Objective.LOTTERY: "lottery points",
    }[objective]
    if finding:
        headline(
            "Equilibrium", f"A mixture that no allocation can beat on {goal}, even knowing it."
        )
    else:
        headline("Equilibrium", f"Can one allocation beat {names[chosen]} on {goal}?")

if chosen == OWN and not text.strip():
    st.info("Paste or upload a strategy for this game.")
    st.stop()
if chosen == OWN:
    strategy = parse_one_strategy(text, "your strategy", game)
else:
    strategy = mixture(step.strategies) if chosen == POPULATION else step.strategies[chosen]
(show_equilibrium if finding else show_verification)(workspace, objective, names[chosen], strategy)
