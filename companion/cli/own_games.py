"""`doubledice check`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.options import Data, Json, data_folder
from drivers.refusal import Refusal


def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A game in TOML, or the id of one on the shelf.")],
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Check a game file of your own, and show each trigger's odds."""
    from companion.shelf.own_games.folder import definition_in, game_files, id_for
    from companion.shelf.own_games.trial import tried

    on_shelf = None if file.is_file() else game_files(data_folder(data)).get(str(file).lower())
    game_id, path = (on_shelf.id, on_shelf.path) if on_shelf else (id_for(file.stem), file)
    game = definition_in(path)
    try:
        trial = tried(game)
    except Refusal as mistake:
        raise Refusal(f"{path.name}: {mistake}", reason=mistake.reason) from None
    if as_json:
        triggers = [asdict(trigger) for trigger in trial.odds]
        print(json.dumps({"id": game_id, "title": game.title, "triggers": triggers, "remarks": trial.remarks}))
        return
    print(f"The game {game_id} has no mistakes.")
    if trial.odds and not game.dice:
        print("It takes any dice. These odds are for one double d6.")
    for trigger in trial.odds:
        print(f"  {trigger.id:20} {trigger.text}")
    for remark in trial.remarks:
        print(remark)
