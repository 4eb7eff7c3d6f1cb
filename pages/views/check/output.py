"""Checking one pasted output of the run on screen."""

from functools import partial

import streamlit as st

from blotto_check.mistakes.hypothesis import Hypothesis
from blotto_check.output.check import check_output, with_diagnosis
from blotto_check.output.diagnosis import demonstration
from blotto_check.output.replay import PreparedRun
from blotto_check.report.model import OutputReport
from blotto_check.report.outline import summary
from blotto_core.course_ga.engine import Run
from blotto_core.formats.exports import command_of
from blotto_core.formats.transcript import parse_transcript
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.checking import DiagnoseOutput
from blotto_ui.widgets.display import command_line
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.reports import show_report
from blotto_ui.widgets.session import current_session
from blotto_ui.widgets.uploads import command_input, paste_or_upload, strategy_uploader


def _report(tab: Tab, run: Run, output: str) -> OutputReport | None:
    """None while the diagnosis is under way."""

    def compared() -> OutputReport:
        transcript = parse_transcript(output, "your output", run.game.battlefields)
        return check_output(run, transcript, diagnose=False)

    def diagnosed() -> OutputReport:
        assert found
        hypotheses = [Hypothesis.from_ids(each) for each in found.hypothesis_ids]
        return with_diagnosis(PreparedRun(run), report, hypotheses, found.complete)

    report = tab.cache.get("verdict", (run, output), compared)
    if not report.can_be_diagnosed:
        return report
    if not (found := result_of(DiagnoseOutput(run, output))):
        st.text("Your output is wrong for this run. We have not found the cause yet.")
        return None
    return tab.cache.get("report", (run, output), diagnosed)


def check_one_output(tab: Tab) -> None:
    run = tab.run_to(tab.last_step) if tab.members else None
    is_sample = not tab.document.own_entries
    files, command, printed = (each.container(gap="xsmall") for each in st.columns([3, 4, 4]))
    with files:
        strategy_uploader(tab)
        if run and is_sample:
            st.caption("These are sample files. Upload yours to replace them.")
    with command:
        command_input(tab)
        if run:
            command_line(str(command_of(run)))
    with printed:
        label, hint = "Your output", "INDIVIDUAL 0\n[4, 2, 2, 2] 4.000\n..."
        output = paste_or_upload(label, "output", "The output pasted on Check", hint, 96)
        st.button("Check", type="primary")  # Leaving the box is what sends it.
    lead = ""
    if run and is_sample and not output.strip():
        output = tab.cache.get("demo", run, partial(demonstration, run)) or ""
        lead = "This is an example. Paste your output to check it."
    if not run or not output.strip():
        st.info(
            "Paste your output to see its report here."
            if run
            else "Upload your files and paste your command."
        )
    elif report := _report(tab, run, output):
        # What the picture means, when it is presented or made a slide.
        current_session().stage.sentence = ("An example. " if lead else "") + summary(report)
        show_report(report, lead)
