"""`streamlit run app.py`. Through st.App, so that a cold link to any page reaches the router."""

import streamlit as st

app = st.App("pages/_router.py")
