"""Stand-ins for MusicBrainz and Wikidata, written from their documented and recorded replies."""

import json
import re
import time
import uuid
from urllib.parse import parse_qs, quote, urlsplit

from genretui.core.tracks import Track
from tests.crawl.sites import redirect, reply


def as_json(value, status=200):
    return reply(json.dumps(value), status, "application/json; charset=utf-8")


class MusicBrainz:
    """With `interval`, it answers 503 to a request that comes sooner than that after the last."""

    def __init__(self, site, interval=0):
        self.site, self.url, self.interval = site, f"{site.url}/ws/2/", interval
        self.artists, self.refused, self._last = {}, 0, 0
        site.add("/robots.txt", "User-agent: *\nDisallow: /ws\nDisallow: /search\nCrawl-delay: 2")
        site.add("/ws/2/artist", self._paced(self._search))

    def add(self, name, *genres, item=None, links=(), albums=(), aliases=(), comment=""):
        """Genres come best first, and `links` are pairs of type and URL. Returns the id."""
        artist_id = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{name} {len(self.artists)}"))
        wikidata = [("wikidata", f"https://www.wikidata.org/wiki/{item}")] if item else []
        votes = [{"name": genre, "count": 9 - place} for place, genre in enumerate(genres)]
        self.artists[artist_id] = {
            "id": artist_id,
            "name": name,
            "sort-name": name,
            "type": "Group",
            "country": "GB",
            "disambiguation": comment,
            "aliases": [{"name": alias} for alias in aliases],
            "genres": sorted(votes, key=lambda genre: genre["name"]),
            "relations": [
                {"type": kind, "ended": False, "url": {"resource": url}}
                for kind, url in (*wikidata, *links)
            ],
            "release-groups": [{"title": title} for title in albums],
        }
        self.site.add(f"/ws/2/artist/{artist_id}", self._paced(self._look_up))
        return artist_id

    def merge_into(self, artist_id):
        """Returns an old id that now leads to this one."""
        old = str(uuid.uuid5(uuid.NAMESPACE_URL, artist_id))
        self.site.add(f"/ws/2/artist/{old}", lambda h: redirect(h.path.replace(old, artist_id))(h))
        return old

    def page(self, artist_id):
        return f"{self.site.url}/artist/{artist_id}"

    def _paced(self, answer):
        def handle(handler):
            now, parts = time.monotonic(), urlsplit(handler.path)
            if now - self._last < self.interval:
                self.refused += 1
                return as_json({"error": "Your requests are exceeding the rate limit."}, 503)(
                    handler
                )
            self._last = now
            query = parse_qs(parts.query)
            assert query["fmt"] == ["json"]
            return answer(parts.path.rpartition("/")[2], query)(handler)

        return handle

    def _search(self, _, query):
        """Any artist with one of the words is a hit, and the first scores 100."""
        phrase = re.fullmatch(r'artist:"((?:[^"\\]|\\.)*)"', query["query"][0])
        if not phrase:
            return as_json({"error": "Invalid query"}, 400)
        words = set(re.findall(r"\w+", phrase[1].lower()))
        shown = ("id", "name", "sort-name", "type", "country", "disambiguation", "aliases")
        shared = {
            artist_id: len(words & set(re.findall(r"\w+", str([a["name"], a["aliases"]]).lower())))
            for artist_id, a in self.artists.items()
        }
        ranked = sorted(filter(shared.get, shared), key=lambda artist_id: -shared[artist_id])
        hits = [
            {"score": 100 - place, **{key: self.artists[artist_id][key] for key in shown}}
            for place, artist_id in enumerate(ranked[:25])
        ]
        return as_json({"count": len(ranked), "offset": 0, "artists": hits})

    def _look_up(self, artist_id, query):
        asked = query["inc"][0].replace("url-rels", "relations").split()
        optional = ("aliases", "genres", "relations", "release-groups")
        artist = self.artists[artist_id]
        return as_json({key: artist[key] for key in artist if key in asked or key not in optional})


class Wikidata:
    def __init__(self, site):
        self.site, self.url, self._count = site, f"{site.url}/wiki/", 0
        rules = "User-agent: *\nDisallow: /wiki/Special:\nAllow: /wiki/Special:EntityData/*."
        site.add("/robots.txt", rules)

    def add(self, item=None, *, merged_into=None, **articles):
        """Each article is a wiki's prefix and a title, under the language's code."""
        self._count += 1
        item = item or f"Q{self._count}"
        sitelinks = {
            f"{code}wiki": {"title": title, "url": prefix + quote(title.replace(" ", "_"))}
            for code, (prefix, title) in articles.items()
        }
        sitelinks["commonswiki"] = {"title": "Category:Pictures", "url": f"{self.url}Pictures"}
        entity = {"id": merged_into or item, "type": "item", "sitelinks": sitelinks}
        answer = as_json({"entities": {entity["id"]: entity}})
        self.site.add(f"/wiki/Special:EntityData/{item}.json", answer)
        return item


def add_with_files(library, name, mbid="", albums=("",), title=""):
    """An artist as a scan of audio files leaves it."""
    artist_id = library.artists.add(name)
    tracks = [
        Track(f"/music/{artist_id}/{album}.mp3", "", name, mbid, album, title, artist=name)
        for album in albums
    ]
    library.tracks.store(tracks)
