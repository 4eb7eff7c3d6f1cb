import streamlit as st

from blotto_core import limits
from blotto_core.formats import exports
from blotto_core.formats.population_text import format_population
from blotto_core.roster import Entry
from blotto_ui.offline import MOST_STEPS, offline_run
from blotto_ui.widgets.display import command_line, download, headline, title
from blotto_ui.widgets.session import current_tab
from blotto_ui.widgets.stepping import step_chooser

MOST_ROWS_SHOWN = 5_000

tab = current_tab()
step, run = tab.step, tab.run_to(tab.step_number)
name = f"step-{tab.step_number}"


def population_zip() -> bytes:
    entries = [Entry(member.name, member.strategy.rows) for member in step.members]
    return exports.zipped(exports.entry_files(entries))


def run_zip() -> bytes:
    return exports.zipped(exports.run_files(run))


with st.container(horizontal=True, vertical_alignment="center"):
    headline("Export", "The population at this step, exactly as BlottoGA prints it.")
    step_chooser(tab)

text, files = st.columns(2, gap="medium")
with text:
    if sum(map(len, step.strategies)) <= MOST_ROWS_SHOWN:
        st.code(format_population(step.strategies), language=None, height=520)
    else:
        st.info(f"More than {MOST_ROWS_SHOWN:,} rows are too many to show. Download the text.")
with files:
    title("This population")
    with st.container(horizontal=True):
        download("Text", lambda: format_population(step.strategies), f"{name}.txt", type="primary")
        download(".in files (zip)", population_zip, f"{name}.zip")
    st.caption(
        "Both load again under Set up. The text holds weights to three decimals; "
        "the .in files hold them in full."
    )
    title("The command that reproduces it")
    command_line(str(exports.command_of(run)))
    download("Command with its input files (zip)", run_zip, f"run-to-{name}.zip")
    title("Figures")
    with st.container(horizontal=True):
        too_large = len(step.members) > limits.MATRIX_STRATEGIES.most
        download(
            "Matrix (CSV)",
            lambda: exports.matrix_csv(step),
            f"{name}-matrix.csv",
            disabled=too_large,
        )
        download("Fitness (CSV)", lambda: exports.fitness_csv(step), f"{name}-fitness.csv")
    if too_large:
        st.caption(f"The matrix is offered for up to {limits.MATRIX_STRATEGIES.most:,} strategies.")
    title("For slides and course pages")
    history = tab.history
    download("The whole run (HTML)", lambda: offline_run(history), "blotto-run.html")
    cut = f" It holds the first {MOST_STEPS} steps." if tab.last_step > MOST_STEPS else ""
    st.caption(f"One file that steps through the pictures, with no server or network.{cut}")
