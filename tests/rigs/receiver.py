"""A webhook's receiver on loopback, which answers as a test tells it to."""

import json
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "s3cret-t0ken"
HANG = "hang"


class Receiver:
    """`answers` are used up one by one, and then it says 204. Each is HANG, a status, or (status, headers, JSON)."""

    def __init__(self, *answers, port=0):
        self.answers, self.bodies, self.paths, self.times = deque(answers), [], [], []
        self._closing = threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                answer = receiver.answers.popleft() if receiver.answers else 204
                receiver.paths.append(self.path)
                receiver.times.append(time.monotonic())
                receiver.bodies.append(body)
                if answer == HANG:
                    receiver._closing.wait()
                    return
                status, headers, said = (answer, {}, None) if isinstance(answer, int) else answer
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(b"" if said is None else json.dumps(said).encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/api/webhooks/1/{TOKEN}"

    @property
    def lines(self):
        """What a Discord channel would show."""
        return [line for body in list(self.bodies) for line in body["content"].split("\n")]

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self.server.shutdown()
        self.server.server_close()
