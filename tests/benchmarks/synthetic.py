"""Large collections, made by shuffling the sentences of a real one.

    python tests/benchmarks/synthetic.py --data DIR --artists 25000 [--html-pages 10] OUT.jsonl

They are for timing only: their accuracy means nothing.
"""

import gzip
import json
import random
import re
from collections import defaultdict
from html import escape
from pathlib import Path

from harness import parser

_MENU = "".join(f'<li><a href="/section/{n}">Section {n}</a></li>' for n in range(60))
_PAGE = """<!doctype html><html><head><meta charset="utf-8"><title>{name}</title></head><body>
<header><nav><ul>{menu}</ul></nav></header><main><article><h1>{name}</h1>{paragraphs}</article>
</main><aside><ul>{menu}</ul></aside><footer><p>All rights reserved.</p></footer></body></html>"""


def write_collection(data, artists, path, *, html_pages=0, seed=0):
    """Each artist has the genre and length of a real one, and some words of its own."""
    with gzip.open(Path(data) / "four-genres.jsonl.gz") as lines:
        real = [json.loads(line) for line in lines]
    by_genre = defaultdict(list)
    for row in real:
        row["sentences"] = re.split(r"(?<=[.!?])\s+", row["content"])
        by_genre[row["genres"][0]] += row["sentences"]
    draw = random.Random(seed)
    with Path(path).open("w", encoding="utf-8") as out:
        for number in range(artists):
            model = draw.choice(real)
            name, genres = f"{_word(draw)} {_word(draw)} {number}".title(), model["genres"][:1]
            for _ in range(html_pages or 1):
                length = 20 if html_pages else len(model["sentences"])
                own = " ".join(_word(draw) for _ in range(2 if html_pages else 10))
                sentences = [f"{name} {own}.", *draw.choices(by_genre[genres[0]], k=length)]
                page = _html(name, sentences) if html_pages else _text(sentences)
                print(json.dumps({"artist": name, "genres": genres, **page}), file=out)
    return path


def _word(draw):
    return "".join(draw.choice("bcdfgklmnprstvz") + draw.choice("aeiou") for _ in range(3))


def _text(sentences):
    return {"content_type": "text/plain", "content": " ".join(sentences)}


def _html(name, sentences):
    paragraphs = "".join(
        f"<p>{escape(' '.join(sentences[at : at + 4]))}</p>" for at in range(0, len(sentences), 4)
    )
    page = _PAGE.format(name=name, menu=_MENU, paragraphs=paragraphs)
    return {"content_type": "text/html", "content": page}


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--artists", type=int, required=True)
    arguments.add_argument("--html-pages", type=int, default=0)
    arguments.add_argument("out", type=Path)
    given = arguments.parse_args()
    write_collection(given.data, given.artists, given.out, html_pages=given.html_pages)
