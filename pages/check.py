from functools import partial

import streamlit as st

from blotto_core.check.diagnosis import demonstration
from blotto_core.check.verdict import check_output
from blotto_core.formats.exports import command_of
from blotto_core.formats.transcript import parse_transcript
from blotto_ui.widgets.display import command_line, headline
from blotto_ui.widgets.reports import catalogue, show_report
from blotto_ui.widgets.run_sources import command_input, strategy_uploader
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.uploads import paste_or_upload

tab = current_tab()
run = tab.run_to(tab.last_step) if tab.members else None
is_sample = not tab.document.own_entries

headline("Check", "Paste what your BlottoGA printed for this run to find its first mistake.")
given, findings = st.columns([2, 3], gap="medium")
with given:
    if run:
        command_line(str(command_of(run)))
    if run and is_sample:
        st.caption("These are a sample's files, not yours.")
    with st.popover("Use my own files and command"):
        strategy_uploader(tab)
        command_input(tab)
    hint = "INDIVIDUAL 0\n[4, 2, 2, 2] 4.000\n..."
    output = paste_or_upload("Your output", "output", "The output pasted on Check", hint, 220)
    st.button("Check", type="primary")
with findings:
    if run and is_sample and not output.strip():
        output = tab.cache.get("demo", run, partial(demonstration, run)) or ""
        if output:
            st.info("**An example, until you paste yours:** a program with a planted mistake.")
    if run and output.strip():
        transcript = parse_transcript(output, "your output", run.game.battlefields)
        show_report(tab.cache.get("report", (run, output), partial(check_output, run, transcript)))
    else:
        st.info("The report appears here." if run else "Upload your files and paste your command.")

with st.expander("The known mistakes, each with the smallest input that exposes it"):
    catalogue()
st.caption("To have your program run and tested for you: `blotto-lab check --program ./BlottoGA`")
