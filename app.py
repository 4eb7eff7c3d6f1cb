"""`streamlit run app.py`. Through st.App, so that a cold link to any page reaches the router."""

import streamlit as st
from starlette.middleware import Middleware

from blotto_ui.cookie import with_visitor_cookie

app = st.App("pages/_router.py", middleware=[Middleware(with_visitor_cookie)])
