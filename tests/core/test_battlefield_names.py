import pytest

from blotto_core.importing.any_file import read_any
from blotto_core.importing.entries import import_entries
from blotto_core.importing.headings import names_in
from tests.support import CASES


@pytest.mark.parametrize(
    ("headings", "names"),
    [
        ("Ohio|New York", "Ohio|New York"),
        ("Castle 1|Castle 2", "Castle 1|Castle 2"),
        ("Ohio (17)|Nevada (6 votes)", "Ohio|Nevada"),
        ("Ohio, worth 17|Nevada, worth 6", "Ohio|Nevada"),
        ("Spend ten weeks [Ohio]|Spend ten weeks [Nevada]", "Ohio|Nevada"),
        ("How many weeks in Ohio?|How many weeks in New York?", "Ohio|New York"),
        ("4411: Units on castle 1|4412: Units on castle 2", "castle 1|castle 2"),
        ("Castle worth 4 points|Castle worth 1 point", ""),
        ("Battlefield 1|Battlefield 2", ""),
        ("4|3", ""),
        ("|", ""),
    ],
)
def test_names_are_what_tells_headings_apart(headings, names):
    assert "|".join(names_in(headings.split("|"))) == names


def test_an_imported_class_has_its_sheets_names():
    data = (
        (CASES / "class_exports" / "values_in_brackets.csv")
        .read_bytes()
        .replace(b"Battlefield", b"Tower")
    )
    game = import_entries(read_any(data, "class.csv")).roster([4, 3, 2, 1]).game
    assert game.names == tuple(f"Tower {letter}" for letter in "ABCD")
