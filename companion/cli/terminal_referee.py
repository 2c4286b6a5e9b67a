"""`doubledice referee` on standard input and output: a conversation, or a line of JSON for each case."""

import json
import re
import sys
from typing import Any, get_origin

from companion.cli.options import json_or_text
from companion.engine import Game, PickOne, PickSeveral, Prompt, Refused, Roll, Split, Text
from companion.engine.play import Input
from companion.engine.referee import Referee, decide, find_minigame, read_dice
from companion.shelf import box_of
from drivers.refusal import Refusal

MAX_CASE_BYTES = 4 * 1024 * 1024


def answer_lines(game: Game[Any], minigame: str) -> None:
    while line := sys.stdin.buffer.readline(MAX_CASE_BYTES + 1):
        if line.strip():
            print(json.dumps(_answer(game, minigame, line)), flush=True)


def _answer(game: Game[Any], minigame: str, line: bytes) -> dict[str, Any]:
    if len(line) > MAX_CASE_BYTES:
        while line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(MAX_CASE_BYTES)
        return {"error": f"A case has at most {MAX_CASE_BYTES // 2**20} MB."}
    try:
        return {"result": decide(game, box_of(game).content(), minigame, json.loads(line))}
    except Refused as refusal:
        return {"error": str(refusal)}
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        return {"error": f"The line is not valid JSON: {error}."}
    except RecursionError:
        return {"error": "The line is nested too deeply."}
    except ValueError as error:
        return {"error": f"The case cannot be read: {error}."}


def converse(game: Game[Any], minigame: str) -> None:
    print(f"{game.title}: {find_minigame(game, minigame).title}")
    referee = _set_up(game, minigame)
    while True:
        for said in referee.table.take_said():
            print(said.text, said.then or "")
        if (prompt := referee.prompt) is None:
            break
        try:
            given = _read_answer(prompt, _ask(f"Seat {prompt.seat}: {prompt.text}{_hint(prompt)}\n> "))
            if isinstance(prompt, Roll) and len(given.dice) < len(prompt.kinds):
                raise Refused(f"Give all the dice at once: {prompt.wanted}.")
            referee.check(given)
        except Refusal as refusal:
            print(refusal)
        else:
            referee.submit(given)
    for name, value in referee.result.items():
        print(f"{name.replace('_', ' ').capitalize()}: {json.dumps(value, ensure_ascii=False)}")


def _ask(question: str) -> str:
    try:
        return input(question).strip()
    except EOFError:
        raise Refusal("The input ended before the mini-game did.") from None


def _set_up(game: Game[Any], minigame: str) -> Referee:
    while True:
        setup = {}
        for name, field in find_minigame(game, minigame).setup.model_fields.items():
            default = "" if field.is_required() else f" [{json.dumps(field.get_default(call_default_factory=True))}]"
            if typed := _ask(f"{field.description or name}{default}: "):
                is_list = get_origin(field.annotation) in (list, tuple) and not typed.startswith("[")
                setup[field.alias or name] = list(map(json_or_text, _words(typed))) if is_list else json_or_text(typed)
        try:
            return Referee(game, box_of(game).content(), minigame, setup)
        except Refused as refusal:
            print(refusal)


def _words(typed: str) -> list[str]:
    return re.findall(r"[^\s,]+", typed)


def _hint(prompt: Prompt) -> str:
    if isinstance(prompt, Roll):
        return f" ({prompt.wanted})"
    if isinstance(prompt, Split):
        return f" (a number each for {', '.join(part.label for part in prompt.parts)})"
    if isinstance(prompt, PickOne | PickSeveral):
        return "".join(f"\n  {_typed(option.value)}: {option.label}" for option in prompt.options)
    return ""


def _typed(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ",".join(map(_typed, value)) if isinstance(value, tuple) else str(value)


def _read_answer(prompt: Prompt, typed: str) -> Input:
    if isinstance(prompt, Roll):
        return Input(prompt.seat, "roll", dice=read_dice(typed, prompt))
    choice: Any
    if isinstance(prompt, Text):
        choice = typed if prompt.lines is None else _words(typed)
    elif isinstance(prompt, PickOne | PickSeveral):
        values = {_typed(option.value).lower(): option.value for option in prompt.options}
        if isinstance(prompt, PickOne):
            choice = values.get(re.sub(r"\s*,\s*", ",", typed.lower()), json_or_text(typed))
        else:
            choice = [values.get(word.lower(), word) for word in _words(typed)]
    else:
        choice = list(map(json_or_text, _words(typed)))
    return Input(prompt.seat, "choose", choice)
