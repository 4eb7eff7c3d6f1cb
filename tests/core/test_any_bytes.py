"""Whatever a reader is given, it returns a result or raises our own error, in our own words."""

import json
import random
import re
import zlib
from base64 import urlsafe_b64encode

import pytest

from blotto_check.grading.points import parse_points
from blotto_check.output.check import check_output
from blotto_check.output.children import parse_children
from blotto_check.program.ga import ASSIGNMENT
from blotto_check.program.kit import parse_results
from blotto_core import BlottoError
from blotto_core.evolve.loop import Evolution
from blotto_core.formats.checkpoint import parse_checkpoint
from blotto_core.formats.command import parse_typed_command
from blotto_core.formats.equilibrium_csv import parse_equilibrium
from blotto_core.formats.population_text import parse_population
from blotto_core.formats.strategy_file import parse_entry
from blotto_core.formats.transcript import parse_transcript
from blotto_core.importing.any_file import parse_one_strategy, read_any
from blotto_core.importing.entries import import_entries
from blotto_core.workspace.saved_file import format_workspace, parse_link, parse_workspace
from tests.sheets import TABLE, joined, xls, xlsx, zipped
from tests.support import CASES, GAME, ROOT, case_run

FIXTURES = ROOT / "tests" / "fixtures"
PIECES = [
    *"0123456789 ,;\t\n\r\"'[]().-+e#\\\0é\u0663\u00b2\u2212",
    "nan",
    "1e999",
    "9" * 30,
    "9" * 5000,
    "INDIVIDUAL 0\n",
    "-x",
    "Name",
]


def damaged(seeds, rng):
    """A good file with up to three patches, or patches alone, or any bytes."""
    data = rng.choice([rng.choice(seeds), rng.choice(seeds), b"", rng.randbytes(rng.randrange(30))])
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(data))
        pieces = "".join(rng.choices(PIECES, k=rng.randint(0, 6))).encode()
        patch = rng.choice([pieces, rng.randbytes(rng.randint(0, 4))])
        data = data[:start] + patch + data[start + rng.choice([len(patch), 0, 1, 9, 10**6]) :]
    return data


def check_read_or_refused(read, data):
    """A result is right, and so is a BlottoError that does not repeat the exception behind it."""
    print(data[:2000])  # Shown on a failure, where the last line is the culprit.
    try:
        assert read(data)
    except BlottoError as error:
        behind = error
        while behind := behind.__context__:
            is_foreign = not isinstance(behind, BlottoError) and " " in str(behind)
            assert not (is_foreign and str(behind) in str(error))


def text(data):
    return data.decode(errors="replace")


def imported(data, battlefields, name="file"):
    return (
        import_entries(read_any(data, name, battlefields), battlefields)
        .roster([4, 3, 2, 1])
        .population
    )


def resumed(data):
    state = parse_checkpoint(data, "file")
    return Evolution(state.game, state.settings, state.field).after(state.generation)


def reopened(data):
    saved = parse_workspace(data, "file")
    assert parse_workspace(format_workspace(saved), "file") == saved
    return saved


IN, OUTPUT = ((CASES / "handout_1" / name).read_bytes() for name in ("a.in", "expected"))
CSV = b"4,2,2,2,0.25\n5,5,0,0,0.75\n"
SHEETS = [
    IN,
    OUTPUT,
    CSV,
    b'{"allocations": [[4, 2, 2, 2], [5, 5, 0, 0]], "weights": [3, 1]}',
    b"a,b,c,d,probability\n" + CSV,
    *(p.read_bytes() for p in sorted((CASES / "class_exports").glob("*.[cm]*"))),
    joined(TABLE).encode(),
    *(p.read_bytes() for p in sorted((CASES / "sheets").iterdir())),
]
WORKSPACE, CHECKPOINT = (
    (FIXTURES / f"{kind}_v1.json").read_bytes() for kind in ("workspace", "checkpoint")
)
RESULTS = (FIXTURES / "results_v1.txt").read_bytes()[:330].rpartition(b"\ninput")[0] + b"\nend"
READERS = {
    "strategy": (lambda data: parse_entry(data, "file"), [IN]),
    "population": (lambda data: parse_population(data, "file"), [OUTPUT]),
    "equilibrium": (lambda data: parse_equilibrium(data, "file"), [CSV]),
    "pasted strategy": (
        lambda data: parse_one_strategy(text(data), "file", GAME),
        [IN, CSV, OUTPUT],
    ),
    "command": (lambda data: parse_typed_command(text(data)), [b"./BlottoGA 4 3 'a b.in' -x 2 -o"]),
    "output": (
        lambda data: check_output(case_run("handout_1"), parse_transcript(data, "file", 4)),
        [OUTPUT],
    ),
    "children": (lambda data: parse_children(data, "file", GAME), [OUTPUT, IN]),
    "results": (lambda data: parse_results(data, "file").report(), [RESULTS]),
    "points": (lambda data: parse_points(data, "file", ASSIGNMENT), [b"part,points\norder,2.5\n"]),
    "sheet": (lambda data: imported(data, 4), SHEETS),
    "sheet unaided": (lambda data: imported(data, None), SHEETS),
    "sheet named .in": (lambda data: imported(data, None, "file.in"), SHEETS),
    "archive": (lambda data: imported(data, 4), [xlsx(TABLE), xls(TABLE), zipped({"a.in": IN})]),
    "workspace": (reopened, [WORKSPACE]),
    "link": (
        lambda data: parse_link(text(data)),
        [(FIXTURES / "link_v1.txt").read_bytes().strip()],
    ),
    "packed link": (
        lambda data: parse_link(urlsafe_b64encode(zlib.compress(data)).decode()),
        [WORKSPACE],
    ),
    "checkpoint": (resumed, [CHECKPOINT]),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", READERS)
def test_any_bytes(name):
    read, seeds = READERS[name]
    assert read(seeds[0])
    rng = random.Random(name)
    for _ in range(60 if name in ("output", "archive", "results") else 400):
        check_read_or_refused(read, damaged(seeds, rng))


@pytest.mark.parametrize("name", READERS)
def test_what_makes_a_library_fail_is_told_in_our_words(name):
    read, (seed, *_) = READERS[name]
    long_cell, deep = b'a,1,"' + b"x" * 140_000, b'{"a":' * 5_000
    for data in (b"\xe9\x81" + seed, seed[: len(seed) // 2], long_cell, deep, b"PK\x03\x04", b"[]"):
        check_read_or_refused(read, data)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"units"', b'"unit"', "'population' has the unknown key 'unit'"),
        (b'"format"', b'"form"', "the file lacks the key 'format'"),
        (b"[", b'["x", ', "'population.values[0]' holds a value that is not allowed"),
        (b"{", b"{,", "stops being valid JSON at line 1, column 2"),
        (b"{", b"{\xe9", "cannot be read as JSON"),
    ],
)
def test_damage_in_our_json_is_located(old, new, cause):
    with pytest.raises(BlottoError, match=re.escape(cause)):
        parse_workspace(WORKSPACE.replace(old, new, 1), "file")


@pytest.mark.parametrize(
    ("read", "seed"),
    [(reopened, WORKSPACE), (resumed, CHECKPOINT)],
    ids=["workspace", "checkpoint"],
)
def test_any_value_in_any_place_of_our_json(read, seed):
    values = [None, -1, 0, 1.5, 10**30, 1e308, 5e-324, "", "\ud800", [], {}, [[]], True]
    rng = random.Random(0)
    for _ in range(400):
        document = holder = json.loads(seed)
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], dict | list) or not holder[key] or rng.random() < 0.2:
                break
            holder = holder[key]
        holder[key] = rng.choice(values)
        check_read_or_refused(read, json.dumps(document).encode())
