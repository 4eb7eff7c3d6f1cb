"""The published site. Python takes long to start, so most tests share one page and one game."""

import io
import re
import zipfile
from contextlib import contextmanager
from functools import partial

import pytest
from playwright.sync_api import expect

from blotto_check.mistakes import BY_ID
from blotto_check.practice import make_problem
from blotto_check.program.kit import parse_results
from blotto_check.report.as_text import report_text
from blotto_core.workspace.document import Document, Workspace
from blotto_core.workspace.lesson import Lesson, Slide
from blotto_core.workspace.saved_file import format_workspace
from tests import course_site, driver, naive
from tests.programs import need
from tests.support import (
    CASES,
    HOSTILE_NAMES,
    ROOT,
    case_arguments,
    case_output,
    case_run,
    command,
    naive_steps,
    student_output,
)
from tests.ui.screen import eventually

CASE = CASES / "handout_2"
ARGUMENTS, RUN = case_arguments("handout_2"), case_run("handout_2")
TITLE, QUESTION = HOSTILE_NAMES[3], HOSTILE_NAMES[2]
STARTING = 90_000
PHONE, LAPTOP = 390, 1280
ONCE_DRAWN = """new Promise((resolve) => setTimeout(resolve, 20000) && setInterval(() => {
  const isDone = "ready" in document.body.dataset && document.querySelector("#heatmap .xtick");
  if (isDone) resolve(document.querySelector("#printed pre").textContent);
}, 100))"""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    need("npm")
    root = tmp_path_factory.mktemp("www")
    slides = Slide(QUESTION, "sum", answer="It is 7/12."), Slide("The end")
    document = Document(case_run("handout_1")).with_new_lesson(Lesson(TITLE, slides))
    (root / "lesson.json").write_bytes(format_workspace(Workspace(document)))
    folder = course_site.publish(root, root / "lesson.json")
    with course_site.serving(root) as server:
        server.folder = folder
        yield server


@contextmanager
def visiting(browser, site):
    """A page that meets no error, and only ever asks for the site's own files."""
    page, faults = driver.new_page(browser), []
    page.add_init_script(driver.UNPAINTED)
    page.on("pageerror", faults.append)
    page.on("console", lambda said: said.type == "error" and faults.append(said.text))
    page.context.on("request", lambda asked: faults.extend(unexpected(asked, site)))
    yield page
    page.context.close()
    assert faults == []


def unexpected(request, site):
    is_own = request.method == "GET" and request.url.startswith((site.url, "file:", "blob:"))
    return [] if is_own else [request.url]


@pytest.fixture(scope="session")
def shared_tab(browser, site):
    with visiting(browser, site) as page:
        yield page


@pytest.fixture
def started(shared_tab, site):
    """The one tab, with Python running. It is opened again only if it has to be."""
    if not (site.sends_python.is_set() and shared_tab.url.startswith(site.url)):
        site.sends_python.set()
        shared_tab.goto(site.url)
    shared_tab.wait_for_selector(course_site.READY, timeout=STARTING)
    return shared_tab


def fits(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    return page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.fixture
def student(started, request):
    """On a phone, unless it is given a width. What the test leaves must fit either screen."""
    started.set_viewport_size({"width": getattr(request, "param", PHONE), "height": 720})
    yield started
    for width in PHONE, LAPTOP:
        eventually(partial(fits, started, width))
    assert started.title() == "Blotto Lab"


def go(page, view):
    page.get_by_role("link", name=view, exact=True).click()
    expect(page.locator("nav [aria-current=true]")).to_have_text(view)


def press(page, label):
    page.get_by_role("button", name=label).first.click()


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_label(label).press("Enter")


def load_the_case(page):
    go(page, "Run")
    page.set_input_files("[type=file]", sorted(CASE.glob("*.in")))
    enter(page, "Paste a command", f"$ ./BlottoGA {' '.join(ARGUMENTS)} > out.txt")


def saved(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def assert_same_words(page, printed):
    """Each paragraph, heading and cell of the report is in the command's text."""

    def squeezed(text):
        return re.sub(r"\W", "", text).lower()

    shown = page.locator("#report .report :is(p, h2, pre, .parts td:first-child)")
    assert shown.count() > 4
    assert [t for t in shown.all_text_contents() if squeezed(t) not in squeezed(printed)] == []


def test_work_done_during_a_slow_start_outlasts_a_refresh(shared_tab, site):
    page, late = shared_tab, "1" + " 0" * 9 + " 25\n"
    site.sends_python.clear()
    page.goto("about:blank")
    page.goto(f"{site.url}#check")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_label("One output").check()
    for name, data in ("a.in", (CASE / "a.in").read_bytes()), ("late.in", late.encode()):
        file = {"name": name, "mimeType": "text/plain", "buffer": data}
        page.set_input_files("[type=file]", file)
    enter(page, "Paste a command", " ".join([*ARGUMENTS[:10], "late.in", "a.in"]))
    population = [{(0,) * 9 + (25,): 1}, naive_steps(RUN)[0][0]]
    page.get_by_label("Your output").fill(naive.printed(population))
    page.reload()
    site.sends_python.set()
    expect(page.locator("#command_in_force")).to_contain_text("late.in a.in", timeout=STARTING)
    expect(page.locator("#report .verdict")).to_contain_text("Match")


@pytest.mark.parametrize("student", [LAPTOP, PHONE], indirect=True)
def test_battle(student):
    go(student, "Battle")
    for name, units in ("Castle", 4), ("Harbour", 2), ("Bridge", 5), ("Mill", 0):
        student.get_by_role("spinbutton", name=name).fill(str(units))
    expect(student.locator("#first_battle")).to_contain_text("That is 1 unit too many.")
    student.get_by_role("spinbutton", name="Castle").fill("3")
    expect(student.locator("#first_battle")).to_contain_text("A win for you, by 7.5 points to 2.5.")

    load_the_case(student)
    press(student, "First")
    go(student, "Battle")
    expect(student.locator("#heatmap")).to_contain_text("4 · e")
    cells = student.locator("#heatmap .nsewdrag")
    box, row = cells.bounding_box(), 2 + (student.viewport_size["width"] > PHONE)
    cells.click(
        position={"x": box["width"] * 0.3, "y": box["height"] * (row + 0.5) / 5}, force=True
    )
    start = naive_steps(RUN)[0]
    wins = naive.expected(RUN.game.values, start[row], start[1])
    expect(student.locator("#sum > p")).to_contain_text(f"of {'abcde'[row]} against b = {wins}")
    student.get_by_label("Column").select_option(label="0 · a")
    wins = naive.expected(RUN.game.values, start[row], start[0])
    expect(student.locator("#sum svg")).to_contain_text(f"pairs = {wins}")


def test_run(student):
    load_the_case(student)
    expect(student.locator("#narration")).to_contain_text("Step 7 of 7")
    text = saved(student, student.get_by_role("button", name="Download the text"))
    assert text == command("BlottoGA", *ARGUMENTS, cwd=CASE).stdout
    press(student, "First")
    for number, population in enumerate(naive_steps(RUN)[:4]):
        if number:
            student.keyboard.press("ArrowRight")
        expect(student.locator("#narration")).to_contain_text(f"Step {number} of 7")
        assert student.locator("#printed pre").text_content() == naive.printed(population)
        drawn = student.evaluate("document.querySelector('#heatmap .chart').data[0].z[0]")
        wins = [naive.expected(RUN.game.values, population[0], each) for each in population]
        assert drawn == pytest.approx(wins, abs=1e-6)
    expect(student.locator("#fitness .chart")).to_contain_text("win rate")
    chart, legend = (student.locator(f"#fitness .{each}") for each in ("chart", "legend"))
    eventually(lambda: legend.bounding_box()["y"] >= chart.bounding_box()["y"] - 1)
    births = student.get_by_role("combobox", name="Birth")
    last = births.locator("option").nth(2).text_content()
    births.select_option(label=last)
    expect(student.locator("#births svg")).to_contain_text(f"Parent B: {last[-1]}")

    values = range(1, 11)
    enter(student, "Values", "1-10")
    enter(student, "Operations", "-o -d 2")
    press(student, "Last")
    end = naive.run(values, naive_steps(RUN)[0], [("-o", 0), ("-d", 2)])
    expect(student.locator("#printed pre")).to_have_text(naive.printed(end))
    enter(student, "Operations", "-o -q")
    expect(student.locator("#notices")).to_contain_text("operation 2: '-q' is not an operation")


def test_check_one_output(student):
    load_the_case(student)
    go(student, "Check")
    student.get_by_label("One output").check()
    student.set_input_files("[type=file]", CASE / "expected")
    expect(student.get_by_label("Your output")).to_have_value(case_output("handout_2"))
    expect(student.locator("#report .verdict")).to_contain_text("Match")
    output = student_output(RUN, "copies-parents")
    student.get_by_label("Your output").fill(output)
    press(student, "Check")
    expect(student.locator("#report")).to_contain_text(BY_ID["copies-parents"].does)
    words = "check", "--output", "-", "--", *ARGUMENTS
    printed = command("blotto-lab", *words, cwd=CASE, stdin=output.encode()).stdout.decode()
    assert_same_words(student, printed)


def test_check_a_kits_results(student):
    go(student, "Check")
    results = ROOT / "tests/fixtures/results_v1.txt"
    student.set_input_files("[type=file]", results)
    for mistake in "last-line-dropped", "worst-first":
        expect(student.locator("#report .parts")).to_contain_text(mistake)
    assert_same_words(student, report_text(parse_results(results.read_bytes(), "").report()))
    failing = saved(student, student.get_by_role("link", name="Download the failing inputs"))
    assert "command.txt" in zipfile.ZipFile(io.BytesIO(failing)).namelist()
    kit = saved(student, student.get_by_role("link", name="the kit", exact=True))
    assert "blotto-kit/run.sh" in zipfile.ZipFile(io.BytesIO(kit)).namelist()
    tests = saved(student, student.get_by_role("link", name="the public tests"))
    assert "blotto-tests/run.sh" in zipfile.ZipFile(io.BytesIO(tests)).namelist()


def test_check_two_children(student):
    go(student, "Check")
    student.get_by_label("Two children").check()
    first, second = "1 0 2\n2 1 1\n", "3 0 2\n4 2 0\n"
    student.locator("[name=first-parent]").fill(first)
    student.locator("[name=second-parent]").fill(second)
    for children, said in (
        (f"{first}\n{second}", BY_ID["copies-parents"].does),
        ("1 0 2\n4 2 0\n\n3 0 2\n2 1 1", "Your children are right."),
    ):
        student.locator("[name=children]").fill(children)
        press(student, "Check")
        expect(student.locator("#report")).to_contain_text(said)


@pytest.mark.parametrize("seed", [1280, 390])
def test_practice(student, seed):
    go(student, "Practice")
    enter(student, "Seed", str(seed))
    student.wait_for_selector(course_site.READY)
    for number, kind in enumerate(["battle", "wins", "children", "run", "response"]):
        # The browser's Python must make the same problem as the dashboard's.
        problem, article = make_problem(kind, seed), student.locator("article").nth(number)
        expect(article).to_contain_text(problem.section.blocks[0])
        article.get_by_label("Your answer").fill(problem.answer_text)
        press(article, "Mark my answer")
        expect(article.locator(".verdict")).to_have_text("✓ Right.")
    article = student.locator("article").nth(3)
    article.get_by_label("Your answer").fill(
        student_output(make_problem("run", seed).run, "drop-ignored")
    )
    expect(article.locator("svg")).to_have_count(0)
    press(article, "Worked solution")
    expect(article.locator(".verdict")).to_contain_text(BY_ID["drop-ignored"].does)
    expect(article.locator("svg")).to_have_count(4)
    is_cut = "(all) => all.some((each) => each.scrollHeight > each.clientHeight + 1)"
    assert not student.locator("article pre").evaluate_all(is_cut)


def test_lessons(student):
    go(student, "Lessons")
    expect(student.locator("#lesson option").first).to_have_text(TITLE)
    expect(student.locator("#sentence")).to_have_text(QUESTION)
    press(student, "Next")
    expect(student.locator("#sentence")).to_contain_text("It is 7/12.")
    expect(student.locator("#slide svg")).to_contain_text("7/12")
    student.get_by_label("Lesson").select_option(label="Why crossover alone stalls")
    expect(student.locator("#slide-number")).to_contain_text("1 of")
    press(student, "Next")
    expect(student.locator("#slide .chart")).to_contain_text("distinct allocations")


def test_firefox(fox, site):
    site.sends_python.set()
    fox.visit(f"{site.url}#run")
    fox.evaluate("""const list = document.querySelector("[name=example]");
        list.value = "Handout, second example";
        for (const kind of ["input", "change"])
            list.dispatchEvent(new Event(kind, { bubbles: true }));
        document.querySelector("button[name=step]:last-of-type").click()""")
    texts = (fox.evaluate(ONCE_DRAWN) for _ in range(6))
    assert next(filter(None, texts), None) == case_output("handout_2")


def test_a_check_can_be_cancelled_and_its_work_outlasts_a_refresh(started, site):
    page = started
    load_the_case(page)
    go(page, "Check")
    page.get_by_label("One output").check()
    page.get_by_label("Your output").fill(case_output("handout_2"))
    press(page, "Check")
    expect(page.locator("#report .verdict")).to_contain_text("Match")
    # Cancel starts a new Python, and the refresh another. Only that one is needed.
    site.sends_python.clear()
    enter(page, "Operations", "-o -x 3 -o -d 6 " * 2_000)
    press(page, "Cancel")
    expect(page.locator("#report")).to_have_text("Cancelled.")
    page.reload()
    expect(page.get_by_label("Your output")).to_have_value(re.compile("^INDIVIDUAL 0"))
    site.sends_python.set()
    enter(page, "Operations", " ".join(ARGUMENTS[ARGUMENTS.index("-o") :]))
    # The last report is kept across a refresh, so only another one shows that Python answers.
    page.get_by_label("Your output").fill(student_output(RUN, "copies-parents"))
    press(page, "Check")
    expect(page.locator("#report")).to_contain_text(BY_ID["copies-parents"].does, timeout=STARTING)


def test_opened_as_a_file_it_says_what_to_do(browser, site):
    with visiting(browser, site) as page:
        page.goto(f"{(site.folder / 'index.html').as_uri()}#lessons/1/2")
        expect(page.get_by_text("python -m http.server")).to_be_visible()
        expect(page.locator("#sentence")).to_contain_text("It is 7/12.")
        # Python never starts here, so this was drawn in advance.
        go(page, "Battle")
        expect(page.locator("#first_battle svg")).to_contain_text("5.5")
