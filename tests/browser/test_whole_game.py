import json

import pytest
from playwright.sync_api import expect

from companion.engine.bots import bot_input
from companion.shelf import find_game
from tests.browser.clicking import Group
from tests.browser.parts import Site, prepare, serious_findings, short_game
from tests.support import eventually

GAME = "scavenge-hunt"
NAMES = ("<b>Ann</b>", "ليلى", "小明")


@pytest.mark.long
def test_a_table_and_three_phones_play_to_the_end_through_a_reload_and_a_crash(browser, tmp_path):
    seed = short_game(find_game(GAME), NAMES, bot_input)
    prepare(tmp_path, "main", GAME, lambda _: True, names=NAMES, seed=seed)
    with Site(browser, tmp_path) as site:
        screen = site.open()
        sent_to_the_table = []
        screen.on("websocket", lambda socket: socket.on("framereceived", lambda text: sent_to_the_table.append(text)))
        screen.reload()
        assert not screen.evaluate("isSecureContext")
        phones = {seat: site.phone("main", name) for seat, name in enumerate(NAMES)}
        group = Group(site, "main", screen, phones, seed)

        group.play_on(10)
        for page in (screen, phones[0]):
            page.reload()
        group.play_on(10)
        site.server.kill()
        expect(phones[1].get_by_role("alert")).to_contain_text("Reconnecting")
        site.server.start()
        for page in (screen, *phones.values()):
            expect(page.get_by_role("alert")).to_have_count(0)
        for seat, phone in phones.items():
            expect(phone.locator(".player.own .player-name")).to_have_text(NAMES[seat])
        group.play_on()

        winner = NAMES[site.play("main").play.table.result.winners[0]]
        for page in (screen, *phones.values()):
            expect(page.locator(".result h2")).to_contain_text(winner)
        plays = [message["play"] for message in map(json.loads, sent_to_the_table) if message["type"] == "screen"]
        assert any(prompt["type"] == "hidden" for play in plays for prompt in play["prompts"])
        assert not any(panel["private"] for play in plays for panel in play["view"]["panels"])
        assert not site.errors
        assert serious_findings(screen) == []

        screen.get_by_role("button", name="QR code").click()
        eventually(lambda: screen.locator(".qr").evaluate("picture => picture.naturalWidth"))
        screen.keyboard.press("Escape")
        screen.get_by_role("link", name="Look back").click()
        expect(screen.locator(".log li").last).to_contain_text(winner)
        expect(screen.locator(".scores tbody tr")).to_have_count(3)
        assert serious_findings(screen) == []
