"""How well the spider tells musicians from other subjects, by an article's opening alone."""

import gzip
import json
import re
from collections import Counter
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import parser, unpack, verdict

from genretui.core.pages import Page
from genretui.crawl.names import split_title
from genretui.crawl.sources.wiki.article import read_article
from genretui.crawl.sources.wiki.subjects import Subject
from genretui.crawl.sources.wiki.titles import Wiki

WIKI = Wiki("https://wiki.test/wiki/")
OTHER_TOPICS = Path(__file__).parents[1] / "crawl" / "other_topics.txt"


def subject(title, html):
    page = Page(WIKI.url_of(title), html.encode(), "text/html; charset=utf-8")
    return read_article(page, WIKI).subject


def plain_article(title, text, name):
    """With no infobox, links or categories."""
    first, *rest = (escape(line) for line in text.strip().splitlines()[:4])
    paragraphs = (first.replace(escape(name), f"<b>{escape(name)}</b>", 1), *rest)
    return f"<h1>{escape(title)}</h1><main><p>{'<p>'.join(paragraphs)}</main>"


def musicians(path):
    with gzip.open(path) as lines:
        for row in map(json.loads, lines):
            title = row["artist"]
            yield title, plain_article(title, row["content"], split_title(title)[0])


def other_topics():
    for line in OTHER_TOPICS.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            title, opening = line.split(" | ")
            name = title.lower() if re.match("An? @", opening) else title
            yield title, plain_article(title, opening.replace("@", name), name)


def saved_pages(folder, kind, *, infobox):
    for name, gold in json.loads((folder / "gold.json").read_text()).items():
        if gold["page_kind"] == kind:
            html = (folder / name).read_text(encoding="utf-8")
            yield name, html if infobox else html.replace("infobox", "box")


def share(what, articles):
    subjects = Counter(subject(title, html) for title, html in articles)
    print(f"{what}: {', '.join(f'{n:,} {kind.name.lower()}' for kind, n in subjects.items())}")
    return 100 * subjects[Subject.MUSICIAN] / subjects.total()


def main():
    data = parser(__doc__).parse_args().data
    for name in ("leads", "people"):
        found = share(name, musicians(data / f"{name}.jsonl.gz"))
        verdict(f"musicians recognised in {name}", found, at_least=99, unit="%")
    share("model-written openings on other subjects", other_topics())
    with TemporaryDirectory() as scratch:
        folder = unpack(data, "wikipedia-html", scratch)
        for kind in ("artist", "release"):
            share(f"saved {kind} pages", saved_pages(folder, kind, infobox=True))
            share("  with no infobox", saved_pages(folder, kind, infobox=False))


if __name__ == "__main__":
    main()
