"""A class at once, on loopback. Visitors speak Streamlit's protocol without a browser each, as
thirty browsers would measure this machine's drawing and not the server."""

import asyncio
import re
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.measure import Row
from benchmarks.pages import bare_server
from blotto_core import Game
from blotto_core.course_ga.engine import Run
from blotto_core.course_ga.operations import parse_operations
from blotto_core.roster import Entry
from blotto_ui.cookie import COOKIE
from tests import driver
from tests.support import case_run, link_to

VISITORS, STEPS, PAUSE = 30, 30, 2.0


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    errors: int = 0
    strangers: int = 0
    megabytes: float = 0
    solving: list[bool] = field(default_factory=list)


def connected(url: str) -> connect:
    return connect(
        url.replace("http", "ws") + "/_stcore/stream",
        subprotocols=["streamlit"],
        max_size=None,
        proxy=None,
        # Only a visitor with a cookie is written to disk.
        additional_headers={"Cookie": f"{COOKIE}={secrets.token_hex(16)}"},
    )


def carrying(run: Run) -> str:
    return link_to("", run).removeprefix("?")


async def rerun(
    socket: ClientConnection, tally: Tally, query: str = "", page: str = "", press: str = ""
) -> tuple[str, str]:
    """What the page then shows, and the id of its Next button."""
    request, shown, button = BackMsg(), "", ""
    request.rerun_script.query_string, request.rerun_script.page_name = query, page
    if press:
        request.rerun_script.widget_states.widgets.add(id=press, trigger_value=True)
    await socket.send(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(), 60))
        element = message.delta.new_element
        shown += element.html.body + element.plotly_chart.spec + element.button.label
        button = element.button.id if element.button.label == "Next" else button
        tally.errors += element.HasField("exception")
        if (
            message.HasField("script_finished")
            and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        ):
            return shown, button


async def step_along(url: str, number: int, tally: Tally, named: bool) -> None:
    run = case_run("handout_2")
    entries = tuple(replace(entry, name=f"v{number}v{entry.name}") for entry in run.entries)
    run = Run(run.game, entries, parse_operations(["-o", "-x", "3", "-o", "-d", "6"] * 8))
    page = "step_through" if named else ""
    await asyncio.sleep(PAUSE * number / VISITORS)
    async with connected(url) as socket:
        _, button = await rerun(socket, tally, carrying(run), page)
        for step in range(1, STEPS + 1):
            began = time.perf_counter()
            shown, button = await rerun(socket, tally, page=page, press=button)
            tally.waits.append(time.perf_counter() - began)
            tally.errors += f"Step {step} of" not in shown
            owners = set(re.findall(r"v(\d+)v[a-e]", shown))
            tally.strangers += named and bool(owners - {str(number)} or (step == 1 and not owners))
            await asyncio.sleep(max(0, PAUSE - tally.waits[-1]))


async def keep_solving(url: str, tally: Tally) -> None:
    async with connected(url) as socket:
        for least in range(1, 20):
            entry = Entry("a", (((20, 0, 0, 0, 0, 0), 1.0),))
            run = Run(Game(range(least, least + 6), 20), (entry,))
            shown, _ = await rerun(socket, tally, carrying(run), "equilibrium")
            while "Cancel" in shown:
                await asyncio.sleep(0.5)
                shown, _ = await rerun(socket, tally, page="equilibrium")


async def watch_memory(server: psutil.Process, tally: Tally) -> None:
    while True:
        try:
            family = [server, *server.children()]
            tally.megabytes = max(tally.megabytes, sum(p.memory_info().rss for p in family) / 2**20)
            tally.solving.append(len(family) > 1)
        except psutil.NoSuchProcess:
            pass
        await asyncio.sleep(0.1)


async def lecture(url: str, server: psutil.Process, ours: bool) -> Tally:
    tally = Tally()
    async with connected(url) as lecturer:
        await rerun(lecturer, tally)
    others = [watch_memory(server, tally), *([keep_solving(url, tally)] if ours else [])]
    background = [asyncio.create_task(each) for each in others]
    await asyncio.gather(*(step_along(url, number, tally, ours) for number in range(VISITORS)))
    tally.errors += sum(task.done() and task.exception() is not None for task in background)
    for task in background:
        task.cancel()
    return tally


def rows() -> Iterator[Row]:
    tallies = []
    for server, ours in ((driver.dashboard(), True), (bare_server(), False)):
        with server as (url, process):
            tallies.append(asyncio.run(lecture(url, psutil.Process(process.pid), ours)))
    tally, bare = tallies
    slow, bare_slow = (float(np.quantile(each.waits, 0.95)) for each in tallies)
    work = (
        f"30 visitors, {len(tally.waits)} steps, solving {np.mean(tally.solving):.0%} of the time"
    )
    yield Row(
        work, f"95% within {slow:.3f} s", f"bare page, no solve: {bare_slow:.3f} s", "1 s", slow < 1
    )
    yield Row(
        "peak memory, with solvers",
        f"{tally.megabytes:.0f} MB",
        f"{bare.megabytes:.0f} MB",
        "2 GB",
        tally.megabytes < 2000,
    )
    faults = f"{tally.errors} errors, {tally.strangers} sights of another's work"
    yield Row("faults", faults, f"{bare.errors} errors", "none", not tally.errors + tally.strangers)
