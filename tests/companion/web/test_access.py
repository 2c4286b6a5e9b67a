"""Who may reach the page, with and without --lan."""

import json
import socket
import ssl

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.support import Server, chromium, doubledice, eventually

START = {"id": "s", "do": "start", "game": "lowly-tale", "players": [{"name": name} for name in ("Ann", "Bo", "Cy")]}


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("private")) as server:
        yield server


@pytest.fixture(scope="module")
def lan(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("lan"), "--lan") as server:
        server.keys = json.loads((server.data / "keys.json").read_text())
        yield server


def browser(server, key=None):
    client = httpx.Client(base_url=server.url, trust_env=False, timeout=60)
    if key:
        assert (
            client.get("/", params={"key": server.keys[key]}, headers={"Accept": "text/html"}).headers["location"]
            == "/"
        )
    return client


def first_screen(server, query="", **options):
    with connect(f"ws://127.0.0.1:{server.port}/api/live{query}", proxy=None, open_timeout=60, **options) as live:
        return json.loads(live.recv(60))


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Host": "other.test"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_web_site_cannot_drive_it(private, headers):
    assert browser(private).post("/api/do", json=START, headers=headers).status_code == 403
    assert private.get("/api/plays") == []


def test_another_web_site_cannot_watch_it(private):
    assert first_screen(private, origin=private.url)["role"] == "host"
    with pytest.raises(InvalidStatus):
        first_screen(private, origin="http://other.test")


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b"[" * 100_000, 400),
        (b'{"id":"x","do":"fly"}', 400),
        (b'{"id":"x","do":"resume","play":1e40}', 400),
        (b" " * 2**21, 413),
    ],
    ids=["broken", "deep", "unknown", "huge number", "large"],
)
def test_a_bad_tap_gets_a_sentence(private, body, status):
    response = browser(private).post("/api/do", content=body)
    assert response.status_code == status and response.json()["error"]
    assert response.json().keys() == {"error", "reason"}
    assert response.json()["reason"] == ("too_much" if status == 413 else "invalid")
    assert "Traceback" not in private.output.read_text()


def test_a_phone_that_drops_off_in_the_middle_of_a_tap_leaves_no_traceback(private):
    with socket.create_connection(("127.0.0.1", private.port), timeout=60) as wire:
        wire.sendall(b"POST /api/do HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n")
        assert b"100 Continue" in wire.recv(100)
    assert private.is_healthy() and private.get("/api/plays") == [] and "Traceback" not in private.output.read_text()


def test_under_lan_everything_but_health_needs_a_key(lan):
    stranger = browser(lan)
    for path in ("/", "/phone", "/api/plays", "/api/network", "/static/icon.svg", "/?key=wrong"):
        assert stranger.get(path).status_code == 401
    assert stranger.post("/api/pixels", json={"faceValue": 3}).status_code == 401
    assert stranger.get("/api/health").status_code == 200
    with pytest.raises(InvalidStatus):
        first_screen(lan)
    assert "refused the login" in doubledice("roll", "5", "--broker", lan.broker).stderr
    assert (
        doubledice("roll", "5", "--broker", f"mqtt://dice:{lan.keys['join']}@127.0.0.1:{lan.mqtt_port}").returncode == 0
    )


def test_the_qr_codes_key_takes_a_seat_but_not_the_table(lan):
    host, guest, rival = browser(lan, "host"), browser(lan, "join"), browser(lan, "join")
    assert guest.post("/api/do?as=table", json=START).status_code == 403
    assert host.post("/api/do", json=START).status_code == 200
    assert guest.post("/api/do?as=phone", json={"id": "1", "do": "sit", "seat": 1}).status_code == 200
    assert rival.post("/api/do?as=phone", json={"id": "2", "do": "sit", "seat": 1}).status_code == 403
    assert lan.keys["host"] not in guest.get("/api/network").text and guest.get("/api/join.svg").status_code == 403
    assert lan.keys["join"] in host.get("/api/network").json()["join_url"]

    def seen_by(client):
        cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in client.cookies.items())}
        with connect(f"ws://127.0.0.1:{lan.port}/api/live?as=table", proxy=None, additional_headers=cookies) as live:
            live.recv(60)
            live.send('{"type":"look","seat":0}')
            return json.loads(live.recv(60))["seat"]

    assert (seen_by(guest), seen_by(rival)) == (1, None)
    assert eventually(lambda: seen_by(host) == 0)


def test_https_has_a_certificate_of_its_own(lan):
    port = browser(lan, "host").get("/api/network").json()["https_url"].rpartition(":")[2]
    trust = ssl.create_default_context(cafile=lan.data / "certificate.pem")
    trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
    assert httpx.get(f"https://127.0.0.1:{port}/api/health", verify=trust, trust_env=False, timeout=60).json()["ok"]


def test_a_phone_whose_secure_socket_is_refused_goes_back_to_the_plain_page(lan):
    port = browser(lan, "join").get("/api/network").json()["https_url"].rpartition(":")[2]
    with chromium() as chrome:
        page = chrome.new_page(ignore_https_errors=True)
        page.route_web_socket(f"wss://127.0.0.1:{port}/**", lambda line: line.close())
        page.goto(f"https://127.0.0.1:{port}/phone?key={lan.keys['join']}", wait_until="commit")
        with page.expect_response(f"{lan.url}/phone", timeout=60_000) as plain:
            pass
        assert plain.value.ok
