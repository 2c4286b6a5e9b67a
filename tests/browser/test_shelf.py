from playwright.sync_api import expect

from tests.browser.parts import PHONE_SIZE, serious_findings


def test_a_newcomer_finds_each_group_on_a_phone_and_banks_in_farkle(site, table):
    page = site.open("/", table, viewport=PHONE_SIZE)
    expect(page.locator("#group-well-known .game-title")).to_have_text(
        ["Five Dice", "Yatzy", "Farkle", "Shut the Box", "Pig Start here"]
    )
    page.get_by_role("navigation", name="Kinds of game").get_by_text("Made for double dice").click()
    expect(page.locator("[data-game=antiquarium]")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert serious_findings(page) == []

    site.start(table, "farkle")
    site.do(table, "roll", dice="6 6 6 2 3 4")
    page.get_by_role("button", name="Bank 600").click()
    expect(page.locator(".call")).to_contain_text("On the board!")
