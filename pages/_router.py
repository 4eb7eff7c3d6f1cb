"""The frame around every page."""

import streamlit as st

from blotto_core.errors import BlottoError
from blotto_ui import session
from blotto_ui.figures.style import CSS_COLOURS
from blotto_ui.paths import PACKAGE
from blotto_ui.widgets.notices import show_error, show_notices

st.set_page_config(page_title="Blotto Lab", page_icon="🏰", layout="wide")
st.html(f"<style>{CSS_COLOURS}{(PACKAGE / 'style.css').read_text(encoding='utf-8')}</style>")

page = st.navigation(
    [
        st.Page("set_up.py", title="Set up"),
        st.Page("step_through.py", title="Step through", default=True),
        st.Page("matchups.py", title="Matchups"),
        st.Page("export.py", title="Export"),
        st.Page("crossover.py", title="Crossover"),
        st.Page("check.py", title="Check"),
        st.Page("equilibrium.py", title="Equilibrium"),
        st.Page("tournament.py", title="Tournament"),
        st.Page("evolve.py", title="Evolve"),
        st.Page("archetypes.py", title="Archetypes"),
        st.Page("play.py", title="Play"),
        st.Page("save.py", title="Save and share"),
    ],
    position="top",
)
session.attend()
with st.container():
    show_notices()
try:
    page.run()
except BlottoError as error:
    show_error(error)
