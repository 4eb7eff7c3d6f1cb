"""The population at the end of the run or at any step, for other programs."""

import streamlit as st

from blotto_core import limits
from blotto_core.errors import counted
from blotto_core.formats import exports
from blotto_core.formats.population_text import format_population
from blotto_core.roster import Entry
from blotto_ui.offline import MOST_STEPS, offline_run
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import select
from blotto_ui.widgets.display import command_line, download, title

_MOST_ROWS_SHOWN = 5_000
_FINAL = -1


def choose_step(tab: Tab) -> int:
    """The step to export. It is the last one until another is chosen here."""
    if not tab.last_step:
        return 0
    labels = {_FINAL: "The final population", 0: "The starting population"}
    for number, operation in enumerate(tab.run.operations[:-1], 1):
        labels[number] = f"After step {number} of {tab.last_step} ({operation})"
    chosen = select("Population", labels, "export-step", label_visibility="collapsed")
    return tab.last_step if chosen == _FINAL else chosen


def population_text(tab: Tab, number: int) -> None:
    strategies = tab.history.steps[number].strategies
    command_line(exports.reference_command(tab.run_to(number)))
    if sum(map(len, strategies)) <= _MOST_ROWS_SHOWN:
        st.code(
            format_population(strategies, tab.game.course.ga.decimals), language=None, height=420
        )
    else:
        st.info(f"More than {_MOST_ROWS_SHOWN:,} rows are too many to show. Download the text.")


def export_buttons(tab: Tab, number: int) -> None:
    step, run, history = tab.history.steps[number], tab.run_to(number), tab.history
    decimals = tab.game.course.ga.decimals
    name, most = f"step-{number}", limits.MATRIX_STRATEGIES.most

    def population_zip() -> bytes:
        entries = [Entry(member.name, member.strategy.rows) for member in step.members]
        return exports.zipped(exports.entry_files(entries))

    title("Export this population")
    with st.container(horizontal=True, gap="xsmall"):
        download(
            "Text",
            lambda: format_population(step.strategies, decimals),
            f"{name}.txt",
            type="primary",
        )
        download(".in files (zip)", population_zip, f"{name}.zip")
        download(
            "Command with its files (zip)",
            lambda: exports.zipped(exports.run_files(run)),
            f"run-to-{name}.zip",
        )
        is_too_large = len(step.members) > most
        download(
            "Matrix (CSV)",
            lambda: exports.matrix_csv(step),
            f"{name}-matrix.csv",
            disabled=is_too_large,
        )
        download("Fitness (CSV)", lambda: exports.fitness_csv(step), f"{name}-fitness.csv")
        download("The whole run (HTML)", lambda: offline_run(history), "blotto-run.html")
    notes = [
        f"The text rounds weights to {counted(decimals, 'decimal')}, as the command does. "
        "The .in files keep every digit."
    ]
    if is_too_large:
        notes.append(f"The matrix is offered for up to {most:,} strategies.")
    if tab.last_step > MOST_STEPS:
        notes.append(f"The HTML file holds the first {MOST_STEPS} steps.")
    st.caption(" ".join(notes))
