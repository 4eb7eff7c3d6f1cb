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
from blotto_core.formats.text import decode
from blotto_core.formats.transcript import parse_transcript
from blotto_ui.state.tab import Tab
from blotto_ui.state.uploads import Files, is_kit_results, split_output
from blotto_ui.tasks.checking import DiagnoseOutput
from blotto_ui.widgets.controls import keep_text, text_box
from blotto_ui.widgets.display import command_line
from blotto_ui.widgets.notices import notify
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.reports import as_someone_elses, show_report
from blotto_ui.widgets.session import current_session
from blotto_ui.widgets.uploads import command_input, strategy_uploader
from pages.views.check.program import take_results

_OUTPUT = "output", "The output pasted on Check"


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


def _take_output(tab: Tab, files: Files) -> Files:
    """Keep a program's output or a kit's results, and return the strategy files."""
    others, inputs = split_output(files)
    for name, data in others:
        if is_kit_results(name, data):
            take_results(others)
            tab.choose("check", "whole-program")
        else:
            keep_text(*_OUTPUT, decode(data, name))
            notify(f"We took {name} as your output.", may_name=True)
    return inputs


def check_one_output(tab: Tab) -> None:
    run = tab.run_to(tab.last_step) if tab.members else None
    files, command, printed = (each.container(gap="xsmall") for each in st.columns([4, 4, 4]))
    with files:
        label = "**1.** Upload your .in files, and your output if it is a file"
        strategy_uploader(tab, label, partial(_take_output, tab))
    with command:
        command_input(tab, "**2.** Paste the command that you ran")
    with printed:
        label, hint = "**3.** Paste your output", "INDIVIDUAL 0\n[4, 2, 2, 2] 4.000"
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            output = text_box(st.text_area, label, *_OUTPUT, placeholder=hint, height=122)
            st.button("Check", type="primary")  # Leaving the box is what sends it.
    if run:
        with files:
            whose = "your" if tab.document.own_entries else "the sample's"
            with st.popover(f"The run uses {whose} files", type="tertiary"):
                command_line(str(command_of(run)))
    is_example = bool(run) and not (tab.document.own_entries or output.strip())
    if run and is_example:
        output = tab.cache.get("demo", run, partial(demonstration, run)) or ""
    if not run or not output.strip():
        st.info("Your report will appear here, after the three steps.")
    elif report := _report(tab, run, output):
        # What the picture means, when it is presented or made a slide.
        said = summary(report)
        current_session().stage.sentence = (
            f"An example. {as_someone_elses(said)}" if is_example else said
        )
        show_report(report, is_example)
