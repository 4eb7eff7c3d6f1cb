"""The form in which a course's rules are edited, and the download of its course file."""

from contextlib import suppress

import streamlit as st

from blotto_core.formats.course_file import course_from_tables, format_course
from blotto_core.formats.exports import COURSE_FILE
from blotto_core.rules import PUBLISHED, Course
from blotto_ui.state.tab import Tab
from blotto_ui.streamlit_compat import session_value
from blotto_ui.widgets.controls import key_for
from blotto_ui.widgets.display import download, title
from blotto_ui.widgets.notices import guarded_callback

_TITLES = {"battle": "The battle", "ga": "The genetic algorithm"}
_LABELS = {
    "battle": {
        "lead": "lead: extra units needed to take a battlefield",
        "ratio": "ratio: more than this many times the other's units",
        "ties": "ties: a battlefield that neither side takes",
        "streak": "streak: this many in a row take all the rest",
        "first_to": "first_to: the battle stops at this many points",
    },
    "ga": {
        "crossover": "crossover: how rows go to the children",
        "pairs": "pairs: which parents -x crosses",
        "decimals": "decimals: in a printed weight",
    },
}
_CHOICES = {
    "ties": {"split": "split: half its points each", "nobody": "nobody: it gives no points"},
    "crossover": {"alternate": "alternate: even and odd rows", "halves": "halves: front and back"},
    "pairs": {"all": "all: every pair", "neighbours": "neighbours: 0 and 1, 1 and 2, ..."},
}


def _number(word: str) -> object:
    """What is no number stays text, for the rules to refuse by name."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(word)
    return word


def _typed_rules(table: str, key: str) -> dict[str, object]:
    """An empty box means the published rule."""
    typed = {rule: session_value(f"{key}-{rule}").replace(",", " ") for rule in _LABELS[table]}
    values = {rule: list(map(_number, text.split())) for rule, text in typed.items()}
    return {rule: each if each[1:] else each[0] for rule, each in values.items() if each}


def _rule_input(label: str, rule: str, value: object, key: str) -> None:
    if choices := _CHOICES.get(rule):
        place = list(choices).index(str(value))
        st.selectbox(label, list(choices), place, choices.__getitem__, key=key)
    else:
        text = " ".join(map(str, value)) if isinstance(value, tuple) else str(value or "")
        st.text_input(label, text, key=key, placeholder="" if value else "not used")


def rules_editor(tab: Tab) -> None:
    """A button that opens every rule of the course file."""
    course = tab.document.course
    key = key_for("rules", course)

    def use(new: Course) -> None:
        new.battle.check_fit(tab.game.battlefields)
        tab.edit(lambda document: document.with_course(new))

    def apply() -> None:
        use(course_from_tables({table: _typed_rules(table, key) for table in _LABELS}))

    popover = st.popover("Rules")
    with popover.form("rules", border=False, width=660):
        columns = st.columns(2)
        for column, (table, labels) in zip(columns, _LABELS.items(), strict=True):
            with column.container(gap="xsmall"):
                title(_TITLES[table])
                for rule, label in labels.items():
                    _rule_input(label, rule, vars(getattr(course, table))[rule], f"{key}-{rule}")
        columns[1].caption(
            "For lead and ratio, type one number, or one for each battlefield. "
            "To load a course file, upload it under Files."
        )
        columns[1].form_submit_button(
            "Use these rules", on_click=guarded_callback(apply), type="primary"
        )
    with popover.container(horizontal=True):
        download("Course file", lambda: format_course(course), COURSE_FILE)
        if course != PUBLISHED:
            st.button(
                "Back to the published rules", on_click=guarded_callback(use), args=(PUBLISHED,)
            )
