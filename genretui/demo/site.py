"""Serves the demo site on loopback.

The outside pages share the wiki's origin, because the spider follows a link to a private
address only on an origin that the user named.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from genretui.core.settings import OFF, CrawlSettings
from genretui.demo import wiki
from genretui.demo.artists import demo_artists
from genretui.demo.routes import Routes

PAGES_AN_ARTIST = 4
SECONDS_TO_WATCH = 10


@dataclass(frozen=True)
class Site:
    wiki: str
    """The prefix of the articles' URLs."""

    def crawl_settings(self, paced: bool) -> CrawlSettings:
        """A paced crawl is slow enough for a person to watch."""
        delay = SECONDS_TO_WATCH / (PAGES_AN_ARTIST * len(demo_artists())) if paced else 0
        return CrawlSettings(
            pages=PAGES_AN_ARTIST, delay=delay, wiki=self.wiki, musicbrainz=OFF, wikidata=OFF
        )


@contextmanager
def serve() -> Iterator[Site]:
    with _Server() as server:
        # Shutting down waits for the next poll.
        polling = {"poll_interval": 0.05}
        threading.Thread(target=server.serve_forever, kwargs=polling, daemon=True).start()
        try:
            yield Site(server.origin + wiki.PREFIX)
        finally:
            server.shutdown()


class _Server(ThreadingTCPServer):
    """Not an `HTTPServer`, which looks up the host's name and can take seconds to start."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_address[1]}"
        self.routes = Routes(self.origin)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # The spider hangs up on a body that it has no use for, and when it is stopped.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        reply = self.server.routes.reply_to(self.path.partition("?")[0])
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.content_type)
        self.send_header("Content-Length", str(len(reply.body)))
        if reply.location:
            self.send_header("Location", reply.location)
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, format: str, *args: object) -> None:
        """Say nothing: the terminal belongs to the app."""
