"""The shapes in which people keep their logs, what is said of how each was read, and how a person overrules it."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.cli.importing import import_file
from companion.records.importing.entry import Job
from companion.records.importing.files import read_file
from companion.records.importing.json_lines import load_json
from drivers.refusal import Refusal
from tests.companion.records.history.logbook import Logbook
from tests.companion.records.importing.test_reading import PIECES, workbook

LOGS = Path(__file__).parent / "logs"
COUNTED = [9, 12, 8, 11, 10, 9]


def lines(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def rolled(sides, times, dice=1):
    chance = Random(sides)
    return [sum(chance.randint(1, sides) for _ in range(dice)) for _ in range(times)]


@pytest.mark.parametrize(
    ("name", "kind", "throws", "dice"),
    [
        ("twelve-dice-columns", None, 5, {"d6": 60}),
        ("counts", None, 59, {"d6": 59}),
        ("sums-of-two", None, 300, {"sum of 2d6": 300}),
        ("bare-list-d20", "d20", 60, {"d20": 60}),
        ("percentile-in-set", None, 12, {f"amber ({die})": 3 for die in ("d6", "d10", "percentile die", "d20")}),
    ],
)
def test_a_log_is_taken_whole_is_found_fair_and_comes_back_from_both_exports(book, tmp_path, name, kind, throws, dice):
    job = Job(kind)
    assert len(list(read_file(LOGS / f"{name}.csv", job))) == job.account.throws == throws
    assert job.account.dice == dice
    book.add((LOGS / f"{name}.csv").read_bytes(), kind)
    assert (book.stats()["rolls"], book.stats()["findings"]) == (throws, [])
    for form in ("csv", "jsonl"):
        (copy := Logbook(tmp_path / form)).add(book.export(form))
        assert copy.export() == book.export()


@pytest.mark.parametrize(
    ("content", "options", "throws"),
    [
        # Columns of dice
        ("Red d6,d20,green\n3,17,4\n", {}, ["Red=3 d20:17 green=4"]),
        ("Trial;Chessex;Koplow;Both\n1;3;4;7\n2;6;1;7\n", {}, ["Chessex=3 Koplow=4", "Chessex=6 Koplow=1"]),
        ("roll,red,blue\n1,3,4\n2,6,1\n3,2,\n", {}, ["red=3 blue=4", "red=6 blue=1", "red=2"]),
        ("Dice\nAnn,Count\n3,4\n3,1\n", {}, ["Ann=3 Count=4", "Ann=3 Count=1"]),
        ("D1,D2,D3,D4\n6,5,6,5\n", {}, ["6 5 6 5"]),
        ("d6,d6,2d6\n3,4,7\n1,1,2\n", {}, ["3 4", "1 1"]),
        ("d6 (red),d6 (blue)\n3,4\n", {}, ["red=3 blue=4"]),
        ("d20,d20 + mod,bonus\n17,19,2\n", {}, ["d20:17"]),
        ("green\n3\n", {}, ["green=3"]),
        ("Wurf\n3\n", {}, ["3"]),
        ('"","x"\n"1",5\n"2",3\n"3",3\n', {}, ["5", "3", "3"]),
        (",0\n0,5\n1,3\n2,3\n", {}, ["5", "3", "3"]),
        ('"die1" "die2"\n"1" 3 4\n"2" 6 1\n"3" 2 2\n', {}, ["3 4", "6 1", "2 2"]),
        (",0\n4,5\n1,3\n2,3\n", {}, ["5", "3", "3"]),
        ("Ann,Max\n3,4\n", {}, ["Ann=3 Max=4"]),
        ("Roll 1,Roll 2,Max\n3,4,4\n5,1,5\n2,2,2\n1,6,6\n", {}, ["3 4", "5 1", "2 2", "1 6"]),
        ("Roll,Bonus,Result\n3,+2,5\n2,-1,1\n", {}, ["3", "2"]),
        ("Roll,Bonus,Result\n1,2,6\n1,1,4\n", {}, ["6", "4"]),
        (",My rolls\n3,4\n5,6\n", {}, ["3", "4", "5", "6"]),
        ('rolls,total\n"[3, 4]",7\n', {}, ["3 4"]),
        ("Row 1,3,4,1,1\nRow 2,5,6,2,6\n", {}, list("34115626")),
        ("red green\n3 4\n", {}, ["red=3 green=4"]),
        ("Red outer,Red inner,Blue outer,Blue inner\n1,2,3,4\n", {}, ["Red=1/2 Blue=3/4"]),
        ("Outer 1,Inner 1,Outer 2,Inner 2\n1,2,3,4\n", {}, ["1/2 3/4"]),
        ("die,Roll 1,Roll 2\nred,3,4\nblue,5,NA\n", {}, ["red=3", "red=4", "blue=5"]),
        # Which die it was
        ("dice_id,roll_num,result\n01,1,6\n02,1,15\n", {"kind": "d20"}, ["01=d20:6", "02=d20:15"]),
        ("Which die,Roll\nRed d20,3\nBlue d8,3\n", {}, ["Red d20=d20:3", "Blue d8=d8:3"]),
        ("Physical die ID,Result\nRed,6\nred,5\n", {}, ["Red=6", "Red=5"]),
        ("Die #,Result\n1,6\n2,5\n", {}, ["1=6", "2=5"]),
        ("Trial,Dice number\n1,6\n2,5\n", {}, ["6", "5"]),
        ("sides,roll\n20,3\n8,3\n", {}, ["d20:3", "d8:3"]),
        ("type,roll\nattack,3\n", {}, ["3"]),
        ("set,die,roll\njade,left,3\njade,d8,8\n", {}, ["jade left=3", "jade=d8:8"]),
        # Percentile dice and sums
        ("d%,d10\n00,0\n40,7\n", {}, ["d%:00 d10:10", "d%:40 d10:7"]),
        ("d%\n40\n47\n100\n", {}, ["d100:40", "d100:47", "d100:100"]),
        ("d100\n10\n100\n30\n90\n90\n", {}, ["d%:10", "d%:00", "d%:30", "d%:90", "d%:90"]),
        ("Sum of 2d6\n7\n", {}, ["2d6:7"]),
        ("dice,result\n3d6,11\n1d20,11\n2d6,3 4\n", {}, ["3d6:11", "d20:11", "3 4"]),
        ("turn,total\n1,7\n2,9\n", {"kind": "2d6"}, ["2d6:7", "2d6:9"]),
        ("die 1,die 2\n1,4\n", {"kind": "2d6"}, ["1 4"]),
        # Lists
        ("3\n4 # cocked?\n\n// after tea\n5\n", {}, ["3", "4", "5"]),
        ("Monday's three rolls\n3 4  5\nand then\n6\n", {}, ["3", "4", "5", "6"]),
        ("3, 4,\n5,6,1,2\n", {}, ["3", "4", "5", "6", "1", "2"]),
        ("[17, 3, 20]", {"kind": "d20"}, ["d20:17", "d20:3", "d20:20"]),
        ("1. 5\n2. 5\n3. 2\n", {}, ["5", "5", "2"]),
        ("[1] 3 4 6\n[4] 2\n", {}, ["3", "4", "6", "2"]),
        ("red: 3, 4, 1, 1\n", {}, [f"red={n}" for n in (3, 4, 1, 1)]),
        ("3,0\n4,0\n", {}, ["3", "4"]),
        ("3/4\n6/1\n", {}, ["3/4", "6/1"]),
        ("3,4\n6,1\n", {"kind": "double_d6"}, ["3/4", "6/1"]),
        ("3,4,7\n6,2,8\n", {}, ["3 4", "6 2"]),
        ("2026-01-31,3\n2026-02-01,4\n", {}, ["3", "4"]),
        ("red,3,4,1,1\nblue,5,6,2,6\n", {}, [f"red={n}" for n in (3, 4, 1, 1)] + [f"blue={n}" for n in (5, 6, 2, 6)]),
        ("# my d20\n17\n3\n", {}, ["d20:17", "d20:3"]),
        # Rows that are no rolls, and rows that only look so
        ("player,roll\nCount,3\nMax,4\nAnn,2\nCount,3\nTotal,12\nMean,3\n", {}, ["3", "4", "2", "3"]),
        ("player,roll\nAnn,3\nBo,4\nAnn,2\nBo,2\nCount,4\n", {}, ["3", "4", "2", "2"]),
        ("no,roll\n1,3\n2,\n3,NA\n", {}, ["3"]),
        ("roll\n3\n# after tea\n3\n\nface,count\n3,2\n", {}, ["3", "3"]),
        ("roll,,face,count\n" + "3,,1,0\n3,,2,0\n3,,3,7\n" + "3,,,\n" * 4, {}, ["3"] * 7),
        (workbook([["outer", "inner", "sum"], [3, 4, "=A2+B2"], ["=SUM(A2:A2)"]]), {}, ["3/4"]),
        ("roll\n3\ncocked\n9\n4\n", {"skip_bad_rows": True}, ["3", "4"]),
        # What a person says
        ("Wurf,Bonus2\n3,1\n", {"columns": ["wurf=roll"]}, ["3"]),
        ("brand,roll\nKoplow,17\n", {"columns": ["1=die", "B=d20"]}, ["Koplow=d20:17"]),
        ("Die 1,Die 2,Die 3\n3,4,5\n", {"columns": ["Die 1-B=named_die:d8", "C=ignore"]}, ["Die 1=d8:3 Die 2=d8:4"]),
        ("3,4\n6,1\n", {"columns": ["A=inner", "B=outer"]}, ["4/3", "1/6"]),
        ("red,Lucky,Luck\n3,4,1\n", {"columns": ["B=named_die"]}, ["red=3 Lucky=4"]),
        ("B,A\n3,4\n", {"columns": ["$A=roll"]}, ["3"]),
        ("x,y\n5,2\n3,1\n", {"columns": ["y=count"]}, ["5", "5", "3"]),
        ("1,2\n3,4\n", {"header": 1}, ["1=3 2=4"]),
        ("1,2,3,4,5\n3,4\n", {"header": 0}, ["1", "2", "3", "4", "5", "3", "4"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_shape_gives_its_throws(read, content, options, throws):
    assert read(content, **options)[0] == throws


@pytest.mark.parametrize(
    "content",
    [
        lines(["Face", "Observed", "Expected"], *([face, n, 9.8] for face, n in enumerate(COUNTED, 1)), ["Total", 59]),
        lines(["roll", "frequency"], *sorted(enumerate(COUNTED, 1), key=lambda row: row[1])),
        lines(["face", "rolls"], *enumerate(COUNTED, 1)),
        lines(["Augenzahl", "Anzahl"], *enumerate(COUNTED, 1)),
        lines(*enumerate(COUNTED, 1)),
        "".join(f"{face}: {n}\n" for face, n in enumerate(COUNTED, 1)),
        lines(range(1, 7), COUNTED),
        lines(["n", "face"], *([n, face] for face, n in enumerate(COUNTED, 1)), [59, "Total"]),
        lines(["Face", *range(1, 7)], ["Observed", *COUNTED], ["Expected", *[10] * 6], ["O - E", *[1] * 6]),
        lines(["Face", *range(1, 7)], ["Count", *COUNTED], ["Relative frequency", *[0.2] * 6], ["**Total**", 59]),
        lines(["ones", "twos", "threes", "fours", "fives", "sixes", "total"], [*COUNTED, 59]),
        lines(
            ["date", "face", "n"],
            *(
                [f"2026-01-0{day}", face, n - 2 if day == 1 else 2]
                for day in (1, 2)
                for face, n in enumerate(COUNTED, 1)
            ),
        ),
    ],
    ids=lambda value: value[:20],
)
def test_counts_become_throws(read, content):
    assert Counter(read(content)[0]) == {str(face): n for face, n in enumerate(COUNTED, 1)}


@pytest.mark.parametrize(
    ("content", "dice"),
    [
        (lines(["face", "red", "blue"], *([face, 2, 1] for face in range(1, 9))), {"red (d8)": 16, "blue (d8)": 8}),
        (lines(["brand", *range(1, 21)], ["A", *[2] * 20], ["B", *[0] * 19, 3]), {"A (d20)": 40, "B (d20)": 3}),
        (
            lines(["die", "face", "count"], *(["a", n, 2] for n in range(1, 5)), *(["b", n, 3] for n in range(10))),
            {"a (d4)": 8, "b (d10)": 30},
        ),
        (lines(["side", "d4", "d6"], *([n, 2 if n < 5 else "", 3] for n in range(1, 7))), {"d4": 8, "d6": 18}),
        (lines(["Number", "Frequency"], [1, 2], [2, 4], [5, 3]), {"d6": 9}),
        (lines(["", "Var1", "Freq"], [1, 1, 9], [2, 2, 7], [3, 3, 8], [4, 6, 9]), {"d6": 33}),
        (
            lines(["red", "blue", "Lucky"], *zip(*[iter(rolled(4, 90))] * 3, strict=True)),
            {f"{name} (d6)": 30 for name in ("red", "blue", "Lucky")},
        ),
        (lines(["die", *range(1, 7)], ["a", *[9] * 6], ["b", *[8] * 6], ["", *[17] * 6]), {"a (d6)": 54, "b (d6)": 48}),
        (
            lines(["brand", *range(1, 7)], ["Count Duck", *[9] * 6], ["Average Joe", *[8] * 6], ["Expected", *[7] * 6]),
            {"Count Duck (d6)": 54, "Average Joe (d6)": 48},
        ),
        (lines(["sum", "count"], *([n, 3] for n in range(2, 13))), {"sum of 2d6": 33}),
        (lines(["outer", "inner", "n"], [1, 1, 4], [1, 2, 7]), {"double die": 11}),
        (lines(["outer", *range(1, 7)], *([n, *[2] * 6] for n in range(1, 7))), {"double die": 72}),
        ('face,count\n1,"1,000"\n2,987\n', {"d6": 1987}),
        (lines(range(1, 7), *([face] * 6 for face in rolled(6, 9))), {f"{n} (d6)": 9 for n in range(1, 7)}),
        (lines(["roll"], *zip(rolled(20, 200))), {"d20": 200}),
        (lines(["total"], *zip(rolled(6, 200, dice=3))), {"sum of 3d6": 200}),
        (
            lines(["big", "small"], *zip(rolled(12, 99), rolled(6, 99), strict=True)),
            {"big (d12)": 99, "small (d6)": 99},
        ),
        (lines(["", "Die 1"], *([n, 40] for n in range(1, 9))), {"d8": 320}),
        (lines(["n", "Die 1", "Die 2"], *([n, 4, 2] for n in range(1, 7))), {"d6": 12}),
        (lines(["die", "roll"], *[["d4", 1]] * 500, *[["d100", 30]] * 9), {"d4": 500, "percentile die": 9}),
        (lines(rolled(6, 5000)), {"d6": 5000}),
        (lines([f"Die {n}" for n in range(1, 251)], rolled(6, 250)), {"d6": 250}),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_die_is_counted_as_its_kind(read, content, dice):
    assert read(content)[1].account.dice == dice


def test_numbers_that_fit_no_kind_are_not_guessed_at_and_a_wrong_kind_is_doubted(read):
    best_of_two = map(max, rolled(20, 400)[:200], rolled(20, 400)[200:])
    with pytest.raises(Refusal, match="name it with --kind"):
        read(lines(["roll"], *zip(best_of_two)))
    sums = (LOGS / "sums-of-two.csv").read_text()
    assert "taken for a sum of 2d6" in read(sums)[1].notes[0]
    assert read(sums, kind="d12")[1].notes == ["These numbers look more like a sum of 2d6 than a d12."]


def test_a_slip_in_the_first_row_is_named_and_not_taken_for_a_title(read):
    with pytest.raises(Refusal, match="Line 2: 'ABOUT'"):
        read(lines(["Nr.", "Wurf"], [1, "about 3"], *enumerate(rolled(6, 9), 2)))


def test_a_column_for_each_player_gives_each_their_throws(tmp_path):
    (path := tmp_path / "players").write_text("Round,Ann,Count\n1,3,4\n2,,6\n")
    entries = read_file(path, Job(columns=["B-C=player_throw"]))
    assert [(each.player, each.dice.each) for each in entries] == [
        (name, ("d6",)) for name in ("Ann", "Count", "Count")
    ]


def test_a_refusal_shows_how_the_file_was_read_and_names_the_flags(book, tmp_path, capsys):
    (path := tmp_path / "counts").write_text(lines(*([face, face * 3 % 7 + 5] for face in range(1, 21))))
    with pytest.raises(Refusal, match=r"with --kind\..*with --column.*with --skip-bad-rows"):
        import_file(path, data=book.data)
    assert "say so with --column B=count" in capsys.readouterr().out


def test_a_summary_tab_is_not_counted_twice_unless_it_is_chosen(read):
    summary = [["face", "count"], *([face, f"=COUNTIF(Sheet1!A:A,{face})"] for face in range(1, 7))]
    counts = [["face", "count"], [3, 2], [4, 1]]
    book = workbook(summary, [["roll"], [3], [4], [3]], counts, [["mean", "throws so far"], [3, 3]])
    throws, job = read(book)
    assert throws == ["3", "4", "3"]
    assert [sheet.is_read for sheet in job.account.sheets] == [False, True, False, False]
    assert "'Sheet2' was left out, since it has counts of faces" in job.notes[1]
    assert read(book, tabs=["Sheet2"], columns=["tab=die_id"])[0] == ["Sheet2=3", "Sheet2=3", "Sheet2=4"]


def test_the_account_names_every_column_and_every_row_left_out(read):
    _, job = read("Our games\n#,Who,Red d6,d20,Luck,Both\n1,Ann,3,17,4,20\n2,Bo,,,,\n3,Bo,1,1,2,2\nTotal,,4,18\n")
    assert [*job.account.lines(), *job.notes, job.account.summary()] == [
        "Rolls, with headings in line 2. The title 'Our games' was left out.",
        "  A  #       left out: it numbers the rows",
        "  B  Who     the player",
        "  C  Red d6  the die 'Red' (d6)",
        "  D  d20     dice of the row's throw (d20)",
        "  E  Luck    left out: if these are faces too, say so with --column E=named_die",
        "  F  Both    left out: it adds up the dice",
        "Line 4 was left out: no dice.",
        "Line 6 was left out: totals.",
        "Found 2 throws, with 4 dice in all: 2 × Red (d6), 2 × d20.",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["Colour=player"]}, "no column 'Colour'. It has 'who', 'roll'"),
        ({"columns": ["who=gambler"]}, "one of roll, named_die"),
        ({"columns": ["roll"]}, "does not say what a column is"),
        ({"columns": ["roll=ignore"]}, "say which column holds the dice"),
        ({"tabs": ["Rolls"]}, "no tab 'Rolls'"),
    ],
)
def test_a_mistake_in_what_is_said_of_a_file_is_named(read, options, message):
    with pytest.raises(Refusal, match=message):
        read("who,roll\nAnn,3\n", **options)


HEADINGS = ["", "face", "n", "d%", "2d6", "red", "1", "2", "die", "set", "outer", "inner", "Count", "kind", "double d6"]


@given(
    rows=st.lists(st.lists(st.sampled_from([*HEADINGS, *"0123456", "40", "3/4", *PIECES]), max_size=6), max_size=8),
    kind=st.sampled_from([None, "d20", "2d6", "d00", "sonar"]),
    columns=st.lists(
        st.builds("{}={}".format, st.sampled_from("ABC"), st.sampled_from(["count", "outer", "d4", "set"]))
    ),
)
def test_no_table_gives_a_traceback_and_what_is_said_adds_up(read, rows, kind, columns):
    try:
        throws, job = read(lines(*rows), kind=kind, columns=columns)
    except Refusal:
        return
    assert job.account.throws == len(throws)


def test_the_command_tries_a_file_out_says_how_it_read_it_and_replaces_it_when_told(book, capsys):
    def run(**flags):
        import_file(LOGS / "twelve-dice-columns.csv", data=book.data, **flags)
        return capsys.readouterr()

    tried = run(dry_run=True).out
    assert "N  Sum     left out: it adds up the dice" in tried and "would import 5 rolls" in tried
    assert book.rolls() == []
    done = run()
    assert done.out == "Imported 5 rolls.\n" and "Found 5 throws, with 60 dice in all" in done.err
    assert "Say --replace or --add" in run(column=["B-M=named_die"], dry_run=True).out
    assert load_json(run(column=["B-M=named_die"], replace=True, as_json=True).out)["replaced"] == 5
    assert len(book.stats()["dice"]) == 12
