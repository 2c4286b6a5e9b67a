"""Sheets laid out for the eye: a block for each die, cells that hold for those below, and digits with no spaces."""

import pytest

from drivers.refusal import Refusal
from tests.companion.records.importing.test_reading import workbook
from tests.companion.records.importing.test_shapes import COUNTED, lines, rolled

FACES = rolled(6, 500)
EACH = [[face] for face in FACES]
COUNTS = [["face", "count"], *enumerate(COUNTED, 1)]
DIGITS = "".join(map(str, FACES))


@pytest.mark.parametrize("save", [lambda rows: lines(*rows), workbook])
@pytest.mark.parametrize(
    ("rows", "dice"),
    [
        ([["Red die"], *EACH, [], ["Blue die"], *EACH[:7]], {"Red die (d6)": 500, "Blue die (d6)": 7}),
        ([["Die 1"], *EACH[:9], ["Die 2"], *EACH[:7]], {"Die 1 (d6)": 9, "Die 2 (d6)": 7}),
        ([["My test"], ["# d20"], [17], [3], [], ["# d6"], [4]], {"d20": 2, "d6": 1}),
        ([["Red:"], FACES[:10], FACES[:10], ["Blue:"], FACES[:10]], {"Red (d6)": 20, "Blue (d6)": 10}),
        ([["Red"], *COUNTS, ["Total", 59], [], ["Blue"], *COUNTS], {"Red (d6)": 59, "Blue (d6)": 59}),
        (
            [["Red"], ["roll", "note"], *EACH[:9], ["face", "count"], [1, 9], [], ["Blue"], *EACH[:4]],
            {"Red (d6)": 9, "Blue (d6)": 4},
        ),
        ([["Red", "", "Blue"], *([*row, *row] for row in COUNTS)], {"Red (d6)": 59, "Blue (d6)": 59}),
        ([[*row, "", *row] for row in COUNTS], {"B (d6)": 59, "E (d6)": 59}),
        (
            [["Red", "", "Blue"], ["trial", "roll"] * 2, *([n, FACES[n]] * 2 for n in range(1, 9))],
            {"Red (d6)": 8, "Blue (d6)": 8},
        ),
        ([["Red", "", "Blue"], ["outer", "inner"] * 2, [1, 2, 3, 4]], {"Red (double die)": 1, "Blue (double die)": 1}),
        ([["die", "roll"], ["A", 3], *[["", 2]] * 5, ["B", 1], *[["", 4]] * 2], {"A (d6)": 6, "B (d6)": 3}),
        ([["die", "roll"], ["A", 3], ["B", 2], *[["", 4]] * 5], {"A (d6)": 1, "B (d6)": 1, "d6": 5}),
        ([["die", "roll"], ["A", 3], *[["", 4]] * 3], {"A (d6)": 1, "d6": 3}),
        ([["# dice log"], *EACH[:5], ["# the die fell off the table"], *EACH[:5]], {"d6": 10}),
        ([["# d6 rolls"], *EACH[:5], [], ["# end of d6"]], {"d6": 5}),
    ],
)
def test_each_block_is_of_its_own_die(read, save, rows, dice):
    assert read(save(rows))[1].account.dice == dice


@pytest.mark.parametrize("target", ["title", "$title"])
def test_titles_that_need_not_be_of_dice_are_shown_and_can_be_taken_for_them(read, target):
    sheet = "Chessex:\n1 3 2 4\n\nKoplow:\n6 5 6 5\n"
    job = read(sheet)[1]
    assert job.account.dice == {"d6": 8} and "--column title=die_id" in job.account.sheets[0].columns[-1].words
    for given in (sheet, sheet.replace(" ", "\n")):
        assert read(given, columns=[f"{target}=die_id"])[1].account.dice == {"Chessex (d6)": 4, "Koplow (d6)": 4}


def test_counts_beside_other_faces_are_not_put_down_to_the_first_ones(read):
    rows = [[face, times, 7 - face, 50] for face, times in enumerate(COUNTED, 1)]
    job = read(lines(["Red", "", "Blue"], ["face", "count"] * 2, *rows))[1]
    assert job.account.dice == {"Red (d6)": 59} and "counts other faces" in job.account.sheets[0].columns[3].words


def test_a_title_that_stops_an_import_is_named_as_one(read):
    sheet = "Monday\nouter,inner\n3,4\n\nTuesday\nouter,inner\n5,6\n"
    with pytest.raises(Refusal, match="Line 5: This looks like a title"):
        read(sheet)
    assert read(sheet, columns=["title=ignore"])[0] == ["3/4", "5/6"]


def test_a_remark_among_the_rolls_is_no_title(read):
    with pytest.raises(Refusal, match="Line 4"):
        read("Red die\n3\n4\ncocked\n5\n")


def test_a_player_and_a_date_hold_for_the_rows_below(book):
    book.add("date,player,roll\n2026-01-02,Ann,3\n,,4\n,,5\n2026-01-09,Bo,6\n,,1\n,,2\n")
    assert [(roll["player"], "at" in roll) for roll in book.rolls()] == [("Ann", True)] * 3 + [("Bo", True)] * 3


@pytest.mark.parametrize(
    "text",
    [
        DIGITS,
        f"Rolls\n{DIGITS}\n",
        "\n".join(DIGITS[start : start + 33] for start in range(0, 500, 33)),
        " ".join(DIGITS[start : start + 5] for start in range(0, 500, 5)),
        lines(["player", "dice"], *(["Ann", DIGITS[start : start + 5]] for start in range(0, 500, 5))),
    ],
    ids=["one line", "under a title", "wrapped", "in groups", "in a column"],
)
def test_digits_with_no_spaces_are_a_die_each(read, text):
    throws, job = read(text)
    assert "".join(throws).replace(" ", "") == DIGITS and job.account.dice == {"d6": 500}
    assert "ach digit" in job.account.sheets[0].words + "".join(job.notes)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("165 163 161 166 162 164\n", "no outer face 165"),
        ("roll\n" + "45355\n45324\n" * 5, "is a date"),
        ("face,%\n1,16\n2,17\n3,16\n4,18\n5,16\n6,17\n", "Percentages"),
        ("face,Red die %\n1,16.2\n2,17.1\n3,15.8\n4,17.9\n5,16.4\n6,16.6\n", "Percentages"),
        ("face,frequency\n1,16%\n2,17%\n3,16%\n4,18%\n5,16%\n6,17%\n", "Percentages"),
    ],
)
def test_counts_dates_and_percentages_do_not_pass_for_rolls(read, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_small_counts_under_the_sums_2_to_12_are_counts(read):
    games = [[game, 2, 2, 3, 4, 5, 6 + game, 5, 4, 3, 2, 2] for game in range(5)]
    assert read(lines(["game", *range(2, 13)], *games))[1].account.dice == {"sum of 2d6": 200}


def test_round_brackets_hide_no_die(read):
    assert read("(3, 4)\n(6, 1)\n(2, 2)\n")[1].account.dice == {"d6": 6}
    assert read('roll\n"(3, 4)"\n')[0] == ["3 4"]
