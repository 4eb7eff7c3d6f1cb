"""Editing the visitor's own lesson: its title, sentences and order."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from blotto_core.errors import BlottoError, counted
from blotto_core.workspace.lesson import Lesson
from blotto_ui.figures.slides import slide_picture
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import bound, document_text, page_of
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.notices import intent, show_error
from blotto_ui.widgets.pictures import draw
from pages.views.lessons.sharing import WITHHELD, is_withheld, share_lesson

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
            return own.replacing(now, *([new] if is_kept else []), by=by)

        _change(tab, apply)

    def preview() -> None:
        tab.show_lesson(own=True)
        tab.turn_slides(number)

    words, drawn = st.columns(2, gap="medium", vertical_alignment="center")
    with words:
        if is_withheld(tab, slide):
            st.text(WITHHELD)
        else:
            binding = bound(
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
                st.button(label, key=key, on_click=intent(action), disabled=not is_usable)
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
        st.button("Show it", on_click=intent(tab.show_lesson), args=(True,), type="primary")
        share_lesson(tab, lesson)
        st.button("All lessons", on_click=intent(tab.choose), args=("editing the lesson", None))
    count = len(lesson.slides)
    for number in range(count)[page_of(count, _SLIDES_A_PAGE, "slides")]:
        with st.container(border=True):
            _slide_row(tab, lesson, number)
