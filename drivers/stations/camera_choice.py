"""Which camera is used and how: as flags say, and as `serve` remembers in the data folder."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, field_validator

from drivers.files import write_privately
from drivers.refusal import Refusal
from drivers.topics import checked_name
from vision.watching.standin import StandIn
from vision.watching.tray import Tray

if TYPE_CHECKING:
    from drivers.camera.album import Album

FILE = "camera.json"
VERSION = 1
PHONE = "phone"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CameraFlags:
    """What `serve` was told about its cameras."""

    source: str | None = None
    kinds: tuple[str, ...] | None = None
    album: "Album | None" = None


class Choice(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    source: Annotated[str, Field(min_length=1, max_length=2000, pattern=r"^[^\x00]*$")] | None = None
    """A camera's number, a stream's URL, a video's path, or "phone"."""
    table: Annotated[str, AfterValidator(lambda name: checked_name(name, "table"))] | None = None
    tray: list[float] | None = None
    north: Annotated[float, Field(ge=0, lt=360)] = 0
    stand_in: list[str] | None = None
    kinds: tuple[str, ...] | None = None
    """From `--kinds`, and never remembered: the page could not take it back."""

    @field_validator("tray", mode="before")
    @classmethod
    def _is_tray(cls, edges: object) -> object:
        if isinstance(edges, list):
            Tray.of([str(edge) for edge in edges])
        return edges

    @field_validator("stand_in")
    @classmethod
    def _is_pair(cls, colours: list[str] | None) -> list[str] | None:
        if colours is not None:
            StandIn.of(colours)
        return colours

    def changed(self, changes: dict[str, Any]) -> "Choice":
        try:
            return Choice.model_validate(self.model_dump() | changes)
        except ValidationError as errors:
            error = errors.errors()[0]
            ours = error.get("ctx", {}).get("error")
            raise Refusal(str(ours or f"The camera's {error['loc'][0]}: {error['msg']}.")) from None


def remembered(data: Path) -> Choice:
    path = data / FILE
    try:
        stored = json.loads(path.read_bytes())
        if not isinstance(stored, dict) or stored.pop("v", None) != VERSION:
            raise ValueError(f"It is not of format {VERSION}")
        return Choice().changed(stored)
    except FileNotFoundError:
        return Choice()
    except (OSError, ValueError, RecursionError, Refusal) as error:
        log.warning("Cannot use %s (%s). Choose the camera again on the camera page.", path, error)
        return Choice()


def remember(data: Path, choice: Choice) -> None:
    """Only the owner may read the file: a stream's URL can hold a password."""
    try:
        write_privately(data / FILE, json.dumps({"v": VERSION, **choice.model_dump(exclude={"kinds"})}, indent=2))
    except OSError as error:
        raise Refusal(f"Cannot remember the camera in {data}: {error.strerror}.", reason="cannot_write") from None
