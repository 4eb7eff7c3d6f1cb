import streamlit as st

from blotto_check.output.children import ChildrenReport, check_children, parse_children
from blotto_check.report.outline import diagnosis_section
from blotto_core.course_ga.crossover import trace_crossover
from blotto_core.course_ga.history import narrate_row
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.population_text import format_population
from blotto_ui.figures.drawings.crossover import MOST_ROWS, can_draw
from blotto_ui.state.packing import digest
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.notices import guarded_callback, show_error
from blotto_ui.widgets.reports import example_downloads, show_birth, show_section
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stepping import back_and_next
from blotto_ui.widgets.uploads import paste_or_upload
from pages.views.crossover.parents import choose_parents

tab = current_tab()

top = st.container()
controls, boxes = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
with controls:
    parents = choose_parents(tab, boxes)
picture = st.container()
given, findings = st.columns([2, 3], gap="medium")
with given:
    pasted = paste_or_upload(
        "Compare your children",
        "children",
        "The children pasted on Crossover",
        "Paste your two children, or your whole output. You can also type them like the parents, "
        "with a blank line between them.",
        130,
    )
    st.button("Compare", type="primary")  # Leaving the box is what sends it.
birth = trace_crossover(*parents.strategies, rules=parents.game.course.ga)

# One stage for no rows, one for each row, and one for the finished picture.
last_stage = len(birth.order) + 1
pair = digest(parents.strategies)


def present_stage() -> int:
    revealed, stage = tab.chosen("reveal", ("", 0))
    return stage if revealed == pair else last_stage


def move(by: int) -> None:
    tab.choose("reveal", (pair, (present_stage() + by) % (last_stage + 1)))


stage = present_stage()
comparison: ChildrenReport | None = None
sentence = narrate_row(birth, parents.names, stage)
with findings:
    if pasted.strip():
        try:
            transcript = parse_children(pasted, "your children", parents.game)
            comparison = tab.cache.get(
                "children", (parents, pasted), lambda: check_children(parents, birth, transcript)
            )
        except BlottoError as error:
            show_error(error)
    if comparison and comparison.positions:
        st.text(
            "The children are individuals {} and {} of your output.".format(*comparison.positions)
        )
    if comparison and comparison.diagnosis:
        show_section(diagnosis_section(comparison.diagnosis))
        example_downloads(comparison.diagnosis.mistakes, "named")
    if comparison and (aside := transcript.set_aside):
        st.text(
            f"We ignored {counted(len(aside), 'line')} of other text, starting at line "
            f"{aside[0].number}."
        )
if comparison and stage == last_stage:
    faults = counted(comparison.faults, "wrong or missing row")
    sentence = f"Your children have {faults}." if comparison.faults else "Your children are right."
with top:
    headline("Crossover", sentence)

marked = comparison.marked if comparison else ()
with picture:
    if can_draw(birth, marked):
        with st.container(horizontal=True, vertical_alignment="center"):
            back_and_next(move, "Row by row" if stage == last_stage else "Next row")
            st.button("Show all", on_click=guarded_callback(tab.choose), args=("reveal", None))
    else:
        st.info(f"We can draw at most {MOST_ROWS} rows, so the children are shown as text.")
        st.code(format_population(birth.children, birth.rules.decimals), language=None, height=300)
    show_birth(birth, parents.names, stage, marked)
