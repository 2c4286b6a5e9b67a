"""Teaching the camera, as its owner would: on the page, with slips, and then by corrections during play."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from drivers.camera.driver import taught_in
from tests.browser.parts import PATIENCE_MS, serious_findings
from tests.drivers.camera.parts import NetworkCamera, sample
from tests.support import Server, eventually, free_port
from vision.pictures import jpeg


def taught(server):
    """The faces and the number of places with no die, for each picture that the camera has been shown."""
    labels = (json.loads(path.read_text()) for path in taught_in(server.data).glob("pictures/[!.]*.json"))
    return sorted(([f"{d['outer']}/{d['inner'][0]}" for d in each["dice"]], len(each["no_dice"])) for each in labels)


@pytest.mark.long
def test_a_lesson_from_the_first_throw_to_forgetting(browser, tmp_path):
    with NetworkCamera(sample("empty"), free_port()) as camera, Server(tmp_path, "--camera", camera.url) as server:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(4 * PATIENCE_MS)
        errors = []
        page.on("pageerror", errors.append)

        def press(name):
            page.get_by_role("button", name=name).click()

        def send_photo(number):
            url, headers = f"{server.url}/api/camera/phone/snapshot", {"Content-Type": "image/jpeg"}
            answer = httpx.post(url, content=jpeg(sample(number)), headers=headers, trust_env=False, timeout=60)
            return answer.json()["last_throw"]

        page.goto(f"{server.url}/camera")
        press("Teach it my dice")
        expect(page.get_by_text("Throw your dice")).to_be_visible()
        eventually(lambda: server.get("/api/camera")["has_picture"])

        camera.show(sample(1))
        press("Correct 5/2")
        press("6/6, outer")
        press("That's right")
        expect(page.get_by_role("button", name="Learn from 1 picture")).to_be_disabled()

        # The die is called no die, and then marked as one that was missed.
        assert send_photo(2)["test"]
        press("Correct 2/6")
        press("No die")
        page.locator(".mark.faint").click()
        press("2/6, outer")
        page.get_by_alt_text("The throw").click(position={"x": 40, "y": 40})
        press("1/1, outer")
        assert serious_findings(page) == []
        press("Correct 1/1")
        press("No die")
        press("That's right")

        (tmp_path / "photo.jpg").write_bytes(jpeg(sample(3)))
        expect(page.get_by_role("button", name="Add photos")).to_be_enabled()
        page.set_input_files("#lesson-photos", tmp_path / "photo.jpg")
        press("That's right")
        press("It missed my throw")
        press("Leave it out")
        expect(page.get_by_text("Throw your dice")).to_be_visible()
        assert taught(server) == [(["2/6"], 0), (["3/4"], 0), (["6/6"], 0)]

        for _ in range(3):
            press("Earlier")
        press("Correct 6/6")
        press("5/2, outer")
        eventually(lambda: (["5/2"], 0) in taught(server))
        press("Learn from 3 pictures")
        expect(page.locator("#outcome")).to_contain_text("Of 3 dice", timeout=4 * PATIENCE_MS)
        press("Finish")
        page.get_by_role("link", name="On to the table screen").click()
        page.wait_for_url(f"{server.url}/")
        assert server.log() == []

        roll = send_photo(4)["id"]
        eventually(server.log)
        server.post("/api/do", {"id": "1", "do": "correct", "roll": roll, "text": "6/4"})
        eventually(lambda: (["6/4"], 0) in taught(server))
        server.post("/api/do", {"id": "2", "do": "void", "roll": roll})
        eventually(lambda: len(taught(server)) == 3)

        page.goto(f"{server.url}/camera")
        press("Forget")
        page.get_by_role("dialog").get_by_role("button", name="Forget").click()
        eventually(lambda: not taught(server))
        assert errors == []
        page.close()
