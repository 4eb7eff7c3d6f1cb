"""The Import view and the Set up uploader: what they show, and what they ask."""

import re
from html import unescape

import pytest

from blotto_ui.samples import samples
from tests.sheets import DOUBTFUL, FOUR, NAMES, TABLE, joined, workbook
from tests.support import CASES, labelled
from tests.ui.screen import click, everything_drawn, send_files

EXPORTS = CASES / "class_exports"


@pytest.fixture
def imported(app):
    def start(**files):
        test = app("tournament", choices={"tournament-view": "import"})
        return send_files(test, [(name.replace("_", "."), data) for name, data in files.items()])

    return start


def shown(test):
    """The table of what was read, as rows of text."""
    (markup,) = [each.proto.body for each in test.get("html") if "grid read" in each.proto.body]
    cells = (re.findall(r"<t[hd].*?>(.*?)</t[hd]>", row) for row in markup.split("</tr>")[:-1])
    return [[unescape(re.sub("<.*?>", "", cell)) for cell in row] for row in cells]


def started(test, tab):
    click(test, "Start the tournament")
    roster = tab.document.tournament
    return roster.game.values, [(entry.name, entry.rows[0][0]) for entry in roster.entries]


def test_rows_stand_under_full_headings_with_the_values_found(imported, tab):
    test = imported(c_csv=(EXPORTS / "values_in_brackets.csv").read_bytes().replace(b"e 4", b"e 7"))
    assert shown(test)[0][1:3] == ["A: Name", "B: Battlefield A (value 7)"]
    assert shown(test)[1] == ["row 2", "team a", "4", "2", "2", "2", ""]
    assert started(test, tab)[0] == (7, 3, 2, 1)


def test_only_the_latest_plays_and_any_row_can_be_dropped_or_brought_back(imported, app, tab):
    test = imported(c_csv=(EXPORTS / "submitted_twice.csv").read_bytes())
    assert shown(test)[1][-1] == "Out: row 4 has the same e-mail address, and is the latest by time"
    assert shown(test)[3][::6] == ["row 4", "same e-mail address as row 2"]
    assert labelled(test.multiselect, "Rows to leave").value == [0]
    labelled(test.multiselect, "Rows to leave").set_value([2, 4]).run()
    expected = [("team b", (10, 0, 0, 0)), ("team a", FOUR[0]), ("team c", FOUR[2])]
    assert started(app("tournament"), tab)[1] == expected


@pytest.mark.parametrize("name", DOUBTFUL)
def test_each_doubtful_sheet_plays_the_right_entries(name, imported, tab):
    test = imported(c_csv=(CASES / f"doubtful_sheets/{name}.csv").read_bytes())
    labelled(test.text_input, "Battlefield values").set_value("4 3 2 1").run()
    listed = [" ".join(row[2:6]) for row in shown(test)[1:] if "Out" not in row[-1]]
    plays = [" ".join(map(str, counts)) for _, counts in started(test, tab)[1]]
    assert listed == plays == DOUBTFUL[name]


def test_doubtful_columns_wait_for_an_answer(imported, tab):
    test = imported(
        c_csv=b"Name,North,East,South,West,Room\n" + joined([*r, 3] for r in TABLE[1:]).encode()
    )
    assert "could be columns B-F or B-E" in test.warning[0].value
    assert labelled(test.button, "Start").disabled
    labelled(test.multiselect, "Battlefield columns").set_value([1, 2, 3, 4]).run()
    assert started(test, tab)[1] == list(zip(NAMES, FOUR, strict=True))


def test_a_sheet_is_picked_and_only_that_one_judged(imported, tab):
    sheets = {"old": TABLE[:3], "notes": {"KZ3": "x"}, "new": TABLE, "secret": TABLE}
    test = imported(c_xlsx=workbook(sheets, hidden=["secret"]))
    assert labelled(test.selectbox, "Sheet").options == ["old", "notes", "new"]
    labelled(test.selectbox, "Sheet").set_value(1).run()
    assert "200 columns" in test.error[0].value
    labelled(test.selectbox, "Sheet").set_value(2).run()
    assert not test.error
    assert started(test, tab)[1] == list(zip(NAMES, FOUR, strict=True))


def test_files_that_disagree_are_settled_by_the_values(imported, tab):
    test = imported(short_in=b"1 4 3 3", good_in=b"1 4 3 2 1")
    assert "Enter the values" in test.warning[0].value
    labelled(test.text_input, "Battlefield values").set_value("1-4").run()
    assert started(test, tab) == ((1, 2, 3, 4), [("good", (4, 3, 2, 1))])


@pytest.mark.parametrize(
    "files",
    [
        {
            "Zed_csv": joined(
                [["Zed", *"wxyz"], *TABLE[1:], ["Zed", 1, "Zed", 4, 5], TABLE[1]]
            ).encode()
        },
        {"Zed_xlsx": workbook({"Zed": TABLE, "Zed 2": {"KZ3": "x"}})},
        {"Zed_in": b"1 4 3 2 1", "Zed2_in": b"Zed 4 3 2 1", "Zed3_txt": b"1 2 3"},
        {"Zed_in": b"1 4 3 2 1"},
    ],
)
def test_hide_names_hides_them_all(files, imported, tab):
    tab.set_view(hide_names=True)
    test = imported(**files)
    assert "entry 1" in [row[1] for row in shown(test)]
    assert not re.search("Zed|team [c-é]", everything_drawn(test.main))


@pytest.mark.parametrize("name", ["commas.in", "header.in"])
def test_set_up_refuses_what_blotto_ga_refuses(name, app, tab):
    data = (CASES / "messy/refused_at_line_1" / name).read_bytes()
    test = send_files(app("set_up"), [(name, data)])
    assert f"{name}, line 1: " in test.error[0].value
    assert (list(test.success), tab.document.own_entries) == ([], ())


def test_set_up_asks_when_files_are_evenly_split_unless_values_were_entered(app, tab):
    files = [("short.in", b"1 4 3 3"), ("good.in", b"1 4 3 2 1")]
    test = send_files(app("set_up"), files)
    assert tab.document.own_entries == ()
    click(test, "Use 4 battlefields")
    assert tab.document.run.names == ["good"]
    assert "short.in, line 1: 3 unit counts; expected 4" in test.error[0].value
    test = send_files(test, [("over.in", b"1 4 3 2 2\n1 4 3 2 1\n")])
    assert "over.in, line 1: the units total 11; expected 10" in test.error[0].value
    tab.erase()
    tab.edit(lambda document: document.with_run(samples()["handout_1"].run).with_values([9] * 4))
    send_files(app("set_up"), files)
    assert tab.document.run.names == ["good"]


def test_a_late_students_file_joins_the_others(imported, tab):
    test = imported(ann_in=b"1 5 5 0 0\n", bo_in=b"1 1 2 3 4\n")
    send_files(test, [("cy.in", b"1 4 2 2 2\n"), ("bo.in", b"1 0 0 5 5\n")])
    plays = {"ann": (5, 5, 0, 0), "bo": (0, 0, 5, 5), "cy": (4, 2, 2, 2)}
    assert dict(started(test, tab)[1]) == plays
