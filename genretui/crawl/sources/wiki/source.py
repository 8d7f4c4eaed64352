"""Settles which article is an artist's.

The wiki is asked twice. First it is asked for the name as it stands, which finds most artists in
one request. After the catalogues have said who the others are, it is asked again, for
the article that they lead to or for guessed titles.
"""

from functools import partial
from urllib.parse import urlsplit

from genretui.core.crawling import Choice, LookupResult
from genretui.core.credits import alternatives
from genretui.core.pages import Origin, Outcome, Page
from genretui.core.settings import OFF
from genretui.crawl.http.errors import REFUSED, FetchError, NoAnswerError
from genretui.crawl.http.fetcher import Fetched
from genretui.crawl.http.guard import origin_of, web_url
from genretui.crawl.http.hosts import address_of, is_wikipedia
from genretui.crawl.jobs import BY_USER, Tried
from genretui.crawl.names import Names, same_name
from genretui.crawl.quality.relevance import off_loop
from genretui.crawl.sources.source import WELL_KNOWN_ARTIST, Context, Inquiry, with_advice
from genretui.crawl.sources.wiki import namesakes
from genretui.crawl.sources.wiki.article import Article, read_article
from genretui.crawl.sources.wiki.namesakes import TitleSearch, is_primary
from genretui.crawl.sources.wiki.subjects import Subject
from genretui.crawl.sources.wiki.titles import Wiki, wiki_around

_DESCRIPTION_LENGTH = 140
_PREFIX_PROBES = 16


class _WikiSource:
    """What the two steps share: opening pages, and recording the outcome."""

    name = "Wiki"

    def __init__(self, url: str, context: Context) -> None:
        self.url = url
        self._wiki = Wiki(url)
        self._context = context

    def is_needed(self, inquiry: Inquiry) -> bool:
        return not inquiry.is_settled

    async def check(self) -> str:
        fetched = await self._context.fetcher.page(self._wiki.url_of(WELL_KNOWN_ARTIST))
        if fetched.page.status == 404:
            if self.url.endswith("/wiki/") and not is_wikipedia(self.url):  # It may be a small one.
                return f"has no article on {WELL_KNOWN_ARTIST}, so its HTML was not checked"
            reason = (
                f"it has no article on {WELL_KNOWN_ARTIST}. If it should, check that --wiki is the "
                "part of an article's URL before the title, which often ends in /wiki/"
            )
            raise FetchError(Outcome.FAILED, reason)
        if fetched.outcome is not Outcome.KEPT:
            raise with_advice(FetchError(fetched.outcome, fetched.reason, fetched.page))
        if read_article(fetched.page, self._wiki).subject is not Subject.MUSICIAN:
            reason = f"its page on {WELL_KNOWN_ARTIST} was not understood as a musician's article"
            raise FetchError(Outcome.FAILED, reason)
        return f"has the article on {WELL_KNOWN_ARTIST}"

    def _wiki_of(self, url: str) -> Wiki | None:
        """The user may give an article from any Wikipedia."""
        if self._wiki.title_of(url):
            return self._wiki
        return wiki_around(url) if is_wikipedia(url) else None

    def _search_for(self, name: str, inquiry: Inquiry) -> TitleSearch:
        return TitleSearch(name, inquiry.works, partial(self._open_title, inquiry))

    async def _by_name(self, inquiry: Inquiry) -> None:
        """The whole name comes first, so that a duo is never taken for its first member."""
        credit = inquiry.job.name
        whole = self._search_for(credit, inquiry)
        await whole.by_name()
        search = whole
        for name in alternatives(credit):
            if namesakes.may_be_one_act(credit, name):
                await whole.by_qualifiers(inquiry.language or self._wiki.language)
            if whole.musicians or search.musicians:
                break
            search = self._search_for(name, inquiry)
            await search.by_name()
        self._note_musicians(inquiry, search if search.musicians else whole)

    def _note_musicians(self, inquiry: Inquiry, search: TitleSearch) -> None:
        found = search.musicians
        inquiry.musicians = [x for x in found if address_of(x.canonical) not in inquiry.dropped]
        if inquiry.musicians and not inquiry.record:
            inquiry.name = search.name

    async def _open_title(self, inquiry: Inquiry, title: str, source: str) -> Article | None:
        return await self._open(inquiry, self._wiki.url_of(title), source)

    async def _open(self, inquiry: Inquiry, url: str, source: str) -> Article | None:
        """None if there is no such page. Raises if that cannot be told."""
        if url in inquiry.opened:
            return inquiry.opened[url]
        wiki = self._wiki_of(url) or wiki_around(url) or Wiki(url.rpartition("/")[0] + "/")
        stored = None if inquiry.afresh else await self._context.stored_page(url)
        fetched = Fetched(stored) if stored else await self._fetch(inquiry, url, source, wiki)
        article = None
        if fetched.page.body is not None:
            article = await off_loop(read_article, fetched.page, wiki, source)
        if wiki is self._wiki and not inquiry.language:
            inquiry.language = article.structure.language if article else fetched.language
        inquiry.opened[url] = article
        return article

    async def _fetch(self, inquiry: Inquiry, url: str, source: str, wiki: Wiki) -> Fetched:
        fetcher = self._context.fetcher
        try:
            if wiki is self._wiki:  # Where the whole wiki is closed, no title is worth listing.
                await fetcher.rules_for(web_url(url))
        except FetchError as error:
            raise with_advice(error) from None
        fetched = await fetcher.page(url)
        if fetched.page.body is not None:
            return fetched
        outcome = Outcome.RETRY if fetched.page.status in REFUSED else fetched.outcome
        reason = fetched.reason
        if outcome is Outcome.KEPT:
            outcome, reason = Outcome.REJECTED, "not text"
        await self._report(inquiry, fetched.page, outcome, reason, source)
        # The title that could not be read may be a namesake, so what was found is no answer.
        if outcome in (Outcome.RETRY, Outcome.BARRED):
            if wiki is not self._wiki:
                raise NoAnswerError(outcome, f"{url} could not be read: {reason}")
            raise with_advice(FetchError(outcome, reason, fetched.page))
        return fetched

    async def _report(
        self, inquiry: Inquiry, page: Page, outcome: Outcome, reason: str, source: str
    ) -> None:
        await self._context.emit(Tried(inquiry.job, page, Origin.ARTICLE, outcome, reason, source))

    async def _settle(
        self, inquiry: Inquiry, article: Article | None, *, is_certain: bool = False
    ) -> LookupResult:
        """With no article, any musicians that were found are offered as choices."""
        inquiry.article, inquiry.is_settled = article, True
        for other in filter(None, inquiry.opened.values()):
            if other is not article:
                reason = _why_not(other, article, inquiry)
                await self._report(inquiry, other.page, Outcome.REJECTED, reason, other.source)
        before = inquiry.job.lookups.get(self.url)
        if is_certain and before and before.canonical:
            inquiry.was_mistaken = before.canonical != (article and article.canonical)
        if article is None:
            inquiry.is_undecided |= bool(inquiry.musicians)
            return LookupResult(choices=tuple(map(_as_choice, inquiry.musicians)))
        is_doubtful = not is_certain and _is_read_as_another(article, inquiry)
        return LookupResult(
            article=article.page.url,
            canonical=article.canonical,
            credit=inquiry.name if inquiry.name != inquiry.job.name else None,
            read_as=article.structure.title if is_doubtful else None,
            namesakes=() if is_certain else _other_musicians(article, inquiry),
        )


class WikiByName(_WikiSource):
    """An article that the user gave, one found before, or one that the name plainly leads to."""

    def __init__(self, url: str, context: Context) -> None:
        super().__init__(url, context)
        self._has_catalogue = context.settings.musicbrainz != OFF
        self._probes = _PREFIX_PROBES if urlsplit(url).path in ("/", "/w/") else 0
        self._better_prefix: str | None = None

    async def look_up(self, inquiry: Inquiry, stored: LookupResult | None) -> LookupResult | None:
        if given := await self._given(inquiry):
            return await self._settle_on_given(inquiry, given)
        if inquiry.is_settled or (stored and await self._recall(inquiry, stored)):
            if stored and stored.works is None and inquiry.article:  # From format 1.
                return await self._settle(inquiry, inquiry.article)
            return stored
        if inquiry.awaits_record:
            search = self._search_for(inquiry.job.name, inquiry)
            await search.first_title()
            self._note_musicians(inquiry, search)
        else:
            await self._by_name(inquiry)
        await self._check_prefix(inquiry)
        for musician in inquiry.musicians:
            if inquiry.musicbrainz_id in musician.structure.musicbrainz_ids:
                return await self._settle(inquiry, musician, is_certain=True)
        if inquiry.awaits_record or not inquiry.musicians:
            return None
        article = _best(inquiry)
        if self._has_catalogue and _catalogue_may_know_better(article, inquiry):
            return None
        return await self._settle(inquiry, article)

    async def _given(self, inquiry: Inquiry) -> Article | None:
        """Newest first. Under the artist's own name, the user knows better than our checks."""
        fallback = None
        for link in reversed(inquiry.job.links):
            wiki = self._wiki_of(link.final_url or link.url)
            if not wiki or link.origin not in BY_USER:
                continue
            if link.outcome in (Outcome.PENDING, Outcome.RETRY):  # It has yet to arrive.
                inquiry.is_settled = inquiry.is_undecided = True
                return None
            if link.outcome is Outcome.KEPT and (page := await self._context.stored_page(link.url)):
                article = await off_loop(read_article, page, wiki)
                is_named = same_name(article.structure.title, inquiry.job.name)
                if is_named and article.subject is Subject.MUSICIAN:
                    return article
                if article.subject is (Subject.OTHER if is_named else Subject.MUSICIAN):
                    fallback = fallback or article
        return fallback

    async def _settle_on_given(self, inquiry: Inquiry, article: Article) -> LookupResult:
        result = await self._settle(inquiry, article, is_certain=True)
        # An article in another language, or on a member, says nothing against the one found.
        is_namesake = article.wiki is self._wiki and article.gives_name(inquiry.job.name)
        inquiry.was_mistaken &= is_namesake
        return result

    async def _recall(self, inquiry: Inquiry, stored: LookupResult) -> bool:
        """Whether the earlier result stands."""
        if stored.choices:
            inquiry.is_settled = inquiry.has_namesakes = True
            inquiry.is_undecided = not inquiry.has_chosen_another(stored)
            return True
        if stored.article is None:
            return True  # The catalogues may still know the artist.
        if address_of(stored.article) in inquiry.dropped:
            inquiry.is_settled = not inquiry.afresh
            return inquiry.is_settled
        page = await self._context.stored_page(stored.article)
        if page is None:
            return False
        wiki = self._wiki_of(stored.article) or wiki_around(stored.article) or self._wiki
        source = next((link.source for link in inquiry.job.links if link.url == page.url), "")
        inquiry.article = await off_loop(read_article, page, wiki, source)
        inquiry.name, inquiry.is_settled = stored.credit or inquiry.name, True
        return True

    async def _check_prefix(self, inquiry: Inquiry) -> None:
        """A site given without its `/wiki/` lacks every title, which is no fault of the names."""
        if any(inquiry.opened.values()):
            self._probes = 0
            return
        if self._probes and not self._better_prefix:
            self._probes -= 1
            usual = Wiki(f"{origin_of(web_url(self.url))}/wiki/")
            if (await self._context.fetcher.page(usual.url_of(inquiry.job.name))).page.body:
                self._better_prefix = usual.prefix
        if self._better_prefix:
            reason = f"its articles are under /wiki/; give --wiki {self._better_prefix}"
            raise FetchError(Outcome.RETRY, reason)


class WikiAfterCatalogues(_WikiSource):
    """The article that the catalogues led to, or else one under a guessed title."""

    async def look_up(self, inquiry: Inquiry, stored: LookupResult | None) -> LookupResult | None:
        record = inquiry.record
        if record and (article := await self._of_record(inquiry, record)):
            return await self._settle(inquiry, article, is_certain=not record.read_as)
        if stored and not stored.article:
            return stored
        lacks_article = record and (not record.item or inquiry.article_urls is not None)
        if record and lacks_article and (inquiry.awaits_record or record.genres or record.results):
            # Any musician of this name on the wiki is another, unless the user's titles say not.
            inquiry.has_namesakes |= bool(inquiry.musicians)
            place = inquiry.works.best([one.structure.text for one in inquiry.musicians])
            article = None if place is None else inquiry.musicians[place]
            inquiry.musicians = []
            return await self._settle(inquiry, article, is_certain=inquiry.awaits_record)
        if not inquiry.is_undecided:
            await self._guess(inquiry)
        if record and record.item:
            inquiry.musicians = [x for x in inquiry.musicians if not x.structure.item]
        article = _best(inquiry)
        if inquiry.failures and inquiry.musicians and _needs_catalogue(article, inquiry):
            inquiry.is_undecided = True
            return None
        return await self._settle(inquiry, article)

    async def _of_record(self, inquiry: Inquiry, record: LookupResult) -> Article | None:
        for article in inquiry.musicians:
            if record.item and article.structure.item == record.item:
                return article
        for url in inquiry.article_urls or ():
            if address_of(url) in inquiry.dropped:
                break
            linked = await self._open(inquiry, url, record.record or "")
            # An item may name a title that only redirects to the artist's band or to a list.
            if linked and not linked.is_redirect and linked.subject is not Subject.LIST:
                return linked
        return None

    async def _guess(self, inquiry: Inquiry) -> None:
        await self._by_name(inquiry)
        for name in (inquiry.job.name, *alternatives(inquiry.job.name)):
            if inquiry.musicians:
                return
            search = self._search_for(name, inquiry)
            await search.by_qualifiers(inquiry.language or self._wiki.language)
            await search.by_long_shots()
            self._note_musicians(inquiry, search)


def _best(inquiry: Inquiry) -> Article | None:
    """The musician whose article names the user's records, or else the one most often meant."""
    musicians = inquiry.musicians
    if len(musicians) == 1:
        return musicians[0]
    place = inquiry.works.best([article.structure.text for article in musicians])
    return next(filter(is_primary, musicians), None) if place is None else musicians[place]


def _is_confirmed(article: Article | None, inquiry: Inquiry) -> bool:
    return article is not None and inquiry.works.score(article.structure.text) > 0


def _catalogue_may_know_better(article: Article | None, inquiry: Inquiry) -> bool:
    if article is None:
        return bool(inquiry.works)
    if article.is_redirect or inquiry.name != inquiry.job.name:
        return True
    return inquiry.works.has_albums and not _is_confirmed(article, inquiry)


def _needs_catalogue(article: Article | None, inquiry: Inquiry) -> bool:
    """Whether to wait for a service that is down, since an id may point to a known namesake."""
    if not inquiry.awaits_record or _is_confirmed(article, inquiry):
        return False
    return (
        article is None
        or len(inquiry.musicians) > 1
        or bool(namesakes.namesakes_in(article, inquiry.name))
    )


def _is_read_as_another(article: Article, inquiry: Inquiry) -> bool:
    credit, lead = inquiry.job.name, inquiry.name
    if article.is_redirect:
        return True
    if lead == credit or not namesakes.may_be_one_act(credit, lead):
        return False
    partner = Names([credit.split()[-1].rpartition("/")[2]])
    return not (partner.places(article.structure.text) or _is_confirmed(article, inquiry))


def _other_musicians(article: Article, inquiry: Inquiry) -> tuple[str, ...]:
    """Their URLs."""
    links = filter(namesakes.is_musicians, namesakes.namesakes_in(article, inquiry.name))
    urls = [
        *(x.canonical for x in inquiry.musicians),
        *(article.wiki.url_of(x.title) for x in links),
    ]
    return tuple(url for url in dict.fromkeys(urls) if url != article.canonical)


def _why_not(article: Article, chosen: Article | None, inquiry: Inquiry) -> str:
    if article.subject is not Subject.MUSICIAN:
        return f"not about a musician, but {article.subject.value}"
    if chosen is None and any(article is musician for musician in inquiry.musicians):
        return "one of several musicians of this name"
    if chosen and article.canonical == chosen.canonical:
        return f"leads to {article.canonical} too"
    return "about another musician"


def _as_choice(article: Article) -> Choice:
    lead = article.structure.lead
    if len(lead) > _DESCRIPTION_LENGTH:
        lead = lead[:_DESCRIPTION_LENGTH].rsplit(" ", 1)[0] + "…"
    return Choice(article.page.url or "", article.structure.title, lead)
