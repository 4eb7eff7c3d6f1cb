import subprocess
import sys

import pytest

from blotto_cli.blotto_ga import main
from tests.support import CASES, RUN_CASES, case_arguments, command


@pytest.mark.parametrize("case", RUN_CASES)
def test_cases_byte_for_byte(case):
    done = command("BlottoGA", *case_arguments(case), cwd=CASES / case, start=subprocess.Popen)
    assert (done.returncode, done.stdout) == (0, (CASES / case / "expected").read_bytes())
    assert len(done.stderr.splitlines()) == (case == "all_parents")


@pytest.mark.parametrize("file", sorted(p.name for p in (CASES / "messy/accepted").iterdir()))
def test_messy_files_read_as_the_clean_one(file, capsys, monkeypatch):
    monkeypatch.chdir(CASES / "messy/accepted")
    assert main(["4", "3", "2", "1", file]) == 0
    assert capsys.readouterr().out == "INDIVIDUAL 0\n[4, 2, 2, 2] 4.000\n[5, 5, 0, 0] 2.000\n"


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("half_unit.in", "'4.5' is a fraction"),
        ("letter_o.in", "'O' is not a number"),
        ("nan_weight.in", "weight 'nan' is not a number"),
        ("negative_units.in", "-1 is negative"),
        ("short_row.in", "3 unit counts; expected 4"),
        ("wrong_total.in", "total 11; expected 10"),
        ("zero_weight.in", "weight is 0"),
    ],
)
def test_bad_files_name_the_file_line_and_cause(file, cause, capsys):
    assert main(["4", "3", "2", "1", str(CASES / "messy/refused" / file)]) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert f"{file}, line 2: " in err
    assert cause in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "battlefield value"),
        ("4 3 2 1 -o", "strategy file"),
        ("4 3 2 0 a.in", "positive whole number"),
        ("4 3 2 1 missing.in", "missing.in: cannot be read"),
        ("4 3 2 1 .", "cannot be read"),
        ("4 3 2 a.in", "a.in, line 1: 4 unit counts; expected 3"),
        ("4 3 2 1 a.in b.in -d 2", "operation 1 (-d 2)"),
        ("4 3 2 1 a.in b.in -d 0", "from 1 to 1"),
        ("4 3 2 1 a.in b.in -o -x 3", "operation 2 (-x 3)"),
        ("4 3 2 1 a.in b.in -x 1", "from 2 to 2"),
        ("4 3 2 1 a.in b.in -x", "followed by nothing"),
        ("4 3 2 1 a.in -o b.in", "'b.in' is not an operation"),
        ("4 3 2 1 a.in \u2013o", "plain dash"),
        ("4 3 2 1 a.in b.in -x 2 -x 4 -x 16 -x 200", "10,000 strategies"),
        ("9" * 5000 + " a.in", "the value"),
    ],
)
def test_bad_arguments(arguments, cause, capsys, monkeypatch):
    monkeypatch.chdir(CASES / "handout_1")
    assert main(arguments.split()) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert cause in err


def test_imports_nothing_heavy():
    code = "import sys, blotto_cli.blotto_ga; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"streamlit", "pandas", "plotly", "scipy", "highspy", "piqp"} & set(loaded)
