"""A game of format 2 at a table: what is asked and what is said."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from companion.engine import D6, Die, Flow, Hand, Option, Seating, Table, ask_points, pick_one, roll, yes_or_no
from companion.engine.rolling import pick_or
from companion.shelf.own_games.conditions import Throw
from companion.shelf.own_games.rulebook.book import FORMAT, Book
from companion.shelf.own_games.rulebook.functions import Numbers, in_words
from companion.shelf.own_games.rulebook.position import Offer, Position, State, Voice
from companion.shelf.own_games.rulebook.reading import book_in, faults_by_line, title_of

MOST_IDLE_TURNS = 100
_POINTS, _END = "points", "end"
BOOKKEEPING = (_POINTS, _END)
"""The options that are no moves."""


@dataclass(frozen=True)
class Source:
    """What a play keeps of its game: the file itself."""

    text: str
    own_game_format: int = FORMAT

    @cached_property
    def book(self) -> Book:
        return book_in(self.text)


BookTable = Table[Source]


def set_up(table: BookTable) -> State:
    book = table.content.book
    with faults_by_line(book):
        return Position.at_start(book, table.options, len(table.names)).state


def opening(table: BookTable, state: State) -> None:
    position = _position(table, state)
    with faults_by_line(position.book):
        _move(table, position, position.begin_round, tells_changes=False)
    table.begin_turn(state.seat)
    table.say(f"{table.names[state.seat]} begins.")


def turn(table: BookTable, state: State) -> Flow[None]:
    position = _position(table, state)
    with faults_by_line(position.book):
        if not state.is_mid_turn:
            _move(table, position, position.begin_turn)
        state.idle_turns = state.idle_turns + 1 if position.is_turn_over else 0
        if state.idle_turns > MOST_IDLE_TURNS:
            position.finish("nobody can move")
            _end_if_over(table, position)
        state.is_mid_turn = True
        while not position.is_turn_over:
            yield from (_play_a_hand if position.book.keep else _throw_or_choose)(table, position)
        _pass_the_turn(table, position)


def _pass_the_turn(table: BookTable, position: Position) -> None:
    position.state.is_mid_turn = False
    _move(table, position, position.pass_the_turn)
    table.begin_turn(position.state.seat)
    if len(table.names) > 1:
        table.say(f"{table.names[position.state.seat]}'s turn.")


def _position(table: BookTable, state: State) -> Position:
    return Position(table.content.book, table.options, state)


def _too_late(table: BookTable, state: State) -> str | None:
    if state.turns_left is not None:
        return "the last turns have begun"
    if len(state.totals) > 1 and _position(table, state).rounds:
        return "everyone has the same number of turns, and the first round is over"
    return "a player is out already" if len(state.out) > len(state.away) else None


def _leave(table: BookTable, state: State, seat: int) -> None:
    position = _position(table, state)
    with faults_by_line(position.book):
        position.sit_out(seat)
        _end_if_over(table, position)
        if seat == state.seat:
            state.has_prepared = False
            _pass_the_turn(table, position)


SEATING = Seating[Source, State](
    join=lambda table, state: _position(table, state).add_seat(),
    too_late=_too_late,
    leave=_leave,
    come_back=lambda table, state, seat: _position(table, state).come_back(seat),
)


def end_by_agreement(table: BookTable, state: State) -> None:
    position = _position(table, state)
    position.finish("agreement")
    _end_if_over(table, position)


def _throw_or_choose(table: BookTable, position: Position) -> Flow[None]:
    seat, offers, kinds = position.state.seat, position.offers, position.dice_to_throw
    if len(offers) == 1 and not kinds and position.state.dice and not offers[0].step.once:
        _choose(table, position, offers[0])
        return
    options = [_option(table, position, offer) for offer in offers]
    if position.book.points_by_hand:
        options += [Option(_POINTS, "Add or take points"), Option(_END, "End the game")]
    text = _question(position)
    # A double die serves for plain dice as it falls, so a game of nothing else needs no guiding.
    throwing = roll(table, seat, "throw", text, kinds, guided=set(kinds) != {D6})
    heard: str | tuple[Die, ...]
    if not options:
        heard = yield from throwing
    elif kinds:
        heard = yield from pick_or(seat, "menu", text, options, throwing)
    else:
        heard = yield from pick_one(seat, "menu", text, options)
    if not isinstance(heard, str):
        throw = Throw(heard)
        _throw(table, position, throw.faces, throw.numbers["inner"], str(throw))
    elif offer := next((offer for offer in offers if offer.value == heard), None):
        _choose(table, position, offer)
    elif heard == _POINTS:
        entered = yield from ask_points(table, seat)
        _move(table, position, lambda: position.add_points(entered))
    elif (yield from yes_or_no(seat, "end", "End the game, with the scores as they stand?")):
        end_by_agreement(table, position.state)


def _question(position: Position) -> str:
    state, boxes = position.state, position.book.boxes
    choosing = "choose a box" if any(offer.step in boxes for offer in position.offers) else "choose"
    if not position.dice_to_throw:
        return choosing.capitalize()
    if not state.dice:
        return "Roll"
    return f"Roll again, or {choosing}" if position.offers else "Roll again"


def _play_a_hand(table: BookTable, position: Position) -> Flow[None]:
    book, state = position.book, position.state
    hand = Hand(table, state.seat, len(book.dice), kind=book.dice[0], throws=state.throws)

    def with_faces(faces: Numbers) -> Position:
        trial = position.copy()
        trial.lay(faces)
        return trial

    def after_throw(faces: Numbers, _: object) -> object:
        trial = position.copy()
        trial.throw(faces)
        return _standing(trial)

    @cache
    def options(faces: Numbers, _: object) -> list[Option[str]]:
        trial = with_faces(faces)
        return [_option(table, trial, offer) for offer in trial.offers]

    def after_choice(faces: Numbers, _: object) -> object:
        trial = with_faces(faces)
        offer = next((offer for offer in trial.offers if offer.value == chosen), None)
        return offer and (trial.choose(offer) or _standing(trial))  # type: ignore[func-returns-value]

    yield from hand.fill("Roll")
    chosen = None
    while chosen is None:
        yield from hand.settle(after_throw)
        _throw(table, position, hand.faces, 0, in_words(hand.faces) if hand.is_certain else None)
        if position.is_turn_over or not state.dice:
            return
        options.cache_clear()
        chosen = yield from _following(hand, position, hand.ask(_question(position), options))
    yield from hand.settle(after_choice)
    position.lay(hand.faces)
    _choose(table, position, next(offer for offer in position.offers if offer.value == chosen))


def _following(hand: Hand, position: Position, asking: Flow[str | None]) -> Flow[str | None]:
    """Keeps the state's dice, from which the odds are drawn, those of the hand while a guess is corrected."""
    answer = None
    try:
        while True:
            prompt = asking.send(answer)
            position.lay(hand.faces)
            answer = yield prompt
    except StopIteration as finished:
        chosen: str | None = finished.value
        return chosen


def _standing(position: Position) -> object:
    state = position.state
    return state.counters, state.shared, state.out, bool(state.dice), position.is_turn_over, position.ending


def _option(table: BookTable, position: Position, offer: Offer) -> Option[str]:
    speaking = position.copy()
    speaking.voice = Voice(table.names)
    label = speaking.text(offer.step.title, offer)
    if offer.step not in position.book.boxes:
        return Option(offer.value, label, ends_turn=offer.step.then == "end turn" and not offer.step.each)
    after, seat = position.copy(), position.state.seat
    after.choose(offer)
    points = after.state.scored[seat][offer.step.id]
    extra = after.scores[seat] - position.scores[seat] - points
    worth = f"{points} {'+' if extra > 0 else '−'} {abs(extra)}" if extra else str(points)
    return Option(offer.value, f"{label}: {worth}", spot=None if offer.step.each else offer.step.id, badge=worth)


def _throw(table: BookTable, position: Position, faces: Numbers, inner: int, words: str | None) -> None:
    """Without `words` the faces are a guess, and nothing is called on a guess."""
    lead = f"{table.names[position.state.seat]} {f'rolls {words}' if words else 'rolls again'}."
    _move(table, position, lambda: position.throw(faces, inner), lead, is_called=words is not None)


def _choose(table: BookTable, position: Position, offer: Offer) -> None:
    name, option = table.names[position.state.seat], _option(table, position, offer)
    is_plain = offer.step.points and offer.step not in position.book.boxes and position.book.sign > 0
    lead = "" if is_plain else f"{option.label}." if option.badge else f"{name}: {option.label}."
    _move(table, position, lambda: position.choose(offer), lead, scores_only=True)


def _move(
    table: BookTable,
    position: Position,
    move: Callable[[], Any],
    lead: str = "",
    *,
    is_called: bool = True,
    tells_changes: bool = True,
    scores_only: bool = False,
) -> None:
    """Make a move and say what came of it: in the file's words where it has some, and otherwise in plain ones."""
    before = position.state.copy()
    position.voice = voice = Voice(table.names)
    move()
    changes = _changes(table, position, before, scores_only or not lead) if tells_changes else ""
    lines = [(step, text) for step, text in voice.lines if is_called or step.has_effect]
    for step, text in lines:
        if step in position.book.calls:
            table.call(step.id, text)
        else:
            table.say(text)
    if not lines and (lead or changes):
        table.say(f"{lead} {changes}".strip())
    elif changes:
        table.note(changes)
    _end_if_over(table, position)


def _changes(table: BookTable, position: Position, before: State, scores_only: bool) -> str:
    book, state = position.book, position.state
    said = []
    if not scores_only and not position.is_turn_over:
        was, now = before.shared | before.counters[state.seat], state.shared | state.counters[state.seat]
        changed = [name for name in book.shown if now[name] != was[name]]
        said += [f"{title_of(name)}: {in_words(now[name])}." for name in changed]
    for seat in table.clockwise(before.seat):
        score, name = position.scores[seat], table.names[seat]
        if gain := score - before.scores[seat]:
            verb = f"{'scores' if gain > 0 else 'loses'} {abs(gain)}, and has" if book.sign > 0 else "has"
            said.append(f"{name} {verb} {score}.")
    said += [f"{table.names[seat]} is out." for seat in state.out[len(before.out) :]]
    if state.turns_left is not None and before.turns_left is None:
        said.append("The goal is reached: these are the last turns.")
    return " ".join(said)


def _end_if_over(table: BookTable, position: Position) -> None:
    if position.ending:
        table.finish(*position.ending)
