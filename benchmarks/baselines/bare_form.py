"""The least that a room could be: a form whose posts go into SQLite. Arguments: port, file."""

import sqlite3
import sys

import uvicorn
from starlette.applications import Starlette
from starlette.responses import HTMLResponse, RedirectResponse
from starlette.routing import Route

store = sqlite3.connect(sys.argv[2], isolation_level=None)
store.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE e (body)")


async def page(request):
    if request.method == "GET":
        return HTMLResponse("<form></form>".ljust(7_000))
    store.execute("INSERT INTO e VALUES (?)", (await request.body(),))
    return RedirectResponse(request.url.path, 303)


app = Starlette(routes=[Route("/{path:path}", page, methods=["GET", "POST"])])
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="error")
