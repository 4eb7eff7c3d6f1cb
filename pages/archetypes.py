import streamlit as st

from blotto_core.arena.archetypes import archetypes, scarce_to_plentiful
from blotto_core.roster import Entry
from blotto_core.strategy import mixture
from blotto_ui import session
from blotto_ui.figures.ratings import ranking_by_units
from blotto_ui.figures.tables import archetype_table
from blotto_ui.widgets import sources
from blotto_ui.widgets.display import chart, headline
from blotto_ui.widgets.notices import reporting, tell

workspace = session.current()
game = workspace.game
plans = archetypes(game, mixture(workspace.run.strategies))
names = [plan.name for plan in plans]


@reporting
def add(chosen: list[str]) -> None:
    workspace.add_entries(
        Entry(plan.name, plan.strategy.rows) for plan in plans if plan.name in chosen
    )
    tell(f"Added {', '.join(chosen)} to the end of the starting population.")


with st.container(horizontal=True, vertical_alignment="center"):
    headline("Archetypes", "Familiar plans. Which one wins depends on how scarce the units are.")
    sources.new_game(workspace)
with st.container(horizontal=True, gap="xsmall"):
    for name in names:
        st.button(name, icon=":material/add:", on_click=add, args=([name],))
    st.button("Add all to the population", on_click=add, args=(names,), type="primary")

listing, picture = st.columns(2, gap="medium")
listing.html(archetype_table(game, plans))
with picture:
    standings = session.remembered("scarcity", game, lambda: scarce_to_plentiful(game))
    chart(ranking_by_units(names, standings, game.units), "scarcity", 440)
    st.caption(
        "Ranks in their own round robin, where the spoiler outbids the others. "
        "In the table it outbids your population."
    )
