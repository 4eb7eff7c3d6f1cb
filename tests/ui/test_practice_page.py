import pytest

from blotto_check.mistakes import BY_ID
from blotto_check.practice import make_problem
from blotto_core.formats.course_file import parse_course
from tests import naive, naive_rules
from tests.support import labelled, page_text, student_output
from tests.ui.screen import click


@pytest.fixture
def practice(app):
    click(app("lessons"), "Practice")
    return lambda kind: app("lessons", choices={"practice-kind": kind})


def test_an_answer_is_marked_under_the_courses_rules_and_kept_with_its_problem(tab, practice):
    course = parse_course("[battle]\nlead = 2", "course.toml")
    tab.edit(lambda document: document.with_course(course))
    run = make_problem("wins", 1, course).run
    strategies = (naive.strategy(each.rows) for each in run.entries)
    wins = f"{float(naive_rules.expected(run.game.values, *strategies, {'lead': 2})):.3f}"
    test = labelled(practice("wins").text_input, "Your answer").set_value(wins).run()
    assert "Right." in page_text(test)
    assert "Right." not in page_text(labelled(test.number_input, "Seed").set_value(2).run())
    labelled(test.number_input, "Seed").set_value(1).run()
    assert labelled(practice("wins").text_input, "Your answer").value == wins


def test_a_hint_comes_at_once_and_the_solution_on_request(tab, practice):
    answer = student_output(make_problem("run", 1).run, "worst-first")
    test = labelled(practice("run").text_area, "Your answer").set_value(answer).run()
    assert BY_ID["worst-first"].does in page_text(test)
    assert "The answer" not in page_text(test)
    labelled(test.toggle, "Show the worked solution").set_value(True).run()
    assert "The answer" in page_text(test)
    assert sum("<svg" in each.value for each in test.markdown) == 4
    assert [each.label for each in test.get("download_button")] == ["Sheet to print", "Answer key"]
    assert "Pick one to begin" in page_text(click(test, "All lessons"))
