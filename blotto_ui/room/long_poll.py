"""Telling phones that their page is out of date.

A phone asks, and is answered only once there is news. One watcher reads the store for all of a
room's phones, so a class that waits costs almost nothing, whichever server its host is on.
"""

import asyncio
import time
from collections.abc import Callable

from blotto_ui.room.clerk import in_turn
from blotto_ui.room.rooms import Room, find_room
from blotto_ui.room.rules import RoundStage
from blotto_ui.state.store import Store

_SECONDS_HELD = 25
_SECONDS_A_LOOK = 0.2


def edition(room: Room | None) -> str:
    """Nothing but the close changes it in an open round, when a new page would lose typing."""
    if room is None:
        return "gone"
    return f"{room.round}-{room.revision if room.stage == RoundStage.REVEALED else room.stage}"


class News:
    def __init__(self, store: Callable[[], Store]) -> None:
        self.is_stopping = False
        self._store = store
        self._watchers: dict[tuple[str, str], asyncio.Task[bool]] = {}
        self._wanted_until: dict[tuple[str, str], float] = {}

    async def _watch(self, code: str, seen: str) -> bool:
        try:
            while not self.is_stopping and time.monotonic() < self._wanted_until[code, seen]:
                await asyncio.sleep(_SECONDS_A_LOOK)
                room = await in_turn(lambda: find_room(self._store(), code))
                if edition(room) != seen:
                    return True
            return False
        finally:
            del self._watchers[code, seen], self._wanted_until[code, seen]

    async def has_come(self, room: Room, seen: str) -> bool:
        """True once the room's edition is not `seen`, or False when the phone has waited long."""
        if edition(room) != seen:
            return True
        self._wanted_until[key := (room.code, seen)] = time.monotonic() + _SECONDS_HELD
        if key not in self._watchers:
            self._watchers[key] = asyncio.create_task(self._watch(*key))
        done, _ = await asyncio.wait([self._watchers[key]], timeout=_SECONDS_HELD)
        return any(watcher.result() for watcher in done)
