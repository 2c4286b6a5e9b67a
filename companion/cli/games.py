"""`doubledice games`, `referee` and `simulate`."""

import json
import re
import statistics
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from companion.cli.options import Data, Json, data_folder
from drivers.refusal import Refusal

if TYPE_CHECKING:
    from companion.engine import HouseRule

MOST_INPUTS_OF_A_FILE = 5000
"""A file need not say how its game ends. Twelve players of five-dice make under 1,000."""

GameId = Annotated[str, typer.Argument(metavar="GAME", help="A game's id, as `doubledice games` lists it.")]
HouseRules = Annotated[
    list[str] | None, typer.Option("--rule", metavar="ID=VALUE", help="A house rule, such as cthulhu_stops=false.")
]


def house_rules(settings: list[str] | None, known: Sequence["HouseRule"] = ()) -> dict[str, Any]:
    """Where the game's rules are `known`, a word such as "no" stays a word if the rule offers it."""

    def value(name: str, text: str) -> Any:
        if any(rule.id == name and text in rule.choices for rule in known):
            return text
        words = {"": True, "true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
        return int(text) if re.fullmatch(r"-?\d{1,9}", text) else words.get(text.lower(), text)

    written = (map(str.strip, setting.partition("=")) for setting in settings or ())
    return {name: value(name, text) for name, _, text in written}


def games(as_json: Json = False, data: Data = None) -> None:
    """List the games."""
    from companion.shelf import games_at
    from companion.shelf.own_games.folder import game_files

    listing: list[dict[str, Any]] = [
        {"id": game.id, "title": game.title, "players": list(game.players)}
        | {"minigames": list(game.minigames), "calls": list(game.calls)}
        for game in games_at(data_folder(data)).values()
    ]
    if as_json:
        print(json.dumps(listing))
        return
    for game in listing:
        print("{id:16} {title} ({players[0]} to {players[1]} players)".format(**game))
        for heading, ids in (("mini-games", game["minigames"]), ("triggers", game["calls"])):
            if ids:
                print(f"{'':16} {heading}: {', '.join(ids)}")
    for file in game_files(data_folder(data)).values():
        if file.mistake:
            print(f"{file.id:16} cannot be played. {file.mistake}")


def referee(
    game_id: GameId,
    minigame: Annotated[str, typer.Argument(metavar="MINIGAME")],
    as_json: Annotated[bool, typer.Option("--json", help='Read {"setup","inputs"} lines, and answer each.')] = False,
    data: Data = None,
) -> None:
    """Referee one mini-game, asking in the terminal."""
    from companion.cli import terminal_referee
    from companion.engine.referee import find_minigame
    from companion.shelf import find_game

    game = find_game(game_id)
    find_minigame(game, minigame)
    (terminal_referee.answer_lines if as_json else terminal_referee.converse)(game, minigame)


def simulate(
    game_id: Annotated[str, typer.Argument(metavar="GAME", help="A game's id, or a game in a TOML file.")],
    players: Annotated[int | None, typer.Option(min=1, max=99, help="The fewest it allows, unless given.")] = None,
    count: Annotated[int, typer.Option("--games", min=1, help="How many games to play.")] = 100,
    seed: int = 0,
    rules: HouseRules = None,
    at_random: Annotated[
        list[int] | None, typer.Option("--random", metavar="SEAT", help="A seat that plays at random.")
    ] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Have bots play whole games by the real rules."""
    from companion.engine import bots
    from companion.engine.play import RulesFault
    from companion.shelf import find_game, new_setup
    from companion.shelf.own_games.folder import load

    is_file = game_id.lower().endswith(".toml")
    game = load(Path(game_id).expanduser()) if is_file else find_game(game_id, data_folder(data))
    names = [f"Bot {seat + 1}" for seat in range(players or game.players[0])]
    setup = new_setup(game, names, options=house_rules(rules, game.house_rules), seed=seed)
    started = time.perf_counter()
    limit = MOST_INPUTS_OF_A_FILE if game.box else bots.MAX_INPUTS
    try:
        tally = bots.simulate(game, setup, count, at_random or (), limit)
    except RulesFault as fault:
        if isinstance(fault.__cause__, Refusal):
            raise fault.__cause__ from None
        raise
    seconds = round(time.perf_counter() - started, 3)
    scores = list(tally.scores.elements()) or [0]
    mean, sd = round(statistics.fmean(scores), 3), round(statistics.pstdev(scores), 3)
    score = {"mean": mean, "sd": sd, "min": min(scores), "max": max(scores)}
    if as_json:
        counts = {name: value for name, value in vars(tally).items() if name != "scores"}
        print(json.dumps(counts | {"seconds": seconds, "score": score}))
        return
    print(f"{tally.finished} of {count} games finished, in {seconds} s.")
    print(f"A game takes {tally.turns / count:.0f} turns and {tally.inputs / count:.0f} inputs.")
    print("Scores: {mean:.1f} on average, give or take {sd:.1f}, from {min} to {max}".format(**score))
    print("Wins by seat:", ", ".join(map(str, tally.wins)))
    print("Endings:", ", ".join(f"{cause} {times}" for cause, times in tally.endings.most_common()))
    if played := ", ".join(f"{name} {times / count:.1f}" for name, times in tally.minigames.items()):
        print(f"{'Calls' if game.calls else 'Mini-games'} in a game: {played}")
