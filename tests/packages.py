"""Someone else's package, built from its pyproject.toml and put where the commands under test find it."""

import contextlib
import os
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder


@contextlib.contextmanager
def installed(project, folder):
    """Installing a wheel of pure Python is unpacking it. Yields the folder that holds the package."""
    (wheel,) = WheelBuilder(str(project)).build(directory=str(folder / "dist"), versions=["standard"])
    with zipfile.ZipFile(wheel) as files:
        files.extractall(folder / "site-packages")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder / "site-packages"), prepend=os.pathsep)
        yield folder / "site-packages"
