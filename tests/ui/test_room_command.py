"""`blotto-lab room` as a process, and the addresses that it finds."""

import errno
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest

from blotto_cli import blotto_lab
from blotto_core import BlottoError, Strategy
from blotto_ui.room.players import find_phone_player, round_result
from blotto_ui.room.rooms import admit_host, hosted_rooms
from blotto_ui.room.rules import RoundStage
from blotto_ui.room.server import join_address, parse_address, reachable_addresses
from blotto_ui.state.store import FILE_NAME, Store
from blotto_ui.state.visitor import Visitor
from tests import driver
from tests.phones import Phone, RoomServer
from tests.support import ROOT, A
from tests.ui.screen import eventually

GAME_FLAGS = ("--values", "4,3,2,1", "--units", "10")


def listeners(server):
    connections = psutil.Process(server.process.pid).net_connections()
    return {tuple(each.laddr) for each in connections if each.status == psutil.CONN_LISTEN}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_a_killed_room_comes_back_however_the_server_is_started(tmp_path):
    port = driver.free_port()
    with RoomServer(*GAME_FLAGS, "--port", "{port}", "--join-port", port) as server:
        assert listeners(server) == {("127.0.0.1", server.port), ("0.0.0.0", port)}
        phone, code, first_link = server.phone(), server.code, urlsplit(server.host_link).path
        assert phone.send("Ana", (4, 3, 2, 1)).status == 303

        server.kill()
        server.words = [*server.words[:2], "--code", code.lower(), "--host", "127.0.0.1"]
        opened = tmp_path / "opened"
        server.env["BROWSER"] = f"sh -c 'echo $0 > {opened}' %s"
        server.start()
        eventually(lambda: opened.exists() and opened.read_text() == f"{server.host_link}\n")
        assert (
            f"Resumed room {code}: 10 units on values 4 3 2 1, round 1, 1 player" in server.printed
        )
        assert listeners(server) == {("127.0.0.1", port)}
        assert "Your entry is in: 4 3 2 1" in phone.get().text
        assert phone.get("/_stcore/health").status == 200
        assert phone.get(first_link).headers["location"] == f"/room?room={code}"
        assert phone.get(f"/host/{code}").status == 404

        server.kill()
        server.words = [*driver.dashboard_words()[:2], str(server.port), "--no-browser"]
        driver.Server.start(server)
        assert listeners(server) == {("127.0.0.1", server.port)}
        phone.port = server.port
        assert "Your entry is in: 4 3 2 1" in phone.get().text
        with ThreadPoolExecutor() as pool:
            news = pool.submit(phone.get, phone.news_path())
            Phone(server.port, code).get()
            phone.get()
            server.process.send_signal(signal.SIGTERM)
            server.process.wait(10)
            assert news.result().status == 204


PHONE_ELSEWHERE = """
import socket, sys, urllib.error, urllib.parse, urllib.request
address, host_link = map(urllib.parse.urlsplit, sys.argv[1:])
ask = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
print(ask(address.geturl(), b"name=Ana&units=4&units=3&units=2&units=1").read().decode())
try:
    ask(address._replace(path=host_link.path).geturl())
except urllib.error.HTTPError as refusal:
    print("host link:", refusal.code)
print("dashboard:", socket.socket().connect_ex((address.hostname, host_link.port)))
"""


@pytest.mark.slow
def test_a_phone_in_another_network_namespace_reaches_only_the_join_pages():
    """Both namespaces are new, and are joined only to each other."""
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        pytest.skip("network namespaces need Linux's unshare, nsenter and ip")
    probe = ["unshare", "-Urn", "ip", "link", "add", "type", "veth"]
    if (tried := subprocess.run(probe, capture_output=True, text=True)).returncode:
        pytest.skip(f"this machine allows no network namespace with a veth: {tried.stderr}")

    with ExitStack() as stack:

        def namespace(*making):
            """Its process id and the words that enter it. It ends when its stdin closes."""
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            holder = stack.enter_context(
                subprocess.Popen([*making, "sh", "-c", "echo; cat"], **pipes)
            )
            holder.stdout.readline()
            return holder.pid, [
                "nsenter",
                "-t",
                str(holder.pid),
                "-U",
                "-n",
                "--preserve-credentials",
            ]

        _, laptop = namespace("unshare", "-Urn")
        phone_id, phone = namespace(*laptop, "unshare", "-n")
        cable = f"ip link add name wifi type veth peer name wifi netns {phone_id}; "
        setup = "ip addr add 192.0.2.{}/24 dev wifi; ip link set wifi up; ip link set lo up"
        subprocess.run([*laptop, "sh", "-ec", cable + setup.format(1)], check=True)
        subprocess.run([*phone, "sh", "-ec", setup.format(2)], check=True)
        server = RoomServer(*GAME_FLAGS)
        server.words = [*laptop, *server.words]
        stack.enter_context(server)
        assert server.address == f"http://192.0.2.1:8601/join/{server.code}"
        words = [*phone, sys.executable, "-c", PHONE_ELSEWHERE, server.address, server.host_link]
        seen = subprocess.run(words, capture_output=True, text=True, check=True, timeout=60).stdout
    assert "Your entry is in: <b>4 3 2 1</b>" in seen
    assert seen.endswith(f"host link: 404\ndashboard: {errno.ECONNREFUSED}\n")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "needs a game"),
        (["--values", "4,0", "--units", "10"], "worth 0"),
        (["--code", "CCCCCC"], "no room has the code"),
        ([*GAME_FLAGS, "--join-port", "70000"], "expected 1 to 65535"),
        ([*GAME_FLAGS, "--join-port", "{taken}"], "is in use"),
        ([*GAME_FLAGS, "--join-port", "9000", "--host", "127.0.0.1"], "one port"),
        ([*GAME_FLAGS, "--data", "{file}"], "would lose the class's entries"),
    ],
)
def test_bad_flags_open_no_room(flags, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("BLOTTO_LAB_DATA", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = [flag.format(taken=taken.getsockname()[1], file=__file__) for flag in flags]
        assert blotto_lab.main(["room", "--no-browser", *words]) == 2
    printed = capsys.readouterr()
    assert (printed.out, cause in printed.err) == ("", True)
    assert Store(tmp_path).read("SELECT * FROM rooms") == []


def test_real_networks_are_offered_first_and_loopback_never(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "en1": "169.254.3.4", "down": "10.0.0.9"}
    cards["wlan0"] = "192.168.1.7"
    listed = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    states = {name: SimpleNamespace(isup=name != "down") for name in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    offered = reachable_addresses("0.0.0.0", 8601, "http://localhost:8501/room")
    assert offered == ["http://192.168.1.7:8601", "http://172.17.0.1:8601"]
    assert reachable_addresses("127.0.0.1", 8501, "http://127.0.0.1:8501/room") == []
    assert reachable_addresses("::1", 1, "https://a.example/room") == ["https://a.example"]
    left_behind = SimpleNamespace(code="C", address="http://10.0.0.9:8601", is_address_typed=False)
    assert join_address(left_behind, offered) == "http://192.168.1.7:8601/join/C"
    assert join_address(left_behind, []) is None


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" Blotto.Example.edu/ ", "https://blotto.example.edu"),
        ("https://a.example:443/join/CDF347", "https://a.example"),
        ("10.1.2.3:8601", "http://10.1.2.3:8601"),
        ("localhost:8601", None),
        ("http://127.0.0.1", None),
        ("javascript:alert(1)", None),
        ("https://a.example/host/key", None),
        ("a.example:99999", None),
    ],
)
def test_typed_addresses(typed, address):
    if address:
        assert parse_address(typed) == address
    else:
        with pytest.raises(BlottoError, match="expected"):
            parse_address(typed)


def test_a_stored_room_opens_whole(tmp_path):
    shutil.copy(ROOT / "tests" / "fixtures" / "store_v2.sqlite3", tmp_path / FILE_NAME)
    store = Store(tmp_path)
    (room,) = hosted_rooms(Visitor(store, "cookie"))
    assert (room.code, room.round, room.stage, room.port) == ("CDF347", 2, RoundStage.OPEN, 8601)
    assert (room.game.values, room.game.names[0], room.hides_names) == ((4, 3, 2, 1), "Ohio", True)
    first = round_result(store, room, 1)
    assert first.roster().names == ["Sam", "Sam (2)", "★ best"]
    assert first.strategies == (Strategy.pure((4, 2, 2, 2)), Strategy.pure((1, 2, 4, 3)), A)
    assert find_phone_player(store, room, "phone 1").allocation == (5, 5, 0, 0)
    assert admit_host(Visitor(store, "another"), "key") == room.code
