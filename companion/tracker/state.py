"""How a table stands, as everyone may know it. It is built up from what is public, never stripped down."""

from typing import Any, Literal, NotRequired, cast

from typing_extensions import TypedDict

from companion.engine import Roll
from companion.engine.hand import HandThrow
from companion.engine.play import roll_awaited
from companion.engine.prompts import PickOne, PickSeveral, Prompt
from companion.tracker.match import Match
from companion.tracker.table import LiveTable
from drivers.awaited import Awaited


class Choice(TypedDict):
    value: Any
    label: str


class Amount(TypedDict):
    key: str
    label: str
    least: int
    most: int


class Awaiting(TypedDict):
    """The open question. `type`, `options` and what follows them are left out while it is secret."""

    text: str
    players: list[str]
    ask: str
    dice: list[str] | None
    stand_ins: list[str]
    shake: bool
    hand: bool
    type: NotRequired[Literal["roll", "pick_one", "pick_several", "order", "split", "text"]]
    options: NotRequired[list[Choice]]
    parts: NotRequired[list[Amount]]
    least: NotRequired[int]
    most: NotRequired[int]
    lines: NotRequired[int | None]


class Ending(TypedDict):
    winners: list[str]
    cause: str


class State(TypedDict):
    """What everyone may see of a table. `game` is null when there is none, and a score while it is secret."""

    tracker: NotRequired[str]
    game: str | None
    title: NotRequired[str]
    dice_only: NotRequired[bool]
    players: list[str]
    bots: NotRequired[list[str]]
    sitting_out: NotRequired[list[str]]
    turn: str | None
    awaiting: Awaiting | None
    minigame: NotRequired[str | None]
    scores: list[int | None]
    result: Ending | None


def public_state(table: LiveTable) -> State:
    if (match := table.match) is None:
        return {"game": None, "players": [], "turn": None, "awaiting": None, "scores": [], "result": None}
    play, names, result = match.play, match.play.table.names, match.play.table.result
    roster = match.roster
    return {
        "game": match.stored.game,
        "title": match.stored.title,
        "dice_only": play.setup.dice_only,
        "players": roster["players"],
        "bots": roster["bots"],
        "sitting_out": roster["sitting_out"],
        "turn": None if play.table.active is None or result else names[play.table.active],
        "awaiting": _awaiting(match),
        "minigame": play.table.stages[-1].minigame if play.table.stages else None,
        "scores": [score.total for score in match.stored.progress.scores],
        "result": {"winners": [names[seat] for seat in result.winners], "cause": result.cause} if result else None,
    }


def _awaiting(match: Match) -> Awaiting | None:
    play = match.play
    if not play.waiting:
        return None
    first = next(iter(play.waiting.values()))
    asked = list(filter(None, map(roll_awaited, play.waiting.values())))
    awaiting = {
        "text": play.together.text if play.together else "A secret choice" if first.secret else first.text,
        "players": [play.table.names[seat] for seat in play.waiting if seat is not None],
        "ask": match.open_ask,
        **(_awaited(asked).to_json() if asked else Awaited().to_json() | {"dice": None}),
        **({} if first.secret else _how_to_answer(first)),
    }
    return cast(Awaiting, awaiting)


def _how_to_answer(prompt: Prompt) -> dict[str, Any]:
    told = prompt.describe(private=False)
    options = prompt.options if isinstance(prompt, PickOne | PickSeveral) else ()
    how: dict[str, Any] = {name: told[name] for name in ("type", "least", "most", "lines") if name in told}
    how["options"] = [{"value": option.value, "label": option.label} for option in options if not option.secret]
    if "parts" in told:
        how["parts"] = [{name: part[name] for name in Amount.__annotations__} for part in told["parts"]]
    return how


def _awaited(asked: list[Roll]) -> Awaited:
    """The first seat's dice. Any other seat's may come first, and a triple die serves as a sonar die."""
    first = asked[0]
    taken = dict.fromkeys(kind for roll in asked for kind in (*roll.kinds, *roll.others))
    serving = [*taken, "triple_d6"] if "sonar" in taken and "triple_d6" not in taken else list(taken)
    is_hand = isinstance(first, HandThrow) and first.holding.thrown > 0
    return Awaited(first.kinds, tuple(kind for kind in serving if kind not in first.kinds), first.is_shake, is_hand)
