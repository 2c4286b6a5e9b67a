"""What the screen shows of a game of format 2: its counters, the odds and the score sheet."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from companion.engine import Card, Fact, Panel, Row, Setting, View
from companion.shelf.own_games.rulebook.advice import odds_to_show
from companion.shelf.own_games.rulebook.book import SHOW_ODDS, Book, names_read
from companion.shelf.own_games.rulebook.expressions import Fault
from companion.shelf.own_games.rulebook.functions import Value, in_words
from companion.shelf.own_games.rulebook.playing import BookTable, Source
from companion.shelf.own_games.rulebook.position import Position, State
from companion.shelf.own_games.rulebook.reading import title_of


def draw(setting: Setting[Source], seen: tuple[State, bool]) -> View:
    (state, is_over), book = seen, setting.content.book
    position = Position(book, setting.options, state.copy())
    panels = _counters(book, "table", state.shared, None)
    for seat, counters in enumerate(state.counters):
        panels += _counters(book, f"seat-{seat}", counters, seat)
    if setting.options.get(SHOW_ODDS.id) and not is_over:
        with suppress(Fault):  # A mistake that only a later throw would meet is told when that throw comes.
            panels += [Panel("Odds, with best play", facts=odds)] if (odds := odds_to_show(position)) else []
    standing = [
        f"Round {len(state.totals)}{f' of {position.rounds}' if position.rounds else ''}"
        if position.rounds != 1
        else "",
        f"playing to {position.goal}" if position.goal else "",
        "last turns" if state.turns_left else "",
        f"out: {', '.join(setting.names[seat] for seat in state.out)}" if state.out else "",
    ]
    return View(panels=panels, headline=" · ".join(filter(None, standing)))


def _counters(book: Book, key: str, counters: Mapping[str, Value], seat: int | None) -> list[Panel]:
    """A list is laid out as tiles."""
    shown = {name: counters[name] for name in book.shown if name in counters}
    facts = [Fact(title_of(name), in_words(value)) for name, value in shown.items() if not isinstance(value, tuple)]
    panels = [Panel("Counters" if seat is not None else "On the table", facts=facts, seat=seat)] if facts else []
    for name, value in shown.items():
        if isinstance(value, tuple):
            tiles = [Card(f"{key}-{name}-{n}-{value[:place].count(n)}", str(n)) for place, n in enumerate(value)]
            panels.append(Panel(title_of(name), tiles, small=True, seat=seat))
    return panels


def sheet(table: BookTable, state: State) -> list[Row]:
    book, scores = table.content.book, state.scores
    rows = _boxes(book, state) if book.boxes else _rounds(table, state, scores)
    return [*rows, Row("Total", list(scores), is_total=True)]


def _boxes(book: Book, state: State) -> list[Row]:
    """Group by group: its boxes, their sum if a rule asks for it, and the triggers that score in it."""
    scored, read = state.scored, names_read(book.steps)
    rows = []
    for group in dict.fromkeys(step.group for step in book.steps if step.points):
        steps = [step for step in book.steps if step.points and step.group == group]
        lines = [Row(str(s.title), [own.get(s.id) for own in scored], id=s.id, note=s.note) for s in steps]
        if f"scored.{group}" in read:
            choices = [step for step in steps if step in book.choices]
            sums = [sum(own.get(step.id, 0) for step in choices) for own in scored]
            lines.insert(len(choices), Row(f"{title_of(group)} sum", sums, is_total=True))
        rows += lines
    return rows


def _rounds(table: BookTable, state: State, scores: tuple[int, ...]) -> list[Row]:
    rows = [Row("Start", list(state.totals[0]))] if any(state.totals[0]) else []
    for number, (before, after) in enumerate(pairwise((*state.totals, scores)), 1):
        played = len(scores) if number < len(state.totals) else state.seat + bool(table.result)
        gains = [after[seat] - before[seat] for seat in table.seats]
        rows.append(
            Row(f"Round {number}", [gain if gain or seat < played else None for seat, gain in enumerate(gains)])
        )
    return rows
