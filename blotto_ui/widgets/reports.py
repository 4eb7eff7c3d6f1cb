"""Showing a check's report, and the catalogue of mistakes."""

import streamlit as st

from blotto_core.check import wording
from blotto_core.check.diagnosis import Diagnosis
from blotto_core.check.mistakes import MISTAKES, Mistake
from blotto_core.check.verdict import Report, Verdict
from blotto_core.errors import counted
from blotto_core.formats.exports import run_files, zipped
from blotto_core.genetic.history import ancestry
from blotto_ui.figures.family import MOST_RELATIVES, family_tree
from blotto_ui.figures.tables import difference_table
from blotto_ui.widgets.controls import select
from blotto_ui.widgets.display import download, title
from blotto_ui.widgets.pictures import picture

_MOST_SET_ASIDE = 300


def _example_download(mistake: Mistake, key: str) -> None:
    download(
        "Smallest input",
        lambda: zipped(run_files(mistake.example)),
        f"{mistake.id}.zip",
        key=f"{key}-{mistake.id}",
    )


def show_diagnosis(diagnosis: Diagnosis) -> None:
    st.markdown(f"**{wording.diagnosis_summary(diagnosis)}**")
    for mistake in diagnosis.mistakes:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.text(
                f"{mistake.id}: {mistake.explanation}\nLook at: {mistake.where}", width="stretch"
            )
            _example_download(mistake, "named")


def show_report(report: Report) -> None:
    alerts = {Verdict.MATCH: st.success, Verdict.MISMATCH: st.error}
    alerts.get(report.verdict, st.warning)(wording.summary(report))
    if facts := (*report.certain, *report.transcript.format_differences):
        st.text("\n".join(facts))
    if report.blind_spots:
        st.text(wording.blind_spots(report.blind_spots))
    if report.diagnosis:
        show_diagnosis(report.diagnosis)
    if difference := report.difference:
        title(f"Individual {difference.position}")
        st.html(difference_table(difference.rows))
        if difference.remark:
            st.text(difference.remark)
        if individual := difference.individual:
            st.text("\n".join(wording.lineage(individual)))
            if individual.parents:
                tree = family_tree(ancestry([individual], MOST_RELATIVES), [individual], "differs")
                picture(tree, "ancestry", 240)
    if aside := report.transcript.set_aside:
        with st.expander(f"Set aside {counted(len(aside), 'other line')}"):
            st.code("\n".join(f"{n}: {text}" for n, text in aside[:_MOST_SET_ASIDE]), language=None)


def catalogue() -> None:
    by_id = {mistake.id: mistake for mistake in MISTAKES}
    mistake = by_id[select("Mistake", {each: each for each in by_id}, "mistake")]
    st.text(f"{mistake.explanation}\nLook at: {mistake.where}")
    with st.container(horizontal=True):
        for name, text in run_files(mistake.example).items():
            with st.container(width="content", gap="xxsmall"):
                st.text(name)
                st.code(text, language=None, width="content")
    _example_download(mistake, "listed")
