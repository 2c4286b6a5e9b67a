"""Videos cut together from pictures, a network camera, and a sink that keeps what it is given."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

from drivers.awaited import Awaited
from drivers.camera.fed import SAMPLES
from drivers.dice import dice_text
from vision.pictures import jpeg, open_picture

SAMPLE_THROWS = ["5/2", "2/6", "3/4", "6/3", "4/4", "1/5", "2/2", "6/1"]


def sample(name):
    """A sample picture by its name, or a sample throw by its number."""
    return open_picture(SAMPLES / (f"throw-{name:02}.jpg" if isinstance(name, int) else f"{name}.jpg"))


def write_video(path, scenes, rate=10, noise=2):
    """`scenes` are (picture, seconds). The path's suffix chooses MJPEG (.avi) or MPEG-4."""
    height, width = scenes[0][0].shape[:2]
    codec = cv2.VideoWriter.fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    writer = cv2.VideoWriter(str(path), codec, rate, (width, height))
    grains = np.random.default_rng(0).integers(0, 3 * noise + 1, (4, height, width, 3), np.uint8)
    for picture, seconds in scenes:
        for count in range(round(seconds * rate)):
            writer.write(cv2.add(picture, grains[count % 4]))
    writer.release()
    return path


class Kept:
    source = "tray"

    def __init__(self):
        self.awaited, self.events, self.reports = Awaited(), [], []

    def publish(self, event, **extra):
        self.events.append(event)

    def report(self, status, message=None, **fields):
        self.reports.append((status, message))

    @property
    def thrown(self):
        return [dice_text(event.dice) for event in self.events]

    @property
    def status(self):
        return self.reports[-1][0] if self.reports else None


@contextlib.contextmanager
def running(driver, source):
    thread = threading.Thread(target=driver.run, args=(source,))
    thread.start()
    try:
        yield driver
    finally:
        driver.stop()
        thread.join()


class NetworkCamera:
    """Serves MJPEG over HTTP on loopback, as phone apps and network cameras do."""

    def __init__(self, picture, port, rate=15):
        self.port, self.rate = port, rate
        self.url = f"http://127.0.0.1:{port}/video"
        self.show(picture)

    def show(self, picture):
        self._frame = jpeg(picture)

    def __enter__(self):
        camera, ended = self, threading.Event()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                with contextlib.suppress(OSError):
                    while not ended.wait(1 / camera.rate):
                        frame = camera._frame
                        head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(frame)
                        self.wfile.write(head + frame + b"\r\n")

            def log_message(self, *_):
                pass

        self._ended, self._server = ended, ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.05,)).start()
        return self

    def __exit__(self, *_):
        self._ended.set()
        self._server.shutdown()
        self._server.server_close()
