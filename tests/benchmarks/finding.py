"""Whether the right artist is found, and at what cost, on a stand-in web of 300 invented artists.

A third have no article, and a tenth share their name with another musician.
"""

import random
import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import parser, verdict

from genretui import api
from genretui.actions.crawling import questions
from genretui.analysis.stated import stated_genres

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.crawl.services import MusicBrainz, Wikidata, add_with_files
from tests.crawl.sites import Site, band, hatnote, kept, meanings, story

ARTISTS = 300
WITH_ID = 0.25


@dataclass
class Act:
    name: str
    album: str
    genre: str
    """Its own alone, so that a stated genre shows whose it is."""
    title: str | None = None
    mbid: str = ""
    urls: set = field(default_factory=set)


class Web:
    def __init__(self, wiki, press, brainz, wikidata):
        self.wiki, self.press, self.brainz, self.wikidata = wiki, press, brainz, wikidata
        self.servers = (wiki, press, brainz.site, wikidata.site)
        self.draw, self._words = random.Random(0), set()
        self.acts = [self._artist(number) for number in range(ARTISTS)]

    def _word(self):
        while True:
            syllables = (
                self.draw.choice("bdgklmnrstvz") + self.draw.choice("aeiou") for _ in "abc"
            )
            if (word := "".join(syllables).title()) not in self._words:
                self._words.add(word)
                return word

    def _artist(self, number):
        has_article, has_namesake = number % 3 != 0, number % 10 == 0
        name = self._word() if has_namesake or number % 4 == 0 else f"{self._word()} {self._word()}"
        if has_namesake:
            return self._namesakes(name, has_article, kind=number // 30 % 3)
        if has_article and " " not in name:  # The plain title is about something else.
            lamp = f"<p>A <b>{name.lower()}</b> is a kind of lamp.</p>"
            self.wiki.article(name, hatnote("For the band, see", f"{name} (band)") + lamp)
            return self._act(name, f"{name} (band)")
        return self._act(name, name if has_article else None)

    def _namesakes(self, name, has_article, kind):
        """The user's artist is the better known, an equal or the lesser known of two."""
        band_title, singer_title = f"{name} (band)", f"{name} (singer)"
        if not has_article:
            self._act(name, name if kind == 0 else None)
            return self._act(name, None)
        if kind == 0:
            self._act(name, singer_title)
            return self._act(name, name, hatnote("For the singer, see", singer_title))
        if kind == 1:
            self.wiki.article(name, meanings(name, singer_title, band_title))
            self._act(name, singer_title)
        else:
            self._act(name, name, hatnote("For the other band, see", band_title))
        return self._act(name, band_title)

    def _act(self, name, title, note=""):
        act = Act(name, f"{self._word()} {self._word()}", self._word().lower(), title)
        pages = [self.press.add(f"/{act.genre}/{n}", story(name, act.genre + n)) for n in "ab"]
        act.urls, item = set(pages), None
        if title:
            albums = f"<h2>Discography</h2><ul><li>{act.album}</ul>"
            self.wiki.article(title, note + band(name, *pages, more=albums))
            act.urls.add(self.wiki.wiki + title.replace(" ", "_"))
            item = self.wikidata.add(en=(self.wiki.wiki, title))
        links = [("official homepage", pages[0])] * (self.draw.random() < 0.6)
        act.mbid = self.brainz.add(name, act.genre, item=item, links=links, albums=[act.album])
        return act


def crawl(web, what, *, with_files=True, unlisted=0.0):
    """`unlisted` is the share of artists whose only album is one that no source lists."""
    draw = random.Random(1)
    with TemporaryDirectory() as folder, api.Library(f"{folder}/l.db", create=True) as library:
        for act in web.acts:
            mbid = act.mbid if draw.random() < WITH_ID else ""
            album = "Bootleg Sessions" if draw.random() < unlisted else act.album
            if with_files:
                add_with_files(library, act.name, mbid, [album])
            else:
                library.artists.add(act.name)
        sources = {
            "wiki": web.wiki.wiki,
            "musicbrainz": web.brainz.url,
            "wikidata": web.wikidata.url,
        }
        settings = api.CrawlSettings(pages=1, delay=0, allow_private=True, **sources)
        requests = {}
        for has_article in (True, False):
            for server in web.servers:
                server.requests.clear()
            names = [act.name for act in web.acts if bool(act.title) is has_article]
            api.crawl(library, settings, names)
            requests[has_article] = [len(server.paths) / len(names) for server in web.servers]
        asked = {question.artist for question in questions.ambiguities(library)}
        stated = stated_genres(library)
        verdicts = Counter()
        for act in web.acts:
            found = kept(library, act.name) | {one.genre for one in stated.get(act.name, ())}
            if found - act.urls - {act.genre}:
                verdicts["another's"] += 1
            else:
                verdicts["question" if act.name in asked else "right" if found else "nothing"] += 1
    print(f"{what}: {dict(verdicts)}")
    for has_article, (wiki, press, brainz, wikidata) in requests.items():
        print(
            f"  requests an artist with {'an' if has_article else 'no'} article: "
            f"{wiki + press + brainz + wikidata:.2f} (wiki {wiki:.2f}, MusicBrainz {brainz:.2f}, "
            f"Wikidata {wikidata:.2f}, other sites {press:.2f})"
        )
    return verdicts, sum(requests[True])


def main():
    parser(__doc__).parse_args()
    with ExitStack() as servers:
        wiki, press, brainz, wikidata = (servers.enter_context(Site()) for _ in range(4))
        web = Web(wiki, press, MusicBrainz(brainz), Wikidata(wikidata))
        for what, unlisted in [("tagged files", 0), ("a tenth with unlisted albums", 0.1)]:
            verdicts, requests = crawl(web, what, unlisted=unlisted)
            right = verdicts["right"] / ARTISTS * 100
            verdict("right with no question", right, at_least=95, unit="%")
            verdict("given another artist's", verdicts["another's"], at_most=0, unit="")
            verdict("requests for an artist's article", requests, at_most=2, unit="")
        # A bare name means the best-known musician who has it, so here the lesser ones are lost.
        crawl(web, "names alone", with_files=False)


if __name__ == "__main__":
    main()
