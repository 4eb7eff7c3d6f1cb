"""A link that carries a workspace."""

from urllib.parse import urljoin, urlsplit

import streamlit as st

from blotto_core.workspace.document import Workspace
from blotto_core.workspace.saved_file import format_link


def show_link(workspace: Workspace) -> None:
    """Raises BlottoError if it would be too long."""
    st.code(format_link(urljoin(st.context.url or "/", "."), workspace), language=None)
    about = "The link carries it all, names too, and each reader gets their own copy."
    if urlsplit(st.context.url or "").hostname in ("127.0.0.1", "localhost", "::1"):
        about += " With this address it opens only where Blotto Lab runs on the same port."
    st.caption(about)
