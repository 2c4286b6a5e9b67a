from playwright.sync_api import expect


def test_a_newcomer_is_guided_skips_the_guide_asks_for_a_hint_and_brings_the_guide_back(site, table):
    page = site.open("/", table)
    page.click("[data-game=evolution]")
    expect(page.get_by_label("Guide us through the first round")).to_be_checked()
    page.get_by_role("button", name="Start the game").click()

    coach = page.locator(".coach")
    expect(coach).to_contain_text("Three Victory cards win")
    expect(coach).to_contain_text("It has not looked at your secrets")
    page.click(".board [data-suggested]")
    page.wait_for_selector("#app[data-version$='.1']")
    page.get_by_role("button", name="Skip the guide").click()
    page.reload()
    expect(page.get_by_role("button", name="Hint")).to_be_visible()
    expect(page.locator(".coach, [data-suggested]")).to_have_count(0)

    page.click(".show-hand")
    page.wait_for_selector(".uncovered")
    page.get_by_role("button", name="Hint").click()
    expect(coach).to_contain_text("A bot's move")
    expect(coach).not_to_contain_text("secrets")
    page.get_by_role("button", name="Hide").click()
    expect(coach).to_contain_text("It has not looked at your secrets")
    page.get_by_role("button", name="Do it").click()
    expect(coach).to_have_count(0)
    assert site.play(table).play.position == 2

    page.get_by_role("button", name="Menu").click()
    page.get_by_role("button", name="Guide me").click()
    expect(coach).to_contain_text("You have 3 actions")
