"""`streamlit run app.py`. Through st.App, so that a cold link to any page reaches the router."""

import streamlit as st
from starlette.middleware import Middleware

from blotto_ui.cookie import with_visitor_cookie
from blotto_ui.opening_browser import open_browser

app = st.App(
    "pages/_router.py", lifespan=open_browser, middleware=[Middleware(with_visitor_cookie)]
)
