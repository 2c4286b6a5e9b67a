"""The table screen and phones, with the Lowly Tale and the Scavenge Hunt as examples."""

import io
import re
import wave

import pytest
from playwright.sync_api import expect

from companion.engine import Chance
from companion.engine.prompts import Text, random_die
from drivers.dice import KINDS, MAX_DICE, dice_from_json, dice_text, parse_dice
from tests.browser.clicking import DOUBLE_TAP_SECONDS, Group, Hand
from tests.browser.parts import NAMES, prepare, serious_findings
from tests.support import eventually
from vision.reading import KEPT_OR_THROWN, NO_DIE, NOT_READ_YET, UNREAD

# Headless Chromium has no voice or loudspeaker, so note what it is asked for.
EARS = """
window.heard = [];
speechSynthesis.speak = (utterance) => utterance.text && heard.push(utterance.text);
speechSynthesis.cancel = () => heard.push("(stop)");
window.sounded = [];
for (const { prototype } of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
  const start = prototype.start;
  prototype.start = function (...when) { sounded.push(this.buffer?.duration ?? "tone"); start.apply(this, when); };
}
"""


def spoken(page):
    return [words for words in page.evaluate("heard") if words != "(stop)"]


def key(page, faces):
    page.wait_for_timeout(DOUBLE_TAP_SECONDS * 1000)
    return page.locator(f'dialog .faces [aria-label^="{faces},"]')


def press(page, name):
    """As a person would: not so soon after the last tap that it counts as a double one."""
    page.wait_for_timeout(DOUBLE_TAP_SECONDS * 1000)
    page.get_by_role("button", name=name, exact=True).click()


def dice_only(site, table, **options):
    site.start(table, "lowly-tale", dice_only=True)
    page = site.open("/", table, **options)
    page.wait_for_selector(".prompt")
    return page


def awaits_words(play):
    return any(isinstance(prompt, Text) for prompt in play.waiting.values())


def die(outer, inner, **more):
    return {"kind": "double_d6", "outer": outer, "inner": [inner], **more}


def test_from_free_play_to_a_game_whose_names_stay_text_and_are_remembered(site, table):
    names = ['<img src=x onerror="alert(1)">', "Zoë & <i>Bo</i>"]
    page = site.open("/", table)
    page.get_by_role("button", name="Type a roll").click()
    key(page, "2/6").click()
    expect(page.locator(".throw").get_by_role("img")).to_have_accessible_name("outer 2, inner 6")
    assert serious_findings(page) == []

    page.click("[data-game=lowly-tale]")
    for place, name in enumerate(names, 1):
        page.get_by_label(f"Name of player {place}").fill(name)
    page.get_by_label("Player 3 is a bot").check()
    page.get_by_label("Name of player 3").fill("")
    page.get_by_text("House rules").click()
    assert serious_findings(page) == []
    page.get_by_role("button", name="Start the game").click()
    expect(page.locator(".player-name")).to_have_text([*names, "Bot 3"])
    assert page.locator("#app img, #app i").count() == 0
    assert [chair.bot for chair in site.play(table).chairs] == [False, False, True]

    press(page, "Menu")
    page.get_by_role("button", name="Save and choose another game").click()
    page.click("[data-game=ants]")
    expect(page.get_by_label("Name of player 2")).to_have_value(names[1])
    page.keyboard.press("Escape")
    press(page, "Resume")
    expect(page.locator("h1")).to_contain_text("Lowly Tale")


def test_a_trigger_shows_without_a_tap_and_is_never_spoken_twice(site, table):
    page, overlay = dice_only(site, table, script=EARS), site.open("/overlay", table)
    with site.driver() as camera:
        camera.publish("3/4", table=table)
        for shown in (page, overlay):
            expect(shown.locator(".call.staged")).to_contain_text("Hurricane!")
        expect(page.locator("#announcements")).to_contain_text("Hurricane!")
        assert spoken(page) == []
        assert serious_findings(page) == serious_findings(overlay) == []

        page.click("h1")
        camera.publish("1/5", table=table)
        eventually(lambda: spoken(page))
        assert spoken(page)[0] == "Rolled 1 over 5."
        assert "Pirates" in spoken(page)[-1]
        assert page.evaluate("heard")[0] == "(stop)"
        assert "tone" in page.evaluate("sounded")

        page.reload()
        expect(page.locator(".call")).to_contain_text("Pirates")
        page.click("h1")
        camera.publish("2/2", table=table)
        eventually(lambda: spoken(page))
        assert [words.startswith("The pirate sails") for words in spoken(page)] == [False, True]


def test_a_roll_is_corrected_or_voided_in_two_taps_and_undo_shows_in_the_history(site, table):
    page = dice_only(site, table, script=EARS)
    page.get_by_role("button", name="Type a roll").click()
    assert serious_findings(page) == []
    key(page, "5/2").click()
    expect(page.locator(".call")).to_contain_text("Look at 5, keep up to 2.")

    page.wait_for_timeout(DOUBLE_TAP_SECONDS * 1000)
    page.click(".thrown")
    key(page, "6/2").click()
    expect(page.locator(".call")).to_contain_text("Look at 6, keep up to 2.")
    calls = ["Rolled 5 over 2.", "Look at 5, keep up to 2.", "Corrected to 6 over 2.", "Look at 6, keep up to 2."]
    assert spoken(page) == calls

    press(page, "Undo")
    expect(page.locator(".thrown")).to_contain_text("5/2")
    press(page, "Redo")
    expect(page.locator(".thrown")).to_contain_text("6/2")
    page.click(".thrown")
    press(page, "Void this roll")
    expect(page.locator(".throw")).to_have_count(0)
    press(page, "What has happened")
    for line in ("The table corrected 5/2 to 6/2", "The table undid", "The table redid", "The table voided"):
        expect(page.locator("dialog .log")).to_contain_text(line)
    assert spoken(page) == [*calls, "Corrected to 5 over 2.", "Corrected to 6 over 2.", "Roll voided."]


def test_a_correction_says_what_would_be_lost_before_it_is_made(site, table):
    page = dice_only(site, table)
    site.do(table, "roll", text="1/5")
    site.do(table, "roll", text="2/3")
    press(page, "He has sailed")
    expect(page.locator(".prompt")).to_contain_text("Roll to explore")
    version = site.play(table).version

    press(page, "What has happened")
    page.locator(".logged-roll").last.click()
    key(page, "2/5").click()
    expect(page.get_by_role("dialog", name="Change it anyway?").get_by_role("listitem")).to_have_count(2)
    press(page, "Cancel")
    assert site.play(table).version == version
    key(page, "2/5").click()
    press(page, "Change it")
    expect(page.get_by_role("dialog", name="What has happened")).to_contain_text("corrected 1/5 to 2/5")


def test_unsure_late_and_surplus_rolls_are_offered_and_sources_are_in_view(site, table):
    page = dice_only(site, table)
    with site.driver() as camera:

        def throw(name, *dice, **more):
            camera.publish({"v": 1, "id": name, "source": "tray", "dice": dice, **more}, table=table)
            page.wait_for_selector(f".offer[data-roll={name}]")

        camera.publish({"status": "error", "kind": "camera", "message": "Unplugged."}, "source/tray", table)
        expect(page.locator(".sources")).to_contain_text("tray · error")

        throw("blurred", die(5, 2, sure=False, runners_up=[die(5, 3)]))
        assert site.play(table).play.position == 0
        assert serious_findings(page) == []
        page.get_by_role("button", name="No, 5/3").click()
        expect(page.locator(".call")).to_contain_text("Look at 5, keep up to 3.")

        throw("delayed", die(6, 1), late=True)
        press(page, "Use it now")
        expect(page.locator(".call")).to_contain_text("Look at 6, keep up to 1.")

        throw("both", die(2, 2), die(4, 3))
        page.locator(".offer .die-button").last.click()
        press(page, "Use these")
        expect(page.locator(".call")).to_contain_text("Look at 4, keep up to 3.")
        expect(page.locator(".offer")).to_have_count(0)


def test_each_unsure_die_is_settled_by_one_tap(site, table):
    page = site.open("/", table)
    doubts = [NO_DIE, UNREAD, NOT_READ_YET, KEPT_OR_THROWN, KEPT_OR_THROWN]
    dice = [{"kind": "d6", "outer": 3, "sure": False, "doubt": doubt} for doubt in doubts]
    with site.driver() as camera:
        camera.publish({"id": "odd", "dice": [die(5, 2), *dice], "kept": []}, table=table)
        expect(page.locator(".offer")).to_contain_text(UNREAD)
        expect(page.get_by_role("button", name="Yes")).to_have_count(0)
        assert serious_findings(page) == []
        for answer in ("d6 showing 6", "d20 showing 17", "Kept", "Thrown", "No die"):
            page.locator(".offer").get_by_role("button", name=answer).press("Enter")
        (correction,) = eventually(lambda: camera.heard("correction", table))
        assert dice_text(dice_from_json(correction["dice"])) == "5/2 6 d20:17 3"
        assert [each["doubt"] for each in correction["dropped"]] == [NO_DIE]

        camera.publish({"id": "coin", "dice": dice[:1]}, table=table)
        page.locator("[data-roll=coin]").get_by_role("button", name="No die").press("Enter")
        assert eventually(lambda: camera.heard("correction", table)[1:])[0].keys() == {"id", "voided", "dropped"}
        expect(page.locator(".offer")).to_have_count(0)


def test_the_curtain_shows_one_seat_at_a_time_and_closes_after_the_answer(site, table):
    site.start(table, "scavenge-hunt")
    page = site.open("/", table, color_scheme="dark")
    group = Group(site, table, page)
    while not site.play(table).play.together:
        group.move()
    page.reload()
    expect(page.locator(".prompt [data-look]")).to_have_text(["I am Ann", "I am Bo", "I am Cyrus"])
    assert page.locator(".private, [data-spot]").count() == 0

    press(page, "I am Bo")
    expect(page.locator(".player.own")).to_contain_text("Bo")
    assert page.locator(".private").count() > 0
    assert serious_findings(page) == []
    page.wait_for_timeout(DOUBLE_TAP_SECONDS * 1000)
    Hand(page).tap("[data-spot]")
    expect(page.locator(".prompt [data-look]")).to_have_text(["I am Ann", "I am Cyrus"])
    assert page.locator(".private").count() == 0

    press(page, "Bo: change my answer")
    expect(page.locator(".prompt [data-look]")).to_have_count(3)


def test_words_are_sent_as_they_stand_when_the_time_is_up(site, table):
    prepare(site.server.data, table, "scavenge-hunt", awaits_words, options={"timer": True})
    site.do(table, "resume", play=site.play(table).stored.id)
    seat = next(iter(site.play(table).play.waiting))
    phone = site.phone(table, NAMES[seat])
    phone.locator(".lines input").first.fill("roar")
    expect(phone.get_by_role("timer")).to_be_visible()
    phone.evaluate("() => { const now = Date.now; Date.now = () => now() + 60_000; }")
    expect(phone.get_by_role("button", name="Change my answer")).to_be_visible()
    assert list(site.play(table).play.since_snapshot[-1].choice) == ["roar"]


def test_a_half_made_answer_and_the_focus_outlast_a_new_screen(site, table):
    page = dice_only(site, table)
    page.get_by_text("More", exact=True).click()
    page.get_by_role("button", name="End and score").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#question")).to_be_focused()
    more = page.get_by_role("button", name="one more").first
    more.focus()
    page.keyboard.press("Space")
    page.keyboard.press("Space")

    site.do(table, "roll", text="2/2")
    page.wait_for_selector(".offer")
    expect(page.locator("[data-part]").first).to_have_value("2")
    expect(more).to_be_focused()


def test_a_double_tap_ends_one_turn_and_the_board_is_played_by_keyboard(site, table):
    site.start(table, "lowly-tale")
    page = site.open("/", table)
    page.wait_for_selector("symbol", state="attached")
    game = site.play(table).play.table
    second = game.names[game.left_of(game.active)]
    # Two taps 0.3 s apart by the browser's own clock, however slow this machine is, with the next turn between them.
    box, devtools = page.get_by_role("button", name="End the turn").bounding_box(), page.context.new_cdp_session(page)
    now = page.evaluate("Date.now() / 1000")
    for moment in (now, now + 0.3):
        for half in ("mousePressed", "mouseReleased"):
            place = {"x": box["x"] + 20, "y": box["y"] + 20, "button": "left", "clickCount": 1}
            devtools.send("Input.dispatchMouseEvent", {"type": half, "timestamp": moment, **place})
        expect(page.locator(".prompt-who")).to_have_text(second)

    page.locator(".board [data-spot]").first.focus()
    page.keyboard.press("Enter")
    expect(page.locator(".recent")).to_contain_text(re.compile(f"{second} (sails|lands)"))
    assert site.play(table).play.position == 2


def test_a_phone_shows_as_away_comes_back_to_its_seat_and_follows_into_the_next_game(site, table):
    site.start(table, "lowly-tale")
    page, phone = site.open("/", table), site.phone(table, "Ann")
    assert serious_findings(phone) == []
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")
    phone.goto("about:blank")
    expect(page.locator(".player").first).to_contain_text("away")
    phone.goto(site.address("/", table))
    expect(phone.locator(".player.own")).to_contain_text("Ann")
    expect(page.locator(".player").first).not_to_contain_text("away")

    site.do(table, "shelve")
    expect(phone.locator("main")).to_contain_text("No game is under way")
    site.start(table, "evolution", names=("Bo", "Ann"))
    eventually(lambda: site.play(table).chairs[1].device)
    site.do(table, "release", seat=1)
    expect(phone.locator("main")).to_contain_text("Who are you?")

    press(page, "Join by phone")
    eventually(lambda: page.locator(".qr").evaluate("picture => picture.naturalWidth"))


def test_a_socket_that_looks_open_but_is_dead_is_replaced(site, table):
    remember_sockets = """
    window.sockets = [];
    window.WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this); } };"""
    page = dice_only(site, table, script=remember_sockets)
    page.evaluate("sockets[0].onmessage = null; dispatchEvent(new Event('pageshow'))")
    site.do(table, "roll", text="4/2")
    expect(page.locator(".call")).to_contain_text("Look at 4, keep up to 2.")
    assert page.evaluate("sockets.length") > 1


def test_a_trigger_plays_the_users_own_sound_until_muted(site, table):
    recording = io.BytesIO()
    with wave.open(recording, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x00\x10\x00\xf0" * 1000)
    page = dice_only(site, table, script=EARS)
    press(page, "Sound")
    page.get_by_text("Your own sounds").click()
    row = page.get_by_role("group", name="Hurricane")
    for name, content in (("notes.txt", b"no sound"), ("wind.wav", recording.getvalue())):
        with page.expect_file_chooser() as chooser:
            row.get_by_role("button", name="Choose a file").click()
        chooser.value.set_files({"name": name, "mimeType": "audio/wav", "buffer": content})
        if name == "notes.txt":
            expect(page.locator(".toast")).to_contain_text("cannot play notes.txt")
    expect(row).to_contain_text("Remove mine")

    page.evaluate("sounded.length = 0")
    site.do(table, "roll", text="3/4")
    assert eventually(lambda: page.evaluate("sounded")) == [pytest.approx(0.25, abs=0.01)]
    page.get_by_label("Sound on this device").uncheck()
    site.do(table, "roll", text="1/5")
    expect(page.locator(".call")).to_contain_text("Pirates")
    assert len(page.evaluate("sounded")) == 1
    assert not any("Pirates" in words for words in spoken(page))


def test_the_server_reads_back_each_kind_of_die_that_the_page_sends_whatever_it_awaits(site, table):
    chance = Chance(1)
    dice = [random_die(kind, chance) for kind in KINDS for _ in range(MAX_DICE // len(KINDS))]
    written = site.open("/history", table).evaluate(
        "async (dice) => (await import('/static/js/dice.js')).spelledOut(dice)", [die.to_json() for die in dice]
    )
    for awaited in KINDS:
        assert parse_dice(written, awaited) == tuple(dice)
