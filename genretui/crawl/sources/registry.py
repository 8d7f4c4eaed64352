"""The sources, in the order in which they are asked."""

from genretui.core.settings import OFF
from genretui.crawl.sources.musicbrainz import MusicBrainz
from genretui.crawl.sources.search import Search
from genretui.crawl.sources.source import Context, Source
from genretui.crawl.sources.wiki.source import WikiAfterCatalogues, WikiByName
from genretui.crawl.sources.wikidata import Wikidata


def sources_for(context: Context) -> list[Source]:
    """Those that the settings turn on. Most artists need only the first."""
    settings = context.settings
    sources = (
        (WikiByName, settings.wiki),
        (MusicBrainz, settings.musicbrainz),
        (Wikidata, settings.wikidata),
        (WikiAfterCatalogues, settings.wiki),
        (Search, settings.search),
    )
    return [source(url, context) for source, url in sources if url and url != OFF]
