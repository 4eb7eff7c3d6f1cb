"""Pictures on a page. Each can be downloaded or made a slide, and is a scene for Present."""

import re
from collections.abc import Iterable, Sequence
from html import escape

import plotly.graph_objects as go
import streamlit as st

from blotto_core.errors import BlottoError, counted
from blotto_ui.figures.charts.frame import FONT, Chart, enlarged, with_layout
from blotto_ui.figures.drawings.canvas import drawing_style
from blotto_ui.figures.scene import DAMAGED, Picture, Scene, is_stored
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.display import presenting
from blotto_ui.widgets.new_slides import slide_of
from blotto_ui.widgets.notices import guarded_callback, notify
from blotto_ui.widgets.session import Click, current_session

_SCALES = 0.47, 1.1
"""The least and the most that a drawing is scaled by on a page."""
# Each drawing brings its own style. The page's style sheet can arrive after it, and until then
# the drawing would be black boxes.
_DRAWING_STYLE = f"<style>{drawing_style()}</style>"
# Plain HTML, which paints sooner than a popover. pictures.js does the work, in the browser.
_MENU = (
    '<details class="picture-menu"><summary aria-label="Picture menu" title="Save this picture">'
    '•••</summary><div><button data-download="png">Download as PNG</button>'
    '<button data-download="svg">Download as SVG</button>'
    "<button data-lesson>Add to lesson</button></div></details>"
)


def _add_to_lesson(tab: Tab, scene: Scene, names: Sequence[str]) -> None:
    slide = slide_of(tab, scene, names)
    tab.edit(lambda document: document.with_own_lesson(lambda lesson: lesson.adding([slide])))
    assert tab.document.own_lesson is not None
    lesson = tab.shown_lesson(tab.document.own_lesson)
    notify(
        f"Added to “{lesson.title}”, which now has {counted(len(lesson.slides), 'slide')}. "
        "Edit and show it under Teach → Lessons."
    )


def picture_tools(scene: Scene, key: str, caption: str = "") -> None:
    """The line under a picture: its caption and its menu."""
    session = current_session()
    tab = session.tab
    names = () if tab.view.hide_names else (*tab.document.people, *session.stage.people)
    with st.container(key=f"tools-{key}", gap=None):
        st.html(f'<div class="tools"><span>{escape(caption)}</span>{_MENU}</div>')
        # It is out of sight, and the menu presses it.
        add, arguments = guarded_callback(_add_to_lesson), (tab, scene, names)
        st.button("Add to lesson", key=f"lesson-{key}", on_click=add, args=arguments)


def _figure(chart: Chart) -> go.Figure:
    layout = chart["layout"] | {"template": {}}
    if not is_stored(chart):
        # Validation would cost more than a whole step; the tests validate our own charts instead.
        return go.Figure(chart["data"], layout, _validate=False)
    try:
        return go.Figure(chart["data"], layout)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise BlottoError(DAMAGED) from None


def draw(picture: Picture, key: str, height: int | None) -> None:
    """Just the picture. With no height it fills the screen, in large type."""
    if isinstance(picture, str):
        width = re.search(r'viewBox="0 0 (\d{1,6})', picture)
        least, most = (round(int(width[1]) * scale) if width else 0 for scale in _SCALES)
        size = f"--height:{height}px;--least:{least}px;--most:{most}px" if height else ""
        # st.html would strip it. On one line, with its text escaped, no Markdown runs in it.
        markup = f'<div class="picture" style="{size}">{_DRAWING_STYLE}{picture}</div>'
        st.markdown(markup, unsafe_allow_html=True)
        return
    # Without the height, Plotly would first draw it at a height of its own.
    chart = with_layout(picture, font=FONT, height=height) if height else enlarged(picture)
    st.plotly_chart(
        _figure(chart),
        key=key,
        height=height or "stretch",
        theme=None,
        config={"displayModeBar": False},
    )


def _scene(picture: Picture, sentence: str) -> Scene:
    stage = current_session().stage
    return Scene(stage.title, sentence or stage.sentence, picture)


def picture(
    shown: Picture,
    key: str,
    height: int = 380,
    sentence: str = "",
    on_click: tuple[Click, str] | None = None,
    caption: str | None = None,
) -> None:
    """A chart or a drawing. Its sentence goes under it; without one, the headline serves.

    A `caption` goes under it in the sentence's place, where the page says the rest already.
    `on_click` is what a click on it does, with the words that say so.
    """
    scene = _scene(shown, sentence)
    if presenting():
        if not isinstance(shown, str) and is_stored(shown):
            _figure(shown)  # The stage draws after the page has run, too late to show an error.
        current_session().stage.scenes.append(scene)
        return
    if on_click:
        current_session().clicks[key] = on_click[0]
    with st.container(key=f"picture-{'click-' if on_click else ''}{key}", gap=None):
        draw(shown, key, height)
        caption = sentence if caption is None else caption
        picture_tools(scene, key, caption + (on_click[1] if on_click else ""))


def present_too(scenes: Iterable[tuple[Picture, str]]) -> None:
    """Pictures with their sentences, for the clicker alone. They are made only when presenting."""
    if presenting():
        current_session().stage.scenes += [_scene(*each) for each in scenes]
