"""What the screen shows of a game of format 2: its counters, the odds and the score sheet."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from companion.engine import Board, Fact, Panel, Row, Setting, Space, View
from companion.shelf.own_games.rulebook.advice import odds_to_show
from companion.shelf.own_games.rulebook.book import SHOW_ODDS, Book, names_read
from companion.shelf.own_games.rulebook.expressions import Fault
from companion.shelf.own_games.rulebook.functions import Numbers, in_words
from companion.shelf.own_games.rulebook.playing import BookTable, Source
from companion.shelf.own_games.rulebook.position import Position, State
from companion.shelf.own_games.rulebook.reading import title_of

TILES_IN_A_ROW = 12


def draw(setting: Setting[Source], seen: tuple[State, bool]) -> View:
    (state, is_over), book = seen, setting.content.book
    position = Position(book, setting.options, state.copy())
    panels = [
        Panel("Counters", facts=facts, seat=seat)
        for seat, counters in enumerate(state.counters)
        if (facts := [Fact(title_of(name), in_words(counters[name])) for name in book.shown if name in counters])
    ]
    in_play = state.shared | state.counters[state.seat]
    lists = {name: value for name in book.shown if isinstance(value := in_play[name], tuple)}
    if setting.options.get(SHOW_ODDS.id) and not is_over:
        with suppress(Fault):  # A mistake that only a later throw would meet is told when that throw comes.
            panels += [Panel("Odds, with best play", facts=odds)] if (odds := odds_to_show(position)) else []
    standing = [
        *(f"{title_of(n)}: {in_words(in_play[n])}" for n in book.shown if n in state.shared and n not in lists),
        f"Round {len(state.totals)}{f' of {position.rounds}' if position.rounds else ''}"
        if position.rounds != 1
        else "",
        f"Playing to {position.goal}" if position.goal else "",
        "Last turns" if state.turns_left else "",
        f"Out: {', '.join(setting.names[seat] for seat in state.out)}" if state.out else "",
    ]
    return View(_tiles(lists), panels, headline=" · ".join(filter(None, standing)))


def _tiles(lists: Mapping[str, Numbers]) -> Board | None:
    """Each list of the table, and of the player whose turn it is, in rows of its own."""
    rows = [
        [(f"{name}-{place}", name, number) for place, number in enumerate(numbers)][first : first + TILES_IN_A_ROW]
        for name, numbers in lists.items()
        for first in range(0, len(numbers), TILES_IN_A_ROW)
    ]
    spaces = [
        Space(key, x * 1.1, y * 1.2, "square", terrain="sand", name=f"{title_of(name)}: {number}", label=str(number))
        for y, row in enumerate(rows)
        for x, (key, name, number) in enumerate(row)
    ]
    return Board(spaces, backdrop="wood") if spaces else None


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
