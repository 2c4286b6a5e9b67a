"""What is typed into a form is what counts, and is not forgotten."""

from playwright.sync_api import expect

from tests.browser.test_table import dice_only, press


def test_an_amount_that_is_no_legal_number_is_named_and_never_sent(site, table):
    page = dice_only(site, table)
    page.get_by_text("More", exact=True).click()
    press(page, "End and score")
    field, done = page.locator("[data-part]").first, page.get_by_role("button", name="Done")
    limits = f"a whole number from {field.get_attribute('min')} to {field.get_attribute('max')}"
    for keys in (["3", "0", "Backspace", "Backspace"], "2.5", "10000", "-"):
        field.select_text()
        for key in keys:
            field.press(key)
        expect(done).to_be_disabled()
        expect(page.locator(".prompt")).to_contain_text(limits)
    page.get_by_role("button", name="one more").first.click()
    expect(field).to_have_value("1")
    expect(done).to_be_enabled()


def test_set_up_keeps_the_names_over_a_look_at_how_to_play(site, table):
    page = site.open("/", table)
    page.click("[data-game=lowly-tale]")
    page.get_by_label("Name of player 1").fill("Zofia")
    page.get_by_role("link", name="How to play").click()
    page.wait_for_url("**/guide*")
    page.goto(site.address("/", table))
    page.click("[data-game=lowly-tale]")
    expect(page.get_by_label("Name of player 1")).to_have_value("Zofia")
