"""Present: one large picture and one sentence, on every page.

The page runs as usual, out of sight, and its pictures become scenes. The clicker does what the
page's Back and Next do or, if it has none, goes through the scenes and then on to its next view.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from blotto_ui.paths import STATIC
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import choice
from blotto_ui.widgets.display import presenting, show_headline
from blotto_ui.widgets.pictures import draw, picture_tools
from blotto_ui.widgets.session import Presentation, Session, current_session
from blotto_ui.widgets.stepping import step_buttons

_SCENE_STYLE = (STATIC / "scene.css").read_text(encoding="utf-8")


def on_stage(**layout: object) -> DeltaGenerator:
    """A row for a page's main input, which stays in sight while presenting."""
    options = {"horizontal": True, "vertical_alignment": "center"} | layout
    return (current_session().stage.inputs or st).container(**options)  # type: ignore[arg-type]


def views(label: str, options: Sequence[str], name: str, skipped: Sequence[str] = ()) -> str:
    """A page's choice of views. The clicker goes on through them, but for the `skipped`."""
    session, chosen = current_session(), choice(label, options, name)

    def onward(by: int) -> bool:
        beyond = options[options.index(chosen) :: by][1:]
        if following := next((each for each in beyond if each not in skipped), None):
            session.tab.choose(name, following)
        return following is not None

    session.stage.view, session.stage.onward = chosen, onward
    return chosen


def refresh_stage() -> None:
    """For a fragment that draws again and again: it cannot reach the stage, but the page can."""
    context = get_script_run_ctx()
    if presenting() and context and context.fragment_ids_this_run:
        st.rerun()


def _scene_number(tab: Tab, stage: Presentation, page: str) -> int:
    place, number = tab.chosen("scene", ("", 0))
    return min(number, len(stage.scenes) - 1) if place == f"{page}/{stage.view}" else 0


def _through_scenes(tab: Tab, stage: Presentation, page: str) -> Callable[[int], None]:
    def move(by: int) -> None:
        number = _scene_number(tab, stage, page) + by
        if 0 <= number < len(stage.scenes) or not stage.onward(1 if by > 0 else -1):
            tab.choose("scene", (f"{page}/{stage.view}", max(number, 0)))
        else:
            tab.choose("scene", None)

    return move


@contextmanager
def staged(session: Session, page: str) -> Iterator[None]:
    """Around a page."""
    session.stage = stage = Presentation()
    if not presenting():
        yield
        return
    with st.container(key="stage", gap="xsmall"):
        top, screen = st.container(), st.container(key="screen", height="stretch", gap=None)
        bar = st.container(key="bar", horizontal=True, vertical_alignment="bottom", wrap=False)
    clicker = bar.container(
        horizontal=True, vertical_alignment="center", width="content", wrap=False
    )
    stage.inputs = bar.container(horizontal=True, vertical_alignment="bottom")
    with st.container(key="backstage"):
        yield
    number = 0 if stage.move else _scene_number(session.tab, stage, page)
    if stage.move or stage.view or len(stage.scenes) > 1:
        with clicker:
            step_buttons(stage.move or _through_scenes(session.tab, stage, page))
    scene = stage.scenes[number] if stage.scenes else None
    with top:
        show_headline(stage.title, scene.sentence if scene and scene.sentence else stage.sentence)
    if scene:
        st.html(f"<style>{_SCENE_STYLE}</style>")
        with screen:
            draw(scene.picture, "presented", None)
            picture_tools(scene, "presented")
