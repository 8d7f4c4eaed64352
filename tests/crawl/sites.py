"""A real server on loopback, pages for it, and short ways to crawl it."""

import random
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import quote, unquote

from genretui import api

HTML = "text/html; charset=utf-8"


@dataclass(frozen=True)
class Request:
    path: str
    headers: Message
    time: float


class Site(ThreadingTCPServer):
    """`routes` maps a path to HTML, or to a function of the request's handler."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.wiki = f"{self.url}/wiki/"
        self.routes = {}
        self.everything = None
        """An answer that stands in for all routes."""
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def add(self, path, answer):
        self.routes[path] = answer
        return self.url + quote(path)

    def article(self, title, content, *, canonical=None, language="en"):
        """With `canonical`, the page is that title's, as for a redirect."""
        own = canonical or title
        html = in_skin(own, content, self.wiki + quote(own.replace(" ", "_")), language)
        self.routes[f"/wiki/{title.replace(' ', '_')}"] = html

    @property
    def paths(self):
        """Those asked for, besides robots.txt."""
        return [request.path for request in self.requests if request.path != "/robots.txt"]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        path = unquote(self.path)
        self.server.requests.append(Request(path, self.headers, time.monotonic()))
        routes = self.server.routes
        answer = routes.get(path) or routes.get(path.partition("?")[0]) or reply(status=404)
        answer = self.server.everything or answer
        (reply(answer) if isinstance(answer, str) else answer)(self)

    def log_message(self, *_):
        pass


def reply(body=b"", status=200, content_type=HTML, **headers):
    data = body.encode() if isinstance(body, str) else body

    def answer(handler):
        handler.send_response(status)
        for name, value in {
            "Content_Type": content_type,
            "Content_Length": len(data),
            **headers,
        }.items():
            if value is not None:
                handler.send_header(name.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(data)

    return answer


def redirect(location):
    return reply(status=302, Location=location)


def in_turn(*answers):
    """The last one stays."""
    left = list(answers)
    return lambda handler: (left.pop(0) if len(left) > 1 else left[0])(handler)


def in_skin(title, content, canonical, language="en"):
    return f"""<!DOCTYPE html><html lang="{language}"><head><title>{title} - Wiki</title>
<link rel="canonical" href="{canonical}"></head><body>
<div id="mw-navigation"><a href="/wiki/Main_Page">Main page</a>
<a class="external" href="/donate">Donate</a></div>
<div id="content"><h1 id="firstHeading">{title}</h1>
<div id="mw-content-text"><div class="mw-parser-output">{content}</div></div></div></body></html>"""


def prose(seed, sentences=8):
    """Text that is no copy of any other seed's."""
    draw = random.Random(seed)
    words = "the a of and with was in they their slow loud early later winter tape hall road north"
    return " ".join(
        " ".join(draw.choices(words.split(), k=12)).capitalize() + "." for _ in range(sentences)
    )


def story(name, seed):
    return f"""<!DOCTYPE html><title>{name}: a story</title><article><h1>{name}: a story</h1>
<p>{name} played a concert. {prose(seed)}</p></article>"""


def band(name, *urls, kind="an English rock band", more=""):
    cited = "".join(f'<li><a class="external text" href="{url}">Source</a></li>' for url in urls)
    lead = f"<p><b>{name}</b> is {kind}. {prose(name + kind)}</p>"
    return f'{lead}{more}<h2>References</h2><ol class="references">{cited}</ol>'


def link(title):
    return f'<a href="/wiki/{quote(title.replace(" ", "_"))}">{title}</a>'


def hatnote(words, title):
    return f'<div role="note" class="hatnote">{words} {link(title)}.</div>'


def meanings(name, *titles):
    items = "".join(f"<li>{link(title)}</li>" for title in titles)
    return f'<p><b>{name}</b> may refer to:</p><ul>{items}</ul><div id="disambigbox"></div>'


def crawl(library, *, on_progress=lambda _: None, should_stop=lambda: False, **settings):
    """At full speed. Unless it is given a wiki or a search, it fetches only the given URLs."""
    pages = 10 if {"wiki", "search"} & set(settings) else 0
    chosen = api.CrawlSettings(**{"delay": 0, "pages": pages, **settings})
    return api.crawl(library, chosen, on_progress=on_progress, should_stop=should_stop)


def links(library, artist):
    """By URL."""
    return {link.url: link for link in library.pages.links(library.artists.id_of(artist))}


def kept(library, artist):
    return {unquote(url) for url, link in links(library, artist).items() if link.outcome == "kept"}


def fetch(library, url, **settings):
    """The link that a crawl leaves for one given URL."""
    library.artists.add("Quillfire", urls=[url])
    crawl(library, **settings)
    return links(library, "Quillfire")[url]
