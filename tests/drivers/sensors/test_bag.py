import json

import pytest

from drivers.refusal import Refusal
from drivers.sensors.bag import FILE, Bag, KnownDie
from drivers.sensors.flags import DieFlags


@pytest.fixture
def bag(tmp_path):
    filled = Bag(tmp_path)
    for die_id, maker, kind in (("go1", "godice", "d6"), ("go2", "godice", "d6"), ("px", "pixels", "d10")):
        filled.meet(KnownDie(id=die_id, name=die_id, maker=maker, via="ble", kind=kind))
    return filled


def test_two_programs_keep_each_others_changes(bag, tmp_path):
    other = Bag(tmp_path)
    bag.rename("go1", "Ärger")
    other.pair("go1", "go2")
    bag.give("go2", "Ann")
    bag.set_shell("go1", "d10")
    bag.meet(KnownDie(id="go1", name="go1", maker="godice", via="ble"))
    pair = Bag(tmp_path).pair_of("go2")
    assert [(die.name, die.player, die.kind) for die in pair] == [("Ärger", "Ann", "d10"), ("go2", "Ann", "d10")]
    other.forget("go2")
    assert Bag(tmp_path).pair_of("go1") is None


def test_the_first_format_opens_and_keeps_fields_it_does_not_know(tmp_path):
    die = {"id": "a", "name": "A", "maker": "godice", "via": "ble", "kind": "d10", "table": "main", "later": 1}
    (tmp_path / FILE).write_text(json.dumps({"v": 1, "dice": [die]}), encoding="utf-8-sig")
    Bag(tmp_path).rename("a", "B")
    assert json.loads((tmp_path / FILE).read_text())["dice"] == [die | {"name": "B"}]


def test_a_damaged_file_is_set_aside_and_a_newer_one_is_refused(tmp_path):
    (tmp_path / FILE).write_text('{"dice": [')
    assert Bag(tmp_path).dice == {}
    assert [path.read_text() for path in tmp_path.glob("*.damaged-*")] == ['{"dice": [']
    (tmp_path / FILE).write_text('{"v": 2, "dice": 5}')
    with pytest.raises(Refusal, match="newer"):
        Bag(tmp_path)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"pairs": ["go1"]}, "OUTER,INNER"),
        ({"pairs": ["go1,GO1"]}, "two dice"),
        ({"pairs": ["go,px"]}, "fits go1 and go2"),
        ({"pairs": ["go1,px"]}, "go1 is a d6 and px is a d10"),
        ({"shells": ["go1=d7"]}, "a d6, a d10 or a d%"),
        ({"shells": ["px=d6"]}, "Only GoDice"),
        ({"names": ["px=" + "x" * 99]}, "1 to 64"),
    ],
)
def test_flags_that_cannot_be_are_refused_with_the_cause(bag, flags, cause):
    with pytest.raises(Refusal, match=cause):
        DieFlags(bag, **flags).apply()
