"""The questions that lie ahead, found by playing a copy of the game, so that one screen can ask them all."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from companion.engine.asking import JointPick
from companion.engine.inputs import Input
from companion.engine.menu import MENU
from companion.engine.play import Play, RulesFault, roll_awaited
from companion.engine.prompts import PickOne, PickSeveral, Prompt, Refused, Split
from companion.engine.recorded import RecordedPlay

MOST_AHEAD = 40


@dataclass
class Upcoming:
    name: str
    """Stays the same while other answers are changed."""
    prompt: Prompt
    answer: Any = None
    """What the screen starts with. With None, answering it is the screen's last tap."""
    objection: str | None = None


def upcoming(
    play: Play, drafted: Mapping[str, Any], last_answer: Callable[[Prompt], Any], undone: Sequence[Input] = ()
) -> list[Upcoming]:
    """The open question and those after it, up to the first thing that is thrown, said, drawn or kept secret.

    They may begin with the menu, where an entry is `opened`, and end with the first blind choice of a battle.
    A screen that was `undone` comes back as it was filled in, so that one slip costs one tap.
    """
    prompt = _plain_question(play) or _menu_with_preset(play)
    if not play.rules.one_screen or prompt is None:
        return []
    copy = RecordedPlay(play.game, play.setup, play.snapshot)
    for given in play.since_snapshot:
        copy.submit(replace(given))
    found: list[Upcoming] = []
    times: Counter[str] = Counter()
    while prompt and len(found) < MOST_AHEAD:
        times[asked_of := f"{prompt.key} {prompt.seat}"] += 1
        name = f"{asked_of} {times[asked_of]}"
        answer = _usual(prompt, last_answer(prompt) if prompt.key in play.rules.remembered else None)
        before = [given.choice for given in undone if (given.key, given.seat) == (prompt.key, prompt.seat)]
        if name in drafted:
            answer = _for_its_parts(prompt, drafted[name])
        elif answer is not None and prompt.key != MENU and len(before) >= times[asked_of]:
            answer = _usual(prompt, before[times[asked_of] - 1])
        found.append(asked := Upcoming(name, prompt, answer))
        if asked.answer is None:
            break
        chance = copy.table.chance.state
        try:
            step = copy.submit(Input(prompt.seat, "choose", asked.answer))
        except (Refused, RulesFault) as refusal:
            asked.objection = str(refusal)
            break
        if step.snapshot or copy.table.chance.state != chance:
            break
        if copy.together and copy.together.blind and play.setup.dice_only:
            found.append(Upcoming("blind", next(iter(copy.waiting.values()))))
        prompt = None if step.said else _plain_question(copy)
    return found


def _menu_with_preset(play: Play) -> Prompt | None:
    menu = next(iter(play.waiting.values()), None)
    return menu if menu and menu.key == MENU and _preset(menu) is not None else None


def _preset(prompt: Prompt) -> Any:
    options = prompt.options if isinstance(prompt, PickOne) else ()
    return next((option.value for option in options if option.preset), None)


def _plain_question(play: Play) -> Prompt | None:
    prompt = next(iter(play.waiting.values()), None)
    if not isinstance(prompt, PickOne | PickSeveral | Split) or isinstance(prompt, JointPick):
        return None
    return None if prompt.secret or prompt.key == MENU or roll_awaited(prompt) else prompt


def _usual(prompt: Prompt, last: Any) -> Any:
    """The last answer, where it is still allowed."""
    fresh = _for_its_parts(prompt, {}) if isinstance(prompt, Split) else _preset(prompt)
    try:
        return fresh if last is None or isinstance(prompt, PickSeveral) else prompt.accept(_for_its_parts(prompt, last))
    except Refused:
        return fresh


def _for_its_parts(prompt: Prompt, answer: Any) -> Any:
    """Another answer may have added a part to this question since, or taken one away."""
    if not (isinstance(prompt, Split) and isinstance(answer, dict)):
        return answer
    known = dict(prompt.suggested or {}) | answer
    return {part.key: known.get(part.key, max(part.least, min(0, part.most))) for part in prompt.parts}
