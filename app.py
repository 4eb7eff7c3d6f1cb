"""`streamlit run app.py`. Through st.App, so that a cold link to any page reaches the router."""

import streamlit as st

from blotto_ui.keeping import MIDDLEWARE

app = st.App("pages/_router.py", middleware=MIDDLEWARE)
