"""What `blotto-lab` was given. The server runs in its process, and hands each visitor a copy."""

import secrets

from blotto_core.course_ga.engine import Run
from blotto_core.rules import Course

LAUNCH = secrets.token_hex(8)

run: Run | None = None
course: Course | None = None
