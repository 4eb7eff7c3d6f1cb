"""Where the app's files are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
STATIC = PACKAGE / "static"
SITE = PACKAGE / "site" if (PACKAGE / "site").is_dir() else PACKAGE.parent
SAMPLES = SITE / "sample_strategies"
