"""`doubledice check`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.options import Data, Json, data_folder


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A game in TOML, or the id of one on the shelf.")],
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Check a game file of your own, and show each trigger's odds."""
    from companion.shelf.own_games.folder import game_files, load
    from companion.shelf.own_games.odds import odds_of

    on_shelf = None if file.is_file() else game_files(data_folder(data)).get(str(file).lower())
    game = load(on_shelf.path if on_shelf else file)
    odds = odds_of(game.definition)
    if as_json:
        print(json.dumps({"id": game.id, "title": game.title, "triggers": [asdict(trigger) for trigger in odds]}))
        return
    print(f"The game {game.id} has no mistakes.")
    if odds and not game.definition.dice:
        print("It takes any dice. These odds are for one double d6.")
    for trigger in odds:
        print(f"  {trigger.id:20} {trigger.text}")
