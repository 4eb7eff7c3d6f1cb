from dataclasses import replace

import streamlit as st

from blotto_core.errors import counted
from blotto_core.genetic.run import Run
from blotto_ui.samples import generated_class
from blotto_ui.widgets.controls import (
    choice,
)
from blotto_ui.widgets.display import headline, tucked_away
from blotto_ui.widgets.notices import intent, notify
from blotto_ui.widgets.run_sources import load_run
from blotto_ui.widgets.session import current_tab
from pages._importer import importer
from pages._ranking import ranking_of
from pages._tournament_views import VIEWS

tab = current_tab()


def breed() -> None:
    roster = tab.document.tournament or generated_class()
    # With no file, as the class itself stays in the document and needs no spare copy.
    load_run(tab, Run(roster.game, tuple(replace(entry, file=None) for entry in roster.entries)))
    size = counted(len(roster.entries), "entry", "entries")
    notify(
        f"The starting population is now these {size}. Step through breeds them; Undo goes back."
    )


top = st.container(horizontal=True, vertical_alignment="center")
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    view = choice("View", [*VIEWS, "Import"], "tournament-view")
    with tucked_away("Ranking"):
        by_score = choice("Rank by", ["By wins", "By points"], "rank-by") == "By points"
ranking = ranking_of(tab.cache, tab.tournament, by_score)
with top:
    headline("Tournament" if tab.document.tournament else "A generated class", ranking.sentence)
    st.button("Make this the GA's population", on_click=intent(breed))

if view == "Import":
    importer(tab, lambda: tab.choose("tournament-view", "Leaderboard"))
else:
    VIEWS[view](ranking)
