"""An own game as the shelf and the engine know it: a `Game` whose content, guide and picture come from its file."""

from collections import Counter
from dataclasses import replace
from typing import Any

from companion.engine import Game, counted
from companion.engine.game import Box, Call, adapter
from companion.shelf.own_games import free_play, luck
from companion.shelf.own_games.bot import bot_for
from companion.shelf.own_games.covers import art
from companion.shelf.own_games.definition import Definition
from companion.shelf.own_games.language import phrases
from companion.shelf.own_games.odds import odds_of
from companion.shelf.own_games.rulebook.book import Book
from companion.shelf.own_games.rulebook.game import game_of
from companion.shelf.own_games.rules import RULES
from drivers.dice import KINDS

FREE_PLAY_ID = "free-play"


def _guide(game: Definition) -> dict[str, Any]:
    turn = "A turn is one roll." if game.turn == "one roll" else "Roll as often as you like, then pass the turn."
    sections = [{"title": "How to play", "text": game.rules.split("\n\n") if game.rules else [turn]}]
    for trigger, odds in zip(game.triggers, odds_of(game), strict=True):
        said = [f"“{trigger.say}”"] if trigger.say else []
        sections.append({"title": trigger.title, "text": [*said, f"Odds: {odds.text}."]})
    dice = " and ".join(f"{count} × {KINDS[kind].label}" for kind, count in Counter(game.dice).items()) or "Any dice"
    double = " A double die serves as two d6, or by its outer die as one." if set(game.dice) == {"d6"} else ""
    return {"dice": f"{dice}.{double}", "sections": [*sections, {"title": "The end", "text": [_ending(game)]}]}


def _ending(game: Definition) -> str:
    end = game.end
    ways = [
        f"when someone has {counted(end.score, 'point')}" if end.score else "",
        f"after {counted(end.rounds, 'round')}" if end.rounds else "",
        f"after {counted(end.rolls, 'roll')}" if end.rolls else "",
        *(f"on “{trigger.title}”" for trigger in game.triggers if trigger.finish),
        "when you choose “End the game”",
    ]
    return f"The game ends {', or '.join(filter(None, ways))}. The {end.winner} score wins."


def own_game(game_id: str, game: Definition | Book) -> Game[Any]:
    if isinstance(game, Book):
        return game_of(game_id, game)
    called = (trigger for trigger in game.triggers if trigger.is_called)
    calls = {
        trigger.id: Call(trigger.title, trigger.colour or game.colour, trigger.sound, trigger.is_dressed_up)
        for trigger in called
    }
    texts = [text for trigger in game.triggers for text in (trigger.title, trigger.say)]
    return Game(
        id=game_id,
        title=game.title,
        blurb=game.blurb,
        players=game.players,
        minutes=(0, 0),
        age=game.age,
        difficulty=game.difficulty,
        dice=Counter(game.dice),
        box=Box(
            lambda: adapter(Definition).dump_json(game).decode(), lambda: _guide(game), lambda: art(game_id, calls)
        ),
        content=Definition,
        house_rules=free_play.HOUSE_RULES if game_id == FREE_PLAY_ID else (),
        full=None,
        dice_only=free_play.RULES if game_id == FREE_PLAY_ID else replace(RULES, bot=bot_for(game)),
        calls=calls,
        luck=luck.in_free_play if game_id == FREE_PLAY_ID else luck.by_triggers,
        colour=game.colour,
        language=game.language,
        phrases=phrases(game.language, game.rules, [game.title, game.blurb, *texts]),
    )


FREE_PLAY = own_game(
    FREE_PLAY_ID,
    Definition(
        "Free play",
        "Any game, any dice: each throw added up, with turn order and a score sheet.",
        "Play whatever is on your table. Each throw is added up, and logged for whoever has the turn.\n\n"
        "Tap a reading to keep the highest or lowest, count hits, read a percentile or compare with the last throw. "
        "“Notation…” takes 2d6+1, 2d20kh1 or d100, and then waits until that many dice are in.\n\n"
        "“Add or take points” fills in the score sheet. The house rules say when the turn passes, whether throws "
        "score by themselves, and whether most or fewest points win.",
        colour="#14606e",
        age=6,
        difficulty="easy",
    ),
)
