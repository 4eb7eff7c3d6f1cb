"""A course file: one year's rules, as TOML. docs/rules.md lists the keys."""

import json
import re
import tomllib
from typing import Any

from blotto_core.errors import BlottoError, error_location, quoted
from blotto_core.formats.text import decode
from blotto_core.rules import PUBLISHED, BattleRules, Course, GaRules, rules_from

_TABLES: dict[str, Any] = {"battle": BattleRules, "ga": GaRules}


def course_from_tables(tables: dict[str, Any]) -> Course:
    """The rules in `battle` and `ga`, each a dictionary of keys and values."""
    found = {}
    for name, table in tables.items():
        if name not in _TABLES or not isinstance(table, dict):
            raise BlottoError(f"found {quoted(name)}; expected only rules under [battle] or [ga]")
        with error_location(f"[{name}]"):
            found[name] = rules_from(_TABLES[name], table)
    course = Course(**found)
    with error_location("[battle]"):
        course.battle.check_fit(course.battle.battlefields or 0)
    return course


def course_tables(course: Course) -> dict[str, Any]:
    """The reverse of `course_from_tables`, with only the rules that are not the published ones."""
    tables = {
        name: dict(pair for pair in vars(rules).items() if pair not in vars(usual).items())
        for name, rules, usual in zip(
            _TABLES, vars(course).values(), vars(PUBLISHED).values(), strict=True
        )
    }
    return {name: table for name, table in tables.items() if table}


def parse_course(data: bytes | str, source: str) -> Course:
    """Refuses a bad key or value by name, and says what is allowed."""
    text = decode(data, source)
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        place = f"{source}, line {line[1] if line else len(text.splitlines())}"
        raise BlottoError(
            f"{place}: this is not TOML; expected [battle] or [ga], and under it lines such as "
            'streak = 3 or ties = "nobody", with each key once'
        ) from None
    with error_location(source):
        return course_from_tables(tables)


def format_course(course: Course) -> str:
    """The course file's text."""
    lines = ["# A Blotto Lab course file. A rule that is not listed is the published one."]
    for name, table in course_tables(course).items():
        lines += [
            "",
            f"[{name}]",
            *(f"{key} = {json.dumps(value)}" for key, value in table.items()),
        ]
    return "\n".join(lines) + "\n"
