"""Changing what is long past, on the page."""

from playwright.sync_api import expect

from tests.browser.clicking import DOUBLE_TAP_SECONDS
from tests.browser.test_table import dice_only, key, press


def enter(site, table, *steps):
    for step in steps:
        match = site.play(table)
        ask = match.ask_token(next(iter(match.play.waiting)))
        if "/" in str(step):
            site.do(table, "roll", ask=ask, text=step)
        else:
            site.do(table, "answer", ask=ask, choice=step)


def tap(page, selector, text):
    page.wait_for_timeout(DOUBLE_TAP_SECONDS * 1000)
    page.locator("dialog").last.locator(selector, has_text=text).first.click()


def test_an_old_fact_is_edited_and_removed_and_a_void_is_taken_back(site, table):
    page = dice_only(site, table)
    enter(site, table, "quest", 1, 8, "3/4", "calm", "2/2")
    scores = page.locator(".score")
    press(page, "Bo's score: 8. Show the breakdown")
    tap(page, ".entered button", "Quest scored: Bo")
    tap(page, ".entered button", "Which kind")
    tap(page, "button", "Another card")
    page.locator("dialog [data-part]").fill("11")
    tap(page, "button", "Done")
    expect(scores).to_have_text(["0", "11", "0"])
    expect(page.locator("dialog")).to_have_count(1)
    page.keyboard.press("Escape")

    press(page, "What has happened")
    tap(page, ".logged-roll", "keypad")
    tap(page, "button", "Void this roll")
    expect(page.locator(".call-lead")).to_have_text("The table voided the roll 2/2.")
    assert page.locator(".call.staged").count() == 0
    tap(page, ".logged-roll", "voided")
    tap(page, "button", "Bring it back")
    expect(page.locator(".logged-roll", has_text="voided")).to_have_count(0)

    page.wait_for_timeout(DOUBLE_TAP_SECONDS * 1000)
    page.get_by_role("button", name="Change: Bo scores a quest for 11").click()
    tap(page, "button", "Remove this entry")
    expect(scores).to_have_text(["0", "0", "0"])
    expect(page.locator("dialog")).to_have_count(1)
    page.keyboard.press("Escape")
    press(page, "Undo")
    expect(scores).to_have_text(["0", "11", "0"])


def test_the_history_page_corrects_a_roll_by_a_tap_or_in_writing(site, table):
    site.do(table, "roll", text="3/4 5/2")
    page = site.open(f"/history?at_table={table}")
    press(page, "Correct 3/4 5/2")
    press(page, "outer 5, inner 2")
    key(page, "6/1").click()
    press(page, "Correct 3/4 6/1")
    page.get_by_label("Or write the whole throw").fill("1/1 2/2")
    press(page, "Enter")
    expect(page.locator(".throws b")).to_have_text("1/1 2/2")
