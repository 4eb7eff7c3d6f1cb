"""The list of lessons, and showing one."""

from functools import cache, partial

import streamlit as st

from blotto_core.errors import counted
from blotto_core.workspace.document import FIRST_TITLE, Document
from blotto_core.workspace.lesson import Lesson
from blotto_ui.figures.scene import Picture
from blotto_ui.figures.slides import cover_picture, slide_scenes
from blotto_ui.samples import lessons
from blotto_ui.state.cache import history_of
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import controlled
from blotto_ui.widgets.display import headline, name_game
from blotto_ui.widgets.notices import guarded_callback
from blotto_ui.widgets.pictures import draw, picture
from blotto_ui.widgets.stage import off_stage, on_stage
from blotto_ui.widgets.stepping import back_and_next
from pages.views.lessons.editor import WITHHELD, is_withheld, share_lesson
from pages.views.lessons.practice import PRACTISING

_ACROSS = 4


def _begin(tab: Tab, ready: Document) -> None:
    """The class and the settings stay."""
    tab.edit(lambda document: document.with_lesson(ready.run, ready.lesson))
    tab.show_lesson()


def _choose(tab: Tab, title: str) -> None:
    """New pictures go to that lesson from now on."""
    tab.edit(lambda document: document.with_own_lesson(lambda lesson: lesson, title))


def _edit(tab: Tab, title: str) -> None:
    _choose(tab, title)
    tab.edit_lesson(title)


def _leave(tab: Tab, is_own: bool) -> None:
    if not is_own:
        tab.edit(lambda document: document.with_lesson(document.run, None))
    tab.edit_lesson(None)


def _make_own(tab: Tab, lesson: Lesson) -> None:
    """Its title is a free one, so a second click finds it taken and adds nothing."""

    def add(document: Document) -> Document:
        if document.lesson_titled(lesson.title):
            return document
        return document.with_new_lesson(lesson).with_lesson(document.run, None)

    tab.edit(add)
    tab.edit_lesson(lesson.title)


def _new_lesson_button(tab: Tab, label: str, like: Lesson) -> None:
    new = Lesson(tab.document.free_title(like.title), like.slides)
    st.button(label, key=f"new-{new.title}", on_click=guarded_callback(_make_own), args=(tab, new))


@cache
def _cover(number: int) -> Picture:
    """Drawn once for all visitors, as a cover may need a simulation."""
    ready = lessons()[number]
    assert ready.lesson is not None
    return cover_picture(ready.lesson, lambda: history_of(ready.run))


def _ready_lesson(tab: Tab, number: int) -> None:
    ready = lessons()[number]
    assert ready.lesson is not None
    begin = guarded_callback(partial(_begin, tab, ready))
    st.button(ready.lesson.title, on_click=begin, type="primary", width="stretch")
    with st.container(key=f"cover-{number}"):
        draw(_cover(number), f"cover-{number}-of", 120)


def _own_lessons(tab: Tab) -> None:
    if own := tab.document.own_lesson:
        labels = {
            each.title: f"{tab.shown_lesson(each).title} ({counted(len(each.slides), 'slide')})"
            for each in tab.document.own_lessons
        }
        binding = controlled("own-lesson", own.title, partial(_choose, tab), labels)
        place = list(labels).index(own.title)
        binding |= {"label_visibility": "collapsed", "width": 380}
        st.text("Your lessons")
        st.selectbox("Your lessons", list(labels), place, labels.__getitem__, **binding)
        show = guarded_callback(partial(tab.show_lesson, own.title))
        st.button("Show", on_click=show, type="primary", disabled=not own.slides)
        st.button("Edit", on_click=guarded_callback(_edit), args=(tab, own.title))
    with off_stage():
        _new_lesson_button(tab, "New lesson", Lesson(FIRST_TITLE))


def lesson_list(tab: Tab) -> None:
    name_game(None)
    headline(
        "Lessons", "Each lesson is a few slides with a picture and a sentence. Pick one to begin."
    )
    with on_stage():
        _own_lessons(tab)
    cards = [each for _ in range(0, len(lessons()) + 1, _ACROSS) for each in st.columns(_ACROSS)]
    for number in range(len(lessons())):
        with cards[number].container(border=True, height="stretch", gap="xsmall"):
            _ready_lesson(tab, number)
    with cards[len(lessons())].container(border=True, height="stretch", gap="xsmall"):
        practise = guarded_callback(partial(tab.choose, PRACTISING, True))
        st.button("Practice", on_click=practise, type="primary", width="stretch")
        st.text("Work five kinds of problem and be marked, or print them as a sheet.")
    adds = "starts a lesson of your own"
    if tab.document.own_lessons:
        adds = "adds to the lesson of yours that is chosen above"
    with off_stage():
        st.caption(
            "A ready lesson replaces your run, and Undo brings yours back. Add to lesson, in any "
            f"picture's ••• menu, {adds}."
        )


def slide_show(tab: Tab, lesson: Lesson) -> None:
    shown, is_own = tab.shown_lesson(lesson), lesson is not tab.document.lesson
    slide = shown.slides[tab.slide_number]
    name_game((slide.run or tab.run).game if isinstance(slide.picture, str) else None)
    with on_stage():
        back_and_next(tab.turn_slides)
        waiting = " · Next shows the answer" if slide.answer and not tab.is_answer_shown else ""
        st.text(f"{tab.slide_number + 1} of {len(lesson.slides)}{waiting}", width="stretch")
        with off_stage():
            share_lesson(tab, lesson)
            if is_own:
                st.button("Edit", on_click=guarded_callback(_edit), args=(tab, lesson.title))
            else:
                _new_lesson_button(tab, "Make my own copy", lesson)
        st.button("All lessons", on_click=guarded_callback(_leave), args=(tab, is_own))
    if is_withheld(tab, slide):
        headline(shown.title, WITHHELD)
        return
    scenes = slide_scenes(shown.title, slide, partial(tab.history_for, slide))
    scene = scenes[-1 if tab.is_answer_shown else 0]
    headline(scene.title, scene.sentence)
    picture(scene.picture, "slide", 450)
