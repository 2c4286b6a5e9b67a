"""The log: its order, its filters, and the way out and back in."""

import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.engine import Chance
from companion.engine.prompts import random_die
from drivers.dice import KINDS, parse_dice
from drivers.refusal import Refusal
from drivers.text import is_storable
from tests.companion.records.history.logbook import Logbook, double, json_lines
from tests.companion.tracker.evening import Evening
from tests.support import doubledice

AWKWARD = ["=1+1", "'=x", "'", " Ann ", "-", "@a", "\t=x", "a\r\nb", "e\u0301", "```", "Total", '"', "3.0", "d6", "a;b"]
TEXT = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=12).filter(is_storable)
FRACTION = st.floats(0, 1)


@st.composite
def dice(draw):
    die = random_die(draw(st.sampled_from(list(KINDS))), Chance(draw(st.integers(0, 999))))
    about = {"colour": TEXT, "die_id": TEXT, "doubt": TEXT, "confidence": FRACTION, "sure": st.booleans()}
    about |= {"set_by_hand": st.booleans(), "center": st.tuples(FRACTION, FRACTION), "runners_up": st.just((die,))}
    return replace(die, **draw(st.fixed_dictionaries({}, optional=about))).to_json()


THROW = st.lists(dice(), min_size=1, max_size=3)
TIMES = st.datetimes().map(lambda moment: moment.isoformat()) | st.sampled_from(
    ["2026-01-31T20:15:00.120Z", "20260131"]
)
ROLL = st.fixed_dictionaries(
    {"v": st.just(1), "id": TEXT, "source": TEXT, "dice": THROW, "table": st.sampled_from(["main", "=den", " é"])},
    optional={"at": TIMES, "player": TEXT, "game": TEXT, "reading": THROW}
    | {"voided": st.just(True), "simulated": st.just(True), "kept": st.just([]) | THROW},
)


@settings(max_examples=20)
@given(rolls=st.lists(ROLL, max_size=8, unique_by=lambda roll: roll["id"]))
def test_both_exports_come_back_without_loss_and_no_cell_is_a_formula(tmp_path_factory, rolls):
    first, second = (Logbook(tmp_path_factory.mktemp("log")) for _ in range(2))
    first.add(json_lines(*rolls))
    assert first.rolls() == rolls
    sheet = first.export("csv")
    second.add(sheet)
    assert second.export() == first.export()
    assert first.add(sheet).added == 0
    cells = [cell for row in csv.reader(io.StringIO(sheet)) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]


async def test_a_roll_keeps_its_reading_its_correction_and_its_source(book):
    evening = Evening(book.data).start("free-play", ["Ann", "Bo"])
    misread, mistaken = evening.throw("3/4"), evening.throw("1/1 d20:17")
    evening.tap("correct", roll=misread.id, text="3/5").tap("void", roll=mistaken.id)
    first, second = book.rolls()
    assert (first["dice"], first["reading"]) == ([double(3, 5)], [double(3, 4)])
    assert (first["source"], first["player"], first["game"], second["voided"]) == ("tray", "Ann", "free-play", True)
    assert [row["die_number"] for row in csv.DictReader(io.StringIO(book.export("csv")))] == ["1", "1", "2"]
    assert book.add(book.export()).added == book.add(book.export("csv")).added == 0


async def test_imports_fall_into_place_by_date_and_live_rolls_stay_as_they_arrived(book):
    evening = Evening(book.data)
    evening.throw("5/5", at="2031-01-01T00:00:00Z")
    evening.throw("6/6", at="1999-01-01T00:00:00Z")
    book.add("date,roll\n2020-03-01,3/3\n2020-01-01,1/1\n")
    book.add("date,roll\n2020-02-01,2/2\n")
    assert book.throws() == ["1/1", "2/2", "3/3", "5/5", "6/6"]
    assert [roll["text"] for roll in evening.screen()["rolls"]] == ["5/5", "6/6"]


async def test_a_secret_roll_is_left_out_unless_asked_for(book):
    evening = Evening(book.data)
    evening.throw("3/4")
    evening.tracker.db.execute("UPDATE rolls SET hidden = 1")
    assert (book.throws(), book.stats()["rolls"], book.throws(with_secrets=True)) == ([], 0, ["3/4"])


def test_filters(book):
    book.add(
        json_lines(
            {"dice": [double(1, 1, colour="red")], "player": "Ann", "at": "2026-01-01T23:59:00", "game": "pig"},
            {"dice": [double(2, 2, die_id='Zoë"s')], "player": "Bo", "at": "2026-01-02T00:00:00", "source": "ble"},
            {"dice": [parse_dice("d20:3")[0].to_json()], "table": "den", "at": "2026-01-03T12:00:00"},
        )
    )
    assert book.throws(player="Ann") == book.throws(game="pig") == book.throws(die="red") == ["1/1"]
    assert book.throws(die='Zoë"s') == book.throws(source="ble") == ["2/2"]
    assert book.throws(since="2026-01-02", until="2026-01-02") == ["2/2"]
    assert book.throws(table="den") == book.throws(die="d20") == ["d20:3"]
    assert book.throws(player="' OR 1 --") == []
    with pytest.raises(Refusal, match="is not a date"):
        book.throws(since="yesterday")


def test_the_commands(tmp_path):
    sheet, data = tmp_path / "sheet.csv", ["--data", tmp_path / "data"]
    sheet.write_text("Player;Value\nZoë;17\n", encoding="utf-16")
    refused = doubledice("import", sheet, *data)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1) and refused.stderr.startswith("Line 2: ")
    assert doubledice("import", sheet, "--kind", "D20", *data).stdout == "Imported 1 roll.\n"
    (row,) = csv.DictReader(io.StringIO(doubledice("log", "--format", "csv", *data).stdout))
    assert (row["player"], row["kind"], row["outer"]) == ("Zoë", "d20", "17")
    stats = json.loads(doubledice("stats", "--json", *data).stdout)
    assert (stats["rolls"], stats["findings"]) == (1, [])
