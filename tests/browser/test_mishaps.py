"""Reloads, slow networks, double taps and changes of mind at the table screen and on phones."""

import pytest
from playwright.sync_api import expect

from tests.browser.clicking import DOUBLE_TAP_SECONDS
from tests.browser.parts import NAMES, PHONE_SIZE, prepare
from tests.browser.test_table import awaits_words, dice_only, die, key, press
from tests.support import eventually


def resume_at(site, table, until, **choices):
    prepare(site.server.data, table, "scavenge-hunt", until, **choices)
    site.do(table, "resume", play=site.play(table).stored.id)


def test_a_reload_keeps_the_countdown_and_the_words(site, table):
    resume_at(site, table, awaits_words, options={"timer": True})
    seat = next(iter(site.play(table).play.waiting))
    phone = site.phone(table, NAMES[seat], script="Date.now = () => 1e12 + Number(sessionStorage.passed ?? 0)")
    phone.locator(".lines input").first.fill("roar")
    phone.evaluate("sessionStorage.passed = 45_000")
    phone.reload()
    expect(phone.get_by_role("timer")).to_have_text("15 s")
    expect(phone.locator(".lines input").first).to_have_value("roar")


def test_a_new_game_begins_with_every_hand_covered(site, table):
    site.start(table, "lowly-tale")
    page = site.open("/", table)
    press(page, "Show Bo's secrets")
    page.wait_for_selector(".uncovered")
    site.do(table, "shelve")
    page.wait_for_selector(".shelf")
    site.start(table, "lowly-tale")
    page.wait_for_selector(".player")
    assert page.locator(".private, .uncovered").count() == 0


def test_a_seat_that_comes_back_from_a_phone_is_covered(site, table):
    site.start(table, "lowly-tale")
    page = site.open("/", table)
    press(page, "Show Bo's secrets")
    page.wait_for_selector(".uncovered")
    site.phone(table, "Bo")
    expect(page.get_by_label("on a phone")).to_have_count(1)
    site.do(table, "release", seat=1)
    expect(page.get_by_label("on a phone")).to_have_count(0)
    assert page.locator(".private, .uncovered").count() == 0


def double_tap(page, selector, between):
    """Two taps 0.2 s apart by the browser's own clock. Returns how many of them reached the page."""
    page.evaluate("() => { window.taps = 0; document.onclick = () => { taps++; }; }")
    page.locator(selector).first.scroll_into_view_if_needed()
    box, devtools = page.locator(selector).first.bounding_box(), page.context.new_cdp_session(page)
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left", "clickCount": 1}
    now = page.evaluate("Date.now() / 1000")
    for moment in (now, now + 0.2):
        for half in ("mousePressed", "mouseReleased"):
            devtools.send("Input.dispatchMouseEvent", {"type": half, "timestamp": moment, **place})
        if moment == now:
            page.wait_for_selector(between)
    return page.evaluate("taps")


@pytest.mark.parametrize("opener", [".throwing button", ".thrown"])
def test_a_double_tap_that_opens_the_keypad_presses_nothing_on_it(site, table, opener):
    page = dice_only(site, table, viewport=PHONE_SIZE)
    site.do(table, "roll", text="5/2")
    page.wait_for_selector(".thrown")
    assert double_tap(page, opener, between="dialog .faces") == 1


def test_a_double_tap_on_the_curtain_does_not_answer_the_question_behind_it(site, table):
    resume_at(site, table, lambda play: play.together)
    page = site.open("/", table)
    assert double_tap(page, ".prompt [data-look]", between=".uncovered") == 1
    page.wait_for_timeout(DOUBLE_TAP_SECONDS * 1000)
    assert double_tap(page, "[data-look=nobody]", between=".prompt .choices [data-look]") == 1


def test_a_surplus_or_late_roll_is_corrected_without_being_played(site, table):
    page = dice_only(site, table)
    with site.driver() as camera:
        for name, more in (("late", {"dice": [die(6, 1)], "late": True}), ("both", {"dice": [die(2, 2), die(4, 3)]})):
            camera.publish({"v": 1, "id": name, "source": "tray", **more}, table=table)
            offer = page.locator(f".offer[data-roll={name}]")
            offer.wait_for()
            press(page, "Correct")
            key(page, "5/2").click()
            expect(offer.get_by_role("img").first).to_have_accessible_name("outer 5, inner 2")
    assert site.play(table).play.position == 0


def test_a_correction_asks_again_if_more_was_played_while_it_asked(site, table):
    page = dice_only(site, table)
    site.do(table, "roll", text="1/5")
    site.do(table, "roll", text="2/3")
    expect(page.locator(".throw")).to_contain_text("2/3")
    press(page, "What has happened")
    page.locator(".logged-roll").last.click()
    key(page, "2/5").click()
    losses = page.get_by_role("dialog", name="Change it anyway?").get_by_role("listitem")
    expect(losses).to_have_count(1)

    match = site.play(table)
    seat, prompt = next(iter(match.play.waiting.items()))
    site.do(table, "answer", ask=match.ask_token(seat), choice=prompt.options[0].value)
    expect(page.locator("#app")).to_have_attribute("data-version", site.play(table).version)
    press(page, "Change it")
    expect(losses).to_have_count(2)


def test_a_roll_typed_twice_while_the_network_is_slow_counts_once(site, table):
    page, held = site.open("/", table), []
    page.route("**/api/do*", lambda route: held.append(route))
    press(page, "Type a roll")
    for _ in range(2):
        key(page, "2/6").click()
    page.evaluate("fetch('/api/health').then(() => {})")
    assert len(held) == 1
    held[0].continue_()
    expect(page.locator("dialog")).to_have_count(0)


def test_a_tap_whose_reply_was_lost_is_not_reported_as_failed(site, table):
    page = site.open("/", table)
    page.evaluate("""() => {
      const real = fetch;
      window.fetch = async (url, init) => {
        const response = await real(url, init);
        if (!url.startsWith("/api/do")) return response;
        window.fetch = real;
        throw new TypeError("Failed to fetch");
      };
    }""")
    press(page, "Type a roll")
    key(page, "2/6").click()
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator(".toast")).to_be_empty()


def test_a_phone_that_left_its_seat_only_watches_until_it_takes_one_again(site, table):
    site.start(table, "lowly-tale")
    phone = site.phone(table, "Ann")
    press(phone, "Menu")
    press(phone, "Stop using this phone")
    phone.wait_for_selector("button.seat")
    site.start(table, "evolution")
    expect(phone.locator("h1")).to_contain_text("Evolution")
    press(phone, "Just watch")
    assert site.play(table).chairs[0].device is None

    press(phone, "Menu")
    phone.get_by_role("link", name="Take a seat").click()
    phone.locator("button.seat", has_text="Bo").click()
    assert eventually(lambda: site.play(table).chairs[1].device)
