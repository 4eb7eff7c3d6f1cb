"""Practice: a seed's five problems, marked as they are answered, and as a sheet to print."""

from functools import partial
from typing import Any

import streamlit as st

from blotto_check.practice import KINDS, LARGEST_SEED, Problem, make_problem
from blotto_core.errors import BlottoError
from blotto_ui.figures.practice import answer_html, marking_html, practice_sheet, worked_solution
from blotto_ui.state.packing import digest
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import choice, switch, text_box, whole_number
from blotto_ui.widgets.display import download, headline, name_game
from blotto_ui.widgets.notices import guarded_callback, show_error
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.reports import show_section

PRACTISING = "practising"


def _ask(problem: Problem, seed: int) -> None:
    # By the problem itself, as other rules give a seed other problems.
    name = f"practice-{digest(problem.run)}"
    asked, answered = st.columns([3, 2], gap="medium")
    with asked:
        show_section(problem.section)
    with answered:
        box = st.text_area if problem.operations else st.text_input
        title = f"Your answer in Practice: {problem.title} (seed {seed})"
        look: dict[str, Any] = {"height": 200} if problem.operations else {}
        text = text_box(box, "Your answer", name, title, placeholder=problem.example, **look)
        st.button("Mark my answer", type="primary")  # Leaving the box is what sends it.
        try:
            if text.strip():
                st.html(marking_html(problem.mark(text)))
        except BlottoError as error:
            show_error(error)
    if switch("Show the worked solution", f"{name}-solution"):
        st.html(answer_html(problem))
        for number, (sentence, drawing) in enumerate(worked_solution(problem)):
            picture(drawing, f"solution-{number}", 340, sentence)


def show_practice(tab: Tab) -> None:
    """One problem at a time, under the rules of the visitor's course."""
    course = tab.document.course
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seed = whole_number(
            "Seed", "practice-seed", 1, min_value=0, max_value=LARGEST_SEED, width=150
        )
        for label, name, is_key in ("Sheet to print", "sheet", False), ("Answer key", "key", True):
            make = partial(practice_sheet, seed, course, is_key)
            download(label, make, f"practice-{seed}-{name}.html")
        st.button("All lessons", on_click=guarded_callback(tab.choose), args=(PRACTISING, None))
    kind = choice("Problem", {kind: each.title for kind, each in KINDS.items()}, "practice-kind")
    try:
        problem = make_problem(kind, seed, course)
    except BlottoError as error:
        problem = None
        show_error(error)
    name_game(problem.run.game if problem else None)
    with top:
        headline(
            "Practice", "Work each problem by hand. The same seed gives the same five problems."
        )
    if problem:
        _ask(problem, seed)
