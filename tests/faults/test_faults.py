"""Real processes, brokers and files, and things going wrong with them."""

import contextlib
import gzip
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from companion.server.network import certificate_for
from companion.store.database import FILE
from tests.companion.store.test_recovery import RELEASED
from tests.faults import ordeal
from tests.faults.mortal import DRIVER_STEPS, TRACKER_STEPS
from tests.support import ROOT, Listener, Mosquitto, Server, doubledice, eventually, program

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and resource limits")


def test_kills_at_every_step_lose_nothing_on_the_built_in_broker(tmp_path):
    deaths = ordeal.run(tmp_path, None, 600, len(TRACKER_STEPS), len(DRIVER_STEPS), 0, seed=1)
    assert set(deaths) == {*TRACKER_STEPS, *DRIVER_STEPS}


def test_kills_at_every_step_lose_nothing_on_mosquitto(tmp_path):
    with Mosquitto(tmp_path) as broker:
        deaths = ordeal.run(tmp_path, broker, 600, len(TRACKER_STEPS), len(DRIVER_STEPS), 2, seed=2)
    assert set(deaths) == {*TRACKER_STEPS, *DRIVER_STEPS, "broker"}


def test_a_broker_that_starts_late_is_named_and_then_used(tmp_path):
    broker = Mosquitto(tmp_path)
    server = Server(tmp_path, broker=broker.url).start(wait=False)
    try:
        eventually(lambda: "No broker answers" in server.output.read_text())
        assert not server.is_healthy()
        with broker:
            eventually(server.is_healthy)
            assert doubledice("roll", "3/4", "--broker", broker.url).returncode == 0
    finally:
        server.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_while_the_disk_is_full_a_roll_gets_no_ack_and_afterwards_it_does(tmp_path):
    import resource

    with Server(tmp_path, *ordeal.GAME) as server, Listener(server.mqtt_port) as listener:
        roomy = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, roomy[1]))
        listener.publish("3/4")
        eventually(lambda: not server.is_healthy())
        assert (
            listener.heard("ack") == listener.heard("announce") == []
            and "cannot be written" in server.output.read_text()
        )
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, roomy)
        eventually(lambda: listener.heard("ack") and listener.heard("announce"))
        assert len(server.log()) == 1 and server.is_healthy()


AS_NOBODY = """
import os, sys
import companion.cli, companion.server.serving, companion.store.rolls, encodings.idna
if os.geteuid() == 0:  # Root may write anywhere.
    os.setuid(65534)
companion.cli.main()
"""


def as_nobody(*arguments):
    return subprocess.run(
        [sys.executable, "-c", AS_NOBODY, *arguments], capture_output=True, text=True, cwd=ROOT, timeout=120
    )


@posix_only
def test_a_read_only_folder_is_refused_and_its_log_can_still_be_read():
    with tempfile.TemporaryDirectory() as folder:
        with Server(folder) as server:
            doubledice("roll", "3/4", "--data", folder, "--broker", server.broker)
        for path in (*Path(folder).iterdir(), Path(folder)):
            path.chmod(0o555)
        refused = as_nobody("serve", "--data", folder, "--no-browser", "--port", "0", "--mqtt-port", "0")
        assert refused.returncode and "written" in refused.stderr and "Traceback" not in refused.stderr
        assert json.loads(as_nobody("log", "--data", server.data).stdout)["dice"][0]["outer"] == 3


@posix_only
def test_a_read_only_folder_of_the_first_release_can_be_backed_up():
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as elsewhere:
        (file := Path(folder) / FILE).write_bytes(gzip.decompress(RELEASED.read_bytes()))
        with contextlib.closing(sqlite3.connect(file)) as db:
            db.execute("PRAGMA journal_mode=WAL")
        for path, mode in ((file, 0o444), (Path(folder), 0o555), (Path(elsewhere), 0o777)):
            path.chmod(mode)
        made = as_nobody("backup", elsewhere, "--data", folder)
        assert (made.stderr, len(list(Path(elsewhere).glob("*.sqlite3")))) == ("", 1)


def test_tls_and_a_password_work_and_the_password_is_never_written(tmp_path, monkeypatch):
    pem, passwords = certificate_for(tmp_path, "127.0.0.1"), tmp_path / "passwords"
    subprocess.run([program("mosquitto_passwd"), "-c", "-b", passwords, "club", "s3cret word"], check=True)
    with Mosquitto(tmp_path, f"certfile {pem}\nkeyfile {pem}\npassword_file {passwords}") as broker:
        url = f"mqtts://club:s3cret%20word@127.0.0.1:{broker.port}"
        untrusted = doubledice("roll", "5", "--broker", url).stderr
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        wrong = doubledice("roll", "5", "--broker", url.replace("word", "guess")).stderr
        with Server(tmp_path / "data", broker=url) as server:
            assert doubledice("roll", "5", "--broker", url).returncode == 0
            written = b"".join(path.read_bytes() for path in server.data.iterdir() if path.is_file())
    assert "not trusted" in untrusted and "refused the login" in wrong
    assert b"s3cret" not in written and "s3cret" not in untrusted + wrong


def test_the_halls_access_rules_keep_a_table_to_itself(tmp_path):
    passwords = tmp_path / "passwords"
    passwords.touch(0o600)
    for user in ("tracker", "north", "south"):
        subprocess.run([program("mosquitto_passwd"), "-b", passwords, user, f"{user}-pw"], check=True)
    shipped = (ROOT / "docs/hall/mosquitto.conf").read_text().replace("listener 1883", "")
    settings = shipped.replace("/etc/mosquitto/doubledice.passwords", str(passwords))
    settings = settings.replace("/etc/mosquitto/doubledice.acl", str(ROOT / "docs/hall/doubledice.acl"))
    with Mosquitto(tmp_path, settings) as broker:
        url = f"mqtt://tracker:tracker-pw@127.0.0.1:{broker.port}"
        with (
            Server(tmp_path / "data", broker=url) as server,
            Listener(broker.port, login=("north", "north-pw")) as north,
        ):
            north.publish("1/1", table="south")
            north.publish({"id": "forged"}, "ack", "north")
            at_south = f"mqtt://south:south-pw@127.0.0.1:{broker.port}"
            assert doubledice("roll", "2/2", "--table", "south", "--broker", at_south).returncode == 0
            north.publish("3/4", table="north")
            eventually(lambda: north.heard("ack", "north") and north.heard("state", "north"))
            assert [(roll["table"], roll["dice"][0]["outer"]) for roll in server.log()] == [("south", 2), ("north", 3)]
            assert {message.topic.split("/")[1] for message in north.messages} == {"north"}
            assert {"id": "forged"} not in north.heard("ack", "north")
            assert [table["name"] for table in server.get("/api/tables")] == ["main", "north", "south"]
        assert "refused the login" in doubledice("roll", "5", "--broker", broker.url).stderr
