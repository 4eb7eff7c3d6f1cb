import streamlit as st

from blotto_core.game import Objective
from blotto_core.importing.any_file import parse_one_strategy
from blotto_core.strategy import Strategy, mixture
from blotto_ui.widgets.controls import (
    choice,
    select,
)
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.run_sources import new_game
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.solving import objective_choice, remark_on_objective
from blotto_ui.widgets.uploads import paste_or_upload
from pages._equilibrium_views import show_equilibrium, show_verification

POPULATION, OWN = -2, -1

tab = current_tab()
game, members = tab.game, {member.id: member for member in tab.members}

top = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    finding = choice("Task", ["Find", "Verify"], "equilibrium-task") == "Find"
    objective = objective_choice(game)
    st.text("Beside" if finding else "Strategy")
    names = {POPULATION: "the population"} if members else {}
    names |= {OWN: "my own strategy"} | {each.id: each.name for each in members.values()}
    chosen = select("Strategy", names, "equilibrium-strategy", label_visibility="collapsed")
    if chosen == OWN:
        with st.popover("Paste or upload it"):
            text = paste_or_upload(
                "Equilibrium CSV or a .in file (Ctrl+Enter applies)",
                "own strategy",
                "The strategy pasted on Equilibrium",
                "5,5,0,0,0.25\n4,2,2,2,0.75",
            )
    new_game(tab)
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

strategy: Strategy | None
if chosen == OWN:
    strategy = parse_one_strategy(text, "your strategy", game) if text.strip() else None
else:
    strategy = mixture(tab.step.strategies) if chosen == POPULATION else members[chosen].strategy
if finding:
    show_equilibrium(game, objective, [(names[chosen], strategy)] if strategy else [])
elif strategy:
    show_verification(game, objective, names[chosen], strategy)
else:
    st.info("Paste or upload a strategy for this game.")
remark_on_objective(game)
