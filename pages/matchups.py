import streamlit as st

from blotto_core.matchup import format_expected_wins
from blotto_ui.widgets.controls import (
    choice,
)
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.matchups import chosen_pair, clickable_heatmap, matchup_sum, pair_chooser
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stepping import step_chooser

tab = current_tab()
game, step = tab.game, tab.step

with st.container(horizontal=True, vertical_alignment="center"):
    own, other = (step.members[position] for position in chosen_pair(step.members, "matchup"))
    wins = format_expected_wins(game, own.strategy, other.strategy)
    headline("Matchups", f"Expected wins of {own.name} against {other.name} {wins}")
    step_chooser(tab)

picture, workings = st.columns([2, 3], gap="medium")
with picture:
    order = choice("Order", ["Population order", "Rank order"], "matchup-order")
    members = [step.members[p] for p in step.ranking] if order == "Rank order" else step.members
    clickable_heatmap(step.pool, members, "matchup", 470)
with workings:
    with st.container(horizontal=True):
        pair_chooser(step.members, "matchup")
    matchup_sum(game, own, other)
