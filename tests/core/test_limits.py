"""Each limit just past its edge, in a process that the system stops if it does the work anyway."""

import sys
from functools import partial

import pytest

from tests import forked
from tests.sheets import workbook, xlsx, zipped
from tests.support import command

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
TEN_MB = 10 * 2**20
ONE = "1 1 0\n"
RANK = ["blotto-lab", "rank", "--values", "1,2", "f"]


def rows(count):
    return "".join(f"1 {n} {30_000 - n}\n" for n in range(count))


def attempt(folder, words, content, megabytes=1800):
    (folder / "f").write_bytes(content if isinstance(content, bytes) else content.encode())
    done = command(*words, cwd=folder, start=partial(forked.start, megabytes=megabytes))
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


EDGES = {
    "100 battlefields": lambda n: (["BlottoGA", *[1] * (100 + n), "f"], "1" + " 1" * (100 + n)),
    "1,000,000 units": lambda n: (["BlottoGA", 1, 1, "f", "f", "-o"], f"1 1000000 {n}"),
    "1,000,000 for a battlefield": lambda n: (["BlottoGA", 10**6 + n, 1, "f", "f", "-o"], ONE),
    "10,000 strategies": lambda n: (["BlottoGA", 1, 1, *["f"] * (100 + n), "-x", 100, "-o"], ONE),
    "20,000 distinct": lambda n: (["BlottoGA", 1, 1, "f"], rows(20_000 + n)),
    "10,000 operations": lambda n: (["BlottoGA", 1, 1, "f", *["-o"] * (10_000 + n)], ONE),
    "(10 MB) a file": lambda n: (["BlottoGA", 1, 1, "f"], ONE.ljust(TEN_MB + n, "#")),
    "a file, unpacked": lambda n: (RANK, zipped({"a.in": ONE.ljust(TEN_MB + n, "#")})),
    "20,000 files": lambda n: (
        RANK,
        zipped({"a.in": ONE} | {str(k): "" for k in range(19_999 + n)}),
    ),
    "200 columns": lambda n: (RANK, "a,1,0" + ",x" * (197 + n)),
    "2,000,000 cells": lambda n: (RANK, xlsx([["a", 1, 0], ["b", 0, 1]], f"CV{20_000 + n}")),
}


@pytest.mark.slow
@pytest.mark.parametrize("limit", EDGES)
def test_at_the_edge_and_just_past_it(limit, tmp_path):
    at = attempt(tmp_path, *EDGES[limit](0))
    assert at.returncode == 0, at.stderr
    past = attempt(tmp_path, *EDGES[limit](1))
    assert (past.returncode, past.stdout) == (2, "")
    assert limit in past.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "content"),
    [
        (["BlottoGA", 1, "/dev/zero"], ""),
        (["BlottoGA", 1, 1, "f"], "1 " * (TEN_MB // 2)),
        (["BlottoGA", 1, 1, "f", "f", *["-x", 2, "-o", "-d", 2] * 5], "1.5e308 1 0\n1e308 0 1\n"),
        (RANK, "," * TEN_MB),
        (RANK, "(" * TEN_MB),
        (RANK, "a,1,0\n" * (TEN_MB // 6)),
        (RANK, "\n" * TEN_MB),
        (["Blotto", "--find", "--win", "--units", 29, *range(1, 7)], ""),
        (["Blotto", "--find", "--win", "--units", 10**6, *range(1, 101)], ""),
        (["Blotto", "--find", "--score", "--units", 2000, *range(1, 11)], ""),
        (["Blotto", "--find", "--lottery", "--units", 20_000, *range(1, 11)], ""),
    ],
    ids=lambda each: each[:6] if isinstance(each, str) else each[0],
)
def test_far_too_much_is_refused_within_the_caps(words, content, tmp_path):
    done = attempt(tmp_path, words, content)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr[-300:]


@pytest.mark.parametrize(
    ("arguments", "place"), [(["f"] * 91 + ["-x", 90], "(-x 90)"), (["f"] * 501, "BlottoGA")]
)
def test_too_many_rows_are_refused(arguments, place, tmp_path):
    done = attempt(tmp_path, ["BlottoGA", 1, 1, *arguments], rows(10_000), megabytes=350)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"{place}: past the limit of 5,000,000 rows" in done.stderr


@pytest.mark.parametrize(
    ("sheets", "extra", "cause"),
    [
        ({f"s{n}": {"A1": 1, "CV19000": 1} for n in range(300)}, [], "say which with --sheet"),
        ({"s": {"A1": 1, "GA1000000": 1}}, [], "256 MB of memory"),
        ({"s": {"A1": 1, "AZ1000000": 1}}, [], "256 MB of memory"),
        ({"s": [["x" * 30_000, 1, 0]] * 400}, ["--sheet", "s"], "10,485,760"),
    ],
    ids=["300 sheets", "one far cell", "one nearer", "one long text, repeated"],
)
def test_a_small_workbook_cannot_take_much_memory(sheets, extra, cause, tmp_path):
    done = attempt(tmp_path, [*RANK, *extra], workbook(sheets), megabytes=350)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
