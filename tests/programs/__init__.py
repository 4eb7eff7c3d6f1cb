"""Students' programs, written apart from the product, with faults that can be switched on."""

import random
import subprocess
from pathlib import Path

GA_SOURCE = Path(__file__).with_name("blotto_ga.c")
EQUILIBRIUM_SOURCE = Path(__file__).with_name("blotto.py")

SECOND_WAYS = {
    "adjacent-pairs",
    "file-order",
    "halves",
    "integer-halves",
    "pair-order",
    "split-ignored",
    "weight-replaced",
}


def compile_ga(target):
    """A BlottoGA that takes its faults from the environment variable FAULTS."""
    subprocess.run(["cc", "-g", "-o", target, GA_SOURCE], check=True)
    return target


def write_submission(folder, faults):
    """Source and a makefile that builds it with these faults."""
    folder.mkdir(parents=True)
    (folder / "ga.c").write_bytes(GA_SOURCE.read_bytes())
    recipe = f"""cc -g -DFAULTS='"{",".join(faults)}"' -o BlottoGA ga.c"""
    (folder / "Makefile").write_text(f"BlottoGA: ga.c\n\t{recipe}\n")
    return folder


def combination(seed, mistakes):
    """One to five of the mistakes, each made in any of its ways, and some harmless habits."""
    rng = random.Random(seed)
    chosen = rng.sample(sorted(mistakes), rng.randint(1, 5))
    faults = [
        f"{name}:2" if name in SECOND_WAYS and rng.random() < 0.5 else name for name in chosen
    ]
    return faults, [habit for habit in ("ties-reversed", "plays-itself") if rng.random() < 0.3]
