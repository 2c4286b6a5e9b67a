"""An import is seen and taken back, and a sheet that is mostly in the log already replaces the old one or joins it."""

import contextlib
import sqlite3
from random import Random

import pytest

from companion.records.history.selection import choices
from companion.records.importing import turns, writing
from companion.records.importing.entry import Job
from companion.records.importing.likeness import Faces, are_alike
from companion.records.importing.taking_back import take_back
from companion.store import imports
from companion.store.database import FILE, connect, migrate
from companion.store.opening import reading
from companion.store.running import sole_use
from companion.store.soundness import columns_of
from drivers.refusal import Refusal
from tests.companion.records.history.logbook import Logbook
from tests.companion.tracker.evening import Evening


def thrown(seed, count, sides=6, weights=None):
    return Random(seed).choices(range(1, sides + 1), weights, k=count)


def sheet(faces, player="Ann"):
    return "player,roll\n" + "".join(f"{player},{face}\n" for face in faces)


def mended(faces, *places):
    return [face % 4 + 1 if place in places else face for place, face in enumerate(faces)]


def listed(book):
    with reading(book.data) as db:
        return [(each.number, each.rolls, each.continues) for each in imports.standing(db)]


def alike(new, old):
    return are_alike(Faces(bytes(new)), Faces(bytes(old)), 1)


@pytest.mark.parametrize(("count", "sides"), [(30, 6), (30, 20), (1000, 4), (20_000, 6)])
def test_a_sheet_is_known_again_after_the_usual_changes(count, sides):
    for seed in range(3):
        old, more, middle = thrown(seed, count, sides), thrown(-seed - 1, count // 3, sides), count // 2
        changes = [
            old,
            mended(old, 0, middle),
            old[1:],
            more + old,
            old[:middle] + more[:2] + old[middle:],
            sorted(old),
            Random(seed).sample(old, count),
        ]
        assert [alike(new, old) for new in changes] == [True] * len(changes)


@pytest.mark.parametrize("order", [list, sorted])
@pytest.mark.parametrize(("sides", "weights"), [(6, None), (20, None), (6, [1, 1, 1, 1, 1, 20])])
def test_two_logs_of_one_die_are_not_taken_for_each_other(sides, weights, order):
    pairs = [
        [order(thrown(f"{seed} {count} {log}", count, sides, weights)) for log in "ab"]
        for seed in range(60)
        for count in (5, 12, 60, 300)
    ]
    assert sum(alike(*pair) for pair in pairs) <= 1


@pytest.mark.parametrize("dice", [2, 5, 12])
def test_nor_are_two_logs_whose_throws_are_each_written_from_low_to_high(dice):
    def log(name):
        return [face for throw in range(150) for face in sorted(thrown(f"{name} {throw}", dice))]

    assert not any(alike(log(seed), log(-seed)) for seed in range(1, 6))
    assert alike(mended(log(1), 9), log(1))


def test_counts_with_one_cell_mended_are_known_again():
    def counted(*counts):
        return [face for face, count in enumerate(counts, 1) for _ in range(count)]

    assert alike(counted(9, 21, 8, 11, 10, 9), counted(9, 12, 8, 11, 10, 9))
    assert not alike(counted(10, 11, 9, 10, 11, 8), counted(9, 12, 8, 11, 10, 9))


def test_a_mended_sheet_asks_and_then_replaces_or_joins(book):
    old = thrown(1, 40)
    book.add(sheet(old), name="evening.csv")
    with pytest.raises(Refusal, match=r"mostly the same as import 1 \(evening.csv.*--replace.*--add"):
        book.add(sheet(mended(old, 7)))
    tried = book.add(sheet(mended(old, 7)), dry_run=True)
    assert (tried.added, tried.similar, listed(book)) == (40, [1], [(1, 40, None)])
    assert book.add(sheet(mended(old, 7)), die="Ruby", again=lambda _: "replace").replaced == 40
    assert book.throws() == book.throws(die="Ruby") == list(map(str, mended(old, 7)))
    assert book.add(sheet(old), again="add").added == 40
    assert book.add(sheet(thrown(2, 40)), again="replace").replaced == 0
    assert listed(book) == [(2, 40, None), (3, 40, None), (4, 40, None)]


def test_the_old_sheet_stays_if_its_replacement_fails(book):
    old = thrown(1, 40)
    book.add(sheet(old))
    with pytest.raises(Refusal, match="Nothing was imported"):
        book.add(sheet([*mended(old, 7), "oops"]), again="replace")

    def fill_the_disk(stage, _share):
        if stage == writing.WRITING:
            raise sqlite3.OperationalError("database or disk is full")

    (book.data / "new.csv").write_text(sheet(mended(old, 7)))
    with pytest.raises(Refusal, match="disk is full"):
        writing.import_rolls(book.data, book.data / "new.csv", Job(progress=fill_the_disk), again="replace")
    assert book.throws() == list(map(str, old))


def test_a_sheet_that_grew_is_replaced_and_taken_back_as_a_whole(book):
    faces = thrown(1, 63)
    assert [book.add(sheet(faces[:end])).added for end in (40, 60, 62)] == [40, 20, 2]
    assert listed(book) == [(1, 40, None), (2, 20, 1), (3, 2, 2)]
    assert book.add(sheet(mended(faces, 50)), again="replace").replaced == 22
    assert book.throws() == list(map(str, mended(faces, 50)))
    assert book.throws(imported=4) == book.throws()[40:]
    assert vars(take_back(book.data, 1)) == {"imports": [1, 4], "rolls": 63}
    assert (book.throws(), book.add(sheet(faces)).added, listed(book)) == ([], 63, [(5, 63, None)])
    with pytest.raises(Refusal, match="no import 1 "):
        take_back(book.data, 1)


async def test_a_game_goes_on_while_an_import_is_taken_back_and_its_names_leave_the_filters(book, monkeypatch):
    book.add(sheet(thrown(1, 2500), "Gone"), die="Ruby")
    book.add(sheet([1, 2], "Stays"))
    evening, seen = Evening(book.data), []

    def pause(_):
        evening.throw("6/6")
        seen.append(len(book.rolls(source="import")))

    monkeypatch.setattr(turns.time, "sleep", pause)
    with sole_use(book.data):
        take_back(book.data, 1)
    assert seen == [2] * 5
    assert evening.tracker.db.execute("SELECT count(*) FROM rolls").fetchone()[0] == 7
    assert (choices(evening.tracker.db)["player"], choices(evening.tracker.db)["die"]) == (
        ["Stays"],
        ["d6", "double_d6"],
    )


def test_imports_of_an_earlier_format_are_listed_known_again_and_taken_back(book, tmp_path):
    faces, today = thrown(1, 50), Logbook(tmp_path / "today")
    for rows in (faces[:40], thrown(2, 30), faces):
        today.add(sheet(rows))
    with contextlib.closing(connect(book.data / FILE)) as db:
        migrate(db, 0, up_to=2)
        db.execute("ATTACH ? AS today", (str(today.data / FILE),))
        for table in ("rolls", "imports"):
            db.execute(f"INSERT INTO main.{table} SELECT {', '.join(columns_of(2)[table])} FROM today.{table}")
        db.execute("INSERT INTO imports SELECT 4, 80, digest FROM imports WHERE number = 3")  # The same sheet again.
    assert listed(book) == [(1, 40, None), (2, 30, None), (3, 10, 1)]
    assert book.add(sheet(mended(faces, 3)), dry_run=True).similar == [1, 3]
    assert take_back(book.data, 1).rolls == 50
    assert (book.add(sheet(faces)).added, len(book.rolls())) == (50, 80)
