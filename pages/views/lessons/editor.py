"""Editing the visitor's own lesson, and sharing any lesson as a file, a link or a page."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from blotto_core.course_ga.engine import Run
from blotto_core.errors import BlottoError, counted
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.lesson import Lesson, Slide
from blotto_core.workspace.saved_file import format_workspace
from blotto_ui.figures.slides import lesson_scenes, slide_picture
from blotto_ui.offline import offline_lesson
from blotto_ui.state.cache import history_of
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import controlled, document_text, page_of
from blotto_ui.widgets.display import download, escape_markdown, headline
from blotto_ui.widgets.notices import guarded_callback, show_error
from blotto_ui.widgets.pictures import draw
from blotto_ui.widgets.sharing import for_others, show_link

WITHHELD = "This slide was made with names showing. Switch off Hide names to see it."


def is_withheld(tab: Tab, slide: Slide) -> bool:
    return tab.view.hide_names and slide.shows_names


def share_lesson(tab: Tab, lesson: Lesson) -> None:
    # The run goes along only if the slides are drawn from it.
    run = tab.document.run if lesson.needs_run else Run(tab.game, ())
    slide = tab.slide_number if lesson is tab.lesson else 0
    workspace = Workspace(
        Document(run, lesson=lesson), lesson.slides[slide].step if lesson.needs_run else 0, slide
    )

    shared = for_others(tab, workspace)

    def offline(kept: Lesson) -> str:
        return offline_lesson(kept.title, lesson_scenes(kept, shared.document.run, history_of))

    with st.popover("Save or share"), st.container(width=560):
        kept = shared.document.lesson
        if withheld := len(lesson.slides) - (len(kept.slides) if kept else 0):
            st.caption(
                f"Hide names is on, so we leave out {counted(withheld, 'slide')} with names."
            )
        if not kept:
            return
        download("As one HTML file, for use offline", lambda: offline(kept), "blotto-lesson.html")
        try:
            data = format_workspace(shared)
            download("As a file to open here later", lambda: data, "blotto-lesson.json")
            show_link(tab, workspace)
        except BlottoError as error:
            st.info(escape_markdown(str(error)))


_SLIDES_A_PAGE = 5


def _change(tab: Tab, change: Callable[[Lesson], Lesson]) -> None:
    tab.edit(lambda document: document.with_own_lesson(change))


def _slide_row(tab: Tab, lesson: Lesson, number: int) -> None:
    slide = lesson.slides[number]

    def change(by: int = 0, sentence: str | None = None, is_kept: bool = True) -> None:
        def apply(own: Lesson) -> Lesson:
            # Its sentence may have been retyped since this was drawn, in the same click.
            same = [
                each for each in own.slides[number : number + 1] if each.picture == slide.picture
            ]
            now = same[0] if same else slide
            new = now if sentence is None else replace(now, sentence=sentence)
            return own.replacing(number, now, *([new] if is_kept else []), by=by)

        _change(tab, apply)

    def preview() -> None:
        tab.show_lesson(own=True)
        tab.turn_slides(number)

    words, drawn = st.columns(2, gap="medium", vertical_alignment="center")
    with words:
        if is_withheld(tab, slide):
            st.text(WITHHELD)
        else:
            binding = controlled(
                f"sentence-{number}", slide.sentence, lambda text: change(sentence=text)
            )
            st.text_area(f"Slide {number + 1}", slide.sentence, height=100, **binding)
        with st.container(horizontal=True):
            for label, action, is_usable in (
                ("Preview", preview, True),
                ("Up", lambda: change(-1), number > 0),
                ("Down", lambda: change(1), number < len(lesson.slides) - 1),
                ("Delete", lambda: change(is_kept=False), True),
            ):
                key = f"{label}-slide-{number}-{hash(slide.picture)}"
                st.button(label, key=key, on_click=guarded_callback(action), disabled=not is_usable)
    if not is_withheld(tab, slide):
        with drawn, st.container(key=f"cover-{number}"):
            try:
                draw(slide_picture(slide, lambda: tab.history), f"slide-{number}", 220)
            except BlottoError as error:
                show_error(error)


def lesson_editor(tab: Tab, lesson: Lesson) -> None:
    def retitle(text: str) -> None:
        _change(tab, lambda own: replace(own, title=text.strip() or own.title))

    headline("Your lesson", f"{counted(len(lesson.slides), 'slide')}. Add more from any picture.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        document_text("Title", "lesson-title", lesson.title, retitle)
        st.button(
            "Show it", on_click=guarded_callback(tab.show_lesson), args=(True,), type="primary"
        )
        share_lesson(tab, lesson)
        st.button(
            "All lessons", on_click=guarded_callback(tab.choose), args=("editing the lesson", None)
        )
    count = len(lesson.slides)
    for number in range(count)[page_of(count, _SLIDES_A_PAGE, "slides")]:
        with st.container(border=True):
            _slide_row(tab, lesson, number)
