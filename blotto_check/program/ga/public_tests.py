"""Test cases to hand out: inputs, commands, expected outputs, and a script that runs them."""

from blotto_check.output.diagnosis import printed_by
from blotto_check.output.random_runs import has_ties
from blotto_check.program.ga.inputs import inputs
from blotto_check.program.ga.parts import VALID_PARTS
from blotto_check.program.ga.search import prepared_run
from blotto_core.formats.course_file import format_course
from blotto_core.formats.exports import COURSE_FILE
from blotto_core.rules import PUBLISHED, Course

SCRIPT = "run.sh"
_SCRIPT = """\
#!/bin/sh
# Runs your program on every test, and compares what it prints with expected.txt.
# Usage: sh run.sh ./BlottoGA

program=${1:-./BlottoGA}
case $program in /*) ;; *) program=$PWD/$program ;; esac
if [ ! -f "$program" ] || [ ! -x "$program" ]; then
    echo "$program is not a program. Give the path of your compiled program." >&2
    exit 2
fi
CDPATH= cd -- "$(dirname -- "$0")" || exit 2

passed=0
failed=0

run() {
    read -r _ arguments <command.txt
    "$program" $arguments </dev/null || echo "(exit status $?)"
}

try() {
    # The name comes first, so that you can see which test a program hangs on.
    printf '%s: ' "$1"
    if differences=$(cd "./$1" && run | diff expected.txt -); then
        passed=$((passed + 1))
        echo passed
    else
        failed=$((failed + 1))
        echo "FAILED. Lines with < are expected, and lines with > are yours."
        printf '%s\\n' "$differences" | head -n 20
    fi
}

@TRIES@

echo "$passed passed, $failed failed."
[ "$failed" -eq 0 ]
"""


def public_test_files(course: Course = PUBLISHED, seed: int = 0) -> dict[str, str]:
    """Texts by their file names. They are the check's valid inputs that have one right output."""
    files = {} if course == PUBLISHED else {COURSE_FILE: format_course(course)}
    tries: list[str] = []
    for test_input in (each for each in inputs(seed, course) if each.part in VALID_PARTS):
        if not has_ties(prepared := prepared_run(test_input, course)):
            folder = f"{len(tries) + 1:03}-{test_input.part}"
            tries.append(f"try {folder}")
            own = test_input.all_files | {
                "command.txt": test_input.command("BlottoGA") + "\n",
                "expected.txt": printed_by(prepared, prepared.correct) or "",
            }
            files |= {f"{folder}/{name}": text for name, text in own.items()}
    return {SCRIPT: _SCRIPT.replace("@TRIES@", "\n".join(tries))} | files
