"""Running a command under Linux's caps on memory and processor time.

Each run is forked from one small process that has already imported the commands.
"""

import importlib
import multiprocessing
import os
import resource
import sys
from subprocess import CompletedProcess

_MODULES = {
    "BlottoGA": "blotto_cli.blotto_ga",
    "Blotto": "blotto_cli.blotto",
    "blotto-lab": "blotto_cli.blotto_lab",
}
_SECONDS = 20
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["pytest", *_MODULES.values(), "blotto_cli.rank"])


def _run(folder, words, megabytes):
    os.chdir(folder)
    for stream in (1, 2):
        os.dup2(os.open(f"stream{stream}", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), stream)
    resource.setrlimit(resource.RLIMIT_CPU, (_SECONDS,) * 2)
    resource.setrlimit(resource.RLIMIT_AS, (megabytes * 1_024_000,) * 2)
    sys.exit(importlib.import_module(_MODULES[words[0]]).main(words[1:]))


def run_capped(folder, words, megabytes):
    process = _CONTEXT.Process(target=_run, args=(folder, list(map(str, words)), megabytes))
    process.start()
    process.join()
    streams = ((folder / f"stream{stream}").read_text() for stream in (1, 2))
    return CompletedProcess(words, process.exitcode, *streams)
