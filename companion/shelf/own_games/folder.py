"""Where own games are kept: `games/` in the data folder, a file each, named by the game's id."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from companion.engine import Refused
from companion.shelf.own_games.game import FREE_PLAY, OwnGame, own_game
from companion.shelf.own_games.reading import read_game, slug
from companion.shelf.own_games.toml_text import MAX_BYTES, decoded
from drivers.files import write_privately

EXAMPLES = Path(__file__).parent / "examples"
MOST_FILES = 200


@dataclass(frozen=True)
class GameFile:
    id: str
    path: Path
    game: OwnGame | None
    mistake: str | None


def id_for(name: str) -> str:
    return slug(name) or f"game-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"


def text_of(path: Path) -> str:
    if not path.is_file():
        raise Refused(f"There is no file {path}.")
    with path.open("rb") as file:
        return decoded(file.read(4 * MAX_BYTES + 1))


def load(path: Path) -> OwnGame:
    text = text_of(path)
    try:
        return _game_in(id_for(path.stem), text)
    except Refused as mistake:
        raise Refused(f"{path.name}: {mistake}") from None


@lru_cache(maxsize=MOST_FILES)
def _game_in(game_id: str, text: str) -> OwnGame:
    return own_game(game_id, read_game(text))


def _paths(folder: Path) -> dict[str, Path]:
    paths = sorted(path for path in folder.glob("*.[tT][oO][mM][lL]") if not path.name.startswith("."))
    return {id_for(path.stem): path for path in paths[:MOST_FILES]}


def game_files(data: Path) -> dict[str, GameFile]:
    """Read afresh, so that an edit counts at once. A user's file takes the place of an example with its id."""
    files = {}
    for game_id, path in (_paths(EXAMPLES) | _paths(data / "games")).items():
        try:
            files[game_id] = GameFile(game_id, path, load(path), None)
        except (Refused, OSError) as mistake:
            files[game_id] = GameFile(game_id, path, None, str(mistake))
    return files


def own_games(data: Path) -> dict[str, OwnGame]:
    games = {game_id: file.game for game_id, file in game_files(data).items() if file.game and game_id != FREE_PLAY.id}
    return {FREE_PLAY.id: FREE_PLAY} | games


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
