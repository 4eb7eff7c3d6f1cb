import csv
import io
import json

import pytest

from blotto_cli.blotto_lab import main
from blotto_core import BlottoError
from blotto_core.importing.any_file import read_any
from blotto_core.importing.entries import import_entries
from tests import naive
from tests.sheets import FOUR, NAMES, TABLE, joined, xls, xlsx, zipped
from tests.support import CASES, RIDDLER, A, B, case_output, command, in_process


def load(data, name="class.csv", battlefields=None, units=None):
    return import_entries(read_any(data, name, battlefields), battlefields, units)


def allocations(result):
    return [entry.rows[0][0] for entry in result.entries]


@pytest.fixture
def rank(capsys):
    def run(*arguments):
        status, out, errors = in_process(main, capsys, "rank", *arguments)
        assert status == 0
        return list(csv.DictReader(io.StringIO(out))), errors

    return run


@pytest.mark.parametrize("sheet", sorted((CASES / "sheets").iterdir()), ids=lambda path: path.name)
def test_the_six_sheets_give_one_ranking(sheet, rank):
    rows, errors = rank("--values", "4,3,2,1", sheet)
    fitness = naive.fitness([4, 3, 2, 1], [{each: 1} for each in FOUR])
    expected = sorted(zip(fitness, FOUR, strict=True), reverse=True)
    assert [row["allocation"] for row in rows] == [" ".join(map(str, a)) for _, a in expected]
    assert [float(row["win_rate"]) for row in rows] == pytest.approx([f / 3 for f, _ in expected])
    assert "set aside" not in errors
    unaided = load(sheet.read_bytes(), sheet.name)
    assert allocations(unaided) == FOUR


FORMS = {
    "tabs in UTF-16": joined(TABLE, "\t").encode("utf-16"),
    "Windows": joined(TABLE, ";").replace("\n", "\r\n").encode("cp1252"),
    "old Mac": joined(TABLE).replace("\n", "\r").encode(),
    "BOM and sep line": ("sep=;\n" + joined(TABLE, ";")).encode("utf-8-sig"),
    "decimal points": joined([n, *(f"{c}.0" for c in a)] for n, *a in TABLE[1:]),
    "decimal commas": joined(([n, *(f"{c},00" for c in a)] for n, *a in TABLE[1:]), ";"),
    "quoted and padded": joined(([f'"{cell}"' for cell in row] for row in TABLE), ", "),
    "spaces": joined(TABLE[1:], " "),
    "named lists": "".join(f"{n}: {a}\n" for n, *a in TABLE[1:]),
    "header of values": joined([["Name", 4, 3, 2, 1], *TABLE[1:]]),
    "title and gaps": "Lecture 9, Tuesday\n\n" + joined(TABLE).replace("\n", "\n,,,,\n"),
    "a total column": joined([*row, 10 if n else "Total"] for n, row in enumerate(TABLE)),
    "ids before": joined([100 + 7 * n, *row] for n, row in enumerate(TABLE[1:])),
    "names after": joined([*a, n] for n, *a in TABLE[1:]),
    "xlsx": xlsx([["Title"], [], *TABLE]),
    "wide digits": joined(TABLE).replace("5", "\uff15"),
    "lists with comments": "".join(f'{n},"{a}",why not\n' for n, *a in TABLE[1:]),
    "shuffled columns": joined([row[c] for c in (0, 3, 1, 4, 2)] for row in TABLE),
    "one box": joined(
        [
            ["Name", "Your plan"],
            *([n, f'"{a}"'.replace("[", "").replace("]", "")] for n, *a in TABLE[1:]),
        ]
    ),
    "one box in a workbook": xlsx(
        [["Name", "Plan"], *([n, " ".join(map(str, a))] for n, *a in TABLE[1:])]
    ),
    "castle numbers": joined([["Castle", 1, 2, 3, 4], *TABLE[1:]]),
    "two-part names": joined(
        [["First name", "Last name", *TABLE[0][1:]], *([*n.split(), *a] for n, *a in TABLE[1:])]
    ),
    "xls": xls(TABLE),
    "slashes in one box": joined(
        [["Name", "Plan"], *([n, "/".join(map(str, a))] for n, *a in TABLE[1:])]
    ),
    "markdown without edges": joined([TABLE[0], [":-:"] * 5, *TABLE[1:]], " | "),
    "JSON by name": json.dumps(dict(zip(NAMES, FOUR, strict=True)), indent=2),
    "JSON records": json.dumps([{"name": n, "allocation": a} for n, *a in TABLE[1:]]),
}


@pytest.mark.parametrize("battlefields", [4, None])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(form, battlefields):
    result = load(FORMS[form], "class.csv", battlefields)
    assert (allocations(result), result.set_aside) == (FOUR, ())
    assert [entry.name for entry in result.entries] == NAMES


@pytest.mark.parametrize("battlefields", [4, None])
@pytest.mark.parametrize("separator", ["\t", " "])
def test_pasted_cells_are_not_a_strategy_file(separator, battlefields):
    assert allocations(load(joined(FOUR, separator), "pasted", battlefields)) == FOUR


def test_rows_that_cannot_play_are_listed():
    bad = [
        "over,5,5,1,0",
        "under,1,1,1,1",
        "half,4.5,5.5,0,0",
        "oh,5,5,O,0",
        "minus,6,5,0,-1",
        "nothing,,-",
        "long,4,2,2,2,1",
        "words,ten,no,no,no",
    ]
    result = load(joined([*TABLE, *TABLE[1:]]) + "\n".join(bad))
    causes = [
        "over budget",
        "under budget",
        "fraction",
        "'O'",
        "negative",
        "empty",
        "more numbers",
        "'ten'",
    ]
    assert allocations(result) == FOUR * 2
    for row, (aside, cause) in enumerate(zip(result.set_aside, causes, strict=True), 10):
        assert aside.place == f"class.csv, row {row}"
        assert cause in aside.reason


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([TABLE[0], ["Value", 4, 3, 2, 1], *TABLE[1:]], "not a player"),
        ([["Ann", 5, "O", "O", 5], *TABLE[1:]], "'O' is not a number"),
        ([*([*row, "why"] for row in TABLE[1:]), ["Cy", 4, 3, 2, 1, 2]], "more numbers"),
    ],
)
def test_no_doubtful_row_plays_or_vanishes(rows, cause):
    result = load(joined(rows))
    assert allocations(result) == FOUR
    assert [cause in row.reason for row in result.set_aside] == [True]


def test_a_first_row_of_words_is_pointed_out():
    assert (
        "row 1 ('Ann') as the header"
        in load("Ann,four,three,two,one\n" + joined(TABLE[1:])).notes[-1]
    )


def test_a_given_budget_beats_the_commonest():
    assert allocations(load(joined([*TABLE, ["x", 1, 1, 1, 1]]), battlefields=4, units=4)) == [
        (1, 1, 1, 1)
    ]


def test_doubtful_columns_are_refused_and_can_be_chosen(tmp_path, rank):
    (tmp_path / "two.csv").write_text("3,7,5,5\n6,4,1,9\n2,8,10,0\n")
    done = command("blotto-lab", "rank", "--values", "2,1", tmp_path / "two.csv")
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"A-B or C-D; say which with --columns" in done.stderr
    rows, errors = rank("--values", "2,1", "--columns", "C-D", tmp_path / "two.csv")
    assert (rows[0]["allocation"], errors) == ("10 0", "")


def test_too_few_values_are_refused_and_not_fitted():
    with pytest.raises(BlottoError, match="4 battlefields, in columns B-E; expected 3"):
        load(joined(TABLE[1:]), battlefields=3).roster([1, 2, 3])


def test_strategies_of_every_kind():
    files = {
        "x/a.in": (CASES / "handout_1/a.in").read_text(),
        "x/bad.in": "1 5 O 5 0",
        "__MACOSX/._a.in": "\0",
        "c.in": "ann,1,2,4,3",
    }
    result = load(zipped(files), "all.zip")
    assert [entry.name for entry in result.entries] == ["a", "ann"]
    assert result.set_aside[0].place == "x/bad.in, line 1"
    assert [entry.strategy for entry in load(case_output("handout_1")).entries] == [A, B]
    assert load("1,2,4,3,0.5\n5,0,4,1,0.5\n").entries[0].strategy.allocations == B.allocations


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no rows"),
        (zipped({"a.in": " " * (10 * 2**20 + 1)}), "unpacked"),
        (zipped({"a.txt": "1 1"}), "no .in files"),
        (xlsx(TABLE)[:300], "damaged"),
        (xls(TABLE)[:600], "damaged"),
        (xlsx(TABLE, "GA20000"), "cells in a sheet"),
        (joined(TABLE).replace("team b", '"team b'), "never closed"),
        ('a,1,2,"why\nb,2,1,so\nc,3,0,"fine"\nd,0,3,x\n', "row 1 opens a quote"),
        ("x,1,1\n" * 10_001, "10,000 strategies"),
    ],
    ids=lambda each: each if len(each) < 20 else "",
)
def test_unreadable_files_name_the_cause(data, cause):
    with pytest.raises(BlottoError, match=cause):
        load(data)


def test_equal_results_share_a_rank_and_names_stay_text(tmp_path, rank):
    (tmp_path / "c.csv").write_text("=cmd,6,4\n=cmd,6,4\nlow,0,10\nbad,1,1\n")
    rows, errors = rank("--values", "2,1", "--by", "score", tmp_path / "c.csv")
    assert [(r["rank"], r["name"], r["mean_score"]) for r in rows] == [
        ("1", "'=cmd", "1.75"),
        ("1", "'=cmd", "1.75"),
        ("3", "low", "1.0"),
    ]
    assert "row 4 ('bad'): under budget" in errors


@pytest.mark.skipif(not RIDDLER.is_dir(), reason="the Riddler data is not beside the checkout")
@pytest.mark.parametrize(
    ("file", "valid", "aside", "record"),
    [("round1.csv", 1349, 0, "1132-207-9"), ("round2_as_submitted.csv", 902, 30, "727-169-5")],
)
def test_riddler_rounds(file, valid, aside, record, rank):
    rows, errors = rank("--values", "1,2,3,4,5,6,7,8,9,10", RIDDLER / file)
    assert (len(rows), errors.count("set aside")) == (valid, aside)
    assert "{wins}-{losses}-{ties}".format(**rows[0]) == record
    assert f"| {rows[0]['allocation']} | {record} |" in (RIDDLER / "README.md").read_text()
