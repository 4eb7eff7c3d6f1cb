"""The frame around every page."""

import streamlit as st

from blotto_core.errors import BlottoError
from blotto_ui import session
from blotto_ui.widgets.display import style_page
from blotto_ui.widgets.notices import show_error, show_notices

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
st.toggle("Present", key="presenting", help="Large type, and rare controls tucked away")
style_page()
session.attend()
with st.container():
    show_notices()
try:
    page.run()
except BlottoError as error:
    show_error(error)
