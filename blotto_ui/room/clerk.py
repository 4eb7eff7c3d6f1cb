"""The one thread in which phones' requests use the store, which would block the event loop.

More would only queue for the store's lock and the interpreter's, at a cost. It also means that
the first phone after a reveal scores the round, and the others find that done.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_THREAD = ThreadPoolExecutor(1, "room")


async def in_turn(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREAD, work)
