"""The camera inside `serve`: its routes, its set-up page and the phone's page."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from drivers.stations.camera_choice import Choice, remembered
from tests.drivers.camera.parts import NetworkCamera, sample, write_video
from tests.support import Listener, Server, chromium, eventually, free_port
from vision.pictures import jpeg

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("camera")) as server:
        yield server


def post(server, path, **request):
    return httpx.post(f"{server.url}/api/camera{path}", trust_env=False, timeout=60, **request)


def upload(server, way, content, **query):
    return post(server, f"/phone/{way}", content=content, params=query, headers={"Content-Type": "image/jpeg"})


def faces(rolls):
    return [f"{die['outer']}/{die['inner'][0]}" for roll in rolls for die in roll["dice"]]


def rolls_at(listener, table):
    """Each roll once, though a slow acknowledgement makes a driver send it again."""
    return faces({roll["id"]: roll for roll in listener.heard("roll", table)}.values())


def test_a_photo_from_a_phone_is_a_throw_at_its_table(server, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(jpeg(sample(4)))
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 360, "height": 700})
        page.goto(f"{server.url}/phone-camera?table=porch")
        page.set_input_files("#photo", tmp_path / "photo.jpg")
        expect(page.locator("#throw")).to_contain_text("6/3")
    assert faces(eventually(lambda: [roll for roll in server.log() if roll["table"] == "porch"])) == ["6/3"]


def test_a_phones_live_view_goes_through_the_reader_and_mqtt(server, tmp_path):
    # Chromium plays such a file, in a loop, as its camera.
    (tmp_path / "view.mjpeg").write_bytes(jpeg(sample("empty")) * 45 + jpeg(sample(2)) * 75)
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags.append(f"--use-file-for-fake-video-capture={tmp_path / 'view.mjpeg'}")
    with Listener(server.mqtt_port) as listener, chromium(*flags) as browser:
        page = browser.new_page()
        page.goto(f"{server.url}/phone-camera?table=den")
        page.get_by_role("button", name="Start the live view").click()
        expect(page.locator("#throw")).to_contain_text("2/6")
        assert eventually(lambda: rolls_at(listener, "den"))[0] == "2/6"
        page.get_by_role("button", name="Stop the live view").click()
        eventually(lambda: listener.heard("source/phone", "den")[-1]["status"] == "offline")


def test_a_second_phone_cannot_mix_its_frames_in(server):
    def is_turned_away():
        upload(server, "frame", jpeg(sample("empty")), sender="ann", table="loft")
        return "Another phone" in upload(server, "frame", jpeg(sample(1)), sender="bo", table="loft").text

    eventually(is_turned_away)


@pytest.mark.parametrize(
    ("way", "content", "cause"),
    [
        ("snapshot", b"3/4", "not a picture"),
        ("snapshot", "empty", "No dice were found"),
        ("frame", bytes(2_000_001), "limit is 2 MB"),
        ("frame", "huge", "limit is 4 megapixels"),
    ],
    ids=range(4),
)
def test_bad_uploads_are_refused_with_their_cause(server, way, content, cause):
    if isinstance(content, str):
        content = jpeg(sample("empty") if content == "empty" else sample("empty").repeat(3, 0).repeat(3, 1), 30)
    response = upload(server, way, content, sender="ann")
    assert response.is_client_error
    assert cause in response.text


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"source": "gone.mp4"}, "no such file"),
        ({"tray": [0.5, 0, 0.5, 1]}, "left,top,right,bottom"),
        ({"stand_in": ["red", "red"]}, "two different colours"),
        ({"north": "up"}, "north"),
        ({"table": "a/b"}, "cannot name a table"),
    ],
    ids=range(5),
)
def test_a_bad_choice_is_refused_and_not_remembered(server, changes, cause):
    response = post(server, "", json=changes)
    assert response.is_client_error
    assert cause in response.text
    assert remembered(server.data) == Choice()


@pytest.mark.parametrize("text", ["", "[]", '{"v": 2, "source": "0"}', '{"v": 1, "tray": [1]}'])
def test_an_unusable_file_means_no_camera_and_a_warning(tmp_path, caplog, text):
    (tmp_path / "camera.json").write_text(text)
    assert remembered(tmp_path) == Choice()
    assert "camera.json" in caplog.text


def test_a_video_named_at_the_start_plays_once_is_saved_and_is_not_remembered(tmp_path):
    video = write_video(tmp_path / "throw.avi", [(sample("empty"), 0.4), (sample(5), 0.4)])
    album = tmp_path / "album"
    with Server(tmp_path / "data", "--camera", video, "--kinds", "double_d6", "--save", album) as server:
        assert faces(eventually(server.log)) == ["4/4"]
        server.post("/api/camera", {"north": 90})
        eventually(lambda: list(album.glob("*.jpg")))
    assert remembered(server.data) == Choice(north=90)


@pytest.mark.long
def test_set_up_from_choosing_a_camera_to_the_first_roll_and_the_next_evening(tmp_path):
    server = Server(tmp_path)
    with NetworkCamera(sample("empty"), free_port()) as camera:
        with server, chromium() as browser:
            page = browser.new_page()
            errors = []
            page.on("pageerror", errors.append)
            page.goto(f"{server.url}/camera")
            page.get_by_text("A network camera").click()
            page.get_by_label("Its address").fill(camera.url.replace("//", "//ann:secret@"))
            page.get_by_role("button", name="Use it").click()
            page.wait_for_function("() => document.querySelector('#live').naturalWidth === 960", timeout=60_000)
            assert "secret" not in json.dumps(server.get("/api/camera"))
            page.reload()
            expect(page.locator("#chosen")).to_contain_text("127.0.0.1")

            camera.show(sample(1))
            expect(page.locator("#throw")).to_contain_text("5/2")
            expect(page.locator("#advice")).to_contain_text("good")
            table = browser.new_page()
            table.goto(server.url)
            expect(table.locator(".notices")).to_contain_text("throws are only tests")
            assert upload(server, "snapshot", jpeg(sample(4))).json()["last_throw"]["test"]
            expect(page.locator("#throw")).to_contain_text("Test throw: 6/3")

            box = page.locator("#picture").bounding_box()
            page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + 0.9 * box["height"])
            page.mouse.down()
            page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 0.1 * box["height"])
            page.mouse.up()
            assert eventually(lambda: server.get("/api/camera")["tray"]) == [0.4, 0.1, 0.9, 0.9]
            eventually(lambda: not server.get("/api/camera")["dice"])

            page.get_by_role("link", name="On to the table screen").click()
            page.wait_for_url(f"{server.url}/")
            camera.show(sample(2))
            assert faces(eventually(server.log)) == ["2/6"]
            expect(table.locator(".notices")).not_to_contain_text("throws are only tests")
            assert errors == []

        with server, Listener(server.mqtt_port) as listener:
            eventually(lambda: any(status["status"] == "online" for status in listener.heard("source/camera")))
            assert eventually(lambda: server.get("/api/camera")["dice"])
            camera.show(sample(3))
            assert eventually(lambda: rolls_at(listener, "main")) == ["3/4"]
            assert server.get("/api/camera")["tray"] == [0.4, 0.1, 0.9, 0.9]
