"""Checking one pasted output of the run on screen."""

from functools import partial

import streamlit as st

from blotto_check.mistakes.hypothesis import Guess
from blotto_check.output.diagnosis import demonstration
from blotto_check.output.replay import PreparedRun
from blotto_check.output.verdict import explained, judge_output
from blotto_check.report import output_wording
from blotto_check.report.output import Difference, Report, Verdict
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.history import ancestry
from blotto_core.errors import counted
from blotto_core.formats.exports import command_of
from blotto_core.formats.transcript import parse_transcript
from blotto_ui.figures.charts.family import MOST_RELATIVES, family_tree
from blotto_ui.figures.differences import difference_table
from blotto_ui.state.tab import Tab
from blotto_ui.tasks.checking import DiagnoseOutput
from blotto_ui.widgets.display import command_line, escape_markdown, title
from blotto_ui.widgets.pictures import picture
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.reports import show_birth, show_diagnosis
from blotto_ui.widgets.session import current_session
from blotto_ui.widgets.uploads import command_input, paste_or_upload, strategy_uploader

_MOST_SET_ASIDE = 300


def _show_difference(difference: Difference) -> None:
    title(f"Individual {difference.position}")
    if difference.remark:
        st.text(difference.remark)
    st.html(difference_table(difference.rows, remarks=not difference.remark))
    if individual := difference.individual:
        st.text("\n".join(output_wording.lineage(individual)))
        if individual.parents:
            tree = family_tree(ancestry([individual], MOST_RELATIVES), [individual], "differs")
            picture(tree, "ancestry", 240)


def _show_report(report: Report, lead: str) -> None:
    alerts = {Verdict.MATCH: st.success, Verdict.MISMATCH: st.error}
    alert = st.info if lead else alerts.get(report.verdict, st.warning)
    alert(lead + escape_markdown(output_wording.summary(report)))
    # What the picture means, when it is presented or made a slide.
    current_session().stage.sentence = lead.replace("*", "") + output_wording.summary(report)
    if wrong := report.birth:
        names = [parent.name for parent in wrong.children[0].parents]
        show_birth(wrong.birth, names, len(wrong.birth.order) + 1, wrong.marked)
        st.text(output_wording.birth_source(wrong))
    if facts := (*report.certain, *report.transcript.format_differences):
        st.text("\n".join(facts))
    if report.blind_spots:
        st.text(output_wording.blind_spots(report.blind_spots))
    if report.diagnosis:
        show_diagnosis(report.diagnosis)
    if report.difference and not wrong:
        _show_difference(report.difference)
    if aside := report.transcript.set_aside:
        with st.expander(f"Set aside {counted(len(aside), 'other line')}"):
            st.code("\n".join(f"{n}: {text}" for n, text in aside[:_MOST_SET_ASIDE]), language=None)


def _report(tab: Tab, run: Run, output: str) -> Report | None:
    """None while the diagnosis is under way."""

    def judge() -> Report:
        transcript = parse_transcript(output, "your output", run.game.battlefields)
        return judge_output(PreparedRun(run), transcript)

    def diagnosed() -> Report:
        assert found
        guesses = [Guess.spelt(each) for each in found.spellings]
        return explained(PreparedRun(run), report, guesses, found.complete)

    report = tab.cache.get("verdict", (run, output), judge)
    if not report.can_be_diagnosed:
        return report
    if not (found := result_of(DiagnoseOutput(run, output))):
        st.text("The output is not right for this run. The cause is not known yet.")
        return None
    return tab.cache.get("report", (run, output), diagnosed)


def check_one_output(tab: Tab) -> None:
    run = tab.run_to(tab.last_step) if tab.members else None
    is_sample = not tab.document.own_entries
    files, command, printed = (each.container(gap="xsmall") for each in st.columns([3, 4, 4]))
    with files:
        strategy_uploader(tab)
        if run and is_sample:
            st.caption("Until you add yours, the files are a sample's.")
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
        lead = "**An example, until you paste yours.** "
    if not run or not output.strip():
        st.info("The report appears here." if run else "Upload your files and paste your command.")
    elif report := _report(tab, run, output):
        _show_report(report, lead)
