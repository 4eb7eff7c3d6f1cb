"""Familiar plans: adding them to the population, and how they rank."""

import streamlit as st

from blotto_core.roster import Entry
from blotto_core.tournament.archetypes import archetypes, scarce_to_plentiful
from blotto_ui.figures.charts.ratings import ranking_by_units
from blotto_ui.figures.tables import archetype_table
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.solving import add_to_population


def archetype_adder(tab: Tab) -> None:
    plans = archetypes(tab.game)
    entries, add = (
        [Entry(plan.name, plan.strategy.rows) for plan in plans],
        guarded_callback(add_to_population),
    )
    with st.popover("Add an archetype"):
        for plan, entry in zip(plans, entries, strict=True):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.button(plan.name, on_click=add, args=([entry],), width=140)
                st.text(plan.strength)
        st.button("Add them all", on_click=add, args=(entries,), type="primary")


def archetype_ranks(tab: Tab) -> None:
    game, plans = tab.game, archetypes(tab.game)
    listing, ranks = st.columns(2, gap="medium")
    listing.html(archetype_table(game, plans))
    with ranks:
        standings = tab.cache.get("scarcity", game, lambda: scarce_to_plentiful(game))
        picture(
            ranking_by_units([plan.name for plan in plans], standings, game.units), "scarcity", 460
        )
