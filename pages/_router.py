"""The frame around every page."""

import streamlit as st

from blotto_core.errors import BlottoError
from blotto_ui.room.host import sync_hide_names
from blotto_ui.state.cache import NoStrategies
from blotto_ui.widgets.browser import listen_to_browser
from blotto_ui.widgets.display import headline, style_page
from blotto_ui.widgets.notices import show_error, show_notices
from blotto_ui.widgets.session import connect
from blotto_ui.widgets.stage import staged
from pages.views.frame import header_controls, open_what_was_asked, store_notice

st.set_page_config(page_title="Blotto Lab", page_icon="🏰", layout="wide")
start = st.Page("start.py", title="Start", default=True)
page = st.navigation(
    {
        "": [
            start,
            # Addresses that people may have kept.
            st.Page("export.py", visibility="hidden"),
            st.Page("archetypes.py", visibility="hidden"),
        ],
        "Run": [
            st.Page("set_up.py", title="Set up"),
            st.Page("step_through.py", title="Step through"),
            st.Page("matchups.py", title="Matchups"),
            st.Page("save.py", title="Save and export"),
        ],
        "Debug": [
            st.Page("check.py", title="Check"),
            st.Page("crossover.py", title="Crossover"),
        ],
        "Teach": [
            st.Page("lessons.py", title="Lessons"),
            st.Page("room.py", title="Room"),
            st.Page("tournament.py", title="Tournament"),
            st.Page("play.py", title="Play"),
        ],
        "Explore": [
            st.Page("evolve.py", title="Evolve"),
            st.Page("equilibrium.py", title="Equilibrium"),
        ],
    },
    position="top",
)
session = connect()
listen_to_browser(session)
if (destination := open_what_was_asked(session)) and page.title == start.title:
    st.switch_page(destination)
destination, session.destination = session.destination, None
if destination:
    st.switch_page(destination)
header_controls(session.tab, page.title)
sync_hide_names(session.tab)
style_page()
with st.container(key="notices"):
    store_notice(session.tab)
    show_notices(page.title)
with staged(session, page.title):
    try:
        page.run()
    except NoStrategies:
        headline(page.title, "This game has no strategies yet.")
        st.page_link("set_up.py", label="Upload or type some under Set up", icon=":material/add:")
    except BlottoError as error:
        show_error(error)
