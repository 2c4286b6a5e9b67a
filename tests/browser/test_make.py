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


def test_no_save_replaces_a_game_without_a_question(site):
    page, folder = site.open("/make"), site.server.data / "games"
    status, dialog = page.locator("#editing"), page.get_by_role("dialog")

    def save(title, answer=None, *, ends_as=None):
        page.get_by_label("Title").fill(title)
        page.get_by_role("button", name="Save to the shelf").click(click_count=1 if answer else 2)
        if answer:
            dialog.get_by_role("button", name=answer).click()
        if answer != "Cancel":
            expect(status).to_have_text(f"You are editing “{ends_as or title}”, which is on your shelf.")

    def titles():
        return sorted(game["title"] for game in page.evaluate("fetch('/api/own-games').then((r) => r.json())"))

    examples = titles()
    save("Farkle", "Cancel")
    save("Игра 2")
    save("Кости 2", "Cancel")
    page.reload()
    expect(status).to_have_text("You are editing “Игра 2”, which is on your shelf. Your changes are not saved yet.")
    save("Кости 2", "Keep both")
    page.reload()
    expect(status).to_have_text("This is a new game.")
    save("pig", "Keep both", ends_as="pig 2")
    save("Hog", "Replace it")
    save("Boar", "Replace it")
    assert titles() == sorted([*examples, "Игра 2", "Кости 2", "Boar"])
    assert '"pig 2"' in (folder / "pig-2.toml.bak").read_text() and "Hog" in (folder / "pig-2.toml.2.bak").read_text()


def test_a_game_with_counters_and_choices_is_made_mended_and_copied(site):
    page, folder = site.open("/make"), site.server.data / "games"
    page.get_by_role("button", name="One with counters and choices").click()
    page.get_by_label("Title").fill("Sevens")
    seven = page.get_by_role("region", name="Trigger 1")
    expect(seven).to_contain_text("16.7% of rolls (1 in 6)")
    seven.get_by_label("Only when").fill("sum == unlucky")
    expect(page.locator("#mistake")).to_contain_text("trigger 1: when uses 'unlucky', which means nothing here")
    expect(seven.get_by_label("Only when")).to_have_attribute("aria-invalid", "true")
    page.get_by_role("button", name="Add a counter or formula").click()
    page.locator("#field-counter-1-name").fill("unlucky")
    page.locator("#field-counter-1-value").fill("8")
    page.get_by_role("button", name="Save to the shelf").click()
    expect(page.locator("#mistake")).to_contain_text("Saved as")
    assert "[player]\nunlucky = 8\n" in (folder / "sevens.toml").read_text()

    page.get_by_role("button", name="Shut the Box").click()
    expect(page.get_by_role("region", name="Trigger 3")).to_contain_text("9.76% in the first turn", timeout=30_000)
