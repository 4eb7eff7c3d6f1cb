import streamlit as st

from blotto_core.check.marks import Marked
from blotto_core.check.verdict import check_children
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.population_text import format_population
from blotto_core.formats.transcript import parse_transcript
from blotto_core.genetic.crossover import trace_crossover
from blotto_core.genetic.narration import narrate_row
from blotto_ui import session
from blotto_ui.figures.birth import MOST_ROWS, birth_picture
from blotto_ui.figures.tables import difference_table
from blotto_ui.widgets.display import headline, svg
from blotto_ui.widgets.notices import show_error
from blotto_ui.widgets.reports import show_diagnosis
from blotto_ui.widgets.transport import back_and_next
from blotto_ui.widgets.uploaders import paste_or_upload
from pages._parents import choose_parents

top = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    parents = choose_parents(session.current())
    with st.popover("Compare your children"):
        pasted = paste_or_upload(
            "Your two children (Ctrl+Enter applies)",
            "children",
            "OFFSPRING 0\n[4, 2, 2, 2] 4.000\n...",
        )
birth = trace_crossover(*parents.strategies)

# One stage for no rows, one for each row, and one for the finished picture.
last_stage = len(birth.order) + 1
reveal = session.remembered("reveal", parents, lambda: {"stage": last_stage})


def move(by: int) -> None:
    reveal["stage"] = (reveal["stage"] + by) % (last_stage + 1)


marked: list[Marked] = []
diagnosis = None
sentence = narrate_row(birth, parents.names, reveal["stage"])
if pasted.strip():
    try:
        transcript = parse_transcript(pasted, "your children", parents.game.battlefields)
        marked, diagnosis = session.remembered(
            "children", (parents, pasted), lambda: check_children(parents, birth, transcript)
        )
    except BlottoError as error:
        show_error(error)
    if marked and reveal["stage"] == last_stage:
        faults = sum(each.faults for each in marked)
        sentence = (
            f"Your children have {counted(faults, 'fault')}."
            if faults
            else "Your children are right."
        )
with top:
    headline("Crossover", sentence)

if len(birth.order) + sum(len(each.theirs) for each in marked) <= MOST_ROWS:
    picture = birth_picture(birth, parents.names, reveal["stage"], marked)
    with st.container(horizontal=True, vertical_alignment="center"):
        back_and_next(move, "Row by row" if reveal["stage"] == last_stage else "Next row")
        st.button("Show all", on_click=reveal.update, kwargs={"stage": last_stage})
        st.caption("Each row shows its number, its allocation, its weight and its probability.")
    svg(picture)
else:
    st.info(f"More than {MOST_ROWS} rows are too many to draw, so here are the children as text.")
    st.code(format_population(birth.children), language=None, height=300)
    for each in marked:
        st.html(difference_table(each))
if diagnosis:
    show_diagnosis(diagnosis)
