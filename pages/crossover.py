import streamlit as st

from blotto_core.check.marks import Marked
from blotto_core.check.verdict import check_children
from blotto_core.errors import BlottoError, counted
from blotto_core.formats.population_text import format_population
from blotto_core.formats.transcript import parse_transcript
from blotto_core.genetic.crossover import trace_crossover
from blotto_core.genetic.narration import narrate_row
from blotto_ui.figures.birth import MOST_ROWS, birth_picture
from blotto_ui.figures.tables import difference_table
from blotto_ui.state.packing import digest
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.notices import intent, show_error
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.reports import show_diagnosis
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stepping import back_and_next
from blotto_ui.widgets.uploads import paste_or_upload
from pages._parents import choose_parents

tab = current_tab()

top = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    parents = choose_parents(tab)
    with st.popover("Compare your children"):
        pasted = paste_or_upload(
            "Your two children (Ctrl+Enter applies)",
            "children",
            "The children pasted on Crossover",
            "OFFSPRING 0\n[4, 2, 2, 2] 4.000\n...",
        )
birth = trace_crossover(*parents.strategies)

# One stage for no rows, one for each row, and one for the finished picture.
last_stage = len(birth.order) + 1
pair = digest(parents.strategies)


def present_stage() -> int:
    revealed, stage = tab.chosen("reveal", ("", 0))
    return stage if revealed == pair else last_stage


def move(by: int) -> None:
    tab.choose("reveal", (pair, (present_stage() + by) % (last_stage + 1)))


stage = present_stage()
marked: list[Marked] = []
diagnosis = None
sentence = narrate_row(birth, parents.names, stage)
if pasted.strip():
    try:
        transcript = parse_transcript(pasted, "your children", parents.game.battlefields)
        marked, diagnosis = tab.cache.get(
            "children", (parents, pasted), lambda: check_children(parents, birth, transcript)
        )
    except BlottoError as error:
        show_error(error)
    if marked and stage == last_stage:
        faults = sum(each.faults for each in marked)
        sentence = (
            f"Your children have {counted(faults, 'fault')}."
            if faults
            else "Your children are right."
        )
with top:
    headline("Crossover", sentence)

if len(birth.order) + sum(len(each.theirs) for each in marked) <= MOST_ROWS:
    shown = birth_picture(birth, parents.names, stage, marked)
    with st.container(horizontal=True, vertical_alignment="center"):
        back_and_next(move, "Row by row" if stage == last_stage else "Next row")
        st.button("Show all", on_click=intent(tab.choose), args=("reveal", None))
        st.caption("Each row shows its number, its allocation, its weight and its probability.")
    picture(shown, "birth", 480)
else:
    st.info(f"More than {MOST_ROWS} rows are too many to draw, so here are the children as text.")
    st.code(format_population(birth.children), language=None, height=300)
    for each in marked:
        st.html(difference_table(each))
if diagnosis:
    show_diagnosis(diagnosis)
