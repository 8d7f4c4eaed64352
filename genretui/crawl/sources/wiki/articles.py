"""Settles which article is an artist's: one that the user gave, one found before, or a new find."""

from dataclasses import replace

from genretui.core.crawling import Choice, LookupResult
from genretui.core.pages import Origin, Outcome, Page, PageLink
from genretui.core.settings import CrawlSettings
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.fetcher import Fetched, Fetcher
from genretui.crawl.http.hosts import is_wikipedia
from genretui.crawl.jobs import History, Job, Keeper, LookedUp, Tried
from genretui.crawl.quality.reading import off_loop
from genretui.crawl.sources.wiki.links import address_of
from genretui.crawl.sources.wiki.namesakes import Article, Lookup, Missing
from genretui.crawl.sources.wiki.page import parse
from genretui.crawl.sources.wiki.subjects import Subject, subject_of
from genretui.crawl.sources.wiki.titles import Wiki, same_name, wiki_around

_BY_USER = (Origin.GIVEN, Origin.IMPORTED)
_REFUSED = (401, 403, 451)
_REFUSALS_IN_A_ROW = 5
_DESCRIPTION_LENGTH = 140


class UndecidedError(Exception):
    """The name is ambiguous, or an article that the user gave has yet to arrive."""


class Articles:
    def __init__(
        self, settings: CrawlSettings, fetcher: Fetcher, keeper: Keeper, trouble: str | None
    ) -> None:
        self.trouble = trouble
        """Why some name could not be looked up."""
        self._wiki = Wiki(settings.wiki)
        self._afresh = settings.retry or settings.refresh
        self._fetcher = fetcher
        self._keeper = keeper
        self._refusals = _REFUSALS_IN_A_ROW if trouble else 0

    def wiki_of(self, url: str) -> Wiki | None:
        """The user may give an article from any Wikipedia."""
        if self._wiki.title_of(url):
            return self._wiki
        return wiki_around(url) if is_wikipedia(url) else None

    async def of(self, job: Job, history: History) -> tuple[Article, str] | None:
        """With the URL that led to it. None if the wiki lacks the artist, or cannot be asked."""
        finding = history.findings.get(self._wiki.prefix)
        if article := await self._given(job, history):
            await self._note(job, LookupResult(article.page.url, article.canonical))
            return article, ""
        if finding and finding.article:
            if address_of(finding.article) in _dropped(history):
                if not self._afresh:
                    return None
            elif page := await self._keeper.stored(finding.article):
                sources = (link.source for link in history.links if link.url == page.url)
                return await off_loop(read_article, page, self._wiki), next(sources, "")
        elif finding and finding.choices and not set(_given_urls(history)) <= set(finding.given):
            return None  # The user meant none of them.
        elif finding and not self._afresh:
            if finding.choices:
                raise UndecidedError
            return None
        return await self._look_up(job, history) if self._refusals < _REFUSALS_IN_A_ROW else None

    async def _given(self, job: Job, history: History) -> Article | None:
        """Newest first. Under the artist's own name, the user knows better than our checks."""
        fallback = None
        for link in reversed(history.links):
            wiki = self.wiki_of(link.final_url or link.url or "")
            if not wiki or not link.url or link.origin not in _BY_USER:
                continue
            if link.outcome in (Outcome.PENDING, Outcome.RETRY):
                raise UndecidedError
            if link.outcome is Outcome.KEPT and (page := await self._keeper.stored(link.url)):
                article = await off_loop(read_article, page, wiki)
                is_named = same_name(article.structure.title, job.name)
                if is_named and article.subject is Subject.MUSICIAN:
                    return article
                if article.subject is (Subject.OTHER if is_named else Subject.MUSICIAN):
                    fallback = fallback or article
        return fallback

    async def _look_up(self, job: Job, history: History) -> tuple[Article, str] | None:
        opened: list[tuple[Article, str]] = []

        async def open_title(title: str, source: str) -> Article | Missing:
            result = await self._open(job, self._wiki.url_of(title), source)
            if isinstance(result, Article):
                opened.append((result, source))
            return result

        try:
            found = await Lookup(job.name, self._wiki.language, open_title).musicians()
        except FetchError as error:
            # The title that could not be read may be a namesake, so what was found is no answer.
            self.trouble = error.reason
            return None
        musicians = [one for one in found if not _is_dropped(one, history)]
        chosen = None
        for article, source in opened:
            if len(musicians) == 1 and article is musicians[0]:
                chosen = article, source
            else:
                reason = _why_not(article, musicians)
                await self._keeper.record(
                    Tried(job, article.page, Origin.ARTICLE, Outcome.REJECTED, reason, source)
                )
        if len(musicians) > 1:
            choices = tuple(map(_as_choice, musicians))
            await self._note(job, LookupResult(choices=choices, given=_given_urls(history)))
            raise UndecidedError
        await self._note(
            job, LookupResult(chosen[0].page.url, chosen[0].canonical) if chosen else LookupResult()
        )
        return chosen

    async def _open(self, job: Job, url: str, source: str) -> Article | Missing:
        stored = None if self._afresh else await self._keeper.stored(url)
        fetched = Fetched(stored) if stored else await self._fetcher.page(url)
        if fetched.page.body is not None:
            self._refusals = 0
            return await off_loop(read_article, fetched.page, self._wiki)
        is_refused = fetched.page.status in _REFUSED
        outcome = Outcome.RETRY if is_refused else fetched.outcome
        reason = fetched.reason
        if outcome is Outcome.KEPT:
            outcome, reason = Outcome.REJECTED, "not text"
        await self._keeper.record(Tried(job, fetched.page, Origin.ARTICLE, outcome, reason, source))
        if outcome in (Outcome.RETRY, Outcome.BARRED):
            self._refusals += is_refused
            raise FetchError(outcome, reason)
        return Missing(fetched.language)

    async def _note(self, job: Job, finding: LookupResult) -> None:
        await self._keeper.record(LookedUp(job, self._wiki.prefix, finding))


def read_article(page: Page, wiki: Wiki) -> Article:
    """A wiki answers a redirect with status 200, and names its target in the canonical link."""
    structure = parse(page, wiki)
    url = page.final_url or page.url or ""
    canonical = wiki.url_of(structure.canonical or wiki.title_of(url) or structure.title)
    if address_of(canonical) != address_of(url):
        page = replace(page, final_url=canonical)
    return Article(page, structure, subject_of(structure), canonical)


def _given_urls(history: History) -> tuple[str, ...]:
    given = (link for link in history.links if link.origin in _BY_USER)
    return tuple(link.url for link in given if link.url and link.outcome is not Outcome.DROPPED)


def addresses_of(links: list[PageLink]) -> set[str]:
    return {address_of(url) for link in links for url in (link.url, link.final_url) if url}


def _dropped(history: History) -> set[str]:
    return addresses_of([link for link in history.links if link.outcome is Outcome.DROPPED])


def _is_dropped(article: Article, history: History) -> bool:
    return address_of(article.canonical) in _dropped(history)


def _why_not(article: Article, musicians: list[Article]) -> str:
    if article.subject is not Subject.MUSICIAN:
        return f"not about a musician, but {article.subject.value}"
    if any(article is musician for musician in musicians):
        return "one of several musicians of this name"
    if any(article.canonical == musician.canonical for musician in musicians):
        return f"leads to {article.canonical} too"
    return "about another musician"


def _as_choice(article: Article) -> Choice:
    lead = article.structure.lead
    if len(lead) > _DESCRIPTION_LENGTH:
        lead = lead[:_DESCRIPTION_LENGTH].rsplit(" ", 1)[0] + "…"
    return Choice(article.page.url or "", article.structure.title, lead)
