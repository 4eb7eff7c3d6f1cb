"""What `blotto-lab open` loaded. The server runs in its process, and hands each visitor a copy."""

import secrets

from blotto_core.course_ga.engine import Run

LAUNCH = secrets.token_hex(8)

run: Run | None = None
