"""/make, and a game of one's own whose file changes while it is played."""

from playwright.sync_api import expect

GAME = 'title = "Fleeting"\ndice = "d6"\nrules = "The first rules."\n[[trigger]]\nid = "six"\nsum = 6\nsay = "Six!"\n'


def test_a_running_game_keeps_its_guide_and_art_whatever_becomes_of_its_file(site, table):
    (file := site.server.data / "games" / "fleeting.toml").parent.mkdir(exist_ok=True)
    file.write_text(GAME)
    site.start(table, "fleeting")
    file.write_text(GAME.replace("first", "second"))
    page = site.open("/", table)
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="How to play").click()
    expect(page.get_by_text("The first rules.")).to_be_visible()
    running = page.url
    page.goto(site.address("/guide?game=fleeting", table))
    expect(page.get_by_text("The second rules.")).to_be_visible()

    file.unlink()
    for address in (running, site.address("/guide?game=fleeting", table)):
        page.goto(address)
        expect(page.get_by_text("The first rules.")).to_be_visible()
        expect(page.locator("#art-fleeting-six")).to_be_attached()
    page.goto(site.address("/guide?game=never-played", table))
    expect(page.get_by_role("alert")).to_contain_text("There is no game called")
