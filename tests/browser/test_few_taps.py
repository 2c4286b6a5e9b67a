"""Chips, a battle on one screen, and quick typing."""

from playwright.sync_api import expect

from tests.benchmarks.tap_scripts import NAMES, scripted
from tests.benchmarks.taps import earlier_taps, tap_through
from tests.browser.parts import PHONE_SIZE, serious_findings
from tests.browser.test_table import dice_only, press


def test_a_second_raid_starts_from_the_first_ones_forces(site, table):
    site.start(table, "mors-atlantis", dice_only=True)
    page = site.open("/", table)
    for changes in (["Soldiers, no Hero: 3", "Soldiers, no Hero: 1"], []):
        page.get_by_role("region", name="Ann").get_by_role("button", name="Raid: Bo").click()
        for side, change in enumerate(changes):
            page.get_by_role("button", name=change).nth(side).press("Enter")
        expect(page.locator(".tally [aria-pressed=true]")).to_have_text(["3", "1"])
        press(page, "Missile 3, Melee 0, Defence 0")
        press(page, "Missile 0, Melee 1, Defence 1")
        expect(page.locator(".prompt")).to_contain_text("Missile: roll 3 double dice")
        for throw in ("161616", "111"):
            page.keyboard.type(throw + "\n")
            expect(page.locator(".prompt")).not_to_contain_text("Missile: roll" if len(throw) == 6 else "Defend")
        expect(page.locator(".call")).to_contain_text("Ann loots")
        expect(page.locator("#announcements p").last).to_contain_text("Ann is left with")
    assert serious_findings(page) == []


def test_the_largest_raid_fits_a_phone_and_outlasts_a_lost_request(site, table):
    site.start(table, "mors-atlantis", dice_only=True)
    page = site.open("/", table, viewport=PHONE_SIZE)
    page.get_by_role("region", name="Ann").get_by_role("button", name="Raid: Bo").click()
    more = page.locator(".one-screen summary").first
    more.press("Enter")
    page.get_by_role("button", name="Attack from spells: one more").first.press("Enter")
    more.press("Enter")
    for side in (0, 1):
        page.route("**/api/ahead*", lambda route: route.abort(), times=1)
        page.get_by_role("button", name="Soldiers and Hero: 2").nth(side).press("Enter")
    expect(more).to_have_text("More: Attack from spells 1")
    expect(page.locator("[data-way]:enabled")).to_have_count(28)
    for button in (page.get_by_role("button", name="Soldiers, no Hero: 0").first, page.locator("[data-way]").last):
        expect(button).to_be_in_viewport(ratio=0.99)


def test_a_name_gives_the_turn_and_the_docked_keypad_stays(site, table):
    page = dice_only(site, table)
    for name in ("Bo", "Ann"):
        press(page, f"Give {name} the turn")
        expect(page.locator(".player.active")).to_contain_text(name)
    press(page, "Undo")
    expect(page.locator(".player.active")).to_contain_text("Bo")

    page.keyboard.type("59")
    page.keyboard.press("Backspace")
    page.keyboard.type("2\n")
    expect(page.locator(".call")).to_contain_text("Look at 5, keep up to 2.")
    press(page, "Type a roll")
    press(page, "Keep the keypad on the screen")
    page.reload()
    page.locator('.docked [aria-label^="6/3,"]').click()
    expect(page.locator(".call")).to_contain_text("Look at 6, keep up to 3.")
    assert site.play(table).play.position == 4
    for key, words in (("w", "Quest scored"), ("m", "Pirates! 1 over 5")):
        page.keyboard.press(key)
        expect(page.locator("#announcements")).to_contain_text(words)


def test_rolls_typed_ahead_of_a_slow_network_go_in_order_and_a_repeat_counts_once(site, table):
    page, held = dice_only(site, table), []
    page.route("**/api/do*", lambda route: held.append(route), times=1)
    page.keyboard.type("52\n52\n")
    expect(page.locator(".toast")).to_contain_text("52 is already on its way")
    page.keyboard.type("63\n42\n")
    held.pop().continue_()
    expect(page.locator(".call")).to_contain_text("Look at 4, keep up to 2.")
    assert site.play(table).play.position == 3

    page.route("**/api/do*", lambda route: held.append(route), times=1)
    page.keyboard.type("59\n63\n")
    page.evaluate("fetch('/api/health').then(() => {})")
    held.pop().continue_()
    expect(page.locator(".typing")).to_contain_text("refused: 63")
    assert site.play(table).play.position == 3


def test_digits_go_to_an_open_keypad_and_to_a_question_for_one_number(site, table):
    site.start(table, "times-tables")
    page = site.open("/", table)
    press(page, "Type a roll")
    page.keyboard.type("34\n")
    expect(page.locator(".prompt")).to_contain_text("What is 3 × 4?")
    expect(page.locator("dialog")).to_have_count(0)
    page.keyboard.type("12\n")
    expect(page.locator(".call")).to_contain_text("Right!")


def test_the_benchmark_counts_the_taps_that_the_page_takes(site, table):
    inputs = scripted("antiquarium", 0)
    site.start(table, "antiquarium", NAMES, dice_only=True)
    taps = tap_through(site, table, "antiquarium", 0, inputs)
    assert site.play(table).play.table.result and taps < earlier_taps("antiquarium", 0, inputs)
