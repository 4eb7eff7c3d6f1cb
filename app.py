"""`streamlit run app.py`. Through st.App, so that a cold link to any page reaches the router."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from blotto_ui.cookie import with_visitor_cookie
from blotto_ui.room.routes import ROOM_ROUTES
from blotto_ui.room.server import serving_rooms
from blotto_ui.streamlit_compat import open_browser


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    async with serving_rooms() as host_link:
        open_browser(host_link)
        yield


app = st.App(
    "pages/_router.py",
    lifespan=lifespan,
    routes=[*ROOM_ROUTES.join_routes, ROOM_ROUTES.host_route],
    middleware=[Middleware(with_visitor_cookie)],
)
