"""What programs are told of a table: on the `event` topic, by webhook and in Home Assistant."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field

from companion.store.rolls import Status
from drivers.event import new_id, now_text

EventType = Literal["roll", "correction", "start", "finish", "turn", "score", "minigame", "players"]
EVENT_TYPES: tuple[EventType, ...] = get_args(EventType)


class _Event(BaseModel):
    id: str = Field(default_factory=new_id)
    type: str
    table: str
    at: str = Field(default_factory=now_text)
    game: str | None = None
    revised: Literal[True] | None = None
    """It comes of an undo, a redo or a change to the past, and not of a new move."""

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class Rolled(_Event):
    type: Literal["roll"] = "roll"
    roll: str
    dice: list[dict[str, Any]]
    text: str
    total: int
    source: str
    status: Status
    player: str | None = None
    kept: list[dict[str, Any]] | None = None
    simulated: Literal[True] | None = None


class Corrected(_Event):
    type: Literal["correction"] = "correction"
    roll: str
    dice: list[dict[str, Any]] | None = None
    text: str | None = None
    total: int | None = None
    voided: Literal[True] | None = None
    player: str | None = None


class Started(_Event):
    type: Literal["start"] = "start"
    title: str
    players: list[str]
    scores: list[int | None]
    resumed: Literal[True] | None = None


class Finished(_Event):
    type: Literal["finish"] = "finish"
    title: str
    players: list[str]
    scores: list[int | None]
    winners: list[str]


class TurnBegan(_Event):
    type: Literal["turn"] = "turn"
    player: str


class Scored(_Event):
    type: Literal["score"] = "score"
    player: str
    score: int
    change: int


class Staged(_Event):
    type: Literal["minigame"] = "minigame"
    trigger: str
    stage: Literal["start", "end"]
    title: str
    text: str | None = None
    roll: str | None = None
    at_once: Literal[True] | None = None
    """On an end: the same move began it."""


class Reseated(_Event):
    """Somebody has joined, left, come back or been renamed."""

    type: Literal["players"] = "players"
    players: list[str]
    bots: list[str]
    sitting_out: list[str]


Event = Annotated[
    Rolled | Corrected | Started | Finished | TurnBegan | Scored | Staged | Reseated, Field(discriminator="type")
]
