"""One strategy in any dress: the same verdict everywhere, and no weight dropped."""

import pytest

from blotto_cli import blotto_ga
from blotto_cli.blotto_lab import main
from blotto_core import BlottoError, Game, Strategy
from blotto_core.errors import AmbiguousError
from blotto_core.formats.command import shell_line
from blotto_core.formats.exports import for_spreadsheets
from blotto_core.formats.text import parse_allocation, parse_values
from blotto_core.importing.any_file import parse_one_strategy, read_any
from blotto_core.importing.entries import import_entries
from tests.sheets import FOUR, TABLE, joined, xlsx, zipped
from tests.support import CASES, A, B, case_output, in_process

REFUSED = sorted(CASES.glob("messy/refused*/*.in"))
SLIPS = {
    "tabs under a header": "weight\tb1\tb2\tb3\tb4\n4\t4\t2\t2\t2\n",
    "commas under a header": "weight,b1,b2,b3,b4\n4,4,2,2,2\n2,5,5,0,0\n",
    "commas, probability first": "0.5,4,2,2,2\n0.5,5,5,0,0\n",
    "commas and a letter": "O.5,4,2,2,2\n0.5,5,5,0,0\n",
    "weight last": "4 2 2 2 0.5\n5 5 0 0 0.5\n",
    "no weights": "4 2 2 2\n5 5 0 0\n",
    "brackets": "4 [4, 2, 2, 2]\n2 [5, 5, 0, 0]\n",
    "spaced names": "ann 4 2 2 2\nbob 5 5 0 0\n",
    "empty": "",
}


def load(files, *shape):
    return import_entries([each for name in files for each in read_any(files[name], name)], *shape)


@pytest.mark.parametrize("slip", [*REFUSED, *SLIPS], ids=lambda each: getattr(each, "name", each))
def test_a_bad_in_file_gets_one_verdict_everywhere(slip, capsys, tmp_path, monkeypatch):
    data = SLIPS[slip].encode() if slip in SLIPS else slip.read_bytes()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.in").write_bytes(data)
    status, _, errors = in_process(blotto_ga.main, capsys, 4, 3, 2, 1, "x.in")
    verdict = errors.removeprefix("BlottoGA: ").strip()
    assert status == 2
    assert slip in SLIPS or f"x.in, line {1 if 'line_1' in slip.parent.name else 2}: " in verdict
    status, out, errors = in_process(main, capsys, "respond", "--values", "4,3,2,1", "x.in")
    assert (status, out, verdict in errors) == (2, "", True)
    for files in ({"x.in": data}, {"all.zip": zipped({"x.in": data})}):
        intake = load(files, 4)
        assert (intake.entries, list(map(str, intake.set_aside))) == ((), [verdict])


PURE = [Strategy.pure(each) for each in FOUR]
EVEN = Strategy([(FOUR[0], 0.5), (FOUR[1], 0.5)])


@pytest.mark.parametrize(
    ("text", "strategies"),
    [
        (case_output("handout_1"), [A, B]),
        ("4,2,2,2,0.5\n1,2,4,3,0.5\n", [EVEN]),
        ("4\t2\t2\t2\t0.5\n1\t2\t4\t3\t0.5\n", [EVEN]),
        ("a,b,c,d,probability\n4,2,2,2,0.5\n1,2,4,3,0.5\n", [EVEN]),
        (joined(TABLE), PURE),
        (joined(TABLE[1:]), PURE),
        (joined(TABLE, ";"), PURE),
        (joined([["id", *TABLE[0][1:]], *([n, *a] for n, a in enumerate(FOUR))]), PURE),
    ],
)
def test_other_formats_still_load_under_that_ending(text, strategies):
    assert [entry.strategy for entry in load({"x.in": text}).entries] == strategies


MIXED = {
    "plain": "6,4,0,0.9\n0,4,6,0.1\n",
    "header": "b1,b2,b3,probability\n6,4,0,0.9\n0,4,6,0.1\n",
    "a row never played": "6,4,0,0.9\n0,4,6,0.1\n10,0,0,0.0\n",
    "an unknown heading": "x,y,z,Anteil\n6,4,0,0.9\n0,4,6,0.1\n10,0,0,0\n",
    "weights first": "weight,b1,b2,b3\n9,6,4,0\n1,0,4,6\n",
    "percentages, named": "plan;b1;b2;b3;chance\nleft;6;4;0;90%\nright;0;4;6;10%\n",
    "tabs": "6\t4\t0\t0.9\n0\t4\t6\t0.1\n",
    "brackets": "[6, 4, 0], 0.9,\n[0, 4, 6], 0.1,\n",
    "printed rows": "[6, 4, 0] 9.000\n[0, 4, 6] 1.000\n",
    "JSON object": '{"[6, 4, 0]": 0.9, "0,4,6": 0.1}',
    "JSON columns": '{\n"allocations": [\n[6, 4, 0],\n[0, 4, 6]\n],\n"weights": [9, 1]\n}',
    "JSON with its game": '{"values": [1,2,3], "n": 10, "x": [[6,4,0],[0,4,6]], "p": [0.9,0.1]}',
    "JSON records": '[{"allocation": [6,4,0], "p": 0.9}, {"allocation": [0,4,6], "p": 0.1}]',
    "JSON from a chat": '```json\n// mine\n{"x": [[6,4,0], [0,4,6]], "p": [0.9, 0.1]}\n```\n',
    "JSON pairs": "[[[6, 4, 0], 0.9], [[0, 4, 6], 0.1]]",
    "workbook": xlsx([["b1", "b2", "b3", "p"], [6, 4, 0, 0.9], [0, 4, 6, 0.1]]),
}


@pytest.mark.parametrize("form", MIXED)
def test_probabilities_are_never_dropped(form, capsys, tmp_path):
    data = MIXED[form]
    (tmp_path / "s").write_bytes(data if isinstance(data, bytes) else data.encode())
    words = "respond", "--values", "1,2,3", "--objective", "score", tmp_path / "s"
    assert "expected points: 4.8\n" in in_process(main, capsys, *words)[1]
    strategies = [entry.strategy for entry in load({"s": data}).entries]
    if isinstance(data, str):
        strategies.append(parse_one_strategy(data, "pasted", Game([1, 2, 3], 10)))
    for strategy in strategies:
        assert strategy.allocations == ((0, 4, 6), (6, 4, 0))
        assert strategy.probabilities == pytest.approx((0.1, 0.9))
    assert len(strategies) == 1 + isinstance(data, str)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("b1,b2,b3,probability\n6,4,0,0.5\n0,4,6,0.1\n", "sum to 0.6"),
        ("6,4,0,0.33\n0,4,6,0.33\n2,2,6,0.33\n", "sum to 0.99"),
        ("6,4,0,0.5\n0,4,6,0.1\n", "sum to 0.6"),
        ("x,y,z,Anteil\n6,4,0,0.5\n0,4,6,0.1\n", "sum to 0.6"),
        ("b1,b2,b3,probability\n6,4,0,0.9\n0,4,7,0.1\n", "row 3: the units total 11"),
        ("{(6, 4, 0): 0.9, (0, 4, 6): 0.1}", "not valid JSON"),
        ('[{"x": [6, 4, 0], "p": 0.9},\n{"x": [0, 4, 6], "p": 0.1},]', "not valid JSON"),
        ('{"population": {"values": [1, 2, 3]}}', "not a table"),
    ],
)
def test_a_faulty_mixture_is_refused_whole(text, cause, capsys, tmp_path):
    (tmp_path / "s").write_text(text)
    status, out, errors = in_process(main, capsys, "respond", "--values", "1-3", tmp_path / "s")
    assert (status, out) == (2, "")
    assert cause in errors


def test_the_first_line_that_misses_the_game_is_blamed():
    (aside,) = load({"x.in": "1 4 3 2 2\n1 4 3 2 1\n"}, 4, 10).set_aside
    assert str(aside) == "x.in, line 1: the units total 11; expected 10"


@pytest.mark.parametrize(
    ("short", "about", "choices"), [("1 4 3 3", "values", [4, 3]), ("1 4 3 1 1", "units", [10, 9])]
)
def test_what_was_entered_decides_else_the_majority_else_the_user(short, about, choices):
    files = {"short.in": short, "good.in": "1 4 3 2 1"}
    assert [entry.name for entry in load(files, 4, 10).entries] == ["good"]
    assert [each.name for each in load(files | {"too.in": "1 1 2 3 4"}).entries] == ["good", "too"]
    with pytest.raises(AmbiguousError) as asked:
        load(files)
    assert (asked.value.about, asked.value.choices) == (about, choices)


def test_a_first_number_that_could_be_a_weight_or_a_count_is_not_guessed():
    with pytest.raises(BlottoError, match="a weight or a unit count"):
        read_any("1 4 3 3\n1 5 5 0\n", "x.txt")
    assert len(import_entries(read_any("1 4 3 3\n1 5 5 0\n", "x.txt", 3)).entries) == 1
    assert len(import_entries(read_any("1 4 3 3\n1 5 5 0\n", "x.txt", 4)).entries) == 2


@pytest.mark.parametrize("name", ["x.csv", "x.in"])
def test_a_last_number_that_could_be_a_probability_is_not_guessed(name):
    with pytest.raises(AmbiguousError, match="a probability or a unit count"):
        read_any("0,0,10,1\n", name)
    assert import_entries(read_any("0,0,10,1\n", name, 3)).entries[0].rows == (((0, 0, 10), 1.0),)


def test_typed_values_and_allocations():
    assert parse_values("1-10") == (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
    assert parse_values("9, 3..1") == (9, 3, 2, 1)
    for typed in ("3/2/5", "3 / 2 / 5", "3-2-5"):
        assert parse_allocation(typed, Game([1, 2, 3], 10)) == (3, 2, 5)
    with pytest.raises(BlottoError, match="100 battlefields"):
        parse_values("1-999999999")
    with pytest.raises(BlottoError, match="negative"):
        parse_allocation("6 -1 5", Game([1, 2, 3], 10))


@pytest.mark.parametrize("stored", ["Zoé".encode(), "Zoe\u0301".encode(), "Zoé".encode("cp437")])
def test_names_in_a_zip_keep_their_accents(stored):
    filler = "z" * len(stored)
    data = zipped({f"{filler}.in": "1 5 5"}).replace(filler.encode(), stored)
    assert [entry.name for entry in load({"all.zip": data}).entries] == ["Zoé"]


def test_csv_for_excel_is_marked_only_where_it_must_be():
    assert for_spreadsheets("é,1\n") == b"\xef\xbb\xbf\xc3\xa9,1\n"
    assert for_spreadsheets("0,2,3,1\n") == b"0,2,3,1\n"


def test_commands_are_quoted_for_the_systems_shell():
    words = ["BlottoGA", "4", r"in\a.in", "my a&b.in", "-o"]
    assert shell_line(words, "win32") == r'BlottoGA 4 in\a.in "my a&b.in" -o'
    assert shell_line(words, "linux") == r"BlottoGA 4 'in\a.in' 'my a&b.in' -o"
