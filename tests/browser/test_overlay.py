"""The overlay's parts, and the Webhooks page."""

import re

from playwright.sync_api import expect

from tests.browser.parts import TABLE_SIZE, serious_findings
from tests.rigs.receiver import TOKEN, Receiver


def side_of(part):
    box = part.bounding_box()
    across = (box["x"] + box["width"] / 2) / TABLE_SIZE["width"]
    down = (box["y"] + box["height"] / 2) / TABLE_SIZE["height"]
    return ["top", "middle", "bottom"][int(3 * down)], ["left", "middle", "right"][int(3 * across)]


def test_the_address_chooses_and_places_the_parts(site, table):
    site.start(table, "pig", ["<b>Ann</b>", "Bo"])
    for face in "241":
        site.do(table, "roll", text=face)
    site.do(table, "roll", text="d20:17")  # No use to Pig.
    page = site.open("/overlay?scores&Turn=Left+Bottom&rolls=top-center&histogram=right", table, key="join")
    expect(page.locator(".part-turn")).to_have_text("Bo's turn")
    expect(page.locator(".part-scores li")).to_have_text(["<b>Ann</b>0", "Bo0"])
    expect(page.locator(".part-histogram rect")).not_to_have_count(0)
    shown = [die.get_attribute("aria-label") for die in page.locator(".part-rolls .die").all()]
    assert shown == [f"d6 showing {face}" for face in "142"]
    sides = [side_of(page.locator(f".part-{name}")) for name in ("scores", "turn", "rolls", "histogram")]
    assert sides == [("top", "right"), ("bottom", "left"), ("top", "middle"), ("middle", "right")]
    assert page.locator(".call").count() == 0 and serious_findings(page) == []

    page.goto(site.address("/overlay", table))
    expect(page.locator(".call")).to_be_visible()
    assert page.locator(".part").count() == 0 and side_of(page.locator(".call")) == ("bottom", "left")
    page.goto(site.address("/overlay?scores=north", table))
    expect(page.get_by_role("alert")).to_contain_text("no place “north” for scores")


def test_no_throw_in_a_secret_round_shows_even_if_it_strays(site, table):
    site.start(table, "secret-society")
    while not (play := site.play(table).play).together:
        site.do(table, "answer", choice=play.waiting[min(play.waiting)].options[0].value)
    page = site.open("/overlay?call&rolls&scores&histogram", table)
    expect(page.locator(".part-scores")).to_be_visible()
    for dice in ("TRADE/5", "3/4", "BOAT/1 GUESS/2"):
        site.do(table, "roll", text=dice)
    site.do(table, "rename", player="Cyrus", name="Latest")
    expect(page.locator(".part-scores")).to_contain_text("Latest")
    expect(page.locator(".throw")).to_contain_text("A secret roll")
    assert page.locator(".die, .part-histogram rect").count() == 0
    assert not re.search(r"/\d|TRADE|BOAT|GUESS", page.locator("body").text_content())


def test_a_host_adds_tests_and_removes_a_webhook(site):
    page = site.open("/webhooks")
    with Receiver(400) as program:
        page.get_by_label("Its address").fill(program.url.removeprefix("http://"))
        page.get_by_role("button", name="Add").click()
        expect(page.get_by_role("alert")).to_contain_text("whole address")
        page.get_by_label("Its address").fill(program.url)
        page.get_by_label("Turns").uncheck()
        page.get_by_role("button", name="Add").click()
        card = page.locator("li.card")
        expect(card.get_by_label("Turns")).not_to_be_checked()
        card.get_by_role("button", name="Send a test").click()
        expect(card).to_contain_text("error 400")
    assert TOKEN not in page.content() + page.get_by_label("Its address").input_value()
    assert serious_findings(page) == []
    card.get_by_role("button", name="Remove").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(card).to_have_count(0)
