"""An article that has been read, and whose it is."""

from dataclasses import dataclass, replace

from genretui.core.errors import UnreadablePageError
from genretui.core.pages import Page
from genretui.crawl import vocabulary as words
from genretui.crawl.http.hosts import address_of
from genretui.crawl.names import Names, same_name
from genretui.crawl.quality.relevance import Topic
from genretui.crawl.sources.wiki.page import WikiPage, parse
from genretui.crawl.sources.wiki.subjects import Subject, subject_of, up_to_full_stop
from genretui.crawl.sources.wiki.titles import Wiki
from genretui.crawl.vocabulary import folded

_BEFORE_AN_ALIAS = 40  # Characters.


@dataclass(frozen=True)
class Article:
    page: Page
    wiki: Wiki
    structure: WikiPage
    subject: Subject
    canonical: str
    """Its own URL, whichever title led to it."""
    source: str = ""
    """The URL of the page that led to it."""

    @property
    def is_redirect(self) -> bool:
        """Whether it came for a title that it does not give as its subject's name.

        A member, a relative or a side project often redirects to a better-known act.
        """
        asked = self.wiki.title_of(self.page.url or "")
        return bool(asked) and not self.gives_name(asked or "")

    def gives_name(self, name: str) -> bool:
        page = self.structure
        aliases = (value for label, value in page.infobox_rows if words.ALIAS.search(folded(label)))
        if any(
            _is_form_of(name, own) for own in (page.title, page.canonical, *page.bold_names) if own
        ):
            return True
        names, opening = Names([name]), up_to_full_stop(page.lead, keep_asides=True)
        return any(map(names.are_in, aliases)) or any(
            words.ALIAS.search(folded(opening[max(place - _BEFORE_AN_ALIAS, 0) : place]))
            for place in names.places(opening)
        )


def read_article(page: Page, wiki: Wiki, source: str = "") -> Article:
    """A wiki answers a redirect with status 200, and names its target in the canonical link."""
    url = page.final_url or page.url or ""
    try:
        structure = parse(page, wiki)
    except UnreadablePageError:
        return Article(page, wiki, WikiPage(), Subject.UNREADABLE, url, source)
    canonical = wiki.url_of(structure.canonical or wiki.title_of(url) or structure.title)
    if address_of(canonical) != address_of(url):
        page = replace(page, final_url=canonical)
    return Article(page, wiki, structure, subject_of(structure), canonical, source)


def not_their_release(article: Article, topic: Topic) -> str | None:
    if article.subject is not Subject.RELEASE and topic.in_known_language:
        return "not about an album or a song"
    page = article.structure
    opening = up_to_full_stop(page.lead)
    # Once the first sentence has credited someone, a later mention is of a guest or a cover.
    credit = opening if words.CREDIT.search(folded(opening)) else page.lead
    return None if topic.names.places(f"{credit}\n{page.infobox}") else "by another artist"


def _is_form_of(name: str, own: str) -> bool:
    """The same name, or the same without its middle names."""
    short, full = folded(name).split(), folded(own).split()
    return same_name(name, own) or (len(short) == 2 < len(full) and short == [full[0], full[-1]])
