"""What Check and Crossover both show: a birth beside a student's, and the mistakes named."""

from collections.abc import Sequence

import streamlit as st

from blotto_check.mistakes import Mistake
from blotto_check.output.diagnosis import Diagnosis
from blotto_check.output.marks import Marked
from blotto_check.report import output_wording
from blotto_core.course_ga.crossover import Birth
from blotto_core.formats.exports import run_files, zipped
from blotto_ui.figures.differences import children_tables
from blotto_ui.figures.drawings.birth import MOST_ROWS, birth_picture
from blotto_ui.widgets.display import download, presenting
from blotto_ui.widgets.pictures import picture


def can_draw(birth: Birth, marked: Sequence[Marked | None]) -> bool:
    return len(birth.order) + sum(len(each.theirs) for each in marked if each) <= MOST_ROWS


def show_birth(
    birth: Birth, names: Sequence[str], stage: int, marked: Sequence[Marked | None]
) -> None:
    """On a phone the student's column is off the screen, so tables repeat it there."""
    if not can_draw(birth, marked):
        if marked:
            st.html(children_tables(marked))
        return
    if marked:
        st.html(f'<div class="narrow-only">{children_tables(marked)}</div>')
    # The back row can read the deal or the student's column, but not both at once.
    if presenting() and stage <= len(birth.order):
        marked = ()
    with_deal = not (presenting() and marked)
    picture(birth_picture(birth, names, stage, marked, with_deal), "birth", 480)


def example_download(mistake: Mistake, key: str) -> None:
    download(
        "Smallest input",
        lambda: zipped(run_files(mistake.example)),
        f"{mistake.id}.zip",
        key=f"{key}-{mistake.id}",
    )


def show_diagnosis(diagnosis: Diagnosis) -> None:
    st.markdown(f"**{output_wording.diagnosis_summary(diagnosis)}**")
    for mistake in diagnosis.mistakes:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.text(
                f"{mistake.id}: {mistake.explanation}\nLook at: {mistake.where}", width="stretch"
            )
            example_download(mistake, "named")
