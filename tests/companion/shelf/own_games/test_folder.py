"""Nothing on the shelf is lost to a later game."""

import io

import pytest

from companion.cli.serve import _start
from companion.engine import Refused
from companion.shelf.own_games import folder
from companion.shelf.own_games.reading import read_game


def text(title, dice="d6"):
    return f'title = "{title}"\ndice = "{dice}"\n'


def titles(data):
    files = folder.game_files(data).values()
    return {file.id: file.game.title for file in files if file.path.parent != folder.EXAMPLES}


def test_titles_that_give_one_id_are_all_kept(tmp_path):
    wanted = ["Игра 2", "Кости 2", "2", "Pig!", "猪", "a" * 32 + " the long night", "a" * 32 + " the long day"]
    saved = {}
    for title in wanted:
        saved[game_id := folder.new_id(tmp_path, title)] = title
        folder.save(tmp_path, game_id, text(title))
    assert titles(tmp_path) == saved and len(saved) == len(wanted) and "pig" not in saved
    for title in ("КОСТИ 2", "pig"):
        with pytest.raises(Refused, match="on the shelf already"):
            folder.new_id(tmp_path, title)


def test_files_whose_names_give_one_id_are_all_on_the_shelf(tmp_path):
    (tmp_path / "games").mkdir()
    for title in ("Игра 2", "Кости 2"):
        (tmp_path / "games" / f"{title}.toml").write_text(text(title), encoding="utf-8")
    shelf = titles(tmp_path)
    assert (list(shelf.values()), shelf["2"]) == (["Игра 2", "Кости 2"], "Кости 2")
    assert shelf[folder.copy_in(tmp_path, tmp_path / "games" / "Игра 2.toml", pytest.fail)] == "Игра 2"


def test_every_replaced_or_removed_version_is_kept(tmp_path):
    for title in ("One", "Two", "Two", "Three"):
        folder.save(tmp_path, "mine", text(title))
    folder.remove(tmp_path, "mine")
    kept = {path.name: read_game(path.read_text()).title for path in (tmp_path / "games").iterdir()}
    assert kept == {"mine.toml.bak": "One", "mine.toml.2.bak": "Two", "mine.toml.3.bak": "Three"}


def test_a_file_that_is_copied_in_replaces_another_only_by_leave(tmp_path):
    def copy(title, may_replace):
        (tmp_path / "mine.toml").write_text(text(title))
        return folder.copy_in(tmp_path, tmp_path / "mine.toml", may_replace)

    assert copy("One", pytest.fail) == copy("One", pytest.fail) == "mine"
    beside = copy("Two", lambda _: False)
    assert copy("Two", pytest.fail) == beside
    assert titles(tmp_path) == {"mine": "One", beside: "Two"}
    assert copy("Three", lambda _: True) == "mine"
    assert titles(tmp_path) == {"mine": "Three", beside: "Two"}


def test_triggers_whose_titles_give_one_id_each_get_their_own():
    names = ['title = "+5"', 'title = "-5"', 'title = "Six"', 'id = "six"', 'id = "5-2"', ""]
    game = read_game(text("x") + "".join(f"[[trigger]]\n{name}\nscore = 1\n" for name in names))
    assert [trigger.id for trigger in game.triggers] == ["5", "5-2-2", "six-3", "six", "5-2", "trigger-6"]


def test_serve_run_from_a_script_plays_the_file_and_keeps_its_namesake(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    folder.save(tmp_path, "mine", text("One"))
    (tmp_path / "mine.toml").write_text(text("Two"))
    start = _start(tmp_path, str(tmp_path / "mine.toml"), "Ann,Bo", dice_only=False)
    assert titles(tmp_path) == {"mine": "One", start.game: "Two"}
