"""A stand-in for a tunnel, on loopback: it allows 200 requests in flight, and can go wrong."""

import asyncio
import re
import threading
from contextlib import suppress

MOST_IN_FLIGHT = 200
_PAGE = b"<!doctype html><html><title>Tunnel</title><main><h1>Not the room</h1></main></html>"


class Tunnel:
    """Set `fault` to a status, for a page of the tunnel's own with that status, or to one of:

    - "silent": requests are swallowed, and nothing is ever answered or closed;
    - "answer lost": requests reach the server, but the connection closes with no answer.
    """

    def __init__(self, behind):
        self.behind, self.fault = behind, None
        self.in_flight = self.refused = 0
        self._tasks = []
        self.failed = []
        """The method of each request that met a fault."""

    async def _answer(self, request, reader):
        if isinstance(status := 429 if self.in_flight > MOST_IN_FLIGHT else self.fault, int):
            self.refused += status == 429
            head = b"HTTP/1.1 %d Tunnel\r\ncontent-type: text/html\r\nconnection: close\r\n\r\n"
            return head % status + _PAGE
        answer = b""
        if self.fault != "silent":
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.behind)
            try:
                to_server.write(request)
                answer = await from_server.read()
            finally:
                to_server.close()
        if self.fault == "silent":
            await reader.read()
        return answer if self.fault is None else b""

    async def _relay(self, reader, writer):
        self._tasks.append(asyncio.current_task())  # The loop keeps only a weak reference.
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"(?i)content-length: (\d+)", head)
            body = await reader.readexactly(int(length[1])) if length else b""
            head = re.sub(rb"(?i)\r\nconnection: [^\r]*", b"", head[:-2])
            if self.fault:
                self.failed.append(head.split()[0].decode())
            self.in_flight += 1
            try:
                writer.write(await self._answer(head + b"connection: close\r\n\r\n" + body, reader))
            finally:
                self.in_flight -= 1
        writer.close()

    async def _serve(self, ready):
        server = await asyncio.start_server(self._relay, "127.0.0.1", 0, backlog=1024)
        self.port, stop = server.sockets[0].getsockname()[1], asyncio.Event()
        self._stop = lambda: server.get_loop().call_soon_threadsafe(stop.set)
        ready.set()
        await stop.wait()
        server.close()

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(ready),))
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *_):
        self._stop()
        self._thread.join()
