"""A link that can stall, as Wi-Fi does: a TCP proxy on loopback that holds bytes back and loses none."""

import contextlib
import socket
import threading


class StallingProxy:
    def __init__(self, port):
        self._target = ("127.0.0.1", port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self._flowing = threading.Event()
        self._flowing.set()
        self.url = f"mqtt://127.0.0.1:{self._listener.getsockname()[1]}"

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, far = self._listener.accept()[0], socket.create_connection(self._target)
                self._sockets += [near, far]
                for ends in ((near, far), (far, near)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, start, end):
        with contextlib.suppress(OSError):
            while data := start.recv(65536):
                self._flowing.wait()
                end.sendall(data)
            end.shutdown(socket.SHUT_RDWR)

    @contextlib.contextmanager
    def stalled(self):
        self._flowing.clear()
        try:
            yield
        finally:
            self._flowing.set()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for one in self._sockets:
            with contextlib.suppress(OSError), one:
                one.shutdown(socket.SHUT_RDWR)
