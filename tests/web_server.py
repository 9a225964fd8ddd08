"""A local stand-in for Wikipedia and Open-Meteo."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

VARIABLES = ("GRANULE_WIKIPEDIA_URL", "GRANULE_WEATHER_URL", "GRANULE_GEOCODING_URL")


@dataclass
class Raw:
    """A reply that is not plain JSON. With `hang` it never comes."""

    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    hang: bool = False


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.requests.append((url.path, query))
        self.server.agent = self.headers["User-Agent"]
        reply = self.server.routes.get(url.path, Raw(404))
        reply = reply(query) if callable(reply) else reply
        reply = reply if isinstance(reply, Raw) else Raw(body=json.dumps(reply).encode())
        if reply.hang:
            self.server.closing.wait()
            return
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, *arguments):
        pass


class WebServer(ThreadingHTTPServer):
    """`routes` maps a path to JSON, a `Raw`, or a function of the query that gives either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {}
        self.requests = []
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
