import streamlit as st

from blotto_core.course_ga.engine import Run
from blotto_core.errors import counted
from blotto_ui.samples import generated_class
from blotto_ui.state.uploads import load_run
from blotto_ui.widgets.controls import choice
from blotto_ui.widgets.display import headline, name_game
from blotto_ui.widgets.notices import guarded_callback, notify
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stage import labels_of, views
from pages.views.set_up.archetypes import archetype_ranks
from pages.views.standings.analysis import VIEWS
from pages.views.standings.leaderboard import ranking_of
from pages.views.tournament.importer import importer

tab = current_tab()
roster = tab.document.tournament


def show_leaderboard() -> None:
    tab.choose("tournament-view", "leaderboard")


def try_generated_class() -> None:
    tab.edit(lambda document: document.with_tournament(generated_class()))
    show_leaderboard()


def breed() -> None:
    assert roster is not None
    load_run(tab, Run(roster.game, roster.entries))
    size = counted(len(roster.entries), "entry", "entries")
    notify(
        f"The starting population is now these {size}. Step through breeds them; Undo goes back."
    )


def view_button(label: str, view: str) -> None:
    st.button(label, on_click=guarded_callback(tab.choose), args=("tournament-view", view))


top = st.container(horizontal=True, vertical_alignment="center")
view = tab.chosen("tournament-view", "")
if view == "archetypes":
    name_game(tab.game)
    with top:
        headline(
            "Archetypes", "Familiar plans. Which one wins depends on how many units there are."
        )
        view_button("Back to the tournament", "leaderboard")
    archetype_ranks(tab)
elif roster is None or view == "import":
    name_game(roster.game if roster else None)
    with top:
        headline("Tournament", "Bring in your class's entries, and everyone plays everyone else.")
        if roster:
            view_button("Back to the results", "leaderboard")
        else:
            st.button("Try a generated class", on_click=guarded_callback(try_generated_class))
            view_button("Archetypes", "archetypes")
    importer(tab, show_leaderboard)
else:
    name_game(roster.game)
    with st.container(horizontal=True, vertical_alignment="center"):
        view = views("View", labels_of(VIEWS), "tournament-view")
        st.space("stretch")
        view_button("Import", "import")
        with st.popover("More"):
            orders = {"by-wins": "Rank by wins", "by-points": "Rank by points"}
            by_score = choice("Rank by", orders, "rank-by") == "by-points"
            st.button("Make this the population to breed", on_click=guarded_callback(breed))
            view_button("Archetypes", "archetypes")
    ranking = ranking_of(tab.cache, tab.tournament, by_score)
    with top:
        headline(
            "A generated class" if roster.entries[0].is_sample else "Tournament", ranking.sentence
        )
    VIEWS[view].draw(ranking)
