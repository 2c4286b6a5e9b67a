"""Real parts for tests: the command, a running `serve`, Mosquitto, an MQTT listener and Chromium."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from pathlib import Path

import paho.mqtt.client as paho
import pytest

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "companion"]


def shared(relative):
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/{relative}, which is not part of the project")
    return path


def program(*names):
    """The path of a system program. CI installs them all, so there a missing one fails instead of skipping."""
    search = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    for name in names:
        if path := shutil.which(name, path=search):
            return path
    give_up = pytest.fail if os.environ.get("DOUBLEDICE_NO_SKIPS") else pytest.skip
    return give_up(f"needs the program {names[0]}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=60):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.02)
    return value


def doubledice(*arguments, stdin=None, timeout=120):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=timeout, cwd=ROOT)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server:
    """`doubledice serve` (or `demo`) in a process of its own, on free ports. It can be killed and started again."""

    def __init__(self, data, *arguments, broker=None, command="serve"):
        self.data, self.port, self.mqtt_port = Path(data), free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.broker = broker or f"mqtt://127.0.0.1:{self.mqtt_port}"
        self.data.mkdir(parents=True, exist_ok=True)
        self.output = self.data / "output.txt"
        self.arguments = [command, "--port", self.port, "--no-browser", *arguments]
        self.arguments += ["--broker", broker] if broker else ["--mqtt-port", self.mqtt_port]
        self.arguments += ["--data", self.data] if command == "serve" else []

    def start(self, wait=True):
        with self.output.open("ab") as output:
            command = [*COMMAND, *map(str, self.arguments)]
            self.process = subprocess.Popen(command, stdout=output, stderr=output, cwd=ROOT)
        if wait:
            eventually(self.is_healthy)
        return self

    def is_healthy(self):
        assert self.process.poll() is None, self.output.read_text()
        try:
            return bool(self.get("/api/health"))
        except OSError:
            return False

    def get(self, path):
        return self._open(urllib.request.Request(self.url + path))

    def post(self, path, body):
        headers = {"Content-Type": "application/json"}
        return self._open(urllib.request.Request(self.url + path, json.dumps(body).encode(), headers))

    def _open(self, request):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as response:
            return json.load(response)

    def log(self):
        result = doubledice("log", "--format", "jsonl", "--data", self.data)
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.kill()


class Mosquitto:
    def __init__(self, folder, settings="allow_anonymous true"):
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.config = Path(folder) / f"mosquitto-{self.port}.conf"
        # Started by root, Mosquitto would become another user, who cannot read the test's files.
        self.config.write_text(f"user root\nset_tcp_nodelay true\nlistener {self.port} 127.0.0.1\n{settings}\n")

    def start(self):
        self.process = subprocess.Popen([program("mosquitto"), "-c", self.config], stderr=subprocess.DEVNULL)
        eventually(lambda: is_listening(self.port))
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class Listener:
    """An MQTT client that keeps what it hears, as someone else's script would."""

    def __init__(self, port, topic="doubledice/#", login=None):
        self.messages = []
        subscribed = threading.Event()
        self.client = paho.Client(paho.CallbackAPIVersion.VERSION2)
        self.client.reconnect_delay_set(1, 1)
        if login:
            self.client.username_pw_set(*login)
        self.client.on_connect = lambda client, *_: client.subscribe(topic, qos=1)
        self.client.on_subscribe = lambda *_: subscribed.set()
        self.client.on_message = lambda _, __, message: self.messages.append(message)
        self.client.connect("127.0.0.1", port)
        self.client.loop_start()
        assert subscribed.wait(30)

    def heard(self, leaf, table="main"):
        topic = f"doubledice/{table}/{leaf}"
        return [json.loads(m.payload) for m in list(self.messages) if m.topic == topic and m.payload]

    def publish(self, payload, leaf="roll", table="main", retain=False):
        body = payload if isinstance(payload, str | bytes) else json.dumps(payload)
        self.client.publish(f"doubledice/{table}/{leaf}", body, qos=1, retain=retain)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.disconnect()
        self.client.loop_stop()


@contextlib.contextmanager
def chromium(*arguments):
    """The system's Chromium under Playwright. The name table.test leads to loopback, as an insecure origin."""
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    flags = ["--no-proxy-server", "--host-resolver-rules=MAP table.test 127.0.0.1", *arguments]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        try:
            yield browser
        finally:
            browser.close()
