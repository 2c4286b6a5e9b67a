"""The questions that lie ahead, found by playing a copy of the game, so that one screen can ask them all."""

from collections import Counter
from collections.abc import Callable, Mapping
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


def upcoming(play: Play, drafted: Mapping[str, Any], last_answer: Callable[[Prompt], Any]) -> list[Upcoming]:
    """The open question and those after it, up to the first thing that is thrown, said, drawn or kept secret."""
    if not play.rules.one_screen or _plain_question(play) is None:
        return []
    copy = RecordedPlay(play.game, play.setup, play.snapshot)
    for given in play.since_snapshot:
        copy.submit(replace(given))
    found: list[Upcoming] = []
    times: Counter[str] = Counter()
    while len(found) < MOST_AHEAD and (prompt := _plain_question(copy)):
        times[prompt.text] += 1
        name = f"{prompt.text} {times[prompt.text]}"
        last = last_answer(prompt) if prompt.key in play.rules.remembered else None
        answer = _for_its_parts(prompt, drafted[name]) if name in drafted else _usual(prompt, last)
        found.append(asked := Upcoming(name, prompt, answer))
        if asked.answer is None:
            break
        chance = copy.table.chance.state
        try:
            step = copy.submit(Input(prompt.seat, "choose", asked.answer))
        except (Refused, RulesFault) as refusal:
            asked.objection = str(refusal)
            break
        if step.said or step.snapshot or copy.table.chance.state != chance:
            break
    return found


def _plain_question(play: Play) -> Prompt | None:
    prompt = next(iter(play.waiting.values()), None)
    if not isinstance(prompt, PickOne | PickSeveral | Split) or isinstance(prompt, JointPick):
        return None
    return None if prompt.secret or prompt.key == MENU or roll_awaited(prompt) else prompt


def _usual(prompt: Prompt, last: Any) -> Any:
    """The last answer, where it is still allowed."""
    fresh = _for_its_parts(prompt, {}) if isinstance(prompt, Split) else None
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
