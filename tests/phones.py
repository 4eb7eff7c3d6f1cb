"""A phone without a browser, and the `room` command as a server. All on loopback."""

import html
import http.client
import re
import secrets
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from tests import driver
from tests.support import script
from tests.ui.screen import eventually

FORM = "application/x-www-form-urlencoded"


class Answer(NamedTuple):
    status: int
    html: str
    headers: http.client.HTTPMessage

    @property
    def text(self):
        """What a reader sees."""
        body = re.sub(r"<(style|script|title)>.*?</\1>", "", self.html, flags=re.DOTALL)
        return " ".join(html.unescape(re.sub("<[^>]*>", "", body)).split())

    def boxes(self, name):
        found = re.findall(rf'<input [^>]*name="{name}"[^>]* value="([^"]*)"', self.html)
        return list(map(html.unescape, found))


class Phone:
    def __init__(self, port, code):
        self.port, self.path = port, f"/join/{code}"
        self.cookies = {"blotto_lab_player": secrets.token_hex(16)}

    def request(self, method, path, body=None, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers["cookie"] = "; ".join(map("=".join, self.cookies.items()))
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            for cookie in response.headers.get_all("set-cookie", ()):
                self.cookies.update([cookie.partition(";")[0].split("=", 1)])
            return Answer(response.status, response.read().decode(), response.headers)
        finally:
            connection.close()

    def get(self, path=None):
        return self.request("GET", path or self.path)

    def news_path(self):
        """What the phone's script would ask for, having loaded the page now."""
        seen = re.search('data-version="(.*?)"', self.get().html)[1]
        return f"{self.path}/news?seen={seen}"

    def send(self, name, units, round=None, **headers):
        form = {"name": name, "units": units} | ({"round": round} if round else {})
        return self.request("POST", self.path, urlencode(form, True), content_type=FORM, **headers)


class RoomServer(driver.Server):
    """`blotto-lab room`, with the addresses that it printed when it last started."""

    def __init__(self, *flags, **options):
        super().__init__([script("blotto-lab"), "room", "--no-browser", *flags], **options)

    def start(self):
        self.launch()
        eventually(lambda: re.search("Host link.*\n", self.printed) or self.process.poll())
        assert self.process.poll() is None, "the server stopped"
        self.address, self.host_link = re.findall(r"http\S+/(?:join|host)/\S+", self.printed)
        self.join_port, self.code = urlsplit(self.address).port, self.address.rpartition("/")[2]
        self.join_url = f"http://127.0.0.1:{self.join_port}/join/{self.code}"

    def phone(self):
        return Phone(self.join_port, self.code)
