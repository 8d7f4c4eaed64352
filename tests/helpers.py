"""Small libraries and command runs for tests."""

import json
import random
from pathlib import Path

from click.testing import CliRunner

from genretui import api
from genretui.commands.main import main
from genretui.core.pages import Origin, Outcome, Page

ASSETS = Path(__file__).parents[1] / "assets"


def add_page(library, name, text, content_type="text/plain; charset=utf-8"):
    page_id = library.pages.store(Page(body=text.encode(), content_type=content_type))
    library.pages.link(library.artists.add(name), page_id, Origin.IMPORTED, Outcome.KEPT)
    return page_id


def make_library(path, rows):
    """From rows of name, genre (None, one or a list) and text (None for no page)."""
    library = api.Library(path, create=True)
    with library.transaction():
        for name, genres, text in rows:
            library.artists.add(name, [genres] if isinstance(genres, str) else genres or [])
            if text is not None:
                add_page(library, name, text)
    return library


def word(number):
    """A word with no digit, which naive Bayes therefore counts."""
    return "w" + "".join(chr(ord("a") + int(digit)) for digit in str(number))


def topical_rows(artists=45, genres=("folk", "jazz", "punk"), seed=0, length=120):
    """Texts of common words, and about a fifth from their genre's own."""
    draw = random.Random(seed)
    rows = []
    for number in range(artists):
        genre = number % len(genres)
        words = [
            word(1000 * (genre + 1) + draw.randrange(150))
            if draw.random() < 0.2
            else word(int(draw.paretovariate(0.4)) % 400)
            for _ in range(length)
        ]
        rows.append((f"Artist {number:03}", genres[genre], " ".join(words)))
    return rows


def run(*args, status=0):
    result = CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(*args):
    return json.loads(run(*args, "--json").stdout)
