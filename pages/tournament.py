import streamlit as st

from blotto_core.errors import counted
from blotto_ui import session
from blotto_ui.widgets.display import choice, headline, tucked_away
from blotto_ui.widgets.notices import tell
from pages._importer import importer
from pages._ranking import tournament_of
from pages._tournament_views import VIEWS

workspace = session.current()


def breed() -> None:
    workspace.load(tournament.as_shown)
    size = counted(len(workspace.run.entries), "entry", "entries")
    tell(f"The starting population is now these {size}. Step through breeds them; Undo goes back.")


top = st.container(horizontal=True, vertical_alignment="center")
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    view = choice("View", [*VIEWS, "Import"], "tournament-view")
    with tucked_away("Ranking"):
        by_score = choice("Rank by", ["By wins", "By points"], "rank-by") == "By points"
    hidden = workspace.saved.hide_names
    st.toggle(
        "Hide names",
        hidden,
        key=f"hide-{hidden}",
        on_change=workspace.hide_names,
        args=(not hidden,),
    )
tournament = tournament_of(workspace.tournament, by_score, hidden)
with top:
    headline(
        "Tournament" if workspace.saved.tournament else "A generated class", tournament.sentence
    )
    st.button("Make this the GA's population", on_click=breed)

if view == "Import":
    importer(workspace, lambda: st.session_state.update({"tournament-view": "Leaderboard"}))
else:
    VIEWS[view](tournament)
