"""What learning systems and forms export: read rightly, or refused with a question."""

import csv
import io
import random

import pytest

from blotto_cli.blotto_lab import main
from blotto_core.errors import AmbiguousError
from blotto_core.importing.any_file import read_any
from blotto_core.importing.entries import import_entries
from blotto_core.importing.repeats import Keep
from tests.sheets import DOUBTFUL, FOUR, NAMES, TABLE, joined, workbook
from tests.support import CASES, in_process

EXPORTS = CASES / "class_exports"
RESULT = [
    ["team c", "5 5 0 0", "2", "0", "1"],
    ["team d", "5 0 4 1", "1", "0", "2"],
    ["team a", "4 2 2 2", "1", "2", "0"],
    ["team b", "1 2 4 3", "0", "2", "1"],
]


@pytest.fixture
def rank(capsys):
    def run(*arguments):
        status, out, errors = in_process(main, capsys, "rank", "--values", "4,3,2,1", *arguments)
        return status, [row[1:6] for row in csv.reader(io.StringIO(out))][1:], errors

    return run


def load(rows, battlefields=None, keep=Keep.LATEST, **options):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    files = read_any(out.getvalue(), "class.csv", battlefields)
    return import_entries(files, battlefields, keep=keep, **options)


def played(result):
    return [(entry.name, entry.rows[0][0]) for entry in result.entries]


@pytest.mark.parametrize("path", sorted(EXPORTS.iterdir()), ids=lambda path: path.stem)
def test_each_export_gives_the_known_result(path, rank):
    assert rank("--repeats", "latest", path)[:2] == (0, RESULT)
    unaided = import_entries(read_any(path.read_bytes(), path.name), keep=Keep.LATEST)
    assert sorted(played(unaided)) == list(zip([f"team {c}" for c in "abcd"], FOUR, strict=True))


@pytest.mark.parametrize("name", DOUBTFUL)
def test_each_doubtful_sheet_plays_the_right_entries(name, rank):
    status, rows, _ = rank("--repeats", "latest", CASES / f"doubtful_sheets/{name}.csv")
    assert (status, sorted(row[1] for row in rows)) == (0, sorted(DOUBTFUL[name]))


@pytest.mark.parametrize("battlefields", [4, None])
@pytest.mark.parametrize("header", [TABLE[:1], []])
@pytest.mark.parametrize("blank", ["", "-"])
@pytest.mark.parametrize("turn", range(4))
def test_a_blank_is_zero_in_any_column(turn, blank, header, battlefields):
    plans = [(4, 2, 2, 2), (6, 1, 3, 0), (5, 5, 0, 0), (10, 0, 0, 0), (4, 4, 2, 0), (1, 2, 7, 0)]
    entries = [(f"team {n}", each[turn:] + each[:turn]) for n, each in enumerate(plans)]
    rows = [[name, *(count or blank for count in counts)] for name, counts in entries]
    result = load([*header, *rows, ["forgot one", 3, blank, 3, 1]], battlefields)
    assert played(result) == entries
    assert [row.reason for row in result.set_aside] == [
        "under budget: the units total 7; expected 10"
    ]


def test_one_number_too_many_is_set_aside_or_asked_about():
    rows = [*TABLE[1:], ["long", 4, 2, 2, 2, 1]]
    assert [counts for _, counts in played(load(rows, 4))] == FOUR
    assert "more numbers" in load(rows, 4).set_aside[0].reason
    assert [each.ask for each in load(rows).set_aside] == ["columns"]


def test_a_first_entry_may_start_with_a_blank():
    rows = [["", 4, 3, 3], *FOUR]
    assert [counts for _, counts in played(load(rows, 4))] == [(0, 4, 3, 3), *FOUR]


@pytest.mark.parametrize("word", ["castle", "Team", "values", "name"])
def test_a_word_in_a_comment_does_not_make_a_header(word):
    assert [name for name, _ in played(load([*row, word] for row in TABLE[1:]))] == NAMES


def test_a_header_that_could_be_an_entry_is_never_dropped_silently():
    assert (
        "read row 1 ('Castle') as the header" in load([["Castle", *FOUR[0]], *TABLE[2:]]).notes[-1]
    )


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        (["-", "-", "-", "-"], FOUR[0]),
        (["", "", "", ""], FOUR[0]),
        ([5, 2, "-", "-"], FOUR[0]),
        ([6, 4, "-", "-"], (6, 4, 0, 0)),
    ],
)
def test_an_unfinished_attempt_replaces_nothing(last, kept):
    rows = [[f"{n}@x.us", *row] for n, row in enumerate(TABLE[1:])]
    result = load([["Email", *TABLE[0]], *rows, [*rows[0][:2], *last]])
    assert dict(played(result)) == dict(zip(NAMES, [kept, *FOUR[1:]], strict=True))
    assert len(result.set_aside) == 1


def test_what_was_read_is_shown_under_its_full_heading(rank):
    errors = rank(EXPORTS / "canvas_four_questions.csv")[2]
    assert "I '4411: Units on battlefield 1', K '4412: Units on battlefield 2'" in errors


def canvas(questions, answers, words):
    """Laid out as Canvas's Student Analysis, with marks that differ from student to student."""
    before, after = words
    yield [*before, *(cell for each in questions for cell in (each, "2.0")), *after]
    for n, (name, cells) in enumerate(answers):
        start = [name, 5100 + n, "Lab", 77, f"2026-09-14 10:{n:02}:00 UTC", 1]
        marks = [cell for each in cells for cell in (each, f"{n % 2 * 2}.0")]
        yield [*start, *marks, n % 2, 1 - n % 2, f"{n % 2 * 2}.0"]


ENGLISH = (
    ["name", "id", "section", "section_id", "submitted", "attempt"],
    ["n correct", "n incorrect", "score"],
)
GERMAN = (
    ["Name", "ID", "Abschnitt", "Abschnitts-ID", "abgegeben", "Versuch"],
    ["n richtig", "n falsch", "Punktestand"],
)


def headed(heading):
    return lambda size, entries: [
        ["Name", *(heading.format(n=n + 1, v=size - n, c="ABCDEFGHIJ"[n]) for n in range(size))],
        *([name, *counts] for name, counts in entries),
    ]


def interleaved(before, headings, marks):
    return lambda size, entries: [
        [*before, *(each.format(n + 1) for n in range(size) for each in headings)],
        *(
            [
                *[n + 1, "anonymous", ""][: len(before) - 1],
                name,
                *(c for x in counts for c in (x, *marks)),
            ]
            for n, (name, counts) in enumerate(entries)
        ),
    ]


COUSINS = {
    "Canvas, one question": lambda size, entries: canvas(
        ["90: Your plan"], [(n, [",".join(map(str, a))]) for n, a in entries], ENGLISH
    ),
    "Canvas in German, one question": lambda size, entries: canvas(
        ["7: Verteilung"], [(n, [",".join(map(str, a))]) for n, a in entries], GERMAN
    ),
    "Canvas in German, ids falling": lambda size, entries: canvas(
        [f"{size - n}: Burg {'ABCDEFGHIJ'[n]}" for n in range(size)], entries, GERMAN
    ),
    "Microsoft Forms quiz": interleaved(
        ["ID", "Email", "Name", "Nickname"], ["Castle {}", "Points - Castle {}"], [0]
    ),
    "Blackboard": interleaved(
        ["Full Name"], ["Answer {}", "Possible Points {}", "Auto Score {}"], [1, 0]
    ),
    "value first": headed("{v}-point castle"),
    "value last": headed("Tower {c} = {v}"),
    "value in bare brackets": headed("Castle ({v})"),
    "value in another language": headed("Burg mit {v} Punkten"),
    "value after the word castle": headed("Castle {v} points"),
    "number and value": headed("Battlefield {n} (worth {v})"),
    "no numbers": headed("Hill {c}"),
}


@pytest.mark.parametrize(
    ("size", "units", "count"), [(2, 9, 6), (3, 12, 3), (5, 20, 9), (10, 100, 40)]
)
@pytest.mark.parametrize("cousin", COUSINS)
def test_cousins_of_other_sizes_and_wordings(cousin, size, units, count):
    rng, entries = random.Random(size), []
    for n in range(count):
        cuts = [0, *sorted(rng.randint(0, units) for _ in range(size - 1)), units]
        entries.append((f"player {n}", tuple(cuts[k + 1] - cuts[k] for k in range(size))))
    for battlefields in (size, None):
        result = load(COUSINS[cousin](size, entries), battlefields)
        assert (played(result), result.set_aside) == (entries, ())
        assert result.values == (tuple(range(size, 0, -1)) if "value" in cousin else None)


def test_values_that_differ_from_the_sheets_are_pointed_out(capsys):
    path = EXPORTS / "values_in_brackets.csv"
    errors = in_process(main, capsys, "rank", "--values", "1-4", path)[2]
    assert "the values 4,3,2,1, but --values is 1,2,3,4" in errors
    assert load([TABLE[0], ["Value", 9, 3, 2, 1], *TABLE[1:]]).values == (9, 3, 2, 1)


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [
        (
            [["Wer", "Plan", "Versuch", "richtig", "falsch", "Punkte"]]
            + [[name, "see attached", 1, 0, 1, 0] for name in NAMES],
            "every entry would be the same",
        ),
        (
            [["Name", *(f"Round {r} field {n}" for r in (1, 2) for n in range(1, 5))]]
            + [[name, *a, *a[::-1]] for name, a in zip(NAMES, FOUR, strict=True)],
            "expected 4",
        ),
        ([[7, *FOUR[0]], [3, *FOUR[1]], [3, *FOUR[2]]], "weighted by column A"),
        ([[*TABLE[0][1:], "times"], [*FOUR[0], 9], [*FOUR[1], 1]], "weighted by column E"),
        ([[*TABLE[0], "Confidence"], *([*row, 0.25] for row in TABLE[1:])], "weighted by column F"),
        (
            [
                ["Surname", *(f"Q. {n} /1.00" for n in range(1, 5))],
                ["a", 1, 0, 1, 1],
                ["b", 1, 1, 0, 1],
            ],
            "no column",
        ),
        (list(canvas(["9: Plan"], [(name, ["no idea"]) for name in NAMES], ENGLISH)), "no column"),
    ],
)
def test_a_doubtful_sheet_is_refused_naming_columns(rows, doubt, rank, tmp_path):
    (tmp_path / "c.csv").write_text(joined(rows), encoding="utf-8")
    status, ranked, errors = rank(tmp_path / "c.csv")
    assert (status, ranked) == (2, [])
    assert doubt in errors
    assert "--columns" in errors


def test_values_under_an_empty_corner_do_not_play():
    result = load([["", 4, 3, 2, 1], *TABLE[1:]])
    assert (played(result), result.values) == (list(zip(NAMES, FOUR, strict=True)), (4, 3, 2, 1))
    assert "read row 1" in result.notes[-1]


def test_a_total_that_two_rows_share_by_chance_proves_nothing():
    rows = [["a", 4, 2, 2, 2], ["b", 5, 5, 1, 0]]
    assert played(load(rows, 4, units=10)) == [("a", (4, 2, 2, 2))]
    assert [each.ask for each in load(rows).set_aside] == ["columns"]


def test_an_unchanging_column_beside_the_battlefields_is_a_question():
    rows = [["Name", "North", "East", "South", "West", "Room"], *([*r, 3] for r in TABLE[1:])]
    assert [each.ask for each in load(rows).set_aside] == ["columns"]
    assert [counts for _, counts in played(load(rows, 4))] == FOUR


@pytest.mark.parametrize("columns", ["I", "I-L"])
def test_a_column_of_whole_allocations_can_be_named(columns, rank):
    assert rank("--columns", columns, EXPORTS / "canvas_one_question.csv")[:2] == (0, RESULT)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Course name", ["CS 223"] * 4),
        ("Section name", ["am", "pm", "am", "pm"]),
        ("Ornament", ["holly", "ivy", "star", "bell"]),
        ("Name", ["", "", "", "x"]),
    ],
)
def test_names_come_from_the_column_that_tells_entries_apart(heading, cells):
    rows = [
        [heading, "Student", *TABLE[0][1:]],
        *([c, *r] for c, r in zip(cells, TABLE[1:], strict=True)),
    ]
    assert [name for name, _ in played(load(rows))] == NAMES


def test_rank_keeps_repeats_by_default_and_says_so(rank):
    _, rows, errors = rank(EXPORTS / "submitted_twice.csv")
    assert sorted(row[1] for row in rows if row[0] == "team b") == ["1 2 4 3", "10 0 0 0"]
    assert "row 4 ('team b') have the same e-mail address, and are kept as separate" in errors
    _, rows, errors = rank("--repeats", "first", EXPORTS / "submitted_twice.csv")
    assert [row[1] for row in rows if row[0] == "team b"] == ["10 0 0 0"]
    assert "row 4 ('team b'): row 2 has the same e-mail address, and is the first by time" in errors


@pytest.mark.parametrize(
    ("headings", "upper", "lower", "other", "kept"),
    [
        (["id", "attempt"], [51, 2], [51, 1], [52, 1], "upper"),
        (["What is your ID?", "Note"], ["s1", ""], ["s1", ""], ["s2", ""], "lower"),
        (["Student number (7 digits)", "Note"], ["s1", ""], ["s1", ""], ["s2", ""], "lower"),
        (
            ["Partner's student ID", "section_sis_id"],
            ["s1", "x7"],
            ["s1", "x7"],
            ["s2", "x8"],
            "both",
        ),
        (["Student ID", "Note"], ["s1", ""], ["S1", ""], ["s2", ""], "lower"),
        (
            ["Courriel", "Date"],
            ["b@x.fr", "13/09/2026"],
            ["B@x.fr", "2/09/2026"],
            ["c@x.fr", "1/10/2026"],
            "upper",
        ),
        (
            ["Email", "Date"],
            ["b@x.fr", "2/10/2026"],
            ["b@x.fr", "3/09/2026"],
            ["c@x.fr", "14/09/2026"],
            "upper",
        ),
        (
            ["Email", "Date"],
            ["b@x.us", "2/10/2026"],
            ["b@x.us", "3/09/2026"],
            ["c@x.us", "3/14/2026"],
            "lower",
        ),
        (
            ["Email", "Time"],
            ["b@x.us", "9/1/26 1:05 PM"],
            ["b@x.us", "9/1/26 9:30 AM"],
            ["c@x.us", ""],
            "upper",
        ),
        (["Email", "Note"], ["anonymous", ""], ["anonymous", ""], ["anonymous", ""], "both"),
        (["Student ID", "Note"], ["n/a", ""], ["n/a", ""], ["s2", ""], "both"),
        (["section_id", "Tutor email"], [7, "t@x.us"], [7, "t@x.us"], [8, "u@x.us"], "both"),
    ],
)
def test_only_a_real_identity_drops_a_row(headings, upper, lower, other, kept):
    rows = [
        [*headings, *TABLE[0]],
        [*upper, "Kim", *FOUR[0]],
        [*lower, "Kim", *FOUR[1]],
        [*other, "Lee", *FOUR[2]],
    ]
    result = load(rows)
    expected = {"upper": FOUR[:1], "lower": FOUR[1:2], "both": FOUR[:2]}[kept]
    assert [counts for name, counts in played(result) if name == "Kim"] == expected
    assert [sorted(repeat.positions) for repeat in result.repeats] == [[0, 1]]


def test_an_earlier_row_never_stands_in_for_a_bad_latest_one_unless_asked():
    rows = [["Email", *TABLE[0]], ["k@x.us", "Kim", *FOUR[0]], ["k@x.us", "Kim", 9, 9, 9, 9]]
    rows += [[f"{n}@x.us", *row] for n, row in enumerate(TABLE[2:])]
    assert [name for name, _ in played(load(rows))] == NAMES[1:]
    assert [name for name, _ in played(load(rows, plays={0: True, 2: False}))] == [
        "Kim",
        *NAMES[2:],
    ]


def test_two_sheets_of_entries_are_a_question(rank, tmp_path):
    old = [TABLE[0], *([f"old {n}", n, 10 - n, 0, 0] for n in range(9))]
    data = workbook({"2025": old, "notes": {"A1": "x", "XFD1048576": 1}, "2026": TABLE})
    with pytest.raises(AmbiguousError) as asked:
        read_any(data, "c.xlsx")
    assert asked.value.choices == ["2025", "notes", "2026"]
    (tmp_path / "c.xlsx").write_bytes(data)
    status, rows, errors = rank("--sheet", "2026", tmp_path / "c.xlsx")
    assert (status, sorted(row[0] for row in rows)) == (0, sorted(NAMES))
    assert "notes" not in errors


def test_a_summary_and_a_hidden_sheet_are_passed_over():
    sheets = {"sums": [["mean", 3.75, 2.25], ["most", 5, 5]], "old": TABLE[:3], "now": TABLE}
    (contents,) = read_any(workbook(sheets, hidden=["old"]), "c.xlsx")
    assert contents.sheet == "now"
    assert [entry.name for entry in import_entries([contents]).entries] == NAMES


@pytest.mark.parametrize("top", ["Wer,4,3,2,1\n", "Nom,1,2,3,4\n", "Name,A,B,C,D\nWert,4,3,2,1\n"])
def test_a_first_row_that_may_be_a_heading_is_pointed_out(rank, tmp_path, top):
    (path := tmp_path / "class.csv").write_text(f"{top}Ann,5,3,2,0\nBo,4,3,2,1\n")
    assert rank(path)[2].count("may be a heading") == 1
    path.write_text("Ann,5,3,2,0\nBo,4,3,2,1\n")
    assert "heading" not in rank(path)[2]


def test_a_word_among_student_numbers_is_nobodys_id():
    ids = [101, "forgot", "forgot", 102, 101]
    rows = [[f"s{n}", each, n, 5 - n, 5] for n, each in enumerate(ids)]
    names = [name for name, _ in played(load([["Name", "Student ID", "A", "B", "C"], *rows]))]
    assert names == ["s1", "s2", "s3", "s4"]


@pytest.mark.parametrize(("second", "count"), [("CBA", 2), ("XYZ", 2), ("ABC", 3)])
def test_rows_under_other_headings_are_another_table(second, count):
    first = [["Name", *"ABC"], ["Ann", 5, 3, 2], ["Bo", 1, 1, 8]]
    assert len(played(load([*first, ["Name", *second], ["Old", 0, 5, 5]]))) == count


def test_of_a_surveys_several_header_rows_the_worded_one_counts():
    headers = [["ResponseId", "Q1", "Q2_1", "Q2_2"], ["Response ID", "Your name", "North", "South"]]
    rows = [["R_1", "Ann", 7, 3], ["R_2", "Bo", 1, 9]]
    assert played(load([*headers, *rows])) == [("Ann", (7, 3)), ("Bo", (1, 9))]
