"""Files as people save and type them."""

import contextlib
import io
import tracemalloc
import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.records.importing.entry import Job
from companion.records.importing.files import read_file
from drivers.refusal import Refusal
from tests.companion.records.history.logbook import Logbook

CLEAN = "date,player,outer,inner\n2026-03-04 20:15,Zoë,3,4\n2026-03-25 09:05,Bo,6,1\n"
PIXELS = (
    'Session Index,3\nStart Time,"2025-05-01T18:00:00.000Z"\nEnd Time,"2025-05-01T19:00:00.000Z"\nRolls,0,7,7\n'
    + "\n".join(f"Face {face},{[0, 7, 7].count(face)}" for face in range(10))
)


def workbook(*tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def dated(first, second):
    return CLEAN.replace("2026-03-04 20:15", f'"{first}"').replace("2026-03-25 09:05", f'"{second}"')


SAME_AS_CLEAN = {
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "tabs": CLEAN.replace(",", "\t"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "spaces": CLEAN.replace(",", " , "),
    "decomposed": CLEAN.replace("ë", "e\u0308"),
    "decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(";3;4", ";3,0;4,00"),
    "points": CLEAN.replace(",3,4", ",3.0,4.0E+00").replace(",6,", ",６,"),
    "title": f"Dice\n\nExported by,Ann\n{CLEAN},,,\n\nTotal,,9,5\n",
    "order and case": "INNER,Notes,Outer die,Name,Date\n4,x,3,Zoë,2026-03-04T20:15\n\n1,,6,Bo,2026-03-25T09:05",
    "as text": "When,Who,Roll\n2026-03-04 20:15,Zoë,3/4\n2026-03-25 09:05,Bo,'6 / 1",
    "date and time": "date,time,player,outer,inner\n2026-03-04,20:15,Zoë,3,4\n2026-03-25,9:05,Bo,6,1\n",
    "day first": dated("04/03/2026 20:15", "25/03/2026 9:05"),
    "month first": dated("3/4/26 8:15 PM", "3/25/26 9:05 am"),
    "month names": dated("Wed, March 4th, 2026 at 8:15pm", "25-Mar-26 09:05:00"),
    "dots": dated("4.3.2026, 20:15", "2026.03.25 09:05"),
    "programs' dates": dated("Wed Mar  4 20:15:00 2026", "25.3.2026 9.05"),
    "other clocks": "date,time,player,outer,inner\n2026-03-04,0.84375,Zoë,3,4\n2026-03-25,9h05,Bo,6,1\n",
    "ruled, and headed twice": CLEAN.replace("inner\n", "inner\n---,---\n").replace(
        "4\n", "4\nDate,Player,Outer,Inner\n"
    ),
    "longer headings": CLEAN.replace("outer,inner", "Outer roll,Inner d6"),
    "serials": dated("46085.84375", "46106,3784722"),
    "workbook": workbook(
        [["Notes"]],
        [
            ["Our rolls"],
            [],
            [None, "Date", "Player", "Outer", "Inner"],
            [None, datetime(2026, 3, 4, 20, 15), "Zoë", 3, 4.0],
            [None, "25 March 2026 9:05", "Bo", "6", 1],
        ],
    ),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    book = Logbook(tmp_path_factory.mktemp("clean"))
    book.add(CLEAN)
    assert book.throws() == ["3/4", "6/1"]
    assert [(roll["player"], roll["at"]) for roll in book.rolls()][1] == ("Bo", "2026-03-25T09:05:00")
    return book.export()


@pytest.mark.parametrize("name", SAME_AS_CLEAN)
def test_an_ordinary_file_gives_the_same_log_as_a_clean_one(book, clean, name):
    book.add(SAME_AS_CLEAN[name])
    assert book.export() == clean


@pytest.mark.parametrize(
    ("content", "kind", "throws"),
    [
        ("roll,value\n1,17\n2,3.0\n", "d20", ["d20:17", "d20:3"]),
        ("Roll,Dice\n1,3/4\n2,6/1\n", None, ["3/4", "6/1"]),
        ("Roll,Die\n1,5\n2,5\n1,6\n2,3\n", None, ["5", "5", "6", "3"]),
        ("roll,value,result\n1/2,3,hit\n", None, ["1/2"]),
        ("Dice,Result\nd8,3\nd20,4\n", None, ["d8:3", "d20:4"]),
        ("roll,note\n3,dice\n4,\n", None, ["3", "4"]),
        ("Rolls\nby Ann\n\ndice\n3/4\n", None, ["3/4"]),
        ("count,face\n1,5\n2,3\n", None, ["5", "3"]),
        ("outer;inner 1;inner 2;inner 3\n5,0;1,0;2,0;3,0\n", None, ["5/1,2,3"]),
        ("outer,inner\n0,7\n3,4\n", "double d10", ["10/7", "d10:3/4"]),
        ("D20,d6\n17,\n,2\n3,4\n", None, ["d20:17", "2", "4 d20:3"]),
        ("Die 1,Die 2\n3,4\n", None, ["3 4"]),
        ("value\n3,0\n", None, ["3"]),
        ("kind,outer,inner\nd6,5,\ntriple_d6,5,1 2 3\naction,jet pack,4\n", None, ["5", "5/1,2,3", "JET-PACK/4"]),
        ("outer,inner 1,inner 2,inner 3\n5,1,2,3\n", None, ["5/1,2,3"]),
        ("dice\n3/4, 6/1\nDOT/3@N,5@SE,2@W\n", None, ["3/4 6/1", "DOT/3@N,5@SE,2@W"]),
        ("id,outer,inner\n1,3,4\n1,3,4\n", None, ["3/4", "3/4"]),
        (PIXELS, None, ["d10:10", "d10:7", "d10:7"]),
        (PIXELS.replace(",", ";").encode("utf-16"), None, ["d10:10", "d10:7", "d10:7"]),
    ],
)
def test_other_shapes(book, content, kind, throws):
    assert book.add(content, kind).notes == []
    assert book.throws() == throws


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (dated("04/03/2026", "05/03/2026"), "Line 2: The date '04/03/2026' is ambiguous.*--dates"),
        (dated("25/03/2026", "03/25/2026"), "Line 3: .* is not a date with this sheet's dates being day-first"),
        ("roll\n1/1\n04-Mar\n", "Line 3: '04-Mar' is a date: a spreadsheet"),
        ("roll\n3/4/2026\n", "Line 2: .* is a date: a spreadsheet"),
        ("roll\n46085\n", "Line 2: .* is a date: a spreadsheet"),
        (workbook([["roll"], ["1/1"], [date(2026, 3, 4)]]), "Row 3: .* is a date: a spreadsheet"),
        ("roll\n0.75\n", "Line 2: .* fraction"),
        ("Title\n\nouter,inner\n3,4\n7,1\n", "Line 5: A double_d6 has no outer face 7.*--kind"),
        ("outer,inner\n3,4\n3.5,1\n", "Line 3: .*'3.5'"),
        ("outer,inner\n3,\n", "Line 2: The inner face is missing"),
        ("outer,inner\n3,0,4,0\n", "Line 2: This row has more cells"),
        ('outer,inner,note\n3,4,"oops\n1,2,x\n', "Line 2: A quotation mark is never closed"),
        ("outer,inner,outer\n1,2,3\n", "Line 1: Two columns are called outer"),
        ("Ann,Bo\nwon,lost\n", "No header"),
        ("Face,Count\n1,20\n2,1.5\n3,4\n", "Line 3: A count is a whole number"),
        ("Face,Count\n1,20\n2,999999999\n", "Counts may add up to 5,000,000"),
        ("roll\n" + "1\n2\n3\n4\n5\n6\n" * 9 + "8\n", "Line 56: A d6 has no outer face 8"),
        ("roll\n7\n9\n", "Line 2: .* 2d6, name it with --kind"),
        (workbook([["roll"], [3], ["=RANDBETWEEN(1,6)"]]), "Row 3: Column A has the formula .* save it again"),
        ("id,table,source,die_number,outer\na,main,x,2,3\n", "Line 2: Die 2 of this throw"),
        ('{"dice":[{"kind":"d6","outer":1}]}\n{"dice":', "Line 2: This is not valid JSON"),
        ('{"v":2,"dice":[]}', "Line 1: .*version 1, not 2"),
        pytest.param('{"dice":' + "[" * 100_000, "Line 1: .*recursion limit", id="deep"),
        pytest.param("outer\n" + "1" * 5_000_000, "Line 2: A line has at most", id="long"),
        (PIXELS.replace("0,7,7", "0,11"), "Line 4: A d10 has no outer face 11"),
        (b"PK\x03\x04 cut short", "not a sound .xlsx"),
        (b"\xd0\xcf\x11\xe0", "old .xls"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_refused_with_its_line_and_cause_and_adds_nothing(book, content, message):
    with pytest.raises(Refusal, match=message):
        book.add(content)
    assert book.rolls() == []


def test_a_name_typed_in_two_ways_is_one_player_and_a_missing_inner_column_is_remarked_on(book):
    (note,) = book.add("player,outer\nBo,1\nBO.,2\n").notes
    assert [roll["player"] for roll in book.rolls()] == ["Bo", "Bo"] and "no column called inner" in note


def test_remarks_in_a_workbooks_margin_are_left_out(book):
    (note,) = book.add(workbook([["outer", "inner"], [3, 4, None, "nice"], [1, 2], [None, None, "mean", 2]])).notes
    assert book.throws() == ["3/4", "1/2"] and "right of the last heading" in note


def test_two_kinds_guessed_in_one_column_are_remarked_on(book):
    (note,) = book.add("roll\n3/4\n10/7\n9/9\n").notes
    assert "double d10" in note


def test_a_date_with_its_zone_spelled_out(book):
    book.add("date,roll\nWed Mar 04 2026 20:15:00 GMT+0100 (CET),3\n")
    assert book.rolls()[0]["at"] == "2026-03-04T19:15:00+00:00"


@pytest.mark.parametrize(("end", "filling"), [(b"</row></sheetData>", b"<c/>"), (b"</cellXfs>", b"<xf/>")])
def test_a_small_workbook_that_would_fill_the_memory_is_refused(book, end, filling):
    sound, swollen = zipfile.ZipFile(io.BytesIO(workbook([["roll"], [3]]))), io.BytesIO()
    with zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sound.namelist():
            archive.writestr(name, sound.read(name).replace(end, filling * 400_000 + end))
    with pytest.raises(Refusal, match="too large once unpacked"):
        book.add(swollen.getvalue())


def test_the_search_for_a_header_does_not_hold_a_wide_file_in_memory(book, monkeypatch):
    monkeypatch.setattr("companion.records.importing.table.HEAD_SIZE", 2**16)
    wide = ("," * 50_000 + "\n").encode() * 100
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match="No header"):
            book.add(wide)
        assert tracemalloc.get_traced_memory()[1] < 2 * len(wide)
    finally:
        tracemalloc.stop()


def test_the_order_of_dates_can_be_given(book):
    book.add(dated("04/03/2026", "05/03/2026"), dates="month-first")
    assert [roll["at"][:10] for roll in book.rolls()] == ["2026-04-03", "2026-05-03"]


HEADERS = ["", "date,time,outer,inner\n", "roll;kind;die\n", "id,table,source,die_number,outer,details,reading\n"]
PIECES = [*',;\t\n"/:{}[]\0²', "3", "1e99", "31/02/2026", "0001-01-01T00:00+23:00", "d6", "Mar", "99999", '{"dice":']


@given(
    content=st.binary() | st.builds(str.encode, st.builds("".join, st.lists(st.sampled_from(PIECES)))),
    header=st.sampled_from([*HEADERS, PIXELS]),
)
def test_no_file_gives_a_traceback(tmp_path_factory, content, header):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(header.encode() + content)
    with contextlib.suppress(Refusal):
        assert all(entry.dice.text.startswith("[{") for entry in read_file(path, Job()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("plain_rows", [0, 815, 816, 3000], ids="after {} plain rows".format)
def test_a_name_is_read_as_it_was_saved_however_short_the_file_or_late_the_name(tmp_path, encoding, plain_rows):
    for name in ("Zoë", "É", "O’Neil") if encoding == "cp1252" else ("Zoë", "€", "Bo🎲", "Игорь", "李雷"):
        for names in ([name], [name] * 700):
            rows = "".join(f"3,{player}\n" for player in ["Bo"] * plain_rows + names)
            (path := tmp_path / "sheet.csv").write_text(f"outer,player\n{rows}", encoding=encoding)
            assert [entry.player for entry in read_file(path, Job())][plain_rows:] == names


def test_a_short_sheet_that_opens_in_two_alphabets_is_utf_8(tmp_path):
    (path := tmp_path / "sheet.csv").write_text("Name,Outer,Inner\nДаша,1,2", encoding="utf-8")
    assert [entry.player for entry in read_file(path, Job())] == ["Даша"]
