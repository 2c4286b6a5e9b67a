"""The one family of errors that a person is meant to read."""

from typing import Literal

Reason = Literal[
    "invalid",  # Input that is wrong in itself, and has no closer reason below.
    "bad_dice",
    "bad_event",
    "bad_picture",
    "bad_models",
    "not_allowed",  # By the game's rules.
    "surplus",
    "wrong_face",
    "forbidden",  # To this device.
    "not_found",
    "stale",
    "would_lose",
    "too_much",  # Past a stated limit of size or number.
    "in_use",  # A port, a data folder or a camera that another has taken.
    "unreachable",  # A broker, a tracker or a device. It may be there later.
    "cannot_write",
    "damaged",
    "fault",  # Of doubledice or of a game's rules, and not of the input.
]


class Refusal(Exception):
    """Something cannot be done. The message names the cause and, where it can, the cure; no traceback goes with it.

    Programs act on `reason`, since a message may be reworded. A subclass gives its own as the default.
    """

    reason: Reason = "invalid"
    field: str | None = None
    """The field of a command that is at fault, where one is."""

    def __init__(self, *message: object, reason: Reason | None = None) -> None:
        super().__init__(*message)
        self.reason = reason or self.reason
