import streamlit as st

from blotto_core.matchup import format_expected_wins
from blotto_ui.state.pairs import chosen_pair
from blotto_ui.widgets.controls import choice
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.matchups import clickable_heatmap, matchup_sum, pair_chooser
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stepping import step_chooser

tab = current_tab()
game, step = tab.game, tab.step

with st.container(horizontal=True, vertical_alignment="center"):
    own, other = (step.members[n] for n in chosen_pair(step.members, "matchup", tab.chosen))
    wins = format_expected_wins(game, own.strategy, other.strategy)
    headline("Matchups", f"Expected wins of {own.name} against {other.name} {wins}")
    step_chooser(tab)

matrix, workings = st.columns([2, 3], gap="medium")
with matrix:
    orders = {"population-order": "Population order", "best-first": "Best first"}
    is_ranked = choice("Order", orders, "matchup-order") == "best-first"
    order, labels = step.ranking if is_ranked else range(len(step.members)), step.labels
    members = [step.members[position] for position in order]
    shown = [labels[position] for position in order]
    clickable_heatmap(step.pool, members, shown, "matchup", 440, pair=(own, other))
    st.page_link("step_through.py", label="Back to Step through", icon=":material/arrow_back:")
with workings:
    with st.container(horizontal=True):
        pair_chooser(step.members, "matchup")
    matchup_sum(game, own, other)
