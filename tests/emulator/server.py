"""A keep-alive HTTP/1.1 server on loopback. `http.server` spends longer on headers than most operations take."""

import contextlib
import socket
import socketserver
import threading
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import formatdate
from http.client import responses
from typing import Any

from emulator.calls import Reply


@dataclass(frozen=True, slots=True)
class HttpRequest:
    method: str
    target: str
    headers: dict[str, str]
    """Names are in lower case."""
    body: bytes


Application = Callable[[HttpRequest], Reply | None]


class Server(socketserver.ThreadingTCPServer):
    """An application that returns None drops the connection."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 1024

    def __init__(self, port: int, application: Application) -> None:
        self.application = application
        self.connections: set[socket.socket] = set()
        super().__init__(("127.0.0.1", port), _Connection)

    def start(self) -> None:
        threading.Thread(target=self.serve_forever, args=(0.05,), name="emulator", daemon=True).start()

    def stop(self) -> None:
        self.shutdown()
        self.server_close()
        for connection in list(self.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True
    server: Any

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        try:
            while self._exchange():
                pass
        except ConnectionError:
            pass  # Tests kill their clients on purpose.
        finally:
            self.server.connections.discard(self.connection)

    def _exchange(self) -> bool:
        try:
            request = self._read()
        except ValueError as error:
            self._write(Reply(400, body=f"malformed HTTP request: {error}\n".encode()))
            return False
        if request is None or (reply := self.server.application(request)) is None:
            return False
        self._write(reply)
        return request.headers.get("connection", "").lower() != "close"

    def _read(self) -> HttpRequest | None:
        """None if the client went away before its request was complete."""
        line = self.rfile.readline()
        if not line.endswith(b"\n"):
            return None
        method, target, _ = line.decode("latin-1").split()
        headers = {}
        while (line := self.rfile.readline()) not in (b"\r\n", b"\n"):
            if not line:
                return None
            name, _, value = line.decode("latin-1").partition(":")
            headers[name.lower()] = value.strip()
        length = int(headers.get("content-length", 0))
        if length < 0 or "transfer-encoding" in headers:
            raise ValueError("a body needs a Content-Length")
        if headers.get("expect", "").lower() == "100-continue":
            self.connection.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
        body = self.rfile.read(length)
        return HttpRequest(method, target, headers, body) if len(body) == length else None

    def _write(self, reply: Reply) -> None:
        lines = [f"HTTP/1.1 {reply.status} {responses.get(reply.status, 'Unknown')}"]
        lines += [f"{name}: {value}" for name, value in reply.headers.items() if name.lower() != "content-length"]
        lines += [f"Date: {formatdate(usegmt=True)}", f"Content-Length: {len(reply.body)}", "", ""]
        self.connection.sendall("\r\n".join(lines).encode("latin-1") + reply.body)
