"""Adding and editing a run's operations."""

import streamlit as st

from blotto_core.course_ga.operations import Kind, Operation, format_operations, parse_operations
from blotto_core.errors import located
from blotto_core.formats.command import typed_words
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import (
    document_text,
    whole_number,
)
from blotto_ui.widgets.notices import intent

_USUAL_COUNT = 2


def _append(tab: Tab, kind: Kind, after: int) -> None:
    """Make it the operation after the first `after`, unless that has happened since."""
    operation = Operation(kind, 0 if kind == Kind.ORDER else tab.chosen("count", _USUAL_COUNT))
    tab.catch_up()
    if tab.last_step == after:
        with located(str(operation)):
            operation.size_after(len(tab.history.steps[-1].members))
        tab.set_operations(lambda run: [*run.operations, operation])


def operation_controls(tab: Tab) -> None:
    def retype(text: str) -> None:
        tab.set_operations(lambda _: parse_operations(typed_words(text)))

    with st.container(horizontal=True, vertical_alignment="top", key="operations"):
        for text, kind in (
            ("Order by fitness (-o)", Kind.ORDER),
            ("Drop last N (-d)", Kind.DROP),
            ("Cross first N (-x)", Kind.CROSS),
        ):
            st.button(
                text,
                icon=":material/add:",
                key=f"append{kind}-{tab.last_step}",
                on_click=intent(_append),
                args=(tab, kind, tab.last_step),
            )
        whole_number("N", "count", _USUAL_COUNT, min_value=1, width=125)
        document_text(
            "All operations: edit any, then press Enter",
            "operations-text",
            format_operations(tab.run.operations),
            retype,
            placeholder="-o -d 1 -x 3",
        )
