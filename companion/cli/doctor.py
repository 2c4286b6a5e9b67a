"""`doubledice doctor`: what works on this computer, and how to mend what does not."""

import json
from dataclasses import asdict

import typer

from companion.cli.options import Broker, Data, Json, broker_address, data_folder

_MARKS = {"ok": "ok", "note": "--", "fault": "FAIL"}


def doctor(broker: Broker = None, data: Data = None, json_: Json = False) -> None:
    """Check the camera, Bluetooth, serial ports, broker and data folder, and say how to mend each.

    Hardware is optional, so only a data folder that cannot be used or a broker that fails makes the exit status 1.
    """
    from companion.cli.checkup import check_all
    from drivers.tasks import run

    findings = run(check_all(data_folder(data), broker_address(broker, data), is_broker_named=broker is not None))
    if json_:
        print(json.dumps([asdict(finding) for finding in findings]))
    else:
        for finding in findings:
            print(f"{_MARKS[finding.state]:<5}{finding.part + ':':<14}{finding.message}")
    if any(finding.state == "fault" for finding in findings):
        raise typer.Exit(1)
