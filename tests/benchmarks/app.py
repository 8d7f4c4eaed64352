"""The app's start-up and its answer to keys, timed from outside on a pseudo-terminal."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from harness import GENRETUI, parser, run, verdict
from synthetic import write_collection

from genretui import api
from genretui.ui.state.preferences import preferences_path

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.ui.terminal import Terminal

ONE_LABEL = """
from textual.app import App
from textual.widgets import Label
class One(App):
    def compose(self):
        yield Label("One label")
One().run()
"""
SITE = """
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True
    def do_GET(self):
        body = f"<p>The band played {self.path} on their tour of the north.</p>".encode() * 200
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
"""
STARTS, MOVES, PAGES_A_SECOND = 7, 200, 100
BETWEEN_KEYS = 0.05
LABELS = 9
SCORE = r" 0\.\d{3} "


def seconds_until(text, *command):
    started = time.perf_counter()
    with Terminal(*command) as terminal:
        terminal.wait_for(re.escape(text))
        return time.perf_counter() - started


def start_up(data, folder):
    library = folder / "four-genres.db"
    run(GENRETUI, "--library", library, "import", data / "four-genres.jsonl.gz")
    with api.Library(library) as opened:
        first = opened.artists.all()[0].name
    pairs = [
        (
            seconds_until("One label", sys.executable, "-c", ONE_LABEL),
            seconds_until(first, GENRETUI, "--library", library),
        )
        for _ in range(STARTS)
    ]
    least, ours = map(median, zip(*pairs, strict=True))
    print(f"One label {least:.3f} s; 2,500 artists {ours:.3f} s (medians of {STARTS})")
    verdict("start-up against a one-label app", ours / least, at_most=2)


def milliseconds_after(terminal, key, *patterns):
    terminal.idle(BETWEEN_KEYS)
    started = time.perf_counter()
    terminal.send(key)
    for pattern in patterns:
        terminal.wait_for(pattern)
    return 1000 * (time.perf_counter() - started)


def summarise(what, times, at_most):
    print(f"{what}: median {median(times):.0f} ms, worst {max(times):.0f} ms, of {len(times)}")
    verdict(f"{what}, 95th percentile", quantiles(times, n=20)[-1], at_most=at_most, unit=" ms")


def cursor_moves(terminal, names):
    """Starts as soon as there are neighbours, so the first evaluation runs meanwhile."""
    terminal.wait_for(SCORE)
    times = [
        milliseconds_after(terminal, "j", f"Neighbours of {name}: ", SCORE)
        for name in names[1 : MOVES + 1]
    ]
    summarise("neighbours after a cursor move", times, 25)


def keys_under_load(terminal):
    """Only keys pressed while the top line shows both jobs running are counted."""
    terminal.send("gc")
    terminal.wait_for(r"crawl [1-9]\d?%")
    times, top_line, row = [], "", 1
    while len(times) < MOVES:
        if not re.search(r"crawl \d+%", top_line or "crawl 0%"):
            raise SystemExit("The crawl ended too soon.")
        row += 1
        took = milliseconds_after(terminal, "j", rf" {row:,} of 10,000")
        terminal.idle(BETWEEN_KEYS)
        top_line = [top_line, *re.findall(r"genretui .{110}", terminal.drawn)][-1]
        if "evaluating" in top_line:
            times.append(took)
        elif row % 20 == 0:
            terminal.send("r")
    summarise("keys during a crawl and an evaluation", times, 100)


def answers_after_a_label(folder, labelled):
    """The top line counts the answers, so it drops by one when all the others are renewed."""
    library = folder / f"labelled-{labelled}.db"
    shutil.copy(folder / "four-genres.db", library)
    with api.Library(library) as opened, opened.transaction():
        artists = opened.artists.all()
        unlabelled = artists[: len(artists) - labelled]
        for artist in unlabelled:
            opened.artists.relabel(artist.name, [])
    with Terminal(GENRETUI, "--library", library) as terminal:
        left, times = int(terminal.wait_for(r"([\d,]+) answers")[1].replace(",", "")), []
        for artist in unlabelled[:LABELS]:
            terminal.idle(2)  # The evaluation may have started again by now.
            terminal.send("t")
            terminal.wait_for("Genres of")
            terminal.send(artist.genres[0])
            terminal.idle(0.5)
            left -= 1
            times.append(milliseconds_after(terminal, "\r", f" {left:,} answers") / 1000)
            terminal.send("j")
    print(f"With {labelled:,} labels: worst {max(times):.2f} s, of {LABELS}")
    verdict("answers after one new label, median", median(times), at_most=1, unit=" s")


def large_library(data, folder):
    library = folder / "large.db"
    run(
        GENRETUI, "--library", library, "import", write_collection(data, 10_000, folder / "x.jsonl")
    )
    preferences_path().parent.mkdir(parents=True, exist_ok=True)
    options = {"pages": "0", "delay": str(1 / PAGES_A_SECOND)}
    preferences_path().write_text(json.dumps({"options": options}))
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", SITE], **output) as site:
        try:
            port = int(site.stdout.readline())
            with api.Library(library) as opened, opened.transaction():
                names = [artist.name for artist in opened.artists.all()]
                for number, name in enumerate(names * 2):
                    opened.artists.add(name, urls=[f"http://127.0.0.1:{port}/{number}"])
            with Terminal(GENRETUI, "--library", library) as terminal:
                cursor_moves(terminal, names)
                keys_under_load(terminal)
                started = time.perf_counter()
                terminal.send("q")
                terminal.wait_for_exit()
                print(f"Quitting in mid-crawl: {time.perf_counter() - started:.2f} s")
        finally:
            site.kill()


if __name__ == "__main__":
    given = parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # The app's remembered settings are the benchmark's, not the user's.
        os.environ["HOME"] = os.environ["XDG_CONFIG_HOME"] = scratch
        start_up(given.data, Path(scratch))
        for labelled in (50, 2_400):
            answers_after_a_label(Path(scratch), labelled)
        large_library(given.data, Path(scratch))
