import streamlit as st

from blotto_check.mistakes.course import usual_variants
from blotto_check.output.examples import under_course
from blotto_check.report.outline import catalogue_section
from blotto_ui.widgets.controls import choice, select
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.reports import example_downloads, show_section
from blotto_ui.widgets.session import current_tab
from pages.views.check.output import check_one_output
from pages.views.check.program import check_whole_program

MODES = {"one-output": "One output", "whole-program": "Whole program"}

with st.container(horizontal=True, vertical_alignment="center"):
    top = st.container()
    is_one_output = choice("What to check", MODES, "check") == "one-output"
with top:
    headline(
        "Check",
        "See where your BlottoGA's output goes wrong, in three steps."
        if is_one_output
        else "Test every part of your program. You do not need to install anything.",
    )
if is_one_output:
    check_one_output(current_tab())
else:
    check_whole_program()

with st.expander("All the known mistakes, each with a small input that shows it"):
    course = current_tab().document.course
    known = {each.id: each for each in usual_variants(course)}
    chosen = select("Mistake", {each: each for each in known}, "mistake")
    mistake = under_course(known[chosen], course)
    show_section(catalogue_section(mistake))
    example_downloads([mistake], "listed")
