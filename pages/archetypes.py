import streamlit as st

from blotto_core.arena.archetypes import archetypes, scarce_to_plentiful
from blotto_core.roster import Entry
from blotto_core.strategy import mixture
from blotto_ui.figures.ratings import ranking_by_units
from blotto_ui.figures.tables import archetype_table
from blotto_ui.widgets.display import chart, headline
from blotto_ui.widgets.notices import intent
from blotto_ui.widgets.run_sources import new_game
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.solving import add_to_population

tab = current_tab()
game = tab.game
plans = archetypes(game, mixture(tab.run.strategies) if tab.members else None)
names = [plan.name for plan in plans]


def add(chosen: list[str]) -> None:
    add_to_population(
        [Entry(plan.name, plan.strategy.rows) for plan in plans if plan.name in chosen]
    )


with st.container(horizontal=True, vertical_alignment="center"):
    headline("Archetypes", "Familiar plans. Which one wins depends on how scarce the units are.")
    new_game(tab)
with st.container(horizontal=True, gap="xsmall"):
    for name in names:
        st.button(name, icon=":material/add:", on_click=intent(add), args=([name],))
    st.button("Add all to the population", on_click=intent(add), args=(names,), type="primary")

listing, picture = st.columns(2, gap="medium")
listing.html(archetype_table(game, plans))
with picture:
    standings = tab.cache.get("scarcity", game, lambda: scarce_to_plentiful(game))
    chart(ranking_by_units(names, standings, game.units), "scarcity", 440)
    st.caption(
        "Ranks in their own round robin, where the spoiler outbids the others. "
        "In the table it outbids your population."
    )
