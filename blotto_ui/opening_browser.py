"""Opening a browser on the dashboard, a step of `streamlit run` that st.App skips."""

import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import config
from streamlit.web.server.server_util import get_url


def _is_wanted() -> bool:
    # With no display Streamlit is headless by default, unless the user has named a browser.
    if os.environ.get("BROWSER") and not config.is_manually_set("server.headless"):
        return True
    return not config.get_option("server.headless")


@asynccontextmanager
async def open_browser(app: object) -> AsyncIterator[None]:
    """The app's lifespan. By now the port is settled, and connections to it wait their turn."""
    if _is_wanted():
        named = config.is_manually_set("browser.serverAddress")
        host = config.get_option("browser.serverAddress" if named else "server.address")
        url = get_url(
            "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        )
        # Some browsers' commands do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    yield
