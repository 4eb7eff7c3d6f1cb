import csv
import io
import re
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blotto_core import BlottoError, Strategy, format_population, format_strategy
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.history import History
from blotto_core.formats import exports
from blotto_core.formats.command import parse_typed_command, shell_line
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
    with pytest.raises(BlottoError, match=r"line 2: .*a few decimals"):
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


def run_of(files):
    """Each file holds another strategy, unless its name repeats."""
    entries = (parse_entry(f"{files.index(file) + 1} 4 2 2 2\n", file) for file in files)
    return Run(GAME, tuple(replace(e, file=f) for e, f in zip(entries, files, strict=True)))


@pytest.mark.parametrize(
    ("files", "shown"),
    [
        (["my.best.in", "my_best.IN"], "my.best.in my_best_1.in"),
        (["my.best.in", "my a (2).in", "Zoé.IN"], "my.best.in 'my a (2).in' 'Zoé.IN'"),
        (["a.in", "a.in"], "a.in a.in"),
        (["./ann/a.in", r"bo\a.in"], "ann/a.in bo/a.in"),
        (["../x.y.in", "/etc/y.z.in", r"C:\z.z.in"], "x.y.in y.z.in z.z.in"),
        (["a.b.in", "A.B.in"], "a_b.in A_B_1.in"),
        (["-o.in", "$(x).in", "%y%.in", "a\nb.in", "nul.z.in"], "o.in x.in y.in a_b.in nul_z.in"),
        (["class.csv"], "class.in"),
    ],
)
def test_a_command_names_the_real_files_where_that_is_safe(files, shown):
    run = run_of(files)
    assert shell_line(exports.command_of(run).files, "linux") == shown
    archive = zipfile.ZipFile(io.BytesIO(exports.zipped(exports.run_files(run))))
    again = parse_typed_command(archive.read("command.txt").decode()).load(archive.read)
    assert again.strategies == run.strategies


def test_hidden_names_do_not_come_back_as_file_names():
    assert exports.command_of(run_of(["ann.lee.in"]).anonymous()).files == ("entry_1.in",)


def test_an_exported_run_repeats():
    run = case_run("handout_2")
    archive = zipfile.ZipFile(io.BytesIO(exports.zipped(exports.run_files(run))))
    assert parse_typed_command(archive.read("command.txt").decode()).load(archive.read) == run
