"""A call's picture is kept with its words."""


def pictures(evening):
    return [line["picture"] for line in evening.screen()["history"] if "picture" in line and not line["struck"]]


def marks(strip):
    return [mark["text"] for mark in strip["marks"]]


async def test_the_pirates_course_is_a_compass_and_steps_even_after_a_restart_and_a_correction(evening):
    evening.start(dice_only=True).throw("1/5")
    evening.throw("2/4", "course")
    evening = evening.restarted()
    course = pictures(evening)[-1]
    assert (course["needles"][0]["bearing"], marks(course["strips"][0])) == ("NE", [1, 2, 3, 4])

    evening.tap("correct", roll="course", text="5/2", force=True)
    _, course = pictures(evening)
    assert (course["needles"][0]["bearing"], marks(course["strips"][0])) == ("SW", [1, 2])
    evening.tracker.close()


async def test_a_correction_that_leaves_the_words_as_they_were_still_changes_the_picture(evening):
    evening.start("mors-atlantis", dice_only=True).throw("3/1 3/2", "volley")
    words = evening.screen()["history"][-1]
    evening.tap("correct", roll="volley", text="3/2 3/1")
    line = next(line for line in evening.screen()["history"] if line["id"] == words["id"])
    assert (line["text"], line["struck"]) == (words["text"], False)
    assert marks(line["picture"]["strips"][1]) == [2, 1]


async def test_a_battle_pairs_the_dice_from_the_highest_and_pairs_them_anew_after_a_correction(evening):
    def winners():
        return [[mark["text"] for mark in s["marks"] if not mark["faded"]] for s in pictures(evening)[-1]["strips"]]

    evening.start("battle", ("Ann", "Bo")).answer(0, {"attackers": 9, "defenders": 9})
    evening.throw("3 5 2", "attack"), evening.throw("4 3")
    assert [marks(strip) for strip in pictures(evening)[-1]["strips"]] == [[5, 3, 2], [4, 3]]
    assert winners() == [[5], [3]]
    evening.tap("correct", roll="attack", text="3 5 6", force=True)
    assert winners() == [[6, 5], []]
