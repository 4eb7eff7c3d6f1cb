"""A room on a real listener and store in this process, which is quicker than a whole server."""

import asyncio
import socket
import threading
from contextlib import contextmanager

from blotto_ui.room.host import Host
from blotto_ui.room.players import players_in
from blotto_ui.room.rooms import find_room, open_room
from blotto_ui.room.rules import RoundStage
from blotto_ui.room.server import second_listener
from tests.phones import Phone
from tests.support import GAME


@contextmanager
def listening(routes):
    """Gives the port on which the routes are served."""
    bound, done = socket.create_server(("127.0.0.1", 0), backlog=1024), threading.Event()

    async def serve():
        async with second_listener(routes, bound):
            await asyncio.to_thread(done.wait)

    port, thread = bound.getsockname()[1], threading.Thread(target=asyncio.run, args=(serve(),))
    thread.start()
    try:
        yield port
    finally:
        done.set()
        thread.join()


class Classroom:
    def __init__(self, visitor, port, game=GAME):
        self.visitor, self.store, self.port = visitor, visitor.store, port
        self.code = open_room(visitor, game)

    @property
    def room(self):
        return find_room(self.store, self.code)

    @property
    def host(self):
        return Host(self.visitor, self.room)

    @property
    def names(self):
        return [player.name for player in players_in(self.store, self.code)]

    def phone(self):
        return Phone(self.port, self.code)

    def join(self, entries):
        phones = [self.phone() for _ in entries]
        for phone, entry in zip(phones, entries, strict=True):
            assert phone.send(*entry).status == 303
        return phones

    def reveal(self):
        self.host.move_to(RoundStage.CLOSED)
        self.host.move_to(RoundStage.REVEALED)
