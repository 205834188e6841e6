"""A small web site on this machine, which remembers what it was asked."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def reply(status=200, body=b"", **headers):
    def send(request):
        request.send_response(status)
        for name, value in {"Content_Type": "text/html", "Content_Length": len(body), **headers}.items():
            request.send_header(name.replace("_", "-"), value)
        request.end_headers()
        request.wfile.write(body)

    return send


def page(*links):
    return reply(body="".join(f'<a href="{link}">link</a>' for link in links).encode())


def redirect(target):
    return reply(302, Location=target)


def in_turn(*replies):
    """One reply for each request. The last repeats."""
    waiting = list(replies)
    return lambda request: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(request)


def local(site, value):
    """The value without the site's address in its URLs."""
    return json.loads(json.dumps(value).replace(site.url, ""))


class Stall:
    """Never answers, so that a test can act while a request is in flight."""

    def __init__(self):
        self.reached = threading.Event()

    def __call__(self, request):
        self.reached.set()
        request.rfile.read()  # Until the client hangs up.


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.agents.add(self.headers["User-Agent"])
        with suppress(OSError):
            self.server.routes.get(self.path, reply(404))(self)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    # With the default 5, requests made at once would wait for the kernel to try again.
    request_queue_size = 64


@contextmanager
def serve_site(routes=(), tls=None, port=0):
    with _Server(("127.0.0.1", port), _Handler) as server:
        server.routes, server.requests, server.agents = dict(routes), [], set()
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
