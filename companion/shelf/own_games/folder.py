"""Where own games are kept: `games/` in the data folder, a file each, named by the game's id."""

import hashlib
import itertools
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from companion.engine import Game, Refused
from companion.shelf.own_games.definition import Definition
from companion.shelf.own_games.game import FREE_PLAY, own_game
from companion.shelf.own_games.reading import read_game
from companion.shelf.own_games.rulebook.book import Book
from companion.shelf.own_games.settings import slug
from companion.shelf.own_games.toml_text import MAX_BYTES, decoded
from drivers.files import write_privately
from drivers.refusal import Refusal

EXAMPLES = Path(__file__).parent / "examples"
MOST_FILES = 200

_read_once = lru_cache(maxsize=MOST_FILES)(read_game)


@dataclass(frozen=True)
class GameFile:
    id: str
    path: Path
    game: Definition | Book | None
    mistake: str | None


def id_for(name: str, taken: Container[str] = ()) -> str:
    """An id keeps only a name's Latin letters and digits. Where those are none or taken, a mark tells it apart."""
    game_id = slug(name) or f"game-{_mark(name)}"
    while game_id in taken:
        game_id = f"{game_id[:33].rstrip('-')}-{_mark(game_id + name)}"
    return game_id


def _mark(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]


def text_of(path: Path) -> str:
    if not path.is_file():
        raise Refused(f"There is no file {path}.")
    with path.open("rb") as file:
        return decoded(file.read(4 * MAX_BYTES + 1))


def definition_in(path: Path) -> Definition | Book:
    if not path.is_file():
        raise Refused(f"There is no file {path}.")
    try:
        return _read_once(text_of(path))
    except Refusal as mistake:
        raise Refused(f"{path.name}: {mistake}") from None


def load(path: Path) -> Game[Any]:
    return own_game(id_for(path.stem), definition_in(path))


def _paths(folder: Path) -> dict[str, Path]:
    paths = sorted(path for path in folder.glob("*.[tT][oO][mM][lL]") if not path.name.startswith("."))
    found: dict[str, Path] = {}
    for path in reversed(paths[:MOST_FILES]):  # Of files whose names give one id, the last has always had it.
        found[id_for(path.stem, found)] = path
    return dict(reversed(found.items()))


def saved_ids(data: Path) -> set[str]:
    """Of the user's own files."""
    return set(_paths(data / "games"))


def game_files(data: Path) -> dict[str, GameFile]:
    """Read afresh, so that an edit counts at once. A user's file takes the place of an example with its id."""
    files = {}
    for game_id, path in (_paths(EXAMPLES) | _paths(data / "games")).items():
        try:
            files[game_id] = GameFile(game_id, path, definition_in(path), None)
        except (Refused, OSError) as mistake:
            files[game_id] = GameFile(game_id, path, None, str(mistake))
    return files


def own_games(data: Path) -> dict[str, Game[Any]]:
    files = (file for file in game_files(data).values() if file.id != FREE_PLAY.id)
    return {FREE_PLAY.id: FREE_PLAY} | {file.id: own_game(file.id, file.game) for file in files if file.game}


def new_id(data: Path, title: str) -> str:
    """An id under which a new game replaces no other."""
    files = game_files(data)
    if any(file.game and file.game.title.casefold() == title.casefold() for file in files.values()):
        cause = "A game of that name is on the shelf already. Edit that one, or choose another title."
        raise Refused(cause, reason="would_lose")
    return id_for(title, files)


def copy_in(data: Path, file: Path, may_replace: Callable[[Path], bool]) -> str:
    """Put a file on the shelf, and give its id there. Unless it may replace a namesake, it goes beside it."""
    saved, text = _paths(data / "games"), text_of(file)
    for game_id, path in saved.items():
        if path.samefile(file):
            return game_id
    game_id = id_for(file.stem)
    if game_id in saved and not _holds(saved[game_id], text):
        for earlier_id, path in saved.items():
            if _holds(path, text):
                return earlier_id
        if not may_replace(saved[game_id]):
            game_id = id_for(file.stem, saved)
    save(data, game_id, text)
    return game_id


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == text.replace("\r\n", "\n").encode()


def save(data: Path, game_id: str, text: str) -> Path:
    """A file that this replaces is kept beside it."""
    read_game(text)
    folder = data / "games"
    folder.mkdir(parents=True, exist_ok=True)
    saved = _paths(folder)
    if game_id not in saved and len(saved) >= MOST_FILES:
        raise Refused(f"The shelf holds at most {MOST_FILES} games of your own. Remove one from {folder}.")
    path = saved.get(game_id, folder / f"{game_id}.toml")
    if path.exists() and not _holds(path, text):
        _kept(path).write_bytes(path.read_bytes())
    write_privately(path, text.replace("\r\n", "\n"))
    return path


def remove(data: Path, game_id: str) -> None:
    if (path := _paths(data / "games").get(game_id)) is None:
        raise Refused("There is no such game of your own.")
    path.replace(_kept(path))


def _kept(path: Path) -> Path:
    """The first of pig.toml.bak, pig.toml.2.bak and so on that is free."""
    endings = itertools.chain(["bak"], (f"{number}.bak" for number in itertools.count(2)))
    return next(kept for ending in endings if not (kept := path.with_name(f"{path.name}.{ending}")).exists())
