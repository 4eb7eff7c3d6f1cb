"""What Check and Crossover both show: a birth beside a student's, and a check's report."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from blotto_check.mistakes import Mistake
from blotto_check.output.marks import Marked
from blotto_check.report.as_html import STYLE, report_html, section_html
from blotto_check.report.model import OutputReport, Report, WrongBirth
from blotto_check.report.outline import Section, compared_children
from blotto_core.course_ga.crossover import Birth
from blotto_core.course_ga.history import Individual, ancestry
from blotto_core.formats.exports import run_files, zipped
from blotto_ui.figures.charts.timeline import MOST_RELATIVES, family_tree
from blotto_ui.figures.drawings.crossover import birth_picture, can_draw
from blotto_ui.widgets.display import download, presenting
from blotto_ui.widgets.pictures import picture

_STYLE = f"<style>{STYLE}</style>"


def show_section(section: Section) -> None:
    """One section of a report, on its own."""
    st.html(_STYLE + section_html(section))


def show_birth(
    birth: Birth,
    names: Sequence[str],
    stage: int,
    marked: Sequence[Marked | None],
    reword: Callable[[str], str] = str,
) -> None:
    """On a phone the student's column is off the screen, so tables repeat it there."""
    tables = _STYLE + reword(section_html(Section("", compared_children(marked))))
    if not can_draw(birth, marked):
        if marked:
            st.html(tables)
        return
    if marked:
        st.html(f'<div class="narrow-only">{tables}</div>')
    # The back row can read the deal or the student's column, but not both at once.
    if presenting() and stage <= len(birth.order):
        marked = ()
    with_deal = not (presenting() and marked)
    picture(reword(birth_picture(birth, names, stage, marked, with_deal)), "birth", 480)


def example_downloads(mistakes: Sequence[Mistake], key: str) -> None:
    """A button for each mistake, to download the smallest input that shows it."""
    with st.container(horizontal=True):
        for mistake in mistakes:
            label, make = f"Smallest input that shows {mistake.id}", partial(_example_zip, mistake)
            download(label, make, f"{mistake.id}.zip", key=f"{key}-{mistake.id}")


def _example_zip(mistake: Mistake) -> bytes:
    return zipped(run_files(mistake.example))


def _draw(reword: Callable[[str], str], subject: WrongBirth | Individual) -> str:
    """Puts the picture on the page itself, with its tools, and so leaves no HTML to add."""
    if isinstance(subject, WrongBirth):
        names = [parent.name for parent in subject.children[0].parents]
        show_birth(subject.birth, names, len(subject.birth.order) + 1, subject.marked, reword)
    else:
        tree = family_tree(ancestry([subject], MOST_RELATIVES), [subject], "differs")
        picture(tree, "ancestry", 240)
    return ""


def as_someone_elses(text: str) -> str:
    """A report's words for an example, in which the program is not the reader's."""
    return re.sub(
        r"\b(?:Y|(y))our(s?)\b", lambda word: f"{'t' if word[1] else 'T'}heir{word[2]}", text
    )


def show_report(report: Report, is_example: bool = False) -> None:
    """A whole report, with its pictures."""
    st.html(_STYLE)
    reword: Callable[[str], str] = as_someone_elses if is_example else str
    label = "An example: the report on someone else's program." if is_example else ""
    for piece in filter(None, report_html(report, partial(_draw, reword), example_label=label)):
        st.html(reword(piece))
    if isinstance(report, OutputReport) and report.diagnosis:
        example_downloads(report.diagnosis.mistakes, "named")
