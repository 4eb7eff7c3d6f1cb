"""Opening a browser on the dashboard, a step of `streamlit run` that st.App skips."""

import os
import threading
import webbrowser

from streamlit import config
from streamlit.web.server.server_util import get_url


def _is_wanted() -> bool:
    # With no display Streamlit is headless by default, unless the user has named a browser.
    if os.environ.get("BROWSER") and not config.is_manually_set("server.headless"):
        return True
    return not config.get_option("server.headless")


def open_browser(url: str | None = None) -> None:
    """In the app's lifespan, when the port is settled and connections to it wait their turn."""
    if _is_wanted():
        named = config.is_manually_set("browser.serverAddress")
        host = config.get_option("browser.serverAddress" if named else "server.address")
        url = url or get_url(
            "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        )
        # Some browsers' commands do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
