"""Which Python `scripts/start` picks, and what it says when pip fails. The other systems are only pretended."""

import sys

import pytest

from scripts import environment

NO_NETWORK = "WARNING: Retrying (Retry(total=4)) after connection broken by 'NewConnectionError'\n"


def missing(package):
    return f"ERROR: No matching distribution found for {package}>=1\n"


def pretend(monkeypatch, system, machine):
    monkeypatch.setattr(environment.platform, "system", lambda: system)
    monkeypatch.setattr(environment.platform, "machine", lambda: machine)


@pytest.mark.parametrize(
    ("system", "version", "complaint", "cause"),
    [
        (("Linux", "x86_64"), (3, 15), missing("onnxruntime"), "Install Python 3.14"),
        (("Darwin", "x86_64"), (3, 14), missing("onnxruntime"), "Install Python 3.13"),
        (("Darwin", "x86_64"), (3, 12), missing("opencv-python-headless"), "macOS 14"),
        (("Linux", "armv7l"), (3, 11), missing("onnxruntime"), "onnxruntime has no ready-made package for Linux"),
        (("Linux", "x86_64"), (3, 12), NO_NETWORK + missing("hatchling"), "needs the internet"),
        (("Linux", "x86_64"), (3, 12), "ERROR: No space left on device", "message is above"),
    ],
)
def test_a_failed_installation_names_its_cause(monkeypatch, system, version, complaint, cause):
    pretend(monkeypatch, *system)
    assert cause in environment.cause_of(complaint, version)


@pytest.mark.skipif(sys.platform == "win32", reason="the made-up Pythons are shell scripts")
@pytest.mark.parametrize(("system", "chosen"), [("Linux", "python3.14"), ("Darwin", "python3.12")])
def test_a_python_that_is_too_new_hands_over_to_one_that_has_wheels(tmp_path, monkeypatch, system, chosen):
    for version in ("3.12", "3.14", "3.15"):
        (python := tmp_path / f"python{version}").write_text(f"#!/bin/sh\necho Python {version}.1\n")
        python.chmod(0o755)
    pretend(monkeypatch, system, "x86_64")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(environment, "PYTHON", python)
    monkeypatch.setattr(sys, "executable", str(python))
    assert environment.best_python() == [chosen]
