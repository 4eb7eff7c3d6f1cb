"""A published site on a plain file server, for the browser tests and the benchmark."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support import command

SUB_PATH = "~ada/cs 223/blotto"
READY = "body[data-ready]:not([data-waiting])"


def publish(root, *arguments):
    """Returns the site's folder, which is at SUB_PATH under `root`."""
    done = command("blotto-lab", "publish", "--out", root / SUB_PATH, *arguments)
    assert done.returncode == 0, done.stderr.decode()
    return root / SUB_PATH


class _OldServer(SimpleHTTPRequestHandler):
    """It has never heard of .mjs or, unless it is told, of .wasm."""

    def guess_type(self, path):
        is_known = str(path).endswith(self.server.known)
        return super().guess_type(path) if is_known else "application/octet-stream"

    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.path.endswith(".wasm"):
            self.server.sends_python.wait()
        super().do_GET()


@contextmanager
def serving(root, knows_wasm=False):
    """The server has the site's `url`, and an event to hold Python back."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_OldServer, directory=root)) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/{SUB_PATH.replace(' ', '%20')}/"
        server.known = (".html", ".css", ".js", *[".wasm"] * knows_wasm)
        server.sends_python = threading.Event()
        server.sends_python.set()
        # A browser that leaves cuts its downloads off.
        server.handle_error = lambda *_: None
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.sends_python.set()
            server.shutdown()
