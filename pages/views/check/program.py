"""Checking a whole program through the kit: a download, a script to run, and one upload."""

from functools import partial

import streamlit as st

from blotto_check.program.assignments import assignment_named
from blotto_check.program.failure_folder import failure_files
from blotto_check.program.kit import FOLDER, kit_zip, parse_results
from blotto_check.program.runs import EXECUTABLES
from blotto_core.errors import BlottoError
from blotto_core.formats.exports import zipped
from blotto_core.formats.text import decode
from blotto_core.rules import Course
from blotto_ui.tasks.checking import CheckKitResults
from blotto_ui.widgets.controls import choice, keep_text, kept_text
from blotto_ui.widgets.display import download, title
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.reports import show_report
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.uploads import Files, uploader

RESULTS_FILE = "blotto-results"
_KITS = {"blottoga": "BlottoGA", "blotto": "Blotto"}
_ASSIGNMENTS = {executable: name for name, executable in EXECUTABLES.items()}


def _kit(name: str, course: Course) -> bytes:
    assignment = assignment_named(name, course)
    return kit_zip(assignment, assignment.inputs(0))


def take_results(files: Files) -> None:
    """Keep a kit's results, if they can be read."""
    file, data = files[0]
    try:
        parse_results(data, file)  # A wrong file must not replace a good one.
    except BlottoError as error:
        stale = ". The report on this page is still for your earlier upload."
        raise BlottoError(f"{error}{stale if kept_text('results') else ''}") from None
    keep_text("results", "The kit's results uploaded on Check", decode(data, file))


def _steps() -> None:
    title("1. Download the kit for your program")
    with st.container(horizontal=True):
        executable = _KITS[choice("Program", _KITS, "kit")]
        kit = partial(_kit, _ASSIGNMENTS[executable], current_tab().document.course)
        download("Download the kit", kit, f"{FOLDER}.zip")
    title("2. Run it in your program's folder")
    st.code(f"unzip -oq {FOLDER}.zip\nsh {FOLDER}/run.sh ./{executable}", language=None)
    title("3. Upload the file that it writes")
    uploader(f"{RESULTS_FILE}.txt", "results", take_results)
    st.caption(
        "The kit needs only `sh`, so you can run it on your course's server. "
        "If you have installed Blotto Lab, "
        "`blotto-lab check --program` gives the same report."
    )


def check_whole_program() -> None:
    steps, findings = st.columns([2, 3], gap="medium")
    with steps:
        _steps()
    with findings:
        if not (text := kept_text("results")):
            st.info(
                "Your report will appear here. It shows which parts of your program pass, and any "
                "crash or leak. It explains each mistake, with a small input that shows it."
            )
        elif report := result_of(CheckKitResults(text)):
            show_report(report)
            if files := failure_files(report):
                download("Download the failing inputs", lambda: zipped(files), "blotto-failure.zip")
