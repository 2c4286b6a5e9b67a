from dataclasses import replace

from tests.vision.watching.staging import Drawn, Stage

A, B = Drawn(2, 4, 150, 200), Drawn(6, 1, 450, 150, 40)


def test_the_kinds_awaited_and_the_kinds_seen_are_told_to_the_reader():
    stage = Stage(10).show(0.4)
    assert set(stage.hints.kinds.values()) == {1}
    stage.show(0.4, A).show(0.4, B).show(0.4, A)
    assert stage.hints.kinds["double_d6"] == 1 > 2 * stage.hints.kinds["sonar"]
    stage.show(0.4, B, kinds=("sonar",))
    assert stage.hints.kinds["sonar"] == 1 > 10 * stage.hints.kinds["double_d6"]


def test_a_stray_die_keeps_its_reading_and_is_asked_about():
    stage = Stage(10).show(0.4).show(0.4, A, kinds=("sonar",)).show(0.4, B, kinds=("d6",), stand_ins=("double_d6",))
    assert stage.thrown == [["2/4"], ["6/1"]]
    assert [throw.dice[0].sure for throw in stage.throws] == [False, True]


def test_a_die_that_seems_only_nudged_is_asked_about_if_it_would_complete_the_throw():
    again = replace(A, x=A.x + 15, turn=55)
    assert Stage(10).show(0.4, A).show(0.4, again, B).thrown == [["6/1"]]
    (throw,) = Stage(10).show(0.4, A).show(0.4, again, B, kinds=("double_d6",) * 2).throws
    assert [die.sure for die in throw.dice] == [False, True]


def test_a_throw_that_has_all_its_dice_does_not_wait_for_something_unread():
    stage = Stage(10).show(0.4).show(0.4, A, B, read=[B.reading()], kinds=("double_d6",))
    assert stage.thrown == [["?", "6/1"]]
