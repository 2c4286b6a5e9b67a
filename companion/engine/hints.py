"""What a game's bot would do in a player's place. Asking changes nothing."""

from dataclasses import replace
from typing import Any

from typing_extensions import TypedDict

from companion.engine.chance import Chance
from companion.engine.play import Play, roll_awaited
from companion.engine.prompts import ROLL, Order, PickOne, PickSeveral, Prompt, Refused, Roll, Seat, Split


class Hint(TypedDict):
    """What the game's bot would do now. `choice` is for `answer`, and is null where the advice is to throw dice.

    `spots` are the ids of the things on the board that it means. `without_secrets` says that the player has secrets
    which the advice ignores, so that anyone may see it.
    """

    text: str
    choice: Any
    spots: list[str]
    without_secrets: bool


def has_hint(play: Play, seat: Seat) -> bool:
    """Whether there is a bot to ask, and something for it to decide."""
    prompt = play.waiting.get(seat)
    if play.rules.bot is None or not play.rules.gives_hints or play.setup.dice_only or seat is None or prompt is None:
        return False
    return not isinstance(prompt, Roll) or "action" in prompt.kinds


def hint(play: Play, seat: int, *, with_secrets: bool) -> Hint:
    """Without secrets, the bot is given only what everyone sees, so its advice cannot give a hand away."""
    if play.rules.bot is None or not has_hint(play, seat):
        raise Refused(f"There is no choice on which a bot could advise {play.table.names[seat]} now.")
    prompt, sight = play.waiting[seat], play.sight(seat)
    if not with_secrets:
        if prompt.secret:
            raise Refused("The question is secret, and so is its hint.", reason="forbidden")
        prompt, sight = _public(prompt), _seated(play.sight(None), seat)
    # Not the chance of a bot in this seat, which is also that of its dice.
    chance = Chance(~play.setup.seed + play.asked_at(seat) * len(play.table.names) + seat).fork()
    is_blind = not with_secrets and sight != play.sight(seat)
    try:
        answer = play.rules.bot(play.setting, sight, prompt, chance)
        if answer is None and not isinstance(prompt, Roll):
            answer = prompt.random_answer(chance)
        return _in_words(prompt, answer, is_blind)
    except Exception as error:
        if is_blind:  # A game's bot need not be able to play without its hand.
            raise Refused("For this hint, the bot must see the player's secrets.", reason="forbidden") from error
        raise


def _seated(sight: Any, seat: int) -> Any:
    return replace(sight, seat=seat) if hasattr(sight, "seat") else sight


def _public(prompt: Prompt) -> Prompt:
    if isinstance(prompt, PickOne):
        return replace(prompt, options=[option for option in prompt.options if not option.secret])
    return prompt


def _in_words(prompt: Prompt, answer: Any, is_blind: bool) -> Hint:
    choice, spots = None, []
    if isinstance(prompt, Roll):
        text = f"Set the die to {answer or 'any word'}, and shake it"
    elif answer is ROLL and (roll := roll_awaited(prompt)):
        text = "Throw the dice" if roll.text == prompt.text else f"{roll.text}: throw the dice"
    else:
        choice = prompt.accept(answer)
        text, spots = prompt.in_words(choice), _spots(prompt, choice)
    return {"text": text, "choice": choice, "spots": spots, "without_secrets": is_blind}


def _spots(prompt: Prompt, answer: Any) -> list[str]:
    if isinstance(prompt, Split):
        return [part.spot for part in prompt.parts if part.spot and answer[part.key]]
    if isinstance(prompt, PickOne | PickSeveral) and not isinstance(prompt, Order):
        values = [answer] if isinstance(prompt, PickOne) else answer
        return [option.spot for option in prompt.options if option.spot and option.value in values]
    return []
