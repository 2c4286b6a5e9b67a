"""The changes that people make to a game's past. Each turns a record into another, for a replay to judge.

At a dice-only table the inputs fall into entries: a throw out of the blue or a choice from the menu, with all that it
then asks. An entry's later inputs rest on its earlier ones, and on nothing else.
"""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

from companion.engine.game import Game
from companion.engine.hand import KEPT
from companion.engine.history import LOST, Record, replay
from companion.engine.inputs import Input
from companion.engine.menu import MENU
from companion.engine.play import Setup
from companion.engine.prompts import PickOne, Prompt, Roll
from drivers.dice import Die


class Unanswered(Exception):
    """An edit needs one more answer, to a question that may have had an `earlier` one. Nothing has been changed."""

    def __init__(self, prompt: Prompt, earlier: Any = None) -> None:
        self.prompt, self.earlier = prompt, earlier


def entry_at(inputs: Sequence[Input], place: int) -> list[int]:
    """The places of the inputs that still stand in the entry which this one is part of."""

    def opens(other: int) -> bool:
        return inputs[other].opens_entry and (other == place or not inputs[other].struck_by)

    first = next((other for other in range(place, -1, -1) if opens(other)), 0)
    end = next((other for other in range(place + 1, len(inputs)) if opens(other)), len(inputs))
    return [other for other in range(first, end) if not inputs[other].struck_by]


def die_at(inputs: Sequence[Input], place: int) -> list[int]:
    """The places of the throws that make one stand-in die with this one. Any other roll is alone."""
    seat = inputs[place].seat
    own = [other for other, given in enumerate(inputs) if given.seat == seat and not given.struck_by]
    first = last = own.index(place)
    while first and inputs[own[first]].joins == "die":
        first -= 1
    while last + 1 < len(own) and inputs[own[last + 1]].joins == "die":
        last += 1
    return own[first : last + 1]


def is_editable(given: Input) -> bool:
    """A public answer within an entry. The choice of the entry itself is changed by removing it."""
    is_public = given.context is not None and not given.context.secret
    return is_public and given.action == "choose" and given.key != MENU and not given.struck_by


def struck(record: Record, places: Container[int], change: str) -> Record:
    inputs = [replace(i, struck_by=change) if place in places else i for place, i in enumerate(record.inputs)]
    return Record(record.snapshot, inputs, change)


def restored(record: Record, change: str, rolls_gone: Container[str | None]) -> Record:
    """Put back all that a change struck, except the rolls that have since gone another way."""

    def back(given: Input) -> Input:
        return replace(given, struck_by=LOST if given.roll and given.roll in rolls_gone else None)

    return Record(record.snapshot, [back(given) if given.struck_by == change else given for given in record.inputs])


def corrected(
    record: Record,
    place: int,
    dice: tuple[Die, ...],
    places: tuple[int, ...] | None,
    kept: tuple[Die, ...] | None = None,
    reading: tuple[Die, ...] | None = None,
) -> Record:
    inputs = _unfixed(record.inputs, place)
    inputs[place] = inputs[place].take_dice(dice, places, kept, reading)
    return Record(record.snapshot, inputs)


def edited(game: Game[Any], setup: Setup, record: Record, place: int, choices: Sequence[Any]) -> Record:
    """Give the first choice in place of this answer, and the others to whatever new questions it leads to.

    Raises Unanswered when they run out, and Refused for one that is not allowed.
    """
    inputs, end = _unfixed(record.inputs, place), entry_at(record.inputs, place)[-1] + 1
    play = replay(game, setup, Record(record.snapshot, inputs[:place])).play
    if (context := inputs[place].context) and context.opens:
        play.make_way(context.active)
    rest, answers, entry = inputs[place:end], list(choices), list[Input]()
    # The last entry can be left open, for the table to finish in the usual way.
    must_be_whole = any(not given.struck_by for given in inputs[place + 1 :])
    while play.waiting and not (entry and play.is_between_turns):
        standing = [n for n, given in enumerate(rest) if not given.struck_by][:2]
        fitting = next((n for n in standing if play.fits(rest[n])), None) if entry else None
        if fitting is not None:
            play.submit(replace(rest[fitting]))
            entry += rest[: fitting + 1]
            del rest[: fitting + 1]
            continue
        prompt = next(iter(play.waiting.values()))
        if entry and (isinstance(prompt, Roll) or prompt.secret or prompt.key == MENU or not must_be_whole):
            break
        is_asked_anew = bool(standing) and (rest[standing[0]].key, rest[standing[0]].action) == (prompt.key, "choose")
        old = rest.pop(standing[0]) if is_asked_anew else None
        if not answers:
            raise Unanswered(prompt, old.choice if old else None)
        new = Input(prompt.seat, "choose", answers.pop(0), id=old.id if old else None)
        play.submit(new)
        entry.append(new)
    return Record(record.snapshot, [*inputs[:place], *entry, *rest, *inputs[end:]])


def in_another_box(game: Game[Any], setup: Setup, record: Record, place: int, choices: Sequence[Any]) -> Record:
    """As `edited`, for a box of the score sheet. The turn ends as it did, so the later ones can stay."""
    inputs, old = list(record.inputs), record.inputs[place]
    play = replay(game, setup, Record(record.snapshot, inputs[:place])).play
    offered = getattr(play.waiting[old.seat], "options", ())
    boxes = [replace(option, spot=None, badge="") for option in offered if option.badge]
    question = PickOne(old.seat, "box", "Which box was meant?", False, boxes)
    if not choices:
        raise Unanswered(question, old.choice)
    play.submit(Input(old.seat, "choose", question.accept(choices[0])))
    following = next((other for other in range(place + 1, len(inputs)) if not inputs[other].struck_by), None)
    if following and inputs[following].key == KEPT and not play.fits(inputs[following]):
        inputs[following] = replace(inputs[following], struck_by=LOST)  # This box is worth the same, whatever was kept.
    return edited(game, setup, Record(record.snapshot, inputs), place, choices)


def _unfixed(inputs: Sequence[Input], place: int) -> list[Input]:
    """An entry's own results are worked out anew from a changed input on."""
    changed = list(inputs)
    for other in entry_at(inputs, place):
        if other >= place and (context := inputs[other].context) and context.fixed:
            changed[other] = replace(inputs[other], context=replace(context, fixed=()))
    return changed
