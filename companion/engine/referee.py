"""One mini-game by itself, run by the same flows as the game."""

import json
from typing import Any

from pydantic import ValidationError

from companion.engine.game import Game, MiniGame, adapter
from companion.engine.play import Input, Runner, read_content
from companion.engine.prompts import Flow, Prompt, Refused, Roll
from companion.engine.table import Setting, Table
from drivers.dice import Die, die_from_json, parse_dice
from drivers.refusal import Refusal
from drivers.text import shown


def find_minigame(game: Game[Any], minigame_id: str) -> MiniGame[Any, Any]:
    if (minigame := game.minigames.get(minigame_id.strip().lower())) is None:
        raise Refused(f"{game.title} has no mini-game {shown(minigame_id)}. It has: {', '.join(game.minigames)}.")
    return minigame


class Referee:
    def __init__(self, game: Game[Any], content: str, minigame_id: str, setup: object) -> None:
        minigame = find_minigame(game, minigame_id)
        try:
            facts = minigame.setup.model_validate_json(json.dumps(setup))
        except ValidationError as error:
            raise Refused(first_fault(error, "The set-up")) from None
        names = tuple(f"Seat {seat}" for seat in range(minigame.seats(facts)))
        self.table = Table(Setting(names, read_content(adapter(game.content), content), game.options({})), seed=0)
        self.table.whole_rolls = True
        self._runner = Runner(self.table, _as_flow(minigame.referee(self.table, facts)))

    @property
    def prompt(self) -> Prompt | None:
        """What is asked next. Seats that are asked together answer in seat order."""
        return min(self._runner.waiting.values(), key=lambda prompt: prompt.seat or 0, default=None)

    @property
    def result(self) -> Any:
        return self._runner.outcome

    def check(self, given: Input) -> None:
        """Raise Refused if the prompt would not take this, and change nothing."""
        self._runner.accept(given)

    def submit(self, given: Input) -> None:
        self._runner.answer(given.seat, self._runner.accept(given))


def _as_flow(procedure: Flow[dict[str, Any]] | dict[str, Any]) -> Flow[dict[str, Any]]:
    return procedure if isinstance(procedure, dict) else (yield from procedure)


def first_fault(error: ValidationError, what: str) -> str:
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))
    return f"{what} is not legal{f' at {place}' if place else ''}: {fault['msg'].removeprefix('Value error, ')}"


def decide(game: Game[Any], content: str, minigame_id: str, case: object) -> Any:
    """The result of {"setup", "inputs"}. Raises Refused unless the inputs are exactly those the mini-game asks for."""
    if not isinstance(case, dict) or not isinstance(inputs := case.get("inputs", []), list):
        raise Refused('A case is an object with "setup" and a list of "inputs".')
    referee = Referee(game, content, minigame_id, case.get("setup", {}))
    for number, entry in enumerate(inputs, 1):
        try:
            if referee.prompt is None:
                raise Refused("The mini-game is already over.")
            referee.submit(_input(entry, referee.prompt))
            referee.table.take_said()
        except Refusal as refusal:
            raise Refused(f"Input {number}: {refusal}") from None
    if referee.prompt:
        raise Refused(f"The inputs end too soon. Seat {referee.prompt.seat} is still asked: {referee.prompt.text}")
    return referee.result


def _input(entry: object, prompt: Prompt) -> Input:
    if not isinstance(entry, dict) or ("dice" in entry) == ("choice" in entry):
        raise Refused('An input is an object with "player" and either "dice" or "choice".')
    if type(entry.get("player")) is not int or entry["player"] != prompt.seat:
        raise Refused(f"It is seat {prompt.seat} that is asked, not {shown(entry.get('player'))}.")
    if "choice" in entry:
        return Input(prompt.seat, "choose", entry["choice"])
    return Input(prompt.seat, "roll", dice=read_dice(entry["dice"], prompt))


def read_dice(written: object, prompt: Prompt) -> tuple[Die, ...]:
    expect = prompt.kinds[0] if isinstance(prompt, Roll) and prompt.kinds else None
    dice: list[Die] = []
    for die in written if isinstance(written, list) else [written]:
        dice += parse_dice(str(die), expect) if type(die) in (str, int) else [die_from_json(die)]
    return tuple(dice)
