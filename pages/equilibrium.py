import streamlit as st

from blotto_core.errors import BlottoError
from blotto_core.game import Objective
from blotto_core.importing.any_file import parse_one_strategy
from blotto_core.strategy import Strategy, mixture
from blotto_ui.widgets.controls import select
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.notices import show_error
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.solving import objective_choice
from blotto_ui.widgets.stage import views
from blotto_ui.widgets.uploads import new_game, paste_or_upload
from pages.views.equilibrium.budgets import opponent_budget, show_budgets
from pages.views.equilibrium.dynamics import dynamics_task, show_dynamics
from pages.views.equilibrium.find_and_verify import show_equilibrium, show_verification

POPULATION, OWN = -2, -1
TASKS = {"find": "Find", "verify": "Verify", "budgets": "Budgets", "dynamics": "Dynamics"}
GOALS = {Objective.WIN: "games won", Objective.SCORE: "points", Objective.LOTTERY: "lottery points"}

tab = current_tab()
game, members = tab.game, {member.id: member for member in tab.members}

top = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    view = views("Task", TASKS, "equilibrium-task")
    controls = st.container(horizontal=True, vertical_alignment="center")
    new_game(tab)


def announce(sentence: str) -> None:
    with top:
        headline("Equilibrium", sentence)


def pasted_strategy(text: str) -> Strategy | None:
    """A paste that does not fit this game is reported, and the rest of the page goes on."""
    try:
        return parse_one_strategy(text, "your strategy", game) if text.strip() else None
    except BlottoError as error:
        show_error(error)
        return None


def find_or_verify(objective: Objective) -> None:
    names = {POPULATION: "the population"} if members else {}
    names |= {OWN: "my own strategy"} | {each.id: each.name for each in members.values()}
    with controls:
        st.text("Beside" if view == "find" else "Strategy")
        chosen = select("Strategy", names, "equilibrium-strategy", label_visibility="collapsed")
        if chosen == OWN:
            with st.popover("Paste or upload it"):
                text = paste_or_upload(
                    "Equilibrium CSV or a .in file (Ctrl+Enter applies)",
                    "own strategy",
                    "The strategy pasted on Equilibrium",
                    "5,5,0,0,0.25\n4,2,2,2,0.75",
                )
    if view == "find":
        announce(f"A mixture that no allocation can beat on {GOALS[objective]}, even knowing it.")
    else:
        announce(f"Can one allocation beat {names[chosen]} on {GOALS[objective]}?")
    strategy: Strategy | None
    if chosen == OWN:
        strategy = pasted_strategy(text)
    elif chosen == POPULATION:
        strategy = mixture(tab.step.strategies)
    else:
        strategy = members[chosen].strategy
    if view == "find":
        show_equilibrium(game, objective, [(names[chosen], strategy)] if strategy else [])
    elif strategy:
        show_verification(game, objective, names[chosen], strategy)
    else:
        st.info("Paste or upload a strategy for this game.")


if view == "dynamics":
    announce("If winners spread, does a population find it?")
    with controls:
        asked = dynamics_task(tab)
    if isinstance(asked, str):
        st.info(asked)
    else:
        show_dynamics(*asked)
else:
    with controls:
        objective = objective_choice()
    if view == "budgets":
        announce(f"What if one side has more units? Best play on {GOALS[objective]}.")
        with controls:
            units = opponent_budget(game)
        show_budgets(game, objective, units)
    else:
        find_or_verify(objective)
