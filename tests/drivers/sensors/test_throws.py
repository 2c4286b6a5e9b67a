import pytest
from hypothesis import given
from hypothesis import strategies as st

from drivers.awaited import Awaited
from drivers.sensors.bag import Bag, KnownDie
from drivers.sensors.meaning import Meaning
from drivers.sensors.pairing import PairingByRoll
from drivers.sensors.receiver import Receiver
from drivers.sensors.throws import Throws
from tests.rigs.listening import Recorder


class Table:
    """Dice a to d, with a clock of its own."""

    def __init__(self, bag):
        self.now, self.bag, self.sink, self.receipts = 0.0, bag, Recorder(), []
        self.throws = Throws(bag, lambda: self.now)
        self.receiver = Receiver(self.throws, self.sink, "ble")
        for die in "abcd":
            bag.meet(KnownDie(id=die, name=die.upper(), maker="godice", via="ble"))
            self.receiver.die(die).send = self.receipts.append
            self.receiver.set_link(die, "connected")

    def play(self, script):
        """a: starts rolling, a3: lands on 3, a=3: is put down, a!: is cocked, a-: is lost, 2.5: seconds pass."""
        for word in script.split():
            die, what = word[0], word[1:]
            if die.isdigit():
                self.now += float(word)
                self.throws.tick()
            elif what == "-":
                self.receiver.set_link(die, "away")
            else:
                event = {"": "rolling", "=": "moved", "!": "crooked"}.get(what[:1], "settled")
                self.receiver.hear(die, Meaning(event, int(what[-1]) if what[-1:].isdigit() else None))
        return self.sink.throws

    def numbered(self, die, seq, face, age=0):
        roll_id = f"{die}{seq}"
        self.receiver.hear(die, Meaning("settled", face, roll_id=roll_id, age_ms=age * 1000, receipt=roll_id.encode()))


@pytest.fixture
def table(tmp_path):
    return Table(Bag(tmp_path))


@pytest.mark.parametrize(
    ("script", "throws"),
    [
        ("a a3 a a3", ["3", "3"]),
        ("a b a3", []),
        ("a b a3 3 b4", ["3 4"]),
        ("a b a3 c b4 c5", ["3 4", "5"]),
        ("a b a3 b=4", ["3"]),
        ("a b a3 b!", ["3"]),
        ("a b a3 b-", ["3"]),
        ("a b a3 5 a a2", ["3", "2"]),
        ("a b a3 a a2 b1", ["3", "2 1"]),
        ("b 60 a a3", ["3"]),
    ],
)
def test_dice_thrown_together_make_one_event(table, script, throws):
    assert table.play(script) == throws


@pytest.mark.parametrize(
    ("script", "throws", "message"),
    [
        ("a b b4 a3 1", ["3/4"], ""),
        ("a b c a3 c6 b4", ["3/4 6"], ""),
        ("a a3 1", [], "Roll the inner die too (B)."),
        ("b b4 1", [], "Roll the outer die too (A)."),
        ("a a3 10 b b4", ["3/4"], ""),
        ("a a3 1 a b b4 a5", ["5/4"], ""),
        ("a a3 1 a a=3 b b4", ["3/4"], ""),
        ("a a3 1 a a=6 b b4 1", [], "Roll the outer die too (A)."),
        ("a a3 1 a b b4 5 1", [], "Roll the outer die too (A)."),
        ("a b a3 b! b b2", ["3/2"], ""),
        ("a a3 31", [], "A was rolled without its partner: not counted."),
        ("a a3 31 b b4", [], "A was rolled without its partner: not counted."),
        ("a b a3 a- 1 b4", ["3/4"], ""),
        ("a a3 a- 10 b b4 1", [], "Roll the outer die too (A)."),
        ("a=2 b b4 1", [], "Roll the outer die too (A)."),
    ],
)
def test_a_missing_half_is_asked_for_and_never_guessed(table, script, throws, message):
    table.bag.pair("a", "b")
    assert table.play(script) == throws
    assert table.sink.status["message"] == message


def test_in_a_shake_the_outer_die_is_set_by_hand(table):
    table.bag.pair("a", "b")
    table.sink.awaited = Awaited(shake=True)
    assert table.play("a b b4 a=6") == ["6/4"]
    assert table.sink.events[0].dice[0].set_by_hand


def test_each_players_dice_are_a_throw_of_their_own(table):
    table.bag.give("a", "Ann")
    assert table.play("a b c a1 b2 c3") == ["1", "2 3"]
    assert [event.player for event in table.sink.events] == ["Ann", None]


def test_a_numbered_roll_is_acknowledged_only_once_published_and_counts_once(table):
    table.bag.pair("a", "b")
    table.numbered("a", 1, 3)
    table.numbered("a", 1, 3, age=1)
    assert table.receipts == []
    table.numbered("b", 1, 4)
    table.numbered("a", 1, 3, age=2)
    assert (table.sink.throws, table.receipts) == (["3/4"], [b"a1", b"b1", b"a1"])


def test_kept_halves_are_matched_by_when_they_fell(table):
    table.bag.pair("a", "b")
    for seq, age in enumerate((90, 60, 30), 1):
        table.numbered("a", seq, seq, age)
    table.numbered("b", 1, 4, age=90)
    table.numbered("b", 2, 6, age=31)
    assert [(throw, event.age_ms) for throw, event in zip(table.play("6"), table.sink.events, strict=True)] == [
        ("1/4", 90_000),
        ("3/6", 30_000),
    ]
    assert "Roll both again" in table.sink.status["message"]


def test_a_kept_half_joins_a_fresh_one_whichever_comes_first(table):
    table.bag.pair("a", "b")
    table.numbered("a", 1, 3, age=1.8)
    table.numbered("b", 1, 4, age=1.2)
    assert table.play("10 a b") == ["3/4"]
    table.numbered("b", 2, 6)
    table.play("2")
    table.numbered("a", 2, 5, age=2)
    assert table.play("3") == ["3/4", "5/6"]
    assert sorted(table.receipts) == [b"a1", b"a2", b"b1", b"b2"]


def test_pairing_by_rolling_keeps_those_rolls_from_the_game(table):
    table.throws.pairing = pairing = PairingByRoll(table.bag, table.now)
    table.play("c d c1 d1")
    assert "only the outer" in pairing.prompt
    assert table.play("d d1 d d2 c c3") == []
    assert pairing.prompt == "Paired: D outside, C inside."
    assert table.play("c d c1 d2") == ["2/1"]


STEPS = [f"{die}{what}" for die in "abcd" for what in ("", "", "1", "2", "5", "=3", "!", "-")] + ["0.5", "5"]


@given(script=st.lists(st.sampled_from(STEPS), max_size=40))
def test_whatever_happens_each_roll_of_a_single_die_is_published_once_and_in_order(tmp_path_factory, script):
    table = Table(Bag(tmp_path_factory.getbasetemp() / "shared-bag"))
    table.play(" ".join([*script, "5"]))
    for name in "abcd":
        thrown = [int(step[1]) for step in script if step[0] == name and step[1:].isdigit()]
        assert [die.outer for event in table.sink.events for die in event.dice if die.die_id == name] == thrown


def test_a_percentile_shell_lands_on_00_beside_its_d10(table):
    table.bag.set_shell("a", "d%")
    table.bag.set_shell("b", "d10")
    assert table.play("a b a0 b7 1") == ["d%:00 d10:7"]
