"""The games that can be played here, and their files."""

import json
import logging
import pkgutil
import secrets
import tomllib
import traceback
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from typing import Any

from pydantic import ValidationError

import companion.games
from companion.engine import Game, Refused
from companion.engine.game import Box, adapter
from companion.engine.history import Work
from companion.engine.play import Setup, read_content
from companion.engine.referee import first_fault
from companion.engine.stand_ins import STAND_INS
from companion.shelf.groups import GROUP_OF, Group, gives_way
from companion.shelf.own_games.definition import Definition
from companion.shelf.own_games.folder import game_files, own_games, saved_ids
from companion.shelf.own_games.game import FREE_PLAY_ID, own_game
from companion.shelf.own_games.rulebook.advice import counting_first_odds
from companion.shelf.own_games.rulebook.book import FORMAT
from companion.shelf.own_games.rulebook.playing import Source
from companion.shelf.own_games.rulebook.reading import book_in
from drivers.text import is_storable, shown

ENTRY_POINTS = "doubledice.games"
MAX_PLAYER_NAME = 40

log = logging.getLogger(__name__)


def _folders() -> dict[str, metadata.EntryPoint]:
    folders = {module.name.replace("_", "-"): module.name for module in pkgutil.iter_modules(companion.games.__path__)}
    return {name: metadata.EntryPoint(name, f"companion.games.{folders[name]}:GAME", ENTRY_POINTS) for name in folders}


@cache
def all_games() -> dict[str, Game[Any]]:
    """Each folder of companion/games, and each game that an installed package offers through an entry point."""
    games: dict[str, Game[Any]] = {}
    for entry_point in (*_folders().values(), *metadata.entry_points(group=ENTRY_POINTS)):
        try:
            game = _load(entry_point)
            if game.id not in games or _is_replaceable(games[game.id]):
                games[game.id] = game
        except Refused as refusal:
            log.warning("%s", refusal)
    return games


def _is_shipped(game: Game[Any]) -> bool:
    return game.package.startswith(f"{companion.games.__name__}.")


def _is_replaceable(game: Game[Any]) -> bool:
    return _is_shipped(game) and gives_way(game.id)


def _load(entry_point: metadata.EntryPoint) -> Game[Any]:
    try:
        game: Game[Any] = entry_point.load()
        try:
            read_content(adapter(game.content), box_of(game).content())
        except ValidationError as error:
            raise Refused(first_fault(error, str(resources.files(game.package) / "content.toml"))) from None
    except Exception as error:
        raise Refused(f"The game {entry_point.name} does not load. {_fault(error, entry_point)}") from None
    return game


def _fault(error: Exception, entry_point: metadata.EntryPoint) -> str:
    """The error, at the last of the game's own lines that led to it."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    own = "companion.games" if entry_point.dist is None else entry_point.module.partition(".")[0]
    places = [
        f"{frame.f_code.co_filename}, line {line}: "
        for frame, line in traceback.walk_tb(error.__traceback__)
        if f"{frame.f_globals.get('__name__')}.".startswith(f"{own}.")
    ]
    return "".join(places[-1:]) + (str(error) if isinstance(error, Refused) else f"{type(error).__name__}: {error}")


def games_at(data: Path) -> dict[str, Game[Any]]:
    """All that a table can choose from: the games above, then free play and the games in TOML files."""
    saved = saved_ids(data)
    games = {name: game for name, game in all_games().items() if not (name in saved and _is_replaceable(game))}
    return games | {name: game for name, game in own_games(data).items() if name not in games}


def groups_at(data: Path, games: Iterable[Game[Any]]) -> dict[str, Group]:
    saved = saved_ids(data) - {FREE_PLAY_ID}

    def group(game: Game[Any]) -> Group:
        is_own = not _is_shipped(game) if game.package else game.id in saved
        return "own" if is_own else GROUP_OF.get(game.id, "double-dice" if game.package else "own")

    return {game.id: group(game) for game in games}


def check_own_id(game_id: str) -> None:
    if game_id == FREE_PLAY_ID or (game_id in all_games() and not _is_replaceable(all_games()[game_id])):
        raise Refused(f"A game called {game_id} is on the shelf already. Give yours another name.")


def find_game(game_id: str, data: Path | None = None) -> Game[Any]:
    """Own games are found only where a data folder is given."""
    name = game_id.strip().lower().replace("_", "-")
    if (entry_point := _folders().get(name)) and not gives_way(name):
        return _load(entry_point)
    games = games_at(data) if data else all_games()
    if name not in games:
        if data and (file := game_files(data).get(name)):
            raise Refused(file.mistake)
        for entry_point in metadata.entry_points(group=ENTRY_POINTS, name=name):
            _load(entry_point)  # says why, if it was left out
        raise Refused(f"There is no game called {shown(game_id)}. The games are: {', '.join(games)}.")
    return games[name]


def game_of_play(game_id: str, setup: Setup) -> Game[Any]:
    """A play of an own game holds the whole of it, so it opens whatever has become of the file."""
    content = json.loads(setup.content)
    if content.get("own_game_format") == FORMAT:
        return own_game(game_id, book_in(content["text"]))
    if "own_game_format" in content:
        return own_game(game_id, read_content(adapter(Definition), setup.content))
    return find_game(game_id)


def box_of(game: Game[Any]) -> Box:
    return game.box or Box(
        content=lambda: content_of(game.package),
        guide=lambda: read_toml(game.package, "guide.toml"),
        art=lambda: game_file(game.package, "art.svg"),
    )


def game_file(package: str, name: str) -> str:
    return (resources.files(package) / name).read_text(encoding="utf-8")


def read_toml(package: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(game_file(package, name))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise Refused(f"{resources.files(package) / name}: {error}") from None


@cache
def content_of(package: str) -> str:
    """A game's content.toml, as the JSON that a play keeps."""
    return json.dumps(read_toml(package, "content.toml"), separators=(",", ":"))


def new_setup(
    game: Game[Any],
    names: Sequence[str],
    *,
    dice_only: bool = False,
    options: Mapping[str, Any] | None = None,
    stand_ins: Iterable[str] = (),
    seed: int | None = None,
) -> Setup:
    """Check a table's choices. House rules that it leaves open are as recommended."""
    least, most = game.players
    if not least <= len(names) <= most:
        raise Refused(f"{game.title} takes {least} to {most} players, not {len(names)}.")
    if strangers := set(stand_ins) - STAND_INS.keys():
        raise Refused(f"A double die cannot stand in for {shown(min(strangers))}, only for {', '.join(STAND_INS)}.")
    content = box_of(game).content()
    return Setup(
        names=checked_names(names),
        seed=secrets.randbits(63) if seed is None else seed,
        content=content,
        dice_only=game.dice_only is not None and (dice_only or game.full is None),
        options=game.options(game.preselected() | dict(options or {})),
        stand_ins=tuple(sorted(set(stand_ins))),
        can_always_pass=game.content is Source and book_in(json.loads(content)["text"]).can_always_pass,
    )


def warming_up(game: Game[Any], setup: Setup) -> Work[None]:
    """What a game would take long over as it is first shown, in steps between which other tables can play."""
    if game.content is Source:
        yield from counting_first_odds(book_in(json.loads(setup.content)["text"]), setup.options, len(setup.names))


def checked_names(names: Sequence[str]) -> tuple[str, ...]:
    tidy = tuple(unicodedata.normalize("NFC", " ".join(name.split())) for name in names)
    for place, name in enumerate(tidy):
        has_controls = any(unicodedata.category(letter) == "Cc" for letter in name)
        if not 0 < len(name) <= MAX_PLAYER_NAME or has_controls or not is_storable(name):
            raise Refused(f"A player's name has 1 to {MAX_PLAYER_NAME} printable characters; {shown(name)} has not.")
        if name.casefold() in (earlier.casefold() for earlier in tidy[:place]):
            raise Refused(f"Two players are called {name}. Give each a name of their own.")
    return tidy
