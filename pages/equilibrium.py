import streamlit as st

from blotto_core.errors import BlottoError
from blotto_core.game import Objective
from blotto_core.importing.any_file import parse_one_strategy
from blotto_core.strategy import Strategy, mixture
from blotto_ui.widgets.controls import select
from blotto_ui.widgets.display import headline, name_game
from blotto_ui.widgets.notices import show_error
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.solving import is_refused, objective_choice
from blotto_ui.widgets.stage import views
from blotto_ui.widgets.uploads import new_game, paste_or_upload
from pages.views.equilibrium.budgets import opponent_budget, show_budgets
from pages.views.equilibrium.dynamics import dynamics_task, show_dynamics
from pages.views.equilibrium.find_and_verify import GOALS, show_equilibrium, show_verification

NOTHING, POPULATION, OWN = -3, -2, -1
TASKS = {"find": "Find", "verify": "Verify", "budgets": "Budgets", "dynamics": "Dynamics"}

tab = current_tab()
game, members = tab.game, {member.id: member for member in tab.members}
name_game(game)

top = st.container()
with st.container(horizontal=True, vertical_alignment="center"):
    view = views("Task", TASKS, "equilibrium-task")
    controls = st.container(horizontal=True, vertical_alignment="center")
    new_game(tab)
remarks = st.container()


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


def chosen_strategy(names: dict[int, str]) -> tuple[str, Strategy | None]:
    """Draws the choice among `names`, the population and its members, and any box to paste in."""
    names = names | ({POPULATION: "the population"} if members else {}) | {OWN: "my own strategy"}
    names |= {each.id: each.name for each in members.values()}
    chosen = select(
        "Strategy", names, "equilibrium-strategy", label_visibility="collapsed", width=220
    )
    if chosen == OWN:
        with st.popover("Paste or upload it"):
            text = paste_or_upload(
                "Equilibrium CSV or a .in file (Ctrl+Enter applies)",
                "own strategy",
                "The strategy pasted on Equilibrium",
                "5,5,0,0,0.25\n4,2,2,2,0.75",
            )
        with remarks:
            return names[chosen], pasted_strategy(text)
    if chosen == POPULATION:
        return names[chosen], mixture(tab.step.strategies)
    return names[chosen], None if chosen == NOTHING else members[chosen].strategy


def find(objective: Objective) -> None:
    with controls:
        name, strategy = chosen_strategy({NOTHING: "Compare with..."})
    announce(show_equilibrium(game, objective, [(name, strategy)] if strategy else []))


def verify(objective: Objective) -> None:
    with controls:
        name, strategy = chosen_strategy({})
    announce(f"Can one allocation beat {name} on {GOALS[objective]}?")
    if strategy:
        show_verification(game, objective, name, strategy)
    else:
        st.info("Paste or upload a strategy for this game.")


def budgets(objective: Objective) -> None:
    announce(f"What if one side has more units? Best play on {GOALS[objective]}.")
    with controls:
        units = opponent_budget(game)
    show_budgets(game, objective, units)


if view == "dynamics":
    with controls:
        asked = dynamics_task(tab, remarks)
    name_game(game if isinstance(asked, str) else asked[0].game)
    announce("If winners spread, does the population reach an equilibrium?")
    if isinstance(asked, str):
        st.info(asked)
    else:
        show_dynamics(*asked)
else:
    with controls:
        objective = objective_choice()
    if is_refused(game, objective):
        announce(f"Under these rules, we cannot solve the game on {GOALS[objective]}.")
    else:
        {"find": find, "verify": verify, "budgets": budgets}[view](objective)
