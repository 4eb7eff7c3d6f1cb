import streamlit as st

from blotto_check.mistakes import BY_ID
from blotto_core.formats.exports import run_files
from blotto_ui.widgets.controls import choice, select
from blotto_ui.widgets.display import headline
from blotto_ui.widgets.reports import example_download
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
        "Paste what your BlottoGA printed for a run to find its first mistake."
        if is_one_output
        else "Test every part of your program, with nothing to install.",
    )
if is_one_output:
    check_one_output(current_tab())
else:
    check_whole_program()

with st.expander("The known mistakes, each with the smallest input that exposes it"):
    mistake = BY_ID[select("Mistake", {each: each for each in BY_ID}, "mistake")]
    st.text(f"{mistake.explanation}\nLook at: {mistake.where}")
    with st.container(horizontal=True):
        for name, text in run_files(mistake.example).items():
            with st.container(width="content", gap="xxsmall"):
                st.text(name)
                st.code(text, language=None, width="content")
    example_download(mistake, "listed")
