"""A lesson by itself, as a file, a link or an offline page."""

from functools import cache

import streamlit as st

from blotto_core.course_ga.run import Run
from blotto_core.errors import BlottoError
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from blotto_core.workspace.saved_file import format_workspace
from blotto_ui.figures.scene import Scene
from blotto_ui.figures.slides import slide_picture
from blotto_ui.offline import offline_lesson
from blotto_ui.state.histories import history_of
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.display import download, literal
from blotto_ui.widgets.links import show_link

WITHHELD = "This slide was made with names showing. Switch off Hide names to see it."


def is_withheld(tab: Tab, slide: Slide) -> bool:
    return tab.view.hide_names and isinstance(slide.picture, Snapshot) and slide.picture.shows_names


def share_lesson(tab: Tab, lesson: Lesson) -> None:
    # The run goes along only if the slides are drawn from it.
    run, shown = tab.document.run if lesson.needs_run else Run(tab.game, ()), tab.run
    slide = tab.slide_number if lesson is tab.lesson else 0
    workspace = Workspace(Document(run, lesson=lesson), lesson.slides[slide].step, slide)

    def offline() -> str:
        history = cache(lambda: history_of(shown))
        scenes = (Scene(lesson.title, s.sentence, slide_picture(s, history)) for s in lesson.slides)
        return offline_lesson(lesson.title, scenes)

    with st.popover("Save or share"), st.container(width=560):
        withheld = any(is_withheld(tab, slide) for slide in lesson.slides)
        label = "As one HTML file, for use offline"
        download(label, offline, "blotto-lesson.html", disabled=withheld)
        if withheld:
            st.caption("Some slides were made with names showing. Switch off Hide names first.")
        try:
            data = format_workspace(workspace)
            download("As a file to open here later", lambda: data, "blotto-lesson.json")
            show_link(workspace)
        except BlottoError as error:
            st.info(literal(str(error)))
