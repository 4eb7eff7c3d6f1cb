"""An import's rows as they were read, any of which can be left out or brought back."""

import streamlit as st

from blotto_core.errors import counted
from blotto_core.importing.verdicts import Intake
from blotto_ui.figures.intake import ReadRow, read_table
from blotto_ui.state.tab import Tab
from blotto_ui.widgets.controls import bound, page_of
from blotto_ui.widgets.display import literal, title

_FIRST_ROWS, _ROWS_A_PAGE = 3, 50


def own_choices(tab: Tab) -> dict[int, bool]:
    """Whether a row plays, for those on which the user has had the last word."""
    pairs: list[tuple[int, bool]] = tab.chosen("import-plays", [])
    return dict(pairs)


def _rows(intake: Intake, one_file: bool, hidden: bool) -> list[ReadRow]:
    places = [
        each.place.rpartition(", ")[2] if one_file else each.place for each in intake.verdicts
    ]
    if hidden:
        places = [
            place if one_file and ", " in each.place else f"#{number}"
            for number, (place, each) in enumerate(zip(places, intake.verdicts, strict=True), 1)
        ]
    remarks = {}
    for repeat in intake.repeats:
        for position in repeat.positions:
            other = places[repeat.positions[position == repeat.positions[0]]]
            remarks[position] = f"same {repeat.shared} as {other}"
    rows, playing = [], 0
    for position, each in enumerate(intake.verdicts):
        name = each.name or (each.entry.name if each.entry else "")
        remark = each.reason or remarks.get(position, "")
        if not each.reason:
            playing += 1
        if hidden:
            name = "" if each.reason else f"entry {playing}"
            remark = "the reason quotes the file" if set(remark) & set("'\"") else remark
        strategy = each.entry.strategy if each.entry else None
        rows.append(ReadRow(places[position], name, strategy, remark, not each.reason, each.fits))
    return rows


def _leave_out(tab: Tab, rows: list[ReadRow]) -> None:
    labels = {n: f"{row.place} {row.name}".strip() for n, row in enumerate(rows) if row.fits}
    out = [position for position in labels if not rows[position].plays]

    def change(new: list[int]) -> None:
        changed = {position: position not in new for position in set(new) ^ set(out)}
        tab.choose("import-plays", list((own_choices(tab) | changed).items()))

    st.multiselect(
        "Rows to leave out",
        list(labels),
        out,
        labels.__getitem__,
        placeholder="None",
        wrap=True,
        select_all=False,
        **bound("import-plays", out, change, labels),
    )


def show_rows(tab: Tab, intake: Intake, headings: list[str], one_file: bool) -> None:
    """`headings` are those of the names and then of the battlefields."""
    hidden = tab.view.hide_names
    rows = _rows(intake, one_file, hidden)
    summary, chooser = st.columns([2, 3], vertical_alignment="bottom")
    with summary:
        aside = f"; {len(intake.set_aside):,} set aside" if intake.set_aside else ""
        title(f"{counted(len(intake.entries), 'entry', 'entries')} can play{aside}")
    with chooser:
        _leave_out(tab, rows)
    for note in () if hidden else intake.notes:
        st.caption(literal(note))
    if hidden and intake.notes:
        st.caption("Switch off Hide names for the notes, which can quote the files.")
    # A few rows to check the columns by, and then those that need a look.
    rows[_FIRST_ROWS:] = sorted(rows[_FIRST_ROWS:], key=lambda row: not row.remark)
    place = st.container()
    shown = rows[page_of(len(rows), _ROWS_A_PAGE, "import-page")]
    place.html(read_table(headings[0], headings[1:], shown))
