"""The ways in for a class: an upload or a paste, which is kept until it is forgotten."""

from contextlib import suppress

import streamlit as st

from blotto_core.errors import AmbiguousError, BlottoError
from blotto_core.importing.any_file import read_any
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import key_for, retire_key
from blotto_ui.widgets.notices import intent, notify, notify_error
from blotto_ui.widgets.session import widget_value
from blotto_ui.widgets.uploads import Files, uploader
from pages.views.tournament.import_layout import SHEET_CHOICES

UPLOAD = "import"
_CHOICES = (*SHEET_CHOICES, "import-sheet", "import-units", "import-values", "import-page")


def _receive(tab: Tab, files: Files) -> None:
    readable = []
    for name, data in files:
        try:
            # What only raises a question is kept, so that it can be asked.
            with suppress(AmbiguousError):
                read_any(data, name)
            readable.append((name, data))
        except BlottoError as error:
            notify_error(str(error), may_name=True)
    if readable:
        earlier = tab.activities.get(UPLOAD, Files) or []
        # A late student's file joins the others, but a sheet is the whole class.
        if all(name.lower().endswith(".in") for name, _ in readable) and earlier:
            again = {name for name, _ in readable}
            readable = [*(file for file in earlier if file[0] not in again), *readable]
            notify("Added to the earlier upload. To begin afresh, press Forget the upload.")
        elif earlier:
            notify("This takes the place of the earlier upload.")
        tab.activities.keep(UPLOAD, "A class's entries, as uploaded", readable)
        for name in _CHOICES:
            tab.choose(name, None)


def sources_of_entries(tab: Tab) -> None:
    label = "A sheet (CSV, TSV, xlsx, xls), .in files or a zip"
    uploader(label, "class", lambda files: _receive(tab, files), many=True)
    key = key_for("cells", tab.view.hide_names)

    def read() -> None:
        _receive(tab, [("pasted", widget_value(key).encode())])
        if tab.view.hide_names:
            retire_key("cells")

    with st.form("cells", border=False):
        st.text_area("Or paste cells", key=key, placeholder="team a,3,5,2\nteam b,4,4,2")
        st.form_submit_button("Read the cells", on_click=intent(read, may_name=True))
