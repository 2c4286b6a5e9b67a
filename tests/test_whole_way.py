"""From pictures of dice to a hurricane on the table screen, with every part real."""

import pytest
from playwright.sync_api import expect

from companion.store import plays
from companion.store.opening import reading
from drivers.stations.camera_choice import remembered
from tests.drivers.camera.parts import SAMPLE_THROWS, NetworkCamera, sample, write_video
from tests.support import Listener, Server, chromium, doubledice, eventually, free_port

expect.set_options(timeout=60_000)

SLOW_TO_HEAR_OF_THE_RESTART = """
const quick = fetch;
window.fetch = async (...request) => {
  const response = await quick(...request);
  if (response.url.includes("/api/health")) await new Promise((resolve) => setTimeout(resolve, 2500));
  return response;
};
"""
"""The new server then fills the old page well before it is replaced."""


def hurricanes(listener):
    return [call for call in listener.heard("announce") if call["trigger"] == "hurricane"]


def test_a_throw_under_the_camera_announces_a_hurricane(tmp_path):
    video = write_video(tmp_path / "evening.mp4", [(sample(name), 1.5) for name in ("empty", 1, 2, 3)])
    game = ["--game", "lowly-tale", "--players", "Ann,Bo,Cy", "--dice-only"]
    with Server(tmp_path / "data", *game) as server, Listener(server.mqtt_port) as listener, chromium() as browser:
        page = browser.new_page()
        page.goto(server.url)
        expect(page.get_by_text("Ann").first).to_be_visible()
        call = page.get_by_label("The last call")
        expect(call).not_to_contain_text("Hurricane")

        result = doubledice("camera", video, "--broker", server.broker)

        assert result.returncode == 0, result.stderr
        rolls = server.log()
        assert [f"{die['outer']}/{die['inner'][0]}" for roll in rolls for die in roll["dice"]] == SAMPLE_THROWS[:3]
        assert eventually(lambda: hurricanes(listener))[0]["roll"] == rolls[2]["id"]
        expect(call).to_contain_text("Hurricane")


@pytest.mark.long
def test_the_demo_reaches_a_hurricane_and_leads_on_to_ones_own_camera(tmp_path, monkeypatch):
    monkeypatch.setenv("DOUBLEDICE_DATA", str(own_data := tmp_path / "own"))
    with (
        chromium() as browser,
        NetworkCamera(sample("empty"), free_port()) as camera,
        Server(tmp_path, command="demo") as demo,
    ):
        with Listener(demo.mqtt_port) as listener:
            page = browser.new_page()
            page.goto(demo.url)
            assert "Hurricane" in eventually(lambda: hurricanes(listener))[0]["text"]

        page.get_by_text("Use my camera").first.click()
        page.get_by_text("A network camera").click()
        page.get_by_label("Its address").fill(camera.url)
        page.get_by_role("button", name="Use it").click()
        eventually(lambda: remembered(own_data).source == camera.url)
        eventually(lambda: demo.get("/api/camera")["has_picture"])
        camera.show(sample(8))
        expect(page.locator("#throw")).to_contain_text("6/1")
        assert demo.get("/api/health")["demo"] is False
    assert doubledice("log", "--format", "jsonl").stdout == ""


@pytest.mark.long
def test_a_game_of_ones_own_leaves_the_demo_gets_no_samples_and_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("DOUBLEDICE_DATA", str(own_data := tmp_path / "own"))
    with chromium() as browser, Server(tmp_path, command="demo") as demo:
        page = browser.new_page()
        page.add_init_script(SLOW_TO_HEAR_OF_THE_RESTART)
        page.goto(demo.url)
        page.get_by_role("button", name="Start my own game").click()
        page.click("[data-game=evolution]")
        page.wait_for_timeout(2500)
        page.get_by_role("button", name="Start the game").click()
        expect(page.locator(".bar")).to_contain_text("No dice reader")
        expect(page.get_by_label("Demo")).to_have_count(0)
    with reading(own_data) as db:
        assert plays.on_table(db, "main").game == "evolution"
