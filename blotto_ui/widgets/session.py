"""One connection from a browser: its tab, and the little that need not outlast a refresh."""

import itertools
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import streamlit as st

from blotto_core.game import Game
from blotto_ui.cookie import COOKIE
from blotto_ui.figures.scene import Scene
from blotto_ui.state.store import shared_store
from blotto_ui.state.tab import Tab
from blotto_ui.state.visitor import Visitor
from blotto_ui.streamlit_compat import Container, close_session_with_its_tab, session_value

TAB_PARAMETER = "tab"

Click = Callable[[float, float], None]
"""Takes the place, as shares of the width and height."""


@dataclass
class Notice:
    text: str
    is_error: bool = False
    may_name: bool = False
    """Whether it can hold a student's name, as a file's name can."""
    offer: tuple[str, Callable[[], object]] | None = None
    shown_on: str | None = None


@dataclass
class Presentation:
    """What one run of a page has for Present."""

    title: str = ""
    sentence: str = ""
    game: Game | None = None
    """The game that the page says it is on."""
    scenes: list[Scene] = field(default_factory=list)
    move: Callable[[int], None] | None = None
    view: str = ""
    onward: Callable[[int], bool] = lambda _: False
    """Goes to the next view or the one before, and says whether there was one."""
    inputs: Container | None = None
    hidden_count: Iterator[int] = field(default_factory=itertools.count)
    people: Sequence[str] = ()
    """Set by a page that shows people who are in neither the run nor the class."""


@dataclass
class Session:
    tab: Tab
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    notices: list[Notice] = field(default_factory=list)
    widgets: dict[str, tuple[str, object]] = field(default_factory=dict)
    """By name, each widget's key and what it is showing."""
    move: Callable[[int], None] | None = None
    """What the arrow keys do."""
    presses: dict[float, int] = field(default_factory=dict)
    clicks: dict[str, Click] = field(default_factory=dict)
    """What a click does, by the picture's key."""
    destination: str | None = None
    """The page that a callback has asked for."""
    next_step_due: float | None = None
    stage: Presentation = field(default_factory=Presentation)
    is_new: bool = True


def current_session() -> Session:
    session: Session = session_value("session")
    return session


def current_tab() -> Tab:
    return current_session().tab


def connect() -> Session:
    """Before every page: find the visitor's work in the store, as it is now."""
    if "session" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE)
        # A browser without the cookie can never come back, so nothing is written for it.
        store = shared_store(on_disk=isinstance(cookie, str))
        visitor = Visitor(store, cookie if isinstance(cookie, str) else secrets.token_hex(16))
        st.session_state.session = Session(Tab(visitor, st.query_params.get(TAB_PARAMETER, "")))
    close_session_with_its_tab()
    session = current_session()
    session.tab.catch_up()
    if st.query_params.get(TAB_PARAMETER) != session.tab.id:
        st.query_params[TAB_PARAMETER] = session.tab.id
    return session
