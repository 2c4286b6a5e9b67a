"""`doubledice do`: one command, from a terminal."""

import json
import sys
from typing import Annotated, Any

import typer

from companion.cli.games import HouseRules, house_rules
from companion.cli.options import Broker, Data, Json, TableName, broker_address, data_folder, json_or_text
from drivers.refusal import Refusal
from drivers.text import shown

_WORDS = {
    "start": ("game", "players"),
    "roll": ("dice",),
    "answer": ("choice",),
    "points": ("player", "points"),
    "correct": ("roll", "dice"),
    "void": ("roll",),
    "unvoid": ("roll",),
}
"""The fields that follow a command in order. The last takes all the words that are left."""


def do(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="COMMAND",
            help="next, undo, redo, shelve, start GAME ANN,BO, roll DICE, answer CHOICE, points PLAYER N, "
            "correct ROLL DICE, void ROLL or unvoid ROLL; or any command as JSON; or - to read that JSON.",
        ),
    ],
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Who rolls or answers.")] = None,
    kept: Annotated[str | None, typer.Option(metavar="DICE", help="The dice that lie there unthrown.")] = None,
    ask: Annotated[str | None, typer.Option(help="Only if this question is still open.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Even if later moves are lost.")] = False,
    dice_only: Annotated[bool, typer.Option("--dice-only", help="The board is on the table, not on screen.")] = False,
    rules: HouseRules = None,
    command_id: Annotated[str | None, typer.Option("--id", help="An id that was taken before changes nothing.")] = None,
    as_json: Json = False,
    broker: Broker = None,
    table: TableName = "main",
    data: Data = None,
) -> None:
    """Send one command to a table, and say how the table then stands."""
    from companion.cli.sending import by_http, by_mqtt
    from companion.store.running import local_page
    from drivers.event import new_id
    from drivers.tasks import run
    from drivers.topics import checked_name

    flags: dict[str, Any] = {"id": command_id, "player": player, "kept": kept, "ask": ask, "force": force or None}
    flags |= {"dice_only": dice_only or None, "options": house_rules(rules) or None}
    command = {"id": new_id(), **_command(words), **{name: value for name, value in flags.items() if value is not None}}
    checked_name(table, "table")
    if broker is None and (page := local_page(data_folder(data))):
        reply = by_http(page, table, command)
    else:
        reply = run(by_mqtt(broker_address(broker, data), table, command))
    if as_json:
        print(json.dumps(reply))
    if "error" in reply:
        raise Refusal("\n  ".join([reply["error"], *reply.get("lost", ())]))
    if not as_json:
        print(*_standing(reply), sep="\n")


def _command(words: list[str]) -> dict[str, Any]:
    text = sys.stdin.read() if words == ["-"] else " ".join(words)
    if words == ["-"] or text.lstrip().startswith("{"):
        if not isinstance(command := json_or_text(text), dict):
            raise Refusal("""That is no JSON object. Put it in single quotes, as in '{"do":"next"}'.""")
        return command
    if stranger := next((word for word in words if word.startswith("--")), None):
        raise Refusal(f"There is no option {shown(stranger)}. `doubledice do --help` lists them.")
    verb, *rest = words
    fields, names = {}, _WORDS.get(verb := verb.lower(), ())
    if rest and not names:
        raise Refusal(f"{shown(verb)} takes no more words. `doubledice do --help` lists the commands.")
    for place, name in enumerate(names[: len(rest)]):
        fields[name] = _value(name, rest[place:] if name == names[-1] else [rest[place]])
    return {"do": verb, **fields}


def _value(field: str, words: list[str]) -> Any:
    text = " ".join(words)
    if field == "players":
        return [name.strip() for name in text.split(",") if name.strip()] if "," in text else words
    return json_or_text(text.removeprefix("+")) if field in ("choice", "points") else text


def _standing(reply: dict[str, Any]) -> list[str]:
    state, lines = reply["state"], []
    if roll := reply.get("roll"):
        lines.append(f"Roll {roll['id']} is {roll['status']}. {roll['why'] or ''}".strip())
    if state["game"] is None:
        return [*lines, "There is no game at this table."]
    scores = zip(state["players"], state["scores"], strict=True)
    lines.append(f"{state['title']}: {', '.join(name if n is None else f'{name} {n}' for name, n in scores)}")
    if result := state["result"]:
        lines.append(f"The game is over. Won by: {', '.join(result['winners']) or 'nobody'}")
    elif awaiting := state["awaiting"]:
        lines.append(f"{', '.join(awaiting['players']) or 'Anyone'}: {awaiting['text']}")
        for option in awaiting.get("options", ()):
            lines.append(f"  {json.dumps(option['value'], ensure_ascii=False)}  {option['label']}")
    return lines
