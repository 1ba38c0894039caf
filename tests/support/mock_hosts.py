"""Loopback mocks of the places where lecturers host: a reverse proxy and a course site."""

import socket
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread


@contextmanager
def run_proxy(server, prefix="", *, drops_cookies=False, blocked_path=None):
    """Yield `server` with the URL of a proxy to it, which strips `prefix` from each path.

    A path outside `prefix`, or one that contains `blocked_path`, gets a 404.
    """

    class ProxyHandler(StreamRequestHandler):
        def handle(self):
            request_line = self.rfile.readline().decode()
            if not request_line:  # a speculative connection
                return
            method, path, version = request_line.split()
            headers = list(iter(lambda: self.rfile.readline().strip(), b""))
            if not path.startswith(f"{prefix}/") or (blocked_path and blocked_path in path):
                self.wfile.write(b"HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n")
                return
            if drops_cookies:
                headers = [line for line in headers if not line.lower().startswith(b"cookie:")]
            if b"upgrade: websocket" not in map(bytes.lower, headers):
                headers = [line for line in headers if not line.lower().startswith(b"connection:")]
                headers.append(b"Connection: close")  # so that every request line is rewritten
            lines = [f"{method} {path.removeprefix(prefix)} {version}".encode(), *headers]
            with socket.create_connection(("127.0.0.1", server.port)) as upstream:
                upstream.sendall(b"\r\n".join(lines) + b"\r\n\r\n")
                Thread(target=_copy_bytes, args=(self.rfile.read1, upstream), daemon=True).start()
                _copy_bytes(upstream.recv, self.connection)
                with suppress(OSError):
                    self.connection.shutdown(socket.SHUT_RDWR)

    with _run_tcp_server(ProxyHandler) as port:
        yield server._replace(url=f"http://127.0.0.1:{port}{prefix}")


@contextmanager
def run_static_site(directory):
    """Serve `directory`, and yield its URL, which is cross-site to one with the host 127.0.0.1."""
    with _run_tcp_server(partial(SimpleHTTPRequestHandler, directory=directory)) as port:
        yield f"http://localhost:{port}"


@contextmanager
def _run_tcp_server(handler):
    with ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads = True
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


def _copy_bytes(read, destination):
    with suppress(OSError, ValueError):
        while chunk := read(65536):
            destination.sendall(chunk)
