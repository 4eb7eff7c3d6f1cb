import streamlit as st

from blotto_core.check.diagnosis import demonstration
from blotto_core.check.verdict import check_output
from blotto_core.formats.exports import command_of
from blotto_core.formats.transcript import parse_transcript
from blotto_ui import session
from blotto_ui.widgets import sources
from blotto_ui.widgets.display import command_line, headline
from blotto_ui.widgets.reports import catalogue, show_report
from blotto_ui.widgets.uploaders import paste_or_upload

workspace = session.current()
run = workspace.run_to(workspace.last_step)

headline("Check", "Paste what your BlottoGA printed for this run to find its first mistake.")
given, findings = st.columns([2, 3], gap="medium")
with given:
    command_line(str(command_of(run)))
    with st.popover("Use my own files and command"):
        sources.file_uploader(workspace)
        sources.command_input(workspace)
    output = paste_or_upload("Your output", "output", "INDIVIDUAL 0\n[4, 2, 2, 2] 4.000\n...", 220)
    st.button("Check", type="primary")
with findings:
    if not output.strip() and workspace.holds_a_sample:
        output = session.remembered("demo", run, lambda: demonstration(run)) or ""
        if output:
            st.info("**An example, until you paste yours:** a program with a planted mistake.")
    if output.strip():
        transcript = parse_transcript(output, "your output", run.game.battlefields)
        show_report(
            session.remembered("report", (run, output), lambda: check_output(run, transcript))
        )
    else:
        st.info("The report appears here.")

with st.expander("The known mistakes, each with the smallest input that exposes it"):
    catalogue()
st.caption("To have your program run and tested for you: `blotto-lab check --program ./BlottoGA`")
