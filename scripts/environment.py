"""Sets up .venv for `scripts/start` and `scripts/test`, with nothing but Python itself."""

from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
ONLY_AS_WHEELS = "cryptography,numpy,onnxruntime,opencv-python-headless,pi-heif,pillow,pydantic-core"
"""Compiling these takes tools that few people have, and up to hours."""


def is_intel_mac() -> bool:
    return (platform.system(), platform.machine()) == ("Darwin", "x86_64")


def newest_python() -> tuple[int, int]:
    """The newest for which onnxruntime has a wheel here. `scripts/check-wheels` holds these."""
    return (3, 13) if is_intel_mac() or platform.mac_ver()[0].startswith("13.") else (3, 14)


def version_of(python: list[str]) -> tuple[int, ...]:
    """Empty if it does not run."""
    if not shutil.which(python[0]):
        return ()
    said = subprocess.run([*python, "-V"], capture_output=True, text=True).stdout
    return tuple(map(int, re.findall(r"\d+", said)[:2]))


def best_python() -> list[str]:
    """The first that has wheels: .venv's, this one, or another on this computer. Else this one, in case it has now."""
    names = [f"3.{minor}" for minor in range(newest_python()[1], OLDEST_PYTHON[1] - 1, -1)]
    others = [["py", f"-{name}"] if os.name == "nt" else [f"python{name}"] for name in names]
    pythons = [str(PYTHON)], [sys.executable], *others
    return next((one for one in pythons if OLDEST_PYTHON <= version_of(one) <= newest_python()), [sys.executable])


def cause_of(complaint: str, version: tuple[int, ...]) -> str:
    """Why pip failed. With no network it too says that a package has no distribution, so that comes first."""
    missing = re.search(r"No matching distribution found for ([\w.-]+)", complaint)
    if re.search("Retrying|Could not fetch URL|ConnectionError|timed out", complaint):
        return "The packages could not be fetched. The first start needs the internet."
    if version > newest_python():
        newest = ".".join(map(str, newest_python()))
        return f"This Python is too new for the libraries here. Install Python {newest} beside it, and run this again."
    if missing and missing[1].startswith("opencv") and platform.system() == "Darwin":
        return f"OpenCV 5 needs macOS {14 if is_intel_mac() else 13} or later. Update macOS, or use another computer."
    if missing:
        system = f"{platform.system()} on {platform.machine()}"
        return f"{missing[1]} has no ready-made package for {system}. A 64-bit system and Python are needed."
    return "pip's message is above."


def prepare(extra: str) -> None:
    """Install the project with this extra, at the versions in the lock file, unless that has been done."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock"))
    stamp = VENV / f"installed-{extra}-{hashlib.sha256(recipe + bytes(ROOT)).hexdigest()[:12]}"
    if stamp.exists() and PYTHON.exists():
        return
    version = version_of(python := best_python())
    if version < OLDEST_PYTHON:
        sys.exit(f"doubledice needs Python 3.11 or later, and this is {platform.python_version()}.")
    print("Setting up in .venv. The first time, this takes a minute or two.", flush=True)
    if python != [str(PYTHON)] or subprocess.run([PYTHON, "-m", "pip", "-V"], capture_output=True).returncode:
        # A failed attempt may have left a .venv of another Python, whose links `venv` would keep.
        is_another = version_of([str(PYTHON)]) not in ((), version)
        if subprocess.call([*python, "-m", "venv", *(["--clear"] if is_another else []), VENV]):
            sys.exit("Python could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f".[{extra}]"]
    install += ["--prefer-binary", "--only-binary", ONLY_AS_WHEELS]
    if subprocess.run([*install, "--constraint", "requirements.lock"], cwd=ROOT).returncode:
        # macOS 14, for one, has a wheel only of an earlier OpenCV.
        print("The locked versions do not install here. Trying the nearest ones that do.", flush=True)
        nearest = subprocess.run(install, cwd=ROOT, stderr=subprocess.PIPE, text=True, errors="replace")
        if nearest.returncode:
            sys.exit(f"{nearest.stderr}\nThe installation failed. {cause_of(nearest.stderr, version)}")
    # pip compiles the libraries but not a project that stays in place.
    subprocess.call([str(PYTHON), "-m", "compileall", "-q", "companion", "drivers", "vision"], cwd=ROOT)
    stamp.touch()


def hand_over(*arguments: str) -> None:
    """Become .venv's Python, so that Ctrl+C and the exit status are its own."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)
