"""Damage of any size is noticed, and a backup brings back everything that the user made."""

import asyncio
import contextlib
import gzip
import os
import random
import shutil
import sqlite3
from pathlib import Path

import pytest

from companion.cli.checkup import _check_data
from companion.store import own_files, recovery, soundness
from companion.store.backup import back_up, backups
from companion.store.database import FILE, Damaged
from companion.store.opening import open_database
from companion.store.recovery import open_or_recover, restore
from tests.companion.store.test_saved_data import logged
from tests.companion.tracker.evening import Evening
from tests.support import doubledice

PAGE = 4096
RELEASED = Path(__file__).parent / "saved/format-1.sqlite3.gz"
EARLY, LATE = [f"early {n}" for n in range(40)], [f"late {n}" for n in range(40)]
OWN = {
    "games/Игра.toml": b'title = "Mine"',
    "camera.json": b'{"v": 1, "north": 90}',
    "sensor-dice.json": b'{"v": 1}',
    "taught/pictures/1.jpg": bytes(range(256)),
    "from a later release.bin": b"",
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """An evening with a backup half-way through it."""

    async def play(data):
        evening = Evening(data).start(dice_only=True).answer("quest", 0, 3)
        evening.tracker.db.execute("PRAGMA synchronous=OFF")
        for roll in EARLY + LATE:
            evening.throw("5/2", roll)
            if roll == EARLY[-1]:
                back_up(data)
        evening.answer("quest", 1, 8).tracker.close()
        return data

    return asyncio.run(play(tmp_path_factory.mktemp("played")))


@pytest.fixture
def data(played, tmp_path):
    return shutil.copytree(played, tmp_path / "data")


def recovered(data):
    db, notice = open_or_recover(data)
    db.close()
    return notice


def damage(data, change):
    (data / FILE).write_bytes(change((data / FILE).read_bytes()))


def write(data, files):
    for name, contents in files.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_bytes(contents)


def packed(backup):
    with contextlib.closing(sqlite3.connect(backup)) as db:
        return dict(own_files.packed(db, backup))


def assert_playable(data):
    evening = Evening(data)
    assert evening.tracker.look_at("main").trouble is None
    assert evening.throw("5/2").status == "applied"
    evening.step("undo").step("undo").screen()
    evening.start("evolution").tracker.close()


def test_a_sound_folder_gets_no_notice(data, tmp_path):
    write(data, OWN)
    assert recovered(data) is None and recovered(tmp_path / "new") is None


@pytest.mark.parametrize("lose", [lambda path: path.write_bytes(b""), Path.unlink])
def test_an_emptied_or_missing_database_is_no_fresh_start(data, lose):
    lose(data / FILE)
    for command in (logged, open_database):
        with pytest.raises(Damaged, match="though it has backups"):
            command(data)
    assert "Play goes on from the backup" in recovered(data) and logged(data) == EARLY


@pytest.mark.parametrize("cut", [1, 100, 512, PAGE, 3 * PAGE + 7])
async def test_a_file_that_lacks_its_end_is_neither_backed_up_nor_played_on(data, cut):
    damage(data, lambda good: good[:-cut])
    with pytest.raises(Damaged, match="Start doubledice again"):
        back_up(data)
    assert len(backups(data)) == 1 and "was damaged" in recovered(data)
    assert set(logged(data)) >= set(EARLY)
    assert_playable(data)


@pytest.mark.parametrize("has_backup", [True, False])
@pytest.mark.parametrize("spoilt", [b"Look at\xff", b"Look at "])
async def test_one_bad_byte_costs_only_its_row(data, has_backup, spoilt):
    if not has_backup:
        shutil.rmtree(data / "backups")
    if spoilt.isascii():
        damage(data, lambda good: good.replace(b'"outer":5', b'"outer"?5', 1))
    else:
        damage(data, lambda good: good.replace(b"Look at ", spoilt))
    assert "All that could be read of it is kept" in recovered(data)
    evening = Evening(data)
    assert evening.state["scores"] == [3, 8, 0] and len(logged(data)) >= len(EARLY + LATE) - 1
    evening.tracker.close()
    assert recovered(data) is None


async def test_whichever_page_is_lost_the_game_goes_on_with_no_less_than_the_backup_has(played, tmp_path):
    pages = (played / FILE).stat().st_size // PAGE
    for page in random.Random(1).sample(range(pages), 6):
        data = shutil.copytree(played, tmp_path / str(page))
        damage(data, lambda good, at=page * PAGE: good[:at] + bytes(PAGE) + good[at + PAGE :])
        assert recovered(data) and set(logged(data)) >= set(EARLY), page
        assert_playable(data)


def test_log_and_doctor_name_damage_and_its_cure(data):
    damage(data, lambda good: good.replace(b'"outer":5', b'"outer"?5', 1))
    assert _check_data(data).state == "fault"
    result = doubledice("log", "--data", data, "--format", "csv")
    assert result.returncode and "Start doubledice again" in result.stderr and "Traceback" not in result.stderr


def test_a_first_release_database_that_cannot_be_written_is_read_as_it_lies(tmp_path, monkeypatch):
    (tmp_path / FILE).write_bytes(released := gzip.decompress(RELEASED.read_bytes()))
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert logged(tmp_path) and (tmp_path / FILE).read_bytes() == released


def test_damage_that_the_backup_finds_in_a_large_file_is_mended_at_the_next_start(data, monkeypatch):
    monkeypatch.setattr(recovery, "CHECKED_AT_START_BYTES", 0)
    monkeypatch.setattr(soundness, "READ_WHOLE_BYTES", 0)
    damage(data, lambda good: good[: 3 * PAGE] + bytes(PAGE) + good[4 * PAGE :])
    assert recovered(data) is None
    with pytest.raises(Damaged):
        back_up(data)
    assert "was damaged" in recovered(data)


@pytest.mark.parametrize("as_first_released", [False, True])
def test_the_newest_backup_is_known_by_what_it_holds(data, as_first_released):
    (older,), newer = backups(data), back_up(data, data / "backups" / "a name of my own.sqlite3")
    for backup in (newer, older) if as_first_released else ():
        with contextlib.closing(sqlite3.connect(backup)) as db:
            db.executescript("DROP TABLE sqlar; DELETE FROM meta")
    os.utime(newer, (0, 0))
    assert backups(data) == [newer, older]


def test_damage_after_a_restore_does_not_bring_back_what_was_replaced(data):
    restore(data, backups(data)[0])
    damage(data, lambda _: b"")
    assert recovered(data) and logged(data) == EARLY


def test_a_backup_brings_everything_to_another_computer_but_the_keys(data, tmp_path):
    write(data, OWN | {"keys.json": b"{}", "running.json": b"{}", "outbox/tray.sqlite3": b"", "games/.writing": b""})
    back_up(data, data / "an earlier one")
    backup, other = back_up(data, tmp_path / "all.sqlite3"), tmp_path / "other"
    assert packed(backup) == OWN
    assert restore(other, backup) is None
    assert {name: (other / name).read_bytes() for name in OWN} == OWN and logged(other) == EARLY + LATE


def test_a_restore_keeps_the_files_that_it_replaces_and_leaves_newer_ones(data):
    write(data, OWN)
    backup = back_up(data)
    write(data, {"camera.json": b"[]", "games/new.toml": b"new"})
    kept = restore(data, backup)
    assert (data / "camera.json").read_bytes() == OWN["camera.json"] and (data / "games/new.toml").exists()
    restore(data, kept)
    assert (data / "camera.json").read_bytes() == b"[]"


def test_recovering_the_database_leaves_newer_files_alone(data):
    write(data, OWN)
    back_up(data)
    write(data, {"camera.json": b"[]"})
    damage(data, lambda _: b"")
    assert recovered(data) and (data / "camera.json").read_bytes() == b"[]"


@pytest.mark.parametrize(("name", "left"), [("camera.json", b'{"v": 1, "no'), ("games/Игра.toml", bytes(14))])
def test_a_damaged_file_comes_back_from_the_newest_backup_that_has_it_whole(data, name, left):
    write(data, OWN)
    back_up(data)
    write(data, {name: left})
    back_up(data)
    assert f"{name} was damaged" in recovered(data) and (data / name).read_bytes() == OWN[name]
    assert [aside.read_bytes() for aside in data.glob("damaged-*")] == [left]


def test_a_backup_with_a_damaged_file_is_refused_before_anything_changes(data):
    write(data, OWN)
    backup = back_up(data)
    backup.write_bytes(backup.read_bytes().replace(b"Mine", b"Mind"))
    write(data, {"camera.json": b"[]"})
    with pytest.raises(Damaged, match="Игра"):
        restore(data, backup)
    assert (data / "camera.json").read_bytes() == b"[]"


def test_a_backup_writes_nothing_outside_the_data_folder_and_no_keys(data, tmp_path):
    (backup,) = backups(data)
    with contextlib.closing(sqlite3.connect(backup)) as db, db:
        for name in ("../out", str(tmp_path / "out"), "games/../../out", "games\\..\\..\\out", "KEYS.json", FILE):
            db.execute("INSERT INTO sqlar VALUES (?, 0, 0, 0, x'', 0)", (name,))
    assert packed(backup) == {}


def test_a_folder_too_large_is_named_and_left_out(data, monkeypatch, caplog):
    monkeypatch.setattr(own_files, "MOST_BYTES", 1000)
    write(data, OWN | {"clips/evening.mp4": bytes(999)})
    assert packed(back_up(data)) == OWN and "clips is not in the backup" in caplog.text


def test_a_backup_of_the_first_release_restores_and_leaves_the_files(data, tmp_path):
    released = tmp_path / "released.sqlite3"
    released.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with contextlib.closing(sqlite3.connect(released)) as db:
        rolls = [roll for (roll,) in db.execute("SELECT id FROM rolls ORDER BY seq")]
    write(data, OWN)
    restore(data, released)
    assert logged(data) == rolls and recovered(data) is None and (data / "camera.json").exists()
