import streamlit as st

from blotto_ui.widgets.session import current_tab

current_tab().choose("tournament-view", "Archetypes")
st.switch_page("tournament.py")
