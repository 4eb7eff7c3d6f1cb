import streamlit as st

from blotto_ui.widgets.session import current_tab

current_tab().choose("tournament-view", "archetypes")
st.switch_page("tournament.py")
