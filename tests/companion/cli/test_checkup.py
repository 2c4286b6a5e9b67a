import json

from companion.cli import checkup
from drivers.mqtt import BrokerAddress
from drivers.serial import ports
from tests.rigs.bluez import GoDie
from tests.support import Mosquitto, doubledice, free_port


def test_doctor_reports_every_part_and_names_the_dice_in_range(bluez, tmp_path):
    bluez.add(GoDie())
    with Mosquitto(tmp_path) as broker:
        result = doubledice("doctor", "--json", "--broker", broker.url, "--data", tmp_path)
    findings = {finding.pop("part"): finding for finding in json.loads(result.stdout)}
    assert result.returncode == 0
    assert list(findings) == ["Camera", "Bluetooth", "Serial ports", "Broker", "Data folder"]
    assert [findings[part]["state"] for part in ("Bluetooth", "Broker", "Data folder")] == ["ok"] * 3
    assert "GoDice_8A8272_R_v04" in findings["Bluetooth"]["message"]


async def test_each_trouble_comes_with_its_cure(bluez, tmp_path, monkeypatch):
    bluez.power(False)
    (tmp_path / "file").touch()
    monkeypatch.setattr(ports, "list_all", lambda: [ports.Port(str(tmp_path / "locked"), "", "303a:1001", None)])
    monkeypatch.setattr("drivers.camera.devices.check_camera", lambda: (False, "No camera."))
    findings = await checkup.check_all(tmp_path / "file", BrokerAddress(port=free_port()), is_broker_named=True)
    assert [finding.state for finding in findings] == ["note", "note", "note", "fault", "fault"]
    for finding, cure in zip(findings[1:], ("power on", "dialout", "doubledice serve", "--data"), strict=True):
        assert cure in finding.message
