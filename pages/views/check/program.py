"""Checking a whole program through the kit: a download, a script to run, and one upload."""

import streamlit as st

from blotto_check.program.assignments import assignment_named
from blotto_check.program.examination import Examination, Example, PartResult, Status
from blotto_check.program.failure_folder import failure_files
from blotto_check.program.kit import FOLDER, kit_zip
from blotto_check.program.results import parse_results
from blotto_check.report import program_wording
from blotto_core.errors import BlottoError
from blotto_core.formats.exports import zipped
from blotto_core.formats.text import decode
from blotto_ui.figures.differences import example_table, parts_table
from blotto_ui.tasks.checking import ExamineResults
from blotto_ui.widgets.controls import choice, keep_text, kept_text
from blotto_ui.widgets.display import download, escape_markdown, title
from blotto_ui.widgets.progress import result_of
from blotto_ui.widgets.uploads import Files, uploader

_KITS = {"blottoga": "BlottoGA", "blotto": "Blotto"}
_ASSIGNMENTS = {"BlottoGA": "ga", "Blotto": "equilibrium"}


def _kit(name: str) -> bytes:
    assignment = assignment_named(name)
    return kit_zip(assignment, assignment.probes(0))


def _take(files: Files) -> None:
    file, data = files[0]
    try:
        parse_results(data, file)  # A wrong file must not replace a good one.
    except BlottoError as error:
        stale = ". The report below is still that of your earlier upload."
        raise BlottoError(f"{error}{stale if kept_text('results') else ''}") from None
    keep_text("results", "The kit's results uploaded on Check", decode(data, file))


def _steps() -> None:
    title("1. Download the kit for your program")
    with st.container(horizontal=True):
        executable = _KITS[choice("Program", _KITS, "kit")]
        download("Download the kit", lambda: _kit(_ASSIGNMENTS[executable]), f"{FOLDER}.zip")
    title("2. Run it beside your program")
    st.code(f"unzip -oq {FOLDER}.zip\nsh {FOLDER}/run.sh ./{executable}", language=None)
    title("3. Upload the file that it writes")
    uploader("blotto-results.txt", "results", _take)
    st.caption(
        "The kit needs only `sh`, so it runs on a course server. With Blotto Lab installed, "
        "`blotto-lab check --program` gives the same report."
    )


def _show_example(example: Example, executable: str, facts: tuple[str, ...] = ()) -> None:
    if example.note and example.note not in facts:
        st.text(example.note)
    probe = example.trial.probe
    st.code(program_wording.command_text(probe, executable), language=None, wrap_lines=True)
    with st.container(horizontal=True):
        for name, text in program_wording.input_files(probe).items():
            with st.container(width="content", gap="xxsmall"):
                st.text(name)
                st.code("\n".join(program_wording.file_lines(text)), language=None, width="content")
    if example.expected is not None:
        st.html(example_table(example))


def _show_part(part: PartResult, executable: str) -> None:
    if part.facts or part.example:
        with st.container(border=True, gap="xsmall"):
            title(part.name)
            if part.facts:
                st.text("\n".join(part.facts))
            if part.example:
                _show_example(part.example, executable, part.facts)
    for mistake in part.mistakes:
        with st.container(border=True, gap="xsmall"):
            title(f"{part.name}: {mistake.id}")
            st.text(f"{mistake.explanation}\nLook at: {mistake.where}")
            _show_example(mistake.example, executable)


def _show_examination(examination: Examination) -> None:
    executable = next(key for key, name in _ASSIGNMENTS.items() if name == examination.assignment)
    faults = examination.having(Status.FAIL) + examination.having(Status.BLOCKED)
    (st.error if faults else st.success)(escape_markdown(program_wording.summary(examination)))
    st.html(parts_table(examination))
    st.text(
        "\n".join(
            [program_wording.tally(examination), *map("Remark: {}".format, examination.remarks)]
        )
    )
    if files := failure_files(examination, executable):
        download("The failing inputs", lambda: zipped(files), "blotto-failure.zip")
    for part in examination.parts:
        _show_part(part, executable)


def check_whole_program() -> None:
    steps, findings = st.columns([2, 3], gap="medium")
    with steps:
        _steps()
    with findings:
        if not (text := kept_text("results")):
            st.info(
                "The report appears here: which parts of your program pass, each mistake by name "
                "with a small input that shows it, and any crash or leak."
            )
        elif examination := result_of(ExamineResults(text)):
            _show_examination(examination)
