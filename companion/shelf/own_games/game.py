"""An own game as the shelf and the engine know it: a `Game` whose content, guide and picture come from its file."""

from collections import Counter
from dataclasses import replace
from typing import Any

from companion.engine import Game, HouseRule, counted
from companion.engine.game import Box, Call, adapter
from companion.shelf.own_games.bot import bot_for
from companion.shelf.own_games.covers import art
from companion.shelf.own_games.definition import Definition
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
    calls = {trigger.id: Call(trigger.title, trigger.colour or game.colour, trigger.sound) for trigger in called}
    return Game(
        id=game_id,
        title=game.title,
        blurb=game.blurb,
        players=game.players,
        minutes=(0, 0),
        dice=Counter(game.dice),
        box=Box(
            lambda: adapter(Definition).dump_json(game).decode(), lambda: _guide(game), lambda: art(game_id, calls)
        ),
        content=Definition,
        house_rules=_FREE_PLAY_CHOICES if game_id == FREE_PLAY_ID else (),
        full=None,
        dice_only=replace(RULES, bot=bot_for(game)),
        calls=calls,
        colour=game.colour,
    )


_FREE_PLAY_CHOICES = (
    HouseRule(
        "turns",
        "The turn passes",
        "one roll",
        choices={"one roll": "after each throw", "until passed": "when someone taps Pass", "none": "never: no turns"},
    ),
    HouseRule("add_rolls", "Add each throw to the score of whoever has the turn"),
    HouseRule("winner", "The winner has", "highest", choices={"highest": "most points", "lowest": "fewest points"}),
)

FREE_PLAY = own_game(
    FREE_PLAY_ID,
    Definition(
        "Free play",
        "Any game, any dice: turn order and a score sheet, with every roll logged.",
        "Play whatever is on your table. Each throw is shown, and logged under the name of whoever has the turn.\n\n"
        "“Add or take points” fills in the score sheet. The house rules say when the turn passes, whether throws "
        "score by themselves, and whether most or fewest points win.",
        colour="#14606e",
    ),
)
