import csv
import io
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blotto_core import BlottoError, Strategy, format_population, format_strategy
from blotto_core.course_ga.history import History
from blotto_core.formats import exports
from blotto_core.formats.command import parse_typed_command
from blotto_core.formats.population_text import parse_population
from blotto_core.formats.strategy_file import parse_entry
from tests import generators
from tests.support import GAME, HOSTILE_NAMES, RUN_CASES, A, B, case_output, case_run, roster


@given(st.lists(st.tuples(generators.allocations(GAME), st.floats(1e-300, 1e300)), min_size=1))
def test_in_files_read_back_equal(rows):
    assert parse_entry(format_strategy(Strategy(rows)), "x.in").strategy == Strategy(rows)


@pytest.mark.parametrize("case", RUN_CASES)
def test_output_loads_again(case):
    entries = parse_population(case_output(case), "out.txt")
    assert format_population(entry.strategy for entry in entries) == case_output(case)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "x.in: no rows"),
        (b"1,000 5 5", "could mean 1000 or 1.000"),
        (b"1,5,5", "with spaces between"),
        (b"1e999 5 5", "finite"),
        (b"1e308 5 5\n1e308 5 5", "x.in: the weights add up"),
        (b"1 1_0 0", "not a number"),
        (b"1 1e99 0", "past the limit"),
        (b"\x89PNG\0\0\x81", "not a text file"),
        pytest.param(b"#" * (10 * 2**20 + 1), "10 MB", id="huge"),
    ],
)
def test_bad_in_files(text, cause):
    with pytest.raises(BlottoError, match=cause):
        parse_entry(text, "x.in")


def test_a_weight_lost_to_three_decimals_is_explained():
    with pytest.raises(BlottoError, match=r"line 2: .*three decimals"):
        parse_population("INDIVIDUAL 0\n[1, 1] 0.000\n", "out.txt")


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("./BlottoGA 4 3 a.in -x 2", "a.in"),
        ("4 3 a.in -x 2", "a.in"),
        ("me@lab:~$ valgrind -q ./BlottoGA 4 3 'my a.in' \\\n \u2013x 2 > out.txt", "my a.in"),
        (r"PS C:\> .\BlottoGA.exe 4 3 tests\a.in -x 2", r"tests\a.in"),
        (r"./BlottoGA 4 3 my\ a.in -x 2 | diff - expected", "my a.in"),
    ],
)
def test_commands_as_people_paste_them(text, file):
    assert parse_typed_command(text).arguments == ["4", "3", file, "-x", "2"]


def test_csv_holds_the_figures_and_no_formulas():
    step = History.start(roster(GAME, ["=1+1", "b"], [A, B])).steps[0]
    assert list(csv.reader(io.StringIO(exports.matrix_csv(step)))) == [
        ["name", "'=1+1", "b"],
        ["'=1+1", "0.5", "0.583333333333"],
        ["b", "0.416666666667", "0.5"],
    ]
    assert exports.fitness_csv(step).splitlines()[1] == "0,'=1+1,0.583333333333,0.583333333333"


def test_file_names_are_safe_and_distinct():
    names = exports.file_names([*HOSTILE_NAMES, "a", "A", "a", "", "NUL"])
    assert all(re.fullmatch(r"\w[\w-]*\.in", name) for name in names)
    assert len({name.lower() for name in names} - {"nul.in"}) == len(names)


def test_an_exported_run_repeats():
    run = case_run("handout_2")
    archive = zipfile.ZipFile(io.BytesIO(exports.zipped(exports.run_files(run))))
    assert parse_typed_command(archive.read("command.txt").decode()).load(archive.read) == run
