"""What course sites deliver, and the gradebooks that go back to them."""

import csv
import io
import shutil
import sys
import tarfile

import pytest

from blotto_check.grading.downloads import find_submissions
from blotto_check.grading.sheets import Adjustment, parse_adjustments, parse_gradebook
from blotto_check.grading.submissions import Submission, copy_project
from blotto_core import BlottoError
from blotto_core.formats.exports import zipped
from tests.programs import write_submission


def tarred(files):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return data.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def projects(source, scratch):
    """For each student, their id, whether they were late, and the files that would be built."""
    scratch.mkdir()
    found, others = find_submissions(source, scratch, scratch / "out")
    assert others == []
    assert not any(each.renamed for each in found)
    seen = {}
    for number, each in enumerate(found):
        try:
            project = copy_project(each, scratch / f"copy {number}", "BlottoGA").folder
            files = {path.name: path.read_text() for path in project.iterdir() if path.is_file()}
        except BlottoError as error:
            files = str(error).partition(".")[0]
        seen[each.student] = (each.id, each.late, files)
    return seen


WORK, NOTHING = {"Makefile": "BlottoGA", "ga.c": "new"}, "it holds no files"
METADATA = """---
submission_9:
  :submitters:
  - :name: Ada L
    :sid: '007'
    :email: ada@example.edu
submission_10:
  :submitters:
  - :name: Ada L
    :sid: '007'
    :email: ada@example.edu
  - :name: Zoë
    :sid:
    :email: zoe@example.edu
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: 2026-03-01 10:00:00.000000000 Z
"""
SITES = {
    "canvas": (
        {
            "lovelaceada_11_901_Makefile-1": "BlottoGA",
            "lovelaceada_11_800_ga.c": "old",
            "lovelaceada_11_902_ga-2.c": "new",
            "libo_LATE_12_903_hw_3-1.zip": zipped(WORK),
            "libo_13_904_hw.tar-1.gz": tarred({f"../hw/{k}": v for k, v in WORK.items()}),
            "cy_14_905_Makefile": "part-1.o",
            "cy_14_906_part-1.c": "",
            "dee_15_link.html": "",
            "LATE_anon_x7Yz_907_hw.zip": zipped(WORK),
        },
        {
            "anon_x7Yz": ("x7Yz", True, WORK),
            "cy": ("14", False, {"Makefile": "part-1.o", "part-1.c": ""}),
            "dee": ("15", False, NOTHING),
            "libo (12)": ("12", True, WORK),
            "libo (13)": ("13", False, WORK),
            "lovelaceada": ("11", False, WORK),
        },
    ),
    "moodle": (
        {
            "Ada L_21_assignsubmission_file/hw.tar.gz": tarred(WORK),
            "Ada L_21_assignsubmission_onlinetext/onlinetext.html": "",
            "Bo_22_assignsubmission_onlinetext/onlinetext.html": "",
        },
        {"Ada L": ("21", False, WORK), "Bo": ("22", False, NOTHING)},
    ),
    "moodle without folders": (
        {f"Zoë_23_assignsubmission_file_{name}": text for name, text in WORK.items()},
        {"Zoë": ("23", False, WORK)},
    ),
    "blackboard": (
        {
            "HW_3_s_ada_attempt_2026-03-01-09-00-00_old.c": "old",
            "HW_3_s_ada_attempt_2026-03-02-08-00-00.txt": "Name: Ada L (s_ada)\r\n",
            **{f"HW_3_s_ada_attempt_2026-03-02-08-00-00_{k}": v for k, v in WORK.items()},
            "HW_3_s_bo_attempt_2026-03-01-09-00-00_my_hw.zip": zipped(WORK),
        },
        {"Ada L": ("s_ada", False, WORK), "s_bo": ("s_bo", False, WORK)},
    ),
    "gradescope": (
        {
            "assignment_5_export/submission_metadata.yml": METADATA,
            "assignment_5_export/submission_9/ga.c": "old",
            **{f"assignment_5_export/submission_10/{k}": v for k, v in WORK.items()},
        },
        {"Ada L": ("007", False, WORK), "Zoë": ("zoe@example.edu", False, WORK)},
    ),
    "github classroom": (
        {
            **{f"ga-submissions/ga-ada/src/{k}": v for k, v in WORK.items()},
            "ga-submissions/ga-ada/tests/Makefile": "BlottoGA",
            "ga-submissions/ga-ada/README.md": "",
            "ga-submissions/ga-bo/v1/Makefile": "",
            "ga-submissions/ga-bo/v2/Makefile": "",
        },
        {
            "ga-ada": ("ga-ada", False, WORK),
            "ga-bo": (
                "ga-bo",
                False,
                "v1 and v2 each hold a makefile, and we cannot tell which to use",
            ),
        },
    ),
    "names that only look like canvas's": (
        {"hw_3_2026_ada.zip": zipped(WORK), "hw_3_2026_bo.tar.gz": tarred(WORK)},
        {name: (name, False, WORK) for name in ("hw_3_2026_ada", "hw_3_2026_bo")},
    ),
    "one student": (
        {"ada/tests/a.in": "", **{f"ada/src/{k}": v for k, v in WORK.items()}},
        {"ada": ("ada", False, WORK)},
    ),
}


@pytest.mark.parametrize("site", SITES)
def test_a_download_gives_each_students_latest_work(site, tmp_path):
    files, expected = SITES[site]
    folder = write(tmp_path / "download", files)
    assert projects(folder, tmp_path / "from a folder") == expected
    shutil.make_archive(tmp_path / "all", "zip", folder)
    assert projects(tmp_path / "all.zip", tmp_path / "from a zip") == expected


CANVAS = """Student,ID,SIS User ID,Section,Quiz (7),BlottoGA (8),Final Score
,,,,Manual Posting,,
    Points Possible,,,,5.00,20.00,(read only)
"L, Zoë",11,007,A,-1,,50
"B, Bo",12,008,A,EX,,0
"C, Cy",13,009,A,4.50,3.00,0
"""
MOODLE = """Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 21,Ada L,Submitted,,40.00,-,"Good, but
slow"
Participant 22,Bo,No submission,,40.00,-,
"""
GERMAN = """ID;Vollständiger Name;ID-Nummer;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)
Teilnehmer/in21;Ada L;5;;40,00;-
"""


def rows(text, separator=","):
    return list(csv.reader(io.StringIO(text), delimiter=separator))


@pytest.mark.parametrize(
    ("text", "separator", "mark"), [(MOODLE, ",", "25.2"), (GERMAN, ";", "25,2")], ids=["en", "de"]
)
def test_moodles_worksheet_is_filled_in(text, separator, mark):
    expected = rows(text, separator)
    expected[1][3] = mark
    filled = parse_gradebook(text.encode("utf-8-sig"), "sheet").filled({"21": 63})
    assert rows(filled.decode("utf-8-sig"), separator) == expected


@pytest.mark.parametrize(
    ("text", "title", "cause"),
    [
        (CANVAS, None, r"--column with one of these titles: 'Quiz \(7\)' and 'BlottoGA"),
        (CANVAS, "Final Score", "--column with one of these"),
        (CANVAS.replace("20.00", "0"), "BlottoGA", "worth 0 points"),
        (CANVAS.replace('"B, Bo"', "B, Bo"), "BlottoGA", "row 5 has more cells"),
        (CANVAS.replace("20.00", "n/a"), "BlottoGA", "'n/a' is not a number"),
        (MOODLE.replace("40.00", "Pass"), None, "no Maximum Grade"),
        ("name,mark\nada,5\n", None, "expected the CSV file of Canvas"),
    ],
    ids=["no title", "a total", "no points", "shifted", "bad points", "a scale", "neither"],
)
def test_a_gradebook_is_not_guessed_at(text, title, cause):
    with pytest.raises(BlottoError, match=cause):
        parse_gradebook(text, "book", title)


CLASS = [Submission("Ada L", None, "11"), Submission("Bo", None, "12")]


def test_adjustments_go_by_name_or_id():
    text = "Student;Points;Reason\r\nada l;-2,5;late, by a day\r\n11;+4;appeal\r\n;;\r\n"
    expected = [Adjustment(-2.5, "late, by a day"), Adjustment(4, "appeal")]
    assert parse_adjustments(text, "file", CLASS) == {"Ada L": expected}
    text = "reason,checked,points,student\nappeal,yes,4,Ada\u00a0L\n"
    assert parse_adjustments(text, "file", CLASS) == {"Ada L": expected[1:]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Cy,5,why", "line 1: 'Cy' is not a student"),
        ("Bo,10%,late", "not a number"),
        ("Bo,5", "a reason"),
        ("Bo,2,5,late", "a reason"),
        ("Bo,500,why", "-100 to 100"),
    ],
)
def test_bad_adjustments_are_refused(text, cause):
    with pytest.raises(BlottoError, match=cause):
        parse_adjustments(text, "file", CLASS)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the builds need make and sh")
def test_from_canvas_and_back(ga, tmp_path, grade_here, few_inputs):
    ga()
    source = write_submission(tmp_path / "source", ["worst-first"])
    files = {
        "work/lzoë_LATE_11_1_Makefile-1": (source / "Makefile").read_text(),
        "work/lzoë_LATE_11_2_ga-1.c": (source / "ga.c").read_text(),
        "work/bbo_12_3_hw.rar": "Rar!",
        "work/stranger_99_text.html": "",
        "book.csv": CANVAS,
        "changes.csv": "11,-12.5,a <b>day</b> late\n",
        "points": "order 1\ndrop 3",
    }
    write(tmp_path, files)
    options = ["--gradebook", "book.csv", "--column", "blottoga", "--points", "points", "work"]
    grade_here("--seed", "5", "--adjustments", "changes.csv", *options)
    grades, done = grade_here("--seed", "5", *options)
    zoe = grades["lzoë"]
    assert [zoe[key] for key in ("total", "id", "late", "review")] == ["62.5", "11", "yes", ""]
    assert (tmp_path / "out" / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    page = (tmp_path / "out" / "feedback" / "lzoë.html").read_text(encoding="utf-8")
    assert "Adjusted by -12.5:</b> a &lt;b&gt;day" in page
    expected = rows(CANVAS)
    expected[3][5], expected[5][5] = "12.5", ""
    assert rows((tmp_path / "out" / "gradebook.csv").read_text(encoding="utf-8-sig")) == expected
    assert done.stdout.decode().splitlines()[-5:] == [
        "Left blank (2):",
        "  B, Bo: needs review",
        "  C, Cy: submitted nothing; the gradebook had 3.00",
        "Graded, but not in the gradebook (1):",
        "  stranger",
    ]
    assert b"students have seen" not in done.stderr
