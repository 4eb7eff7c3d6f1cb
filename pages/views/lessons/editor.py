"""Editing one of the visitor's own lessons, and sharing any lesson as a file, a link or a page."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from blotto_core import limits
from blotto_core.course_ga.engine import Run
from blotto_core.errors import BlottoError, counted
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.lesson import Lesson, Slide
from blotto_core.workspace.saved_file import format_workspace
from blotto_ui.figures.slides import lesson_scenes, slide_scenes
from blotto_ui.offline import offline_lesson
from blotto_ui.state.cache import history_of
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import controlled, document_text, page_of
from blotto_ui.widgets.display import download, escape_markdown, headline, name_game
from blotto_ui.widgets.notices import guarded_callback, notify, show_error
from blotto_ui.widgets.pictures import draw
from blotto_ui.widgets.sharing import for_others, show_link

WITHHELD = "This slide was made with names showing. Switch off Hide names to see it."
_SLIDES_A_PAGE, _LONGEST_TEXT, _LONGEST_TITLE = 5, 1_000, 80
_PAGE, _MOVES = "slides", "slide moves"
_ANSWER = "Type the answer here."
_NEW_SLIDES = {
    "Text slide": Slide("Type your words here."),
    "Question": Slide("Type your question here.", answer=_ANSWER),
}


def is_withheld(tab: Tab, slide: Slide) -> bool:
    return tab.view.hide_names and slide.shows_names


def share_lesson(tab: Tab, lesson: Lesson) -> None:
    # The run goes along only if the slides are drawn from it.
    run = tab.document.run if lesson.needs_run else Run(tab.game, ())
    slide = tab.slide_number if lesson is tab.lesson else 0
    step = lesson.slides[slide].step if lesson.slides[slide].needs_run else 0
    workspace = Workspace(Document(run, lesson=tab.shown_lesson(lesson)), step, slide)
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


def _change(tab: Tab, lesson: Lesson, change: Callable[[Lesson], Lesson]) -> None:
    tab.edit(lambda document: document.with_own_lesson(change, lesson.title))


def _slide_row(tab: Tab, lesson: Lesson, number: int, shown: Slide) -> None:
    slide, position, moves = lesson.slides[number], number, tab.chosen(_MOVES, 0)

    def rewrite(part: str, text: str) -> None:
        # One click can bring both new words and a button, so each follows the other's change.
        nonlocal slide
        changes: dict[str, Any] = {part: text.strip("\n").rstrip()}
        new = replace(slide, **changes)
        _change(tab, lesson, lambda own: own.replacing(position, slide, new))
        slide = new

    def move(by: int, *kept: Slide) -> None:
        nonlocal position
        _change(tab, lesson, lambda own: own.replacing(position, slide, *kept, by=by))
        position += by
        tab.choose(_MOVES, moves + 1)

    def words_box(label: str, part: str, text: str) -> None:
        binding = controlled(f"{part}-{number}", text, partial(rewrite, part))
        is_aliased = text != getattr(slide, part)
        note = " (switch off Hide names to edit)" if is_aliased else ""
        longest = max(_LONGEST_TEXT, len(text))
        st.text_area(label + note, text, "content", longest, disabled=is_aliased, **binding)

    words, drawn = st.columns(2, gap="medium", vertical_alignment="center")
    buttons: dict[str, Callable[[], None] | None] = {
        "Preview": lambda: tab.show_lesson(lesson.title, position),
        "Up": (lambda: move(-1, slide)) if number else None,
        "Down": (lambda: move(1, slide)) if number < len(lesson.slides) - 1 else None,
        "Remove": lambda: move(0),
    }
    with words:
        if is_withheld(tab, slide):
            st.text(WITHHELD)
        else:
            words_box(f"Slide {number + 1}", "sentence", shown.sentence)
            if slide.answer:
                words_box("Its answer, which the next click shows", "answer", shown.answer)
            else:
                buttons["Add an answer"] = lambda: rewrite("answer", _ANSWER)
        with st.container(horizontal=True, gap="xsmall"):
            for label, action in buttons.items():
                # A move retires the keys, so that a double click cannot reach the next slide.
                key, send = f"{label}-slide-{number}-{moves}", action and guarded_callback(action)
                st.button(label, key=key, on_click=send, disabled=not action)
    if not is_withheld(tab, slide):
        with drawn, st.container(key=f"cover-{number}"):
            try:
                scenes = slide_scenes("", shown, partial(tab.history_for, shown))
                draw(scenes[-1].picture, f"slide-{number}", 220)
            except BlottoError as error:
                show_error(error)


def _add_slide(tab: Tab, lesson: Lesson, slide: Slide) -> None:
    count = len(lesson.slides)
    limits.SLIDES.check(count + 1)

    def add(own: Lesson) -> Lesson:
        return replace(own, slides=(*own.slides, slide)) if len(own.slides) == count else own

    _change(tab, lesson, add)
    tab.choose(_PAGE, count // _SLIDES_A_PAGE + 1)


def _rename(tab: Tab, lesson: Lesson, text: str) -> None:
    if not (title := " ".join(text.split())):
        raise BlottoError("the title is empty; type a few words")
    _change(tab, lesson, lambda own: replace(own, title=title))
    tab.edit_lesson(title)


def _delete(tab: Tab, lesson: Lesson) -> None:
    tab.edit(lambda document: document.without_lesson(lesson.title))
    tab.edit_lesson(None)
    notify(f"Deleted “{tab.shown_lesson(lesson).title}”. Undo brings it back.")


def lesson_editor(tab: Tab, lesson: Lesson) -> None:
    shown, count = tab.shown_lesson(lesson), len(lesson.slides)
    name_game(None)
    headline(
        shown.title,
        f"{counted(count, 'slide')}. To add a picture, open its ••• menu on any page and choose "
        "Add to lesson.",
    )
    with st.container(horizontal=True, gap="xsmall"):
        show = guarded_callback(partial(tab.show_lesson, lesson.title))
        st.button("Show it", on_click=show, type="primary", disabled=not count)
        for label, slide in _NEW_SLIDES.items():
            add = guarded_callback(partial(_add_slide, tab, lesson, slide))
            st.button(label, key=f"{label}-{count}", icon=":material/add:", on_click=add)
        if count:
            share_lesson(tab, lesson)
        st.space("stretch")
        with st.popover("Rename"), st.container(width=400):
            rename, longest = partial(_rename, tab, lesson), max(_LONGEST_TITLE, len(shown.title))
            document_text("Title", "lesson-title", shown.title, rename, max_chars=longest)
        st.button("Delete the lesson", on_click=guarded_callback(_delete), args=(tab, lesson))
        st.button("All lessons", on_click=guarded_callback(tab.edit_lesson), args=(None,))
    for number in range(count)[page_of(count, _SLIDES_A_PAGE, _PAGE)]:
        with st.container(border=True):
            _slide_row(tab, lesson, number, shown.slides[number])
