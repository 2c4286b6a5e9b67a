import json
import struct
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drivers.ble import godice
from drivers.ble.adapter import recognise
from drivers.ble.capture import decode_capture
from drivers.ble.dialect import NORDIC_SERVICE, Advert
from drivers.dice import KINDS
from drivers.refusal import Refusal
from drivers.sensors import homebuilt, pixels
from tests.support import doubledice

NEW, OLD, OLDEST = 1736549040, 1711398360, 1700205060
HEADS = [b"", b"R", b"S", b"FS", b"TS", b"Bat", b"Col", b"Char", b"\x02", b"\x02\x0f", b"\x03", b"\x22"]
PACKETS = st.builds(bytes.__add__, st.sampled_from(HEADS), st.binary(max_size=4) | st.binary(min_size=16, max_size=120))


def pixels_advert(state, index=2, firmware=NEW, die=(6, 0x21)):
    info = {pixels.INFO_SERVICE: struct.pack("<II", 7, firmware)}
    return Advert("Lucky", [pixels.SERVICE], {pixels.COMPANY: bytes([*die, state, index, 50])}, info)


def rolls(meanings):
    return [meaning.face for meaning in meanings if meaning.event == "settled"]


def test_decode_gives_the_meaning_of_every_reference_packet():
    """The packets were built from the makers' layouts, not captured. `confirmed_by` names their SDKs that agree."""
    captures = [json.loads(line) for line in Path(__file__).with_name("packets.jsonl").read_text().splitlines()]
    meant = [capture.pop("means") for capture in captures]
    result = doubledice("decode", stdin="\n".join(map(json.dumps, captures)))
    assert result.returncode == 0, result.stderr
    said = [json.loads(line) for line in result.stdout.splitlines()]
    assert [{key: got.get(key) for key in means} for got, means in zip(said, meant, strict=True)] == meant


@pytest.mark.parametrize(
    ("capture", "face"),
    [
        ({"maker": "godice", "die": "d%", "hex": "534000ea"}, 0),
        ({"maker": "godice", "die": "d00", "hex": "53400016"}, 80),
        ({"maker": "pixels", "die_type": 5, "hex": "030100"}, 0),
        ({"maker": "pixels", "die": "d00", "hex": "030109"}, 90),
    ],
)
def test_a_percentile_die_shows_tens_and_its_00_is_a_face(capture, face):
    assert decode_capture(json.dumps(capture)).to_json() == {"event": "settled", "face": face}


def test_decode_answers_every_line_of_an_untidy_file_and_names_the_first_bad_one(tmp_path):
    lines = [
        '{"maker":"GoDice","die":"D10","hex":"0x53 40 00 EA"}',
        "",
        "# the second try",
        "oops",
        "x" * 70_000,
        '{"maker":"godice","hex":"52"}',
    ]
    (tmp_path / "capture").write_text("\r\n".join(lines), encoding="utf-16")
    result = doubledice("decode", tmp_path / "capture")
    said = [json.loads(line) for line in result.stdout.splitlines()]
    assert [meaning["event"] for meaning in said] == ["settled", "invalid", "invalid", "rolling"]
    assert said[0]["face"] == 10
    assert (result.returncode, result.stderr[:7], result.stderr.count("\n")) == (1, "Line 4:", 1)


@given(st.lists(PACKETS, max_size=8), st.sampled_from(["d6", "d10", "d00"]))
def test_no_bytes_crash_a_die_or_give_a_face_that_it_lacks(packets, shell):
    adverts = [Advert("GoDice_8A8272_K_v04"), pixels_advert(1), Advert(services=[homebuilt.SERVICE])]
    dice = [recognise(advert) for advert in adverts]
    dice[0].kind = shell
    for die, advert in zip(dice, adverts, strict=True):
        die.advertised(advert, 0, is_linked=False)
        for now, packet in enumerate(packets):
            noise = Advert("Pixel", [], {pixels.COMPANY: packet[:5]}, {pixels.INFO_SERVICE: packet[5:13]})
            recognise(noise)
            assert all(face in KINDS[die.kind].outer_faces for face in rolls(die.notified(packet, now)))
            advertised = rolls(die.advertised(noise, now, is_linked=False))
            assert all(face in KINDS[die.kind].outer_faces for face in advertised)
            assert pixels.decode_advert(packet, packet).event
            assert homebuilt.decode_line(packet.decode("latin-1")).event == "invalid"


VALUES = st.none() | st.integers() | st.floats() | st.text() | st.lists(st.integers(), max_size=2)


@given(
    st.fixed_dictionaries(
        {"maker": st.sampled_from(["godice", "pixels", "homebuilt"]), "hex": PACKETS.map(bytes.hex) | VALUES},
        optional={"via": st.just("advert")}
        | dict.fromkeys(["die", "firmware", "die_type", "leds", "service_data"], VALUES),
    )
)
def test_any_capture_is_decoded_or_refused(capture):
    try:
        assert "event" in decode_capture(json.dumps(capture)).to_json()
    except Refusal as refusal:
        assert '"' in str(refusal), "it names the field"


@given(st.sampled_from(["d6", "d10"]), st.tuples(*[st.integers(-9, 9)] * 3))
def test_a_godice_reads_each_face_through_noise(shell, noise):
    assert len(godice.FACES[shell]) == {"d6": 6, "d10": 20}[shell]
    for vector, face in godice.FACES[shell].items():
        assert godice.decode(b"S" + struct.pack("3b", *map(sum, zip(vector, noise, strict=True))), shell).face == face


SIX, FLAT_NINE, LEANING = b"S\x40\0\0", b"TS\x29\x2b\x29", b"TS\x36\x2a\x14"


@pytest.mark.parametrize(
    ("shell", "heard", "faces"),
    [
        ("d6", [(0.1, SIX)], []),
        ("d6", [(0.1, b"R"), (0.2, SIX)], [6]),
        ("d6", [(5, b"Char\0"), (5.1, SIX)], []),
        ("d6", [(-3, b"R"), (0.1, b"Char\0"), (0.1, SIX)], []),
        ("d6", [(5, b"R"), (5.5, b"Char\0"), (6, SIX)], [6]),
        ("d6", [(5, SIX), (7, SIX)], [6, 6]),
        ("d6", [(5, b"R"), (5, b"R"), (6, SIX), (6, SIX)], [6]),
        ("d6", [(5, b"R"), (6, b"TS\x40\0\0")], []),
        ("d10", [(5, b"R"), (6, FLAT_NINE)], [9]),
        ("d10", [(5, b"R"), (6, LEANING)], []),
    ],
)
def test_which_godice_packets_are_rolls(shell, heard, faces):
    die = recognise(Advert("GoDice_8A8272_K_v04"))
    die.kind = shell
    die.expect_greeting(0)
    assert [face for now, packet in heard for face in rolls(die.notified(packet, now))] == faces


@pytest.mark.parametrize(
    ("firmware", "states", "faces"),
    [
        (NEW, [(1, 2)], []),
        (NEW, [(3, 0), (1, 2), (1, 2), (3, 0), (1, 2)], [3, 3]),
        (NEW, [(2, 0), (5, 4), (3, 0), (5, 1)], []),
        (OLD, [(2, 0), (1, 4), (3, 0), (2, 0), (1, 1)], []),
        (OLD, [(3, 0), (1, 4), (3, 0), (4, 1)], [5, 2]),
        (OLDEST, [(3, 0), (1, 1)], [5]),
    ],
)
def test_which_pixels_states_are_rolls(firmware, states, faces):
    die = recognise(pixels_advert(1, firmware=firmware))
    die.expect_greeting(0)
    heard = die.notified(struct.pack("<4BIIHI4B", 2, 6, 1, 2, 0, 7, 0, firmware, 1, 2, 70, 0), 0)
    for now, state in enumerate(states, 5):
        heard += die.notified(bytes([3, *state]), now)
    assert rolls(heard) == faces


def test_a_pixels_advert_counts_only_when_it_changes_in_view():
    die = recognise(pixels_advert(1))
    timeline = [(0, 1, 2), (1, 1, 2), (2, 3, 0), (3, 1, 2), (4, 1, 2), (5, 1, 4), (600, 1, 4), (600.01, 1, 0)]
    heard = [rolls(die.advertised(pixels_advert(state, index), now, is_linked=False)) for now, state, index in timeline]
    assert heard == [[], [], [], [3], [], [5], [], []]


def test_other_gadgets_are_left_alone_and_unusable_pixels_say_why():
    assert recognise(Advert("UART", [NORDIC_SERVICE], {0xFFFF: b"hello"})) is None
    assert recognise(Advert("Pixel 9", [NORDIC_SERVICE])) is None
    assert "July 2022" in recognise(Advert("Pixel1234abcd", [NORDIC_SERVICE], {0x1406: bytes(7)})).unusable
    fudge = recognise(pixels_advert(1))
    fudge.advertised(pixels_advert(1, die=(6, 0x91)), 0, is_linked=False)
    assert "Fudge" in fudge.unusable


def test_the_company_id_alone_does_not_make_a_device_a_pixels_die():
    assert recognise(Advert("Charging case", [], {pixels.COMPANY: bytes(9)}, {})) is None
    assert recognise(Advert(None, [], {pixels.COMPANY: bytes([6, 0x21, 5, 0, 50])}, {}))
