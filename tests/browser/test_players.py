from playwright.sync_api import expect


def test_a_host_renames_a_player_sits_one_out_and_seats_a_latecomer(site, table):
    site.start(table, "free-play", names=["Annn", "Bo", "Cy"])
    page = site.open("/", table)
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("listitem", name="Annn").get_by_role("button", name="Rename").click()
    page.keyboard.type("Ann")
    site.do(table, "points", player="Cy", points=5)  # The screen is drawn again while the name is being typed.
    expect(page.locator(".player .score").last).to_have_text("5")
    page.keyboard.press("Enter")
    page.get_by_role("listitem", name="Bo").get_by_role("button", name="Leave").click()
    page.get_by_role("button", name="Sit out").click()
    page.get_by_role("button", name="Add a player").click()
    held = []
    page.route("**/api/do*", lambda route: held.append(route))
    page.keyboard.type("Di\n\n")  # On a stalled network, Enter is pressed again.
    expect(page.get_by_text("Sending…")).to_be_visible()
    [joining] = held
    joining.continue_()
    page.unroute("**/api/do*")
    expect(page.locator(".player-name")).to_have_text(["Ann", "Bo", "Cy", "Di"])
    expect(page.locator("dialog")).to_have_count(1)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Give Di the turn").click()
    expect(page.locator(".player.active .player-name")).to_have_text("Di")
