import doctest
import importlib
import inspect
import re
from ast import literal_eval

import pytest

from blotto_check.mistakes import MISTAKES
from blotto_core.evolve import PRESETS, Settings
from blotto_core.formats.course_file import parse_course
from blotto_core.workspace.saved_file import parse_workspace
from tests import naive
from tests.support import ROOT, A, command

DOCS = ROOT / "docs"
PUBLIC = [
    "blotto_core",
    "blotto_core.solve",
    "blotto_core.evolve",
    "blotto_core.dynamics",
    "blotto_ui.notebook",
]


def text(name):
    return (DOCS / name).read_text(encoding="utf-8")


def test_the_api_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testfile(str(DOCS / "api.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried > 20) == (0, True)


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_is_documented(module):
    described = re.findall(r"`(?:\w+\.)*(\w+)[`(]", re.sub(r"(?s)```.*?```", "", text("api.md")))
    assert set(importlib.import_module(module).__all__) - set(described) == set()


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_has_a_docstring(module):
    public = importlib.import_module(module)
    things = {name: getattr(public, name) for name in public.__all__}
    for name, thing in list(things.items()):
        for member, value in vars(thing).items() if inspect.isclass(thing) else ():
            is_code = inspect.isroutine(value) or isinstance(value, property)
            if is_code and re.search(rf"`(\w+\.)?{member}[`(]", text("api.md")):
                things[f"{name}.{member}"] = value
    # A dataclass with none is given its signature.
    docs = {name: thing.__doc__ for name, thing in things.items() if callable(thing) or "." in name}
    assert [name for name, doc in docs.items() if not doc or doc.startswith(f"{name}(")] == []


def test_every_mistake_is_listed():
    assert [each.id for each in MISTAKES if f"`{each.id}`" not in text("students.md")] == []


def test_the_example_workspace_opens():
    example = re.search(r"```json(.*?)```", text("formats.md"), re.DOTALL)[1]
    assert parse_workspace(example, "formats.md").document.run.strategies == (A,)


def anchors(page):
    """As GitHub makes them of a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *DOCS.glob("*.md")]:
        links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
        for file, anchor in links:
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors(target), (page.name, file, anchor)


def test_the_tutorials_command_prints_what_it_shows():
    folder, line, output = re.search(r"\$ cd (\S+)\n\$ (.*)\n([^`]*)", text("tutorial.md")).groups()
    assert command(*line.split(), cwd=ROOT / folder).stdout.decode() == output


def test_every_allocation_of_the_tutorials_game_can_be_beaten():
    everything = naive.all_allocations(4, 10)
    assert all(any(naive.payoff([4, 3, 2, 1], b, a) == 1 for b in everything) for a in everything)


def test_every_presets_settings_are_listed():
    for name, preset in PRESETS.items():
        cell = re.search(rf"(?m)^\| {name} \| (.*?) \|", text("evolution.md"))[1]
        listed = {key: literal_eval(value) for key, value in re.findall(r"`(\w+)=(.*?)`", cell)}
        assert Settings(**listed) == preset


def test_the_example_course_file_is_read():
    example = re.search(r"```toml(.*?)```", text("rules.md"), re.DOTALL)[1]
    assert parse_course(example, "rules.md").battle.lead == 2


def test_the_architectures_paths_exist():
    paths = re.findall(r"`((?:blotto_\w+|pages|tests)/[\w/.]*)`", text("architecture.md"))
    assert [path for path in paths if not (ROOT / path).exists()] == ["blotto_ui/site"]
