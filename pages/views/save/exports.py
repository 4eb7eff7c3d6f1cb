"""The population at the present step, for other programs."""

import streamlit as st

from blotto_core import limits
from blotto_core.formats import exports
from blotto_core.formats.population_text import format_population
from blotto_core.roster import Entry
from blotto_ui.offline import MOST_STEPS, offline_run
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.display import command_line, download, title

_MOST_ROWS_SHOWN = 5_000


def population_text(tab: Tab) -> None:
    strategies = tab.step.strategies
    command_line(str(exports.command_of(tab.run_to(tab.step_number))))
    if sum(map(len, strategies)) <= _MOST_ROWS_SHOWN:
        st.code(format_population(strategies), language=None, height=460)
    else:
        st.info(f"More than {_MOST_ROWS_SHOWN:,} rows are too many to show. Download the text.")


def export_buttons(tab: Tab) -> None:
    step, run, history = tab.step, tab.run_to(tab.step_number), tab.history
    name, most = f"step-{tab.step_number}", limits.MATRIX_STRATEGIES.most

    def population_zip() -> bytes:
        entries = [Entry(member.name, member.strategy.rows) for member in step.members]
        return exports.zipped(exports.entry_files(entries))

    title("Export this step")
    with st.container(horizontal=True, gap="xsmall"):
        download("Text", lambda: format_population(step.strategies), f"{name}.txt", type="primary")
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
        "The text rounds weights to three decimals, as BlottoGA does. "
        "The .in files keep every digit."
    ]
    if is_too_large:
        notes.append(f"The matrix is offered for up to {most:,} strategies.")
    if tab.last_step > MOST_STEPS:
        notes.append(f"The HTML file holds the first {MOST_STEPS} steps.")
    st.caption(" ".join(notes))
