"""Where own games are kept: `games/` in the data folder, a file each, named by the game's id."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from companion.engine import Game, Refused
from companion.shelf.own_games.definition import Definition
from companion.shelf.own_games.game import FREE_PLAY, own_game
from companion.shelf.own_games.reading import read_game, slug
from companion.shelf.own_games.toml_text import MAX_BYTES, decoded
from drivers.files import write_privately

EXAMPLES = Path(__file__).parent / "examples"
MOST_FILES = 200

_read_once = lru_cache(maxsize=MOST_FILES)(read_game)


@dataclass(frozen=True)
class GameFile:
    id: str
    path: Path
    game: Definition | None
    mistake: str | None


def id_for(name: str) -> str:
    return slug(name) or f"game-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"


def text_of(path: Path) -> str:
    if not path.is_file():
        raise Refused(f"There is no file {path}.")
    with path.open("rb") as file:
        return decoded(file.read(4 * MAX_BYTES + 1))


def definition_in(path: Path) -> Definition:
    text = text_of(path)
    try:
        return _read_once(text)
    except Refused as mistake:
        raise Refused(f"{path.name}: {mistake}") from None


def load(path: Path) -> Game[Definition]:
    return own_game(id_for(path.stem), definition_in(path))


def _paths(folder: Path) -> dict[str, Path]:
    paths = sorted(path for path in folder.glob("*.[tT][oO][mM][lL]") if not path.name.startswith("."))
    return {id_for(path.stem): path for path in paths[:MOST_FILES]}


def game_files(data: Path) -> dict[str, GameFile]:
    """Read afresh, so that an edit counts at once. A user's file takes the place of an example with its id."""
    files = {}
    for game_id, path in (_paths(EXAMPLES) | _paths(data / "games")).items():
        try:
            files[game_id] = GameFile(game_id, path, definition_in(path), None)
        except (Refused, OSError) as mistake:
            files[game_id] = GameFile(game_id, path, None, str(mistake))
    return files


def own_games(data: Path) -> dict[str, Game[Definition]]:
    files = (file for file in game_files(data).values() if file.id != FREE_PLAY.id)
    return {FREE_PLAY.id: FREE_PLAY} | {file.id: own_game(file.id, file.game) for file in files if file.game}


def is_saved(data: Path, game_id: str) -> bool:
    return game_id in _paths(data / "games")


def save(data: Path, game_id: str, text: str) -> Path:
    """A file that this replaces is kept beside it, as .toml.bak."""
    read_game(text)
    folder = data / "games"
    folder.mkdir(parents=True, exist_ok=True)
    saved = _paths(folder)
    if game_id not in saved and len(saved) >= MOST_FILES:
        raise Refused(f"The shelf holds at most {MOST_FILES} games of your own. Remove one from {folder}.")
    path = saved.get(game_id, folder / f"{game_id}.toml")
    text = text.replace("\r\n", "\n")
    if path.exists() and (before := path.read_bytes()).replace(b"\r\n", b"\n") != text.encode():
        _kept(path).write_bytes(before)
    write_privately(path, text)
    return path


def remove(data: Path, game_id: str) -> None:
    if (path := _paths(data / "games").get(game_id)) is None:
        raise Refused("There is no such game of your own.")
    path.replace(_kept(path))


def _kept(path: Path) -> Path:
    return path.with_name(f"{path.name}.bak")
