"""Stock Firefox over WebDriver BiDi, as Playwright drives only a build of its own."""

import json
import shutil
import subprocess
from contextlib import contextmanager, suppress

from websockets.sync.client import connect

from tests.driver import SETTLED, SWITCH_PAGE, UNPAINTED, WATCH_SOCKET, free_port
from tests.ui.screen import eventually

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PAGE_DOWN = "\ue00f"


class Firefox:
    def __init__(self, socket, downloads):
        self.socket, self.downloads = socket, downloads
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]
        viewport = {"width": 1280, "height": 720}
        self.send("browsingContext.setViewport", context=self.context, viewport=viewport)
        for script in WATCH_SOCKET, UNPAINTED:
            self.send("script.addPreloadScript", functionDeclaration=f"() => {script}")

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        answer = json.loads(self.socket.recv(60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def visit(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        options = {
            "target": {"context": self.context},
            "awaitPromise": True,
            "userActivation": True,
        }
        return self.send("script.evaluate", expression=expression, **options)["result"].get("value")

    def settle(self):
        """Wait until the server has answered all that the page sent, and the answer is drawn."""
        self.evaluate(f"({SETTLED})()")

    def switch_to(self, name):
        self.settle()
        self.evaluate(f"({SWITCH_PAGE})('/{name}')")
        self.settle()

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.send("input.performActions", context=self.context, actions=[keyboard])


@contextmanager
def firefox(profile, downloads):
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.viewableInternally.enabledTypes": "",
        # Keeps Firefox from calling home. The tests use an address, not a name.
        "network.dns.disabled": True,
        # Tests are too short for spare processes to pay off, or for optimising most code.
        "dom.ipc.processPrelaunch.enabled": False,
        "dom.ipc.processCount": 1,
        "fission.autostart": False,
        "extensions.webextensions.remote": False,
        "javascript.options.ion": False,
        "javascript.options.wasm_lazy_tiering_level": 2,
    }
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    profile.mkdir()
    (profile / "user.js").write_text("".join(lines))
    port = free_port()
    words = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", str(port)]

    def connected():
        with suppress(OSError):
            address = f"ws://127.0.0.1:{port}/session"
            return connect(address, proxy=None, max_size=None, ping_interval=None)

    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            with eventually(connected) as socket:
                yield Firefox(socket, downloads)
        finally:
            process.terminate()
