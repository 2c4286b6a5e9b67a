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


def test_on_a_phone_on_its_side_a_screen_of_questions_has_the_whole_height(site, table):
    site.start(table, "mors-atlantis", dice_only=True)
    page = site.open("/", table, viewport={"width": 740, "height": 360})
    page.get_by_role("region", name="Ann").get_by_role("button", name="Raid: Bo").click()
    assert page.locator(".prompt:has(.one-screen)").bounding_box()["height"] == 360


def test_a_webhook_is_added_with_the_events_that_are_ticked_and_each_has_a_name(site):
    page = site.open("/webhooks")
    page.get_by_label("Its address").fill(f"http://127.0.0.1:{site.server.port}/nowhere")
    page.get_by_label("Form").select_option("discord")
    page.get_by_label("Rolls").uncheck()
    assert all(name[0].isupper() for name in page.locator(".check").all_inner_texts())
    press(page, "Add")
    added = page.locator("li.card")
    expect(added).to_contain_text("Discord's form, every table")
    expect(added.get_by_label("Rolls")).not_to_be_checked()
    press(page, "Remove")
    page.locator("dialog").get_by_role("button", name="Remove").press("Enter")
    expect(added).to_have_count(0)
