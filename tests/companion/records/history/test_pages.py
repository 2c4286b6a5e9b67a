"""/history, /stats and /make in Chromium, and their routes, on one running server."""

import json
from random import Random
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from tests.companion.records.fairness.simulated import throws
from tests.support import ROOT, Listener, Server, chromium, eventually

expect.set_options(timeout=60_000)

MARKUP = "<img src=x onerror=alert(1)>"
AXE = ROOT / "tests/browser/node_modules/axe-core/axe.min.js"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    (folder / "Short.toml").write_text('title="Short"\ndice="d6"\n[[trigger]]\nscore="sum"\n[end]\nrolls=1')
    arguments = ["--game", folder / "Short.toml", "--players", "Ann,Zoë", "--home-assistant", "--lan"]
    server = Server(folder / "data", *arguments)
    with server:
        server.keys = json.loads((server.data / "keys.json").read_text())
        with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as server.client:
            server.client.headers["authorization"] = f"Bearer {server.keys['host']}"
            yield server


@pytest.fixture(scope="module")
def page(server):
    with chromium() as browser:
        page, errors = browser.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: errors.append(dialog.message))
        page.goto(f"{server.url}/history?key={server.keys['host']}")
        yield page
        assert errors == []


def assert_accessible(page):
    if AXE.exists():  # It comes with `npm ci --prefix tests/browser`.
        page.evaluate(AXE.read_text(encoding="utf-8"))
        assert [fault["id"] for fault in page.evaluate("axe.run()")["violations"]] == []


def test_a_game_file_is_played_to_a_bg_stats_link(server):
    client = server.client
    assert client.get("/api/plays/1/bgstats.svg").status_code == 404
    with Listener(server.mqtt_port, login=("dice", server.keys["join"])) as listener:
        eventually(lambda: any(message.topic.endswith("/ha/score_2") for message in listener.messages))
        listener.publish("5")
        eventually(lambda: listener.heard("ha/roll"))
    link = client.get("/api/plays/1").json()["bgstats"]
    play = json.loads(*parse_qs(urlsplit(link).query)["data"])
    assert [(row["name"], row["score"], row["winner"], row["startPlayer"]) for row in play["players"]] == [
        ("Ann", 5, True, True),
        ("Zoë", 0, False, False),
    ]
    assert (play["game"]["sourceGameId"], play["game"]["highestWins"]) == ("short", True)
    assert "<svg" in client.get("/api/plays/1/bgstats.svg").text
    for game in ("short", "free-play", "omens"):
        assert {client.get(f"/api/games/{game}/{leaf}").status_code for leaf in ("guide", "art.svg", "sheets")} == {200}


def test_guests_cannot_read_the_log_or_change_it(server):
    as_guest = {"headers": {"authorization": f"Bearer {server.keys['join']}"}, "trust_env": False}
    for path in ("history", "history/export", "history/choices", "imports", "stats", "own-games"):
        assert httpx.get(f"{server.url}/api/{path}", **as_guest).status_code == 403
    for path in ("import", "import/preview", "own-games", "own-games/remove"):
        assert httpx.post(f"{server.url}/api/{path}", json={}, **as_guest).status_code == 403


def test_a_sheet_is_imported_browsed_exported_and_tested(server, page):
    rows = [f"03/04/2020,{MARKUP},red,{outer},{inner}\n" for outer, inner in throws(Random(1), 300, copies=0.5)]
    sheet = f"date,{MARKUP},colour,outer,inner\n" + "".join(rows)
    dialog = page.get_by_role("dialog")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    )
    expect(dialog).to_contain_text("Line 2: The date '03/04/2020' is ambiguous")
    page.get_by_label("Dates such as").select_option("day-first")
    expect(dialog).to_contain_text("Found 300 throws")
    expect(page.get_by_label(f"What {MARKUP} is")).to_have_value("ignore")
    page.get_by_label(f"What {MARKUP} is").select_option("player")
    assert server.client.get("/api/history?source=import").json()["rolls"] == []
    assert_accessible(page)
    page.get_by_role("button", name="Import the rolls").click()
    expect(dialog).to_contain_text("Imported 300 rolls.")
    page.keyboard.press("Escape")
    page.get_by_label("Player").select_option(MARKUP)
    expect(page.locator(".throws li").first).to_contain_text(MARKUP)
    assert_accessible(page)
    page.get_by_role("button", name="Show older rolls").click()
    expect(page.locator(".throws li")).to_have_count(60)
    exported = server.client.get(page.get_by_role("link", name="Export CSV").get_attribute("href")).content
    again = server.client.post("/api/import", content=exported).json()
    assert (again["added"], again["already_there"], again["notes"]) == (0, 300, [])

    page.goto(f"{server.url}/stats")
    expect(page.locator("#status")).to_contain_text("Red double die: The inner die follows the outer.")
    expect(page.locator(".map td")).to_have_count(36)
    expect(page.locator(".luck")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Finished experiment").click()
    expect(page.locator("#report")).to_contain_text("25 df")
    assert_accessible(page)

    page.goto(f"{server.url}/history")
    page.get_by_text("Imports (1)").click()
    page.get_by_role("button", name="Show 1. a.csv").click()
    expect(page.locator(".throws li").first).to_contain_text("import 1")
    page.locator(".throws li").first.get_by_role("button").click()
    page.get_by_role("button", name="Void this roll").click()
    expect(page.locator(".throws .voided")).to_have_count(1)
    page.get_by_role("button", name="Take back 1. a.csv").click()
    page.get_by_role("button", name="Take it back").click()
    expect(page.locator("#imports")).to_contain_text("Took back 300 rolls.")
    assert server.client.get("/api/history?source=import").json()["rolls"] == []


def test_the_preview_lets_titles_name_dice_and_bad_rows_be_left_out(page):
    page.get_by_role("button", name="Import", exact=True).click()
    sheet = b"Chessex\nroll\n3\ncocked\n4\n\nKoplow\nroll\n5\n"
    page.get_by_label("File", exact=True).set_input_files({"name": "b.csv", "mimeType": "text/csv", "buffer": sheet})
    page.get_by_label("What the title above is").select_option("die_id")
    page.get_by_label("Leave out rows that cannot be read").check()
    expect(page.get_by_role("dialog")).to_contain_text("2 × Chessex (d6), 1 × Koplow (d6)")


def test_the_form_shows_odds_and_mistakes_and_writes_a_file(server, page):
    page.goto(f"{server.url}/make")
    page.get_by_label("Title").fill("Sevens")
    page.get_by_label("Announce").fill(MARKUP)
    page.get_by_role("button", name="Remove: All faces match").click()
    page.get_by_label("Add a condition").select_option("sum")
    total = page.get_by_label("The sum is", exact=True)
    total.fill("seven")
    expect(page.locator("#mistake")).to_contain_text("trigger 1: sum must be numbers")
    expect(total).to_have_attribute("aria-invalid", "true")
    total.fill("11+")
    expect(page.get_by_text("8.3% of rolls (1 in 12)")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Save to the shelf").click()
    expect(page.get_by_role("button", name="Edit Sevens")).to_be_visible()
    assert 'sum = "11+"' in (server.data / "games/sevens.toml").read_text()
    assert "sevens" in [game["id"] for game in server.client.get("/api/games").json()]


def test_saving_never_overwrites_another_game_or_leaves_the_folder(server):
    def save(title, **more):
        return server.client.post("/api/own-games", json={"fields": {"title": title, "dice": "d6"}, **more})

    assert [save(title).status_code for title in ("Twice", "twice", "Lowly Tale", "Free play")] == [200, 409, 400, 400]
    assert save("Out", id="../../out").json()["path"] == str(server.data / "games/out.toml")


def test_each_example_survives_the_form(server):
    for game in server.client.get("/api/own-games").json():
        text = server.client.post("/api/own-games/check", json={"fields": game["fields"]}).json()["text"]
        assert server.client.post("/api/own-games/open", content=text).json() == game["fields"]
