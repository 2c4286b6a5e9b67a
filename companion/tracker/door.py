"""The one door: a command comes in as JSON, by whatever road, and a reply goes out that anyone may read."""

import codecs
import json
import logging
from typing import Any, NotRequired, final

from pydantic import ValidationError
from typing_extensions import TypedDict

from companion.engine.game import adapter
from companion.engine.ledger import Unanswered
from companion.engine.play import RulesFault
from companion.store import rolls
from companion.tracker.match import WouldLose
from companion.tracker.state import State
from companion.tracker.taps import AnyTap
from companion.tracker.taps.base import Actor, Tap, TapId
from companion.tracker.taps.moves import TypeRoll
from companion.tracker.tracker import Tracker
from drivers.event import id_in, new_id
from drivers.refusal import Reason, Refusal
from drivers.topics import json_object

MAX_COMMAND_BYTES = 256 * 1024
MAX_QUOTED = 60
_HUSHED = "That cannot be taken. The open question is secret, so no more is said here."
_NEVER_SECRET = {"id", "do", "ask", "version", "player", "roll", "force", "points", "game", "players", "options"}

log = logging.getLogger(__name__)


class Logged(TypedDict):
    """What became of a typed roll."""

    id: str
    status: rolls.Status
    why: str | None


@final
class Done(TypedDict):
    """The command was carried out, now or when its id first came."""

    id: str | int
    state: State
    roll: NotRequired[Logged]


@final
class Failed(TypedDict):
    """Nothing was changed. `error` names the field, its value and the cause; programs act on `reason`."""

    id: NotRequired[str | int]
    error: str
    reason: Reason
    field: NotRequired[str]
    lost: NotRequired[list[str]]
    question: NotRequired[dict[str, Any]]


def read(payload: bytes, *, strictly: bool = True) -> Tap:
    """The first release overlooked a field that it did not know, and took "1" for 1. Its route still does."""
    payload = payload.removeprefix(codecs.BOM_UTF8)
    try:
        tap: Tap = adapter(AnyTap).validate_json(payload, strict=strictly, extra="forbid" if strictly else "ignore")
    except ValidationError as error:
        raise _first_fault(error) from None
    return tap


def _first_fault(error: ValidationError) -> Refusal:
    faults = error.errors(include_url=False)
    # A misspelt field is also a missing one, and its own name is the better clue.
    fault = next((fault for fault in faults if fault["type"] == "extra_forbidden"), faults[0])
    verb, field, *within = *fault["loc"], "", ""
    if fault["type"].startswith("union_tag") and not verb:
        field, cause = "do", f"A command does one of: {', '.join(sorted(_verbs()))}."
    elif not field:
        cause = f'A command is a JSON object, such as {{"do":"next"}}. {fault["msg"]}.'
    elif places := [str(step) for step in within if _is_a_place(step)]:
        cause = f"{fault['msg']}, at {field}.{'.'.join(places)}."
    else:
        causes = {"extra_forbidden": f"`{verb}` has no such field.", "missing": f"`{verb}` needs it."}
        cause = causes.get(fault["type"], f"{fault['msg']}.")
    refusal = Refusal(cause)
    refusal.field = str(field) or None
    return refusal


def _is_a_place(step: object) -> bool:
    """Pydantic's path also names the branch of a union that it tried."""
    return step not in ("", "Player", "constrained-str", "int")


def _verbs() -> list[str]:
    return list(adapter(AnyTap).json_schema()["discriminator"]["mapping"])


async def obey(tracker: Tracker, table: str, payload: bytes, actor: Actor) -> Done | Failed:
    try:
        if len(payload) > MAX_COMMAND_BYTES:
            raise Refusal(f"A command has at most {MAX_COMMAND_BYTES // 1024} kB.", reason="too_much")
        await tracker.do(table, tap := read(payload), actor)
    except (Refusal, Unanswered) as refusal:
        return failure(payload, refusal, is_hushed=_is_hushed(tracker, table))
    except Exception as error:
        log.exception("A command failed at table %r.", table)
        what = "The game's rules failed on it" if isinstance(error, RulesFault) else "It failed inside doubledice"
        return failure(payload, Refusal(f"{what}. The terminal of `serve` says why: please report it.", reason="fault"))
    done: Done = {"id": tap.id, "state": tracker.state(table)}
    if isinstance(tap, TypeRoll) and (roll := rolls.find(tracker.db, table, tap.roll_id)):
        why = _HUSHED if roll.why and _is_hushed(tracker, table) else roll.why
        done["roll"] = {"id": roll.id, "status": roll.status, "why": why}
    return done


def _is_hushed(tracker: Tracker, table: str) -> bool:
    """While a secret question is open, even a wrong answer and what is wrong with it could give something away."""
    match = tracker.look_at(table).match
    return match is not None and match.is_asking_in_secret


def failure(payload: bytes, refusal: Refusal | Unanswered, *, is_hushed: bool = False) -> Failed:
    sent = json_object(payload) if len(payload) <= MAX_COMMAND_BYTES else {}
    tap_id = _id_of(sent, payload)
    if isinstance(refusal, Unanswered):
        prompt = refusal.prompt
        question = {"type": "hidden", "text": "A secret choice"} if prompt.secret else prompt.describe(private=False)
        error = f"choices: The game also asks: {question['text']}"
        return {"id": tap_id, "error": error, "reason": "invalid", "field": "choices", "question": question}
    failed: Failed = {"id": tap_id, "error": str(refusal), "reason": refusal.reason}
    if field := refusal.field:
        failed["field"] = field = field[:MAX_QUOTED]
        if is_hushed and field not in _NEVER_SECRET:
            failed["error"] = f"{field}: {_HUSHED}"
        else:
            failed["error"] = f"{field} {_quoted(sent[field]) if field in sent else '(not given)'}: {refusal}"
    if isinstance(refusal, WouldLose):
        failed["lost"] = refusal.losses
        failed["error"] += " Send it with `force` to go ahead."
    failed["error"] = failed["error"].encode(errors="replace").decode()
    return failed


def _id_of(sent: dict[str, Any], payload: bytes) -> str | int:
    """Even a command that cannot be read is answered under its id, so that its sender hears why."""
    try:
        tap_id: str | int = adapter(TapId).validate_python(sent.get("id") if sent else id_in(payload), strict=True)
    except ValidationError:
        return new_id()
    return tap_id


def _quoted(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= MAX_QUOTED else f"{text[: MAX_QUOTED - 1]}…"
