"""A file of format 2 as the shelf and the engine know it."""

import json
from collections import Counter
from dataclasses import asdict
from typing import Any

from companion.engine import Agreement, Chance, Game, Prompt, Rules, Score, Setting, counted
from companion.engine.game import Box, Call
from companion.shelf.own_games.covers import art
from companion.shelf.own_games.language import phrases
from companion.shelf.own_games.rulebook import drawing, playing
from companion.shelf.own_games.rulebook.advice import bots_answer, prepare
from companion.shelf.own_games.rulebook.book import SHOW_ODDS, Book
from companion.shelf.own_games.rulebook.luck import luck
from companion.shelf.own_games.rulebook.playing import Source
from companion.shelf.own_games.rulebook.position import Position, State
from companion.shelf.own_games.rulebook.reading import faults_by_line, first_position
from drivers.dice import KINDS


def _opening(table: playing.BookTable, state: State) -> None:
    prepare(Position(table.content.book, table.options, state))
    playing.opening(table, state)


def _bot(setting: Setting[Source], seen: tuple[State, bool], prompt: Prompt, chance: Chance) -> Any:
    with faults_by_line(setting.content.book):
        return bots_answer(Position(setting.content.book, setting.options, seen[0]), prompt)


RULES: Rules[Source, State, tuple[State, bool]] = Rules(
    state=State,
    set_up=playing.set_up,
    opening=_opening,
    turn=playing.turn,
    scores=lambda _, state: [Score(score) for score in state.scores],
    see=lambda table, state, _: (state, table.result is not None),
    draw=drawing.draw,
    sheet=drawing.sheet,
    bot=_bot,
    no_slips=playing.BOOKKEEPING,
    agreement=Agreement("End the game, with the scores as they stand", playing.end_by_agreement),
    seating=playing.SEATING,
)


def game_of(game_id: str, book: Book) -> Game[Source]:
    calls = {step.id: Call(str(step.title), step.colour or book.colour, step.sound or "chime") for step in book.calls}
    has_odds = any(step.odds for step in book.triggers) or (book.keep and book.boxes)
    dice = Counter(first_position(book).dice_to_throw or book.dice)
    texts = [text for step in book.steps for text in (step.title, step.say, step.note)]
    texts += [book.title, book.blurb, *(rule.label for rule in book.house_rules)]
    return Game(
        id=game_id,
        title=book.title,
        blurb=book.blurb,
        players=book.players,
        minutes=book.minutes,
        age=book.age,
        difficulty=book.difficulty,
        dice=dice,
        box=Box(
            lambda: json.dumps(asdict(Source(book.text))),
            lambda: _guide(book, dice),
            lambda: art(game_id, calls, book.cover),
        ),
        content=Source,
        house_rules=(*book.house_rules, *([SHOW_ODDS] if has_odds else [])),
        full=RULES,
        dice_only=None,
        calls=calls,
        luck=luck,
        colour=book.colour,
        language=book.language,
        phrases=phrases(book.language, book.rules, texts),
    )


def _guide(book: Book, dice: Counter[str]) -> dict[str, Any]:
    sections: list[dict[str, Any]] = [{"title": "How to play", "text": []}]
    for paragraph in filter(None, book.rules.split("\n\n")):
        if paragraph.startswith("#"):
            sections.append({"title": paragraph.lstrip("# "), "text": []})
        else:
            sections[-1]["text"].append(paragraph)
    if noted := [f"{step.title}: {step.note}." for step in book.steps if step.note]:
        sections.append({"title": "Scoring", "text": noted})
    sections.append({"title": "The end", "text": [_ending(book)]})
    counts = " and ".join(f"{count} × {KINDS[kind].label}" for kind, count in dice.items())
    double = " A double die serves as two d6, or by its outer die as one." if set(dice) == {"d6"} else ""
    return {"dice": f"{counts}.{double}", "sections": [section for section in sections if section["text"]]}


def _ending(book: Book) -> str:
    start = first_position(book)
    play_on = {"no": "", "round": " and the round is played out", "one turn each": " and the others have had a turn"}
    ways = [
        f"when someone has {counted(start.goal, 'point')}{play_on[book.end.play_on]}" if start.goal else "",
        f"after {counted(start.rounds, 'round')}" if start.rounds else "",
        *(f"on “{step.title}”" for step in book.steps if step.then in ("win", "end game")),
        "when one player is left" if any(step.then == "out" for step in book.steps) else "",
    ]
    ending = ", or ".join(filter(None, ways)) or "when you all agree"
    return f"The game ends {ending}. The {book.end.winner} score wins."
