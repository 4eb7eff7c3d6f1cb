"""Adding and editing a run's operations."""

import streamlit as st

from blotto_core.errors import located
from blotto_core.formats.command import typed_words
from blotto_core.genetic.operations import (
    Kind,
    Operation,
    format_operations,
    label,
    parse_operations,
)
from blotto_ui.widgets.display import literal
from blotto_ui.widgets.notices import reporting
from blotto_ui.workspace import Workspace


@reporting
def _append(workspace: Workspace, kind: Kind) -> None:
    operation = Operation(kind, 0 if kind == Kind.ORDER else st.session_state.operation_count)
    with located(str(operation)):
        workspace.append_operation(operation)


@reporting
def _retype(workspace: Workspace, key: str) -> None:
    workspace.set_operations(parse_operations(typed_words(st.session_state[key])))


def undo_button(workspace: Workspace) -> None:
    st.button(
        "Undo", icon=":material/undo:", on_click=workspace.undo, disabled=not workspace.can_undo
    )


def operation_controls(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for text, kind in (
            ("Order (-o)", Kind.ORDER),
            ("Drop (-d N)", Kind.DROP),
            ("Cross (-x N)", Kind.CROSS),
        ):
            st.button(text, icon=":material/add:", on_click=_append, args=(workspace, kind))
        st.number_input("N", 1, value=2, key="operation_count", width=125, persist_state="session")
        key = f"operations-{workspace.revision}"
        st.text_input(
            "All operations: edit any, then press Enter",
            format_operations(workspace.run.operations),
            placeholder="-o -d 1 -x 3",
            key=key,
            on_change=_retype,
            args=(workspace, key),
        )
        undo_button(workspace)


def operation_remarks(workspace: Workspace) -> None:
    steps, now = workspace.history.steps, workspace.step_number
    if skipped := workspace.history.skipped:
        first = steps[skipped[0]]
        assert first.operation is not None
        more = f" So are {len(skipped) - 1:,} more." if len(skipped) > 1 else ""
        text = f"Kept but skipped: {label(skipped[0], first.operation)}, as {first.refusal}.{more}"
        st.warning(literal(text))
    operation = steps[now].operation
    if operation and steps[now].kind and (note := operation.note(len(steps[now - 1].members))):
        st.caption(literal(f"Note: {note}."))
