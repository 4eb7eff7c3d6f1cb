import os
import subprocess
import sys

import pytest

from blotto_core import format_population
from blotto_core.course_ga.engine import run_operations
from blotto_ui.samples import samples
from tests.support import CASES, case_arguments, case_output, command

OPEN_THE_APP = """
from streamlit.testing.v1 import AppTest
from blotto_ui.paths import SITE
import sys; sys.path.insert(0, str(SITE))  # As `streamlit run app.py` does.
assert (SITE / "app.py").is_file() and (SITE / ".streamlit/config.toml").is_file()
test = AppTest.from_file(str(SITE / "pages/_router.py"), default_timeout=60).run()
print(SITE, len(test.switch_page("step_through.py").run().get("plotly_chart")))
"""


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(wheel, tmp_path):
    target = tmp_path / "installed"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "-t", target]
    subprocess.run([*install, "--no-compile", wheel], check=True, capture_output=True)
    assert not {"app.py", "pages", "tests"} & {path.name for path in target.iterdir()}

    options = {"env": os.environ | {"PYTHONPATH": str(target)}, "text": True}
    words = [target / "bin" / "BlottoGA", *case_arguments("handout_1")]
    printed = subprocess.check_output(words, cwd=CASES / "handout_1", **options)
    assert printed == case_output("handout_1")
    opened = subprocess.check_output([sys.executable, "-c", OPEN_THE_APP], cwd=tmp_path, **options)
    assert opened.strip() == f"{target / 'blotto_ui' / 'site'} 1"


def test_open_refuses_a_bad_run_before_serving():
    done = command("blotto-lab", "open", "--no-browser", "--", "4", "3", "missing.in", "-o")
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"missing.in" in done.stderr


def test_samples_show_what_they_say():
    ends = {
        name: run_operations(sample.run.population, sample.run.operations)
        for name, sample in samples().items()
    }
    assert format_population(ends["handout_1"]) == case_output("handout_1")
    assert format_population(ends["handout_2"]) == case_output("handout_2")
    assert len(set(ends["clones"])) == 1
    cycle = samples()["cycle"].run.population.matrix().tolist()
    assert all(sorted(row) == [0, 0.5, 1] for row in cycle)
