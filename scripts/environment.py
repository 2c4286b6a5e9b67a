"""Sets up .venv for `scripts/start` and `scripts/test`, with nothing but Python itself."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def prepare(extra: str) -> None:
    """Install the project with this extra, at the versions in the lock file, unless that has been done."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"doubledice needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.lock"))
    stamp = VENV / f"installed-{extra}-{hashlib.sha256(recipe + bytes(ROOT)).hexdigest()[:12]}"
    if stamp.exists() and PYTHON.exists():
        return
    print("Setting up in .venv. The first time, this takes a minute or two.", flush=True)
    has_pip = PYTHON.exists() and not subprocess.run([PYTHON, "-m", "pip", "-V"], capture_output=True).returncode
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Python could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", f".[{extra}]"]
    install += ["--only-binary", "numpy,onnxruntime,opencv-python-headless"]  # Compiling these would take hours.
    if subprocess.call([*install, "--constraint", "requirements.lock"], cwd=ROOT):
        # macOS 14, for one, has a wheel only of an earlier OpenCV.
        print("The locked versions do not install here. Trying the nearest ones that do.", flush=True)
        if subprocess.call(install, cwd=ROOT):
            sys.exit("The installation failed; pip's message is above. It needs the internet the first time.")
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
