"""Writing a file so that a reader, or a run that was cut short, never finds half of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    with (scratch := path.with_name(f".{path.name}.part")).open("wb") as file:
        yield file
    scratch.replace(path)
