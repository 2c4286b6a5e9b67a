"""A hand of dice, the score sheet and the sums, as players tap them."""

import pytest
from playwright.sync_api import expect

from tests.browser.parts import NAMES, serious_findings
from tests.browser.test_table import key, press

TWELVE = [f"Player {number}" for number in range(1, 13)]


def cell(page, row, seat):
    return page.locator(".score-sheet tr", has=page.get_by_role("rowheader", name=row)).first.locator("td").nth(seat)


@pytest.mark.long
def test_a_turn_is_typed_kept_by_tap_and_scored_in_the_sheet(site, table):
    site.start(table, "five-dice", TWELVE)
    page, phone = site.open("/", table, viewport={"width": 1024, "height": 768}), site.phone(table, "Player 12")
    site.do(table, "roll", text="1 2 3 5 6")
    press(page, "Keep the 5")
    expect(phone.locator(".held.kept")).to_have_count(1)
    press(page, "Type a roll")
    for face in "5554":
        key(page, face).click()
    expect(cell(page, "Fives", 0).get_by_role("button")).to_have_text("20")
    expect(cell(phone, "Fives", 0)).to_have_text("20")
    assert phone.locator(".score-sheet button").count() == 0
    assert page.locator(".score-sheet").evaluate(
        "e => e.scrollHeight <= e.clientHeight + 1 && e.scrollWidth <= e.clientWidth + 1"
    )
    assert serious_findings(page) == []

    cell(page, "Fives", 0).get_by_role("button").click()
    expect(cell(phone, "Total", 0)).to_have_text("20")
    press(phone, "Menu")
    press(phone, "Show the sums")
    expect(phone.locator(".sums")).to_contain_text("Sums of 5d6 in 1 throw")
    site.do(table, "roll", text="6 6 6 6 6")
    expect(phone.locator(".sums")).to_contain_text("Sums of 5d6 in 2 throws")

    (play,) = site.server.get(f"/api/plays?key={site.keys['host']}")
    page.goto(site.address(f"/play?id={play['id']}"))
    expect(cell(page, "Fives", 0)).to_have_text("20")
    press(page, "4d6")
    expect(page.locator(".sums svg")).to_have_accessible_name("19: 1, against 0.0 expected")


def test_on_an_upright_tablet_the_question_and_the_names_have_room(site, table):
    site.start(table, "five-dice", NAMES[:4])
    page = site.open("/", table, viewport={"width": 768, "height": 1024})
    prompt, players = (page.locator(part).bounding_box() for part in (".prompt", ".players"))
    assert prompt["width"] == pytest.approx(players["width"], abs=1)
    assert page.locator(".score-sheet bdi").evaluate_all("names => names.every(e => e.scrollWidth <= e.clientWidth)")
