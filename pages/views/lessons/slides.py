"""The list of lessons, and showing one."""

from dataclasses import replace

import streamlit as st

from blotto_core.errors import counted
from blotto_core.workspace.document import Document
from blotto_core.workspace.lesson import Lesson, Slide, Snapshot
from blotto_ui.figures.scene import Scene, take_snapshot
from blotto_ui.figures.slides import slide_picture
from blotto_ui.samples import lessons
from blotto_ui.state.cache import history_of
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import draw, picture
from blotto_ui.widgets.stage import off_stage, on_stage
from blotto_ui.widgets.stepping import back_and_next
from pages.views.lessons.editor import WITHHELD, is_withheld, share_lesson

_ACROSS = 4


def _begin(tab: Tab, ready: Document) -> None:
    """The class and the settings stay."""
    tab.edit(lambda document: document.with_lesson(ready.run, ready.lesson))
    tab.show_lesson(own=False)


def _edit(tab: Tab) -> None:
    tab.choose("editing the lesson", True)
    tab.choose("showing own lesson", None)


def _leave(tab: Tab) -> None:
    if not tab.chosen("showing own lesson", False):
        tab.edit(lambda document: document.with_lesson(document.run, None))
    tab.choose("showing own lesson", None)
    tab.choose("editing the lesson", None)


def _copy_to_own(tab: Tab, lesson: Lesson) -> None:
    """As snapshots, which need no run."""
    may_name = bool(tab.document.own_entries) and not tab.view.hide_names
    slides = [
        slide
        if isinstance(slide.picture, Snapshot)
        else Slide(
            slide.sentence, take_snapshot(slide_picture(slide, lambda: tab.history), may_name)
        )
        for slide in lesson.slides
    ]

    def add(own: Lesson) -> Lesson:
        return (own if own.slides else replace(own, title=lesson.title)).adding(slides)

    tab.edit(lambda document: document.with_own_lesson(add).with_lesson(document.run, None))
    _edit(tab)


def _cover(lesson: Lesson) -> Slide:
    """A drawing if there is one, as it shrinks to a card and stays whole."""
    drawn = [each for each in lesson.slides if each.picture in ("birth", "sum", "crossover")]
    return drawn[len(drawn) // 3] if drawn else lesson.slides[0]


def _ready_lesson(tab: Tab, number: int, ready: Document) -> None:
    assert ready.lesson is not None
    st.button(
        ready.lesson.title,
        on_click=guarded_callback(_begin),
        args=(tab, ready),
        type="primary",
        width="stretch",
    )
    with st.container(key=f"cover-{number}"):
        cover = slide_picture(_cover(ready.lesson), lambda: history_of(ready.run))
        draw(cover, f"cover-picture-{number}", 128)
    with off_stage():
        st.caption(ready.lesson.slides[0].sentence)


def lesson_list(tab: Tab) -> None:
    headline(
        "Lessons", "Each lesson is a few slides with a picture and a sentence. Pick one to begin."
    )
    count = len(lessons()) + 1
    cards = [each for _ in range(0, count, _ACROSS) for each in st.columns(_ACROSS)]
    for number, ready in enumerate(lessons()):
        with cards[number].container(border=True, height="stretch", gap="xsmall"):
            _ready_lesson(tab, number, ready)
    with cards[count - 1].container(border=True, height="stretch"):
        if own := tab.document.own_lesson:
            st.text(f"{own.title}: {counted(len(own.slides), 'slide')}")
            st.button(
                "Show my lesson",
                on_click=guarded_callback(tab.show_lesson),
                args=(True,),
                type="primary",
            )
            st.button("Edit my lesson", on_click=guarded_callback(_edit), args=(tab,))
        else:
            st.markdown(
                "**Your own**\n\nOpen the ••• menu under any picture, and choose *Add to lesson*."
            )
        st.caption("A ready lesson replaces your run. Undo brings yours back.")


def slide_show(tab: Tab, lesson: Lesson) -> None:
    slide, is_own = lesson.slides[tab.slide_number], lesson is tab.document.own_lesson
    with on_stage():
        back_and_next(tab.turn_slides)
        st.text(f"{tab.slide_number + 1} of {len(lesson.slides)}", width="stretch")
        with off_stage():
            share_lesson(tab, lesson)
            if is_own:
                st.button("Edit", on_click=guarded_callback(_edit), args=(tab,))
            else:
                st.button(
                    "Copy into my lesson",
                    on_click=guarded_callback(_copy_to_own),
                    args=(tab, lesson),
                )
        st.button("All lessons", on_click=guarded_callback(_leave), args=(tab,))
    if is_withheld(tab, slide):
        headline(lesson.title, WITHHELD)
        return
    scene = Scene(lesson.title, slide.sentence, slide_picture(slide, lambda: tab.history))
    headline(scene.title, scene.sentence)
    picture(scene.picture, "slide", 470)
