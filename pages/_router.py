"""The frame around every page."""

import streamlit as st

from blotto_core.errors import BlottoError
from blotto_ui.state.histories import NoStrategies
from blotto_ui.widgets.browser import listen_to_browser
from blotto_ui.widgets.display import headline, style_page
from blotto_ui.widgets.notices import show_error, show_notices
from blotto_ui.widgets.session import connect
from pages._frame import header_controls, open_what_was_asked, store_notice

st.set_page_config(page_title="Blotto Lab", page_icon="🏰", layout="wide")
page = st.navigation(
    {
        "": [st.Page("lessons.py", title="Lessons")],
        "1 Run": [
            st.Page("set_up.py", title="Set up"),
            st.Page("step_through.py", title="Step through", default=True),
            st.Page("matchups.py", title="Matchups"),
        ],
        "2 Debug": [
            st.Page("crossover.py", title="Crossover"),
            st.Page("check.py", title="Check"),
        ],
        "3 Compete": [
            st.Page("tournament.py", title="Tournament"),
            st.Page("archetypes.py", title="Archetypes"),
            st.Page("play.py", title="Play"),
        ],
        "4 Improve": [
            st.Page("evolve.py", title="Evolve"),
            st.Page("equilibrium.py", title="Equilibrium"),
        ],
        "5 Keep": [
            st.Page("export.py", title="Export"),
            st.Page("save.py", title="Save and share"),
        ],
    },
    position="top",
)
session = connect()
listen_to_browser(session)
open_what_was_asked(session.tab)
header_controls(session.tab)
style_page()
with st.container():
    store_notice(session.tab)
    show_notices(page.title)
try:
    page.run()
except NoStrategies:
    headline(page.title, f"This game of {session.tab.game} has no strategies yet.")
    st.page_link("set_up.py", label="Upload or type some under Set up", icon=":material/add:")
except BlottoError as error:
    show_error(error)
