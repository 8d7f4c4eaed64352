"""A wiki of invented musicians on loopback, and short ways to tag their files."""

import os
from pathlib import Path

from genretui import api
from tests.crawl.sites import Site, band, prose
from tests.helpers import run, run_json

# A name, what it is, and more about its music.
ARTICLES = {
    "Mara Voss": (
        "an American jazz saxophonist and composer",
        "She led a bebop quintet, played hard bop standards in New York jazz clubs, and recorded "
        "improvised solos with a piano trio for Blue Note.",
    ),
    "The Glass Herons": (
        "a Swedish doom metal band",
        "Their slow, down-tuned guitar riffs made them a leading doom metal act, and they toured "
        "heavy metal festivals after signing to a metal label.",
    ),
    "Ada Quill": (
        "an American country music singer and songwriter",
        "She moved to Nashville, joined the Grand Ole Opry, and had five number one singles on "
        "the country charts, with fiddle and steel guitar.",
    ),
    "Odd Hours": (
        "an American hip hop duo of two rappers",
        "Their mixtapes of rap verses over sampled beats led to a hip hop album, with guest MCs "
        "and a DJ from Brooklyn.",
    ),
    "Lantern": (
        "a Jamaican reggae band",
        "Formed in Kingston, they played roots reggae and dub, and recorded Rastafarian songs at "
        "Studio One.",
    ),
    "Ilse Brandt": (
        "a German classical pianist and composer",
        "She studied at the conservatory, and performed Beethoven's sonatas and Mozart's concertos "
        "with symphony orchestras and in chamber music recitals.",
    ),
}
FAMILIES = dict(
    zip(ARTICLES, ("Jazz", "Metal", "Country", "Hip Hop", "Reggae", "Classical"), strict=True)
)


class Wiki(Site):
    def __init__(self):
        super().__init__()
        for name, (kind, more) in ARTICLES.items():
            self.article(name, band(name, kind=kind, more=f"<p>{more}</p>"))
        self.article("Vague", band("Vague", kind="a band", more=f"<p>{prose(1)}</p>"))


def tag(*args, status=0):
    return run("tag", *args, "--delay", "0", status=status)


def rows(*args):
    """The JSON, by each file's name."""
    return {Path(row["file"]).name: row for row in run_json("tag", *args, "--delay", "0")}


def labels():
    """By artist: its own genres, and its guesses."""
    with api.Library(os.environ["GENRETUI_LIBRARY"]) as library:
        return {a.name: (list(a.genres), list(a.accepted)) for a in library.artists.all()}
