"""Present: one large picture and one sentence, on every page.

The page runs as usual, out of sight, and its pictures become scenes. The clicker does what the
page's Back and Next do or, if it has none, goes through the scenes and then on to its next view.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, NamedTuple

import streamlit as st

from blotto_ui.paths import STATIC
from blotto_ui.state.tab import Tab
from blotto_ui.streamlit_compat import Container, is_fragment_rerun
from blotto_ui.widgets.controls import choice, page_of, select
from blotto_ui.widgets.display import presenting, show_headline
from blotto_ui.widgets.notices import showing_refusal
from blotto_ui.widgets.pictures import draw, picture_tools
from blotto_ui.widgets.session import Presentation, Session, current_session
from blotto_ui.widgets.stepping import step_buttons

_SCENE_STYLE = (STATIC / "scene.css").read_text(encoding="utf-8")


def on_stage(**layout: object) -> Container:
    """A row for a page's main input, which stays in sight while presenting."""
    options = {"horizontal": True, "vertical_alignment": "center"} | layout
    return (current_session().stage.inputs or st).container(**options)  # type: ignore[arg-type]


def off_stage() -> AbstractContextManager[object]:
    """For controls that Present has no room for. They are drawn out of sight then."""
    if presenting():
        return st.container(key=f"off-stage-{next(current_session().stage.hidden_count)}")
    return nullcontext()


class Panel(NamedTuple):
    label: str
    draw: Callable[..., object]


def labels_of(panels: Mapping[str, Panel]) -> dict[str, str]:
    """What `choice` and `views` take: each panel's label, by its id."""
    return {key: panel.label for key, panel in panels.items()}


def panels_on_show(label: str, panels: Mapping[str, Panel], name: str) -> list[Panel]:
    """Buttons that choose one panel. In Present all are drawn, and the clicker visits each."""
    with off_stage():
        chosen = choice(label, labels_of(panels), name)
    return list(panels.values()) if presenting() else [panels[chosen]]


def pages_on_show(count: int, name: str) -> slice:
    """A pager that chooses one of `count` pictures. In Present the clicker visits each."""
    chosen = page_of(count, 1, name)
    return slice(count) if presenting() else chosen


def side_by_side(first: Panel, others: Mapping[str, Panel], name: str, tab: Tab) -> Container:
    """`first`, beside a choice of the `others`. In Present a list chooses one of them all.

    Returns a place for a heading, which is above `first`, or on stage.
    """
    if presenting():
        panels = {"what-happened": first, **others}
        with (heading := on_stage()):
            look: dict[str, Any] = {"label_visibility": "collapsed", "width": 250}
            chosen = select("View", labels_of(panels), "presented-view", **look)
        with showing_refusal():
            panels[chosen].draw(tab)
        return heading
    left, right = st.columns([5, 6], gap="medium")
    with left:
        heading = st.container()
        first.draw(tab)
    with right, showing_refusal():
        others[choice("View", labels_of(others), name)].draw(tab)
    return heading


def views(label: str, labels: Mapping[str, str], name: str, skipped: Sequence[str] = ()) -> str:
    """A page's choice of views. The clicker goes on through them, but for the `skipped`."""
    session, chosen, options = current_session(), choice(label, labels, name), list(labels)

    def onward(by: int) -> bool:
        beyond = options[options.index(chosen) :: by][1:]
        if following := next((each for each in beyond if each not in skipped), None):
            session.tab.choose(name, following)
        return following is not None

    session.stage.view, session.stage.onward = chosen, onward
    return chosen


def refresh_stage() -> None:
    """For a fragment that draws again and again: it cannot reach the stage, but the page can."""
    if presenting() and is_fragment_rerun():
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
    session.stage = stage = Presentation(game=session.tab.game)
    if not presenting():
        yield
        return
    session.next_step_due = None  # Pause would be out of sight.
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
