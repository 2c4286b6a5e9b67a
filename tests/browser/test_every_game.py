"""What must hold for each game on the shelf: its board, its guide and its kit."""

import re

import pytest
from playwright.sync_api import expect

from companion.shelf import all_games
from tests.browser.parts import PHONE_SIZE, Site, prepare, serious_findings

GAMES = [game.id for game in all_games().values() if game.full and game.dice_only]
SIZES = [(1024, 768), (768, 1024), (1280, 720), (3840, 2160)]
OVERFLOWING = """selector => [...document.querySelectorAll(selector)]
  .filter(box => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
  .map(box => `${box.className}: ${box.textContent.slice(0, 60)}`)"""
UNDRAWN = "uses => uses.map(use => use.href.baseVal).filter(id => !document.getElementById(id.slice(1)))"
SHARES_USED = """sheets => sheets.map(sheet =>
  [...sheet.children].reduce((used, part) => used + part.offsetHeight, 0) / sheet.offsetHeight)"""
NEXT_FRAME = "() => new Promise(requestAnimationFrame)"


@pytest.fixture(scope="module")
def running_site(browser, tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    for game in GAMES:
        prepare(data, game, game, lambda play: play.position >= 40)
    with Site(browser, data) as site:
        yield site


@pytest.mark.long
def test_each_board_is_drawn_whole_and_needs_no_scrolling_on_a_table_screen(site):
    page = site.open("/tables")
    expect(page.get_by_role("link", name="Open")).to_have_count(len(GAMES) + 1)
    assert serious_findings(page) == []
    for game in GAMES:
        page.goto(site.address("/", game))
        page.wait_for_selector("symbol", state="attached")
        assert page.locator(".map use").count() > 0
        assert page.locator("use").evaluate_all(UNDRAWN) == [], game
        page.set_viewport_size(PHONE_SIZE)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), game
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate(NEXT_FRAME)
            assert page.evaluate(OVERFLOWING, "html, [data-fit]") == [], (game, width)
        page.set_viewport_size(PHONE_SIZE)


@pytest.mark.long
def test_each_kit_fits_its_pages_and_each_guide_marks_our_rulings(site):
    page = site.open("/guide?game=nothing")
    expect(page.get_by_role("alert")).to_contain_text("no game called 'nothing'")
    page.goto(site.address("/guide"))
    expect(page.get_by_role("alert")).to_contain_text("must name a game")
    for game in GAMES:
        page.goto(site.address(f"/guide?game={game}"))
        expect(page.locator("main")).to_contain_text("These are ours, not the designer's.")
        if game == GAMES[0]:
            assert serious_findings(page) == []
        page.get_by_role("link", name="Print and play").click()
        page.wait_for_selector(".sheet")
        assert page.evaluate(OVERFLOWING, ".sheet, .sheet-part, .cut-outs > div") == [], game
        assert min(page.locator(".sheet").evaluate_all(SHARES_USED)) > 0.25, game


def test_a_sheet_takes_exactly_one_page_of_a4_or_letter(site):
    page = site.open("/print?game=lowly-tale")
    page.wait_for_selector(".sheet")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == page.locator(".sheet").count() > 4
