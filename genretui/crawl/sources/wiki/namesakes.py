"""From a name to its article, by way of guessed titles, hatnotes and disambiguation pages."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from genretui.core.pages import Page
from genretui.crawl.names import Names
from genretui.crawl.sources.wiki import titles
from genretui.crawl.sources.wiki.page import WikiLink, WikiPage
from genretui.crawl.sources.wiki.subjects import Subject, subject_by_title, subject_in
from genretui.crawl.sources.wiki.titles import same_name, split_title

_MOST_NAMESAKES = 12
_MOST_UNDESCRIBED = 4


@dataclass(frozen=True)
class Article:
    page: Page
    structure: WikiPage
    subject: Subject
    canonical: str
    """Its own URL, whichever title led to it."""


@dataclass(frozen=True)
class Missing:
    language: str | None


Opener = Callable[[str, str], Awaitable[Article | Missing]]
"""Takes a title, and the URL of the page that led to it."""


class Lookup:
    """One name's search. Where the wiki points to namesakes, all of them are found."""

    def __init__(self, name: str, language: str | None, open_title: Opener) -> None:
        self._name = name
        self._language = language
        self._open_title = open_title
        self._tried: set[str] = set()
        self._musicians: dict[str, Article] = {}

    async def musicians(self) -> list[Article]:
        for title in titles.spellings(self._name):
            await self._unless_found([title])
        for same_spelling in titles.qualified(self._name, self._language):
            await self._unless_found(same_spelling)
        for title in titles.long_shots(self._name):
            await self._unless_found([title])
        return list(self._musicians.values())

    async def _unless_found(self, guesses: Iterable[str]) -> None:
        if not self._musicians:
            for title in guesses:
                await self._explore(title, source="", depth=0)

    async def _explore(self, title: str, source: str, depth: int) -> None:
        article = await self._open(title, source)
        if article is None:
            return
        if article.subject is Subject.MUSICIAN:
            self._musicians.setdefault(article.canonical, article)
        # A name typed with its qualifier has said which musician it means.
        if depth < 2 and not (self._musicians and split_title(self._name)[1]):
            await self._follow_namesakes(article, depth + 1)

    async def _follow_namesakes(self, article: Article, depth: int) -> None:
        is_list = article.subject is Subject.LIST
        links = [link for link in article.structure.links if is_list or link.in_hatnote]
        if article.subject in (Subject.OTHER, Subject.RELEASE):
            links += [link for link in article.structure.links if _names_a_musician(link)]
        namesakes = [link for link in links if same_name(link.title, self._name)]
        source = article.page.url or ""
        for link in _with(Subject.MUSICIAN, namesakes)[:_MOST_NAMESAKES]:
            await self._explore(link.title, source, depth)
        for link in _with(Subject.LIST, namesakes):
            await self._explore(link.title, source, depth)
        for link in _with(None, namesakes)[:_MOST_UNDESCRIBED]:
            await self._explore(link.title, source, depth)
        others = [x for x in links if (is_list or x.in_hatnote) and x not in namesakes]
        if self._musicians:  # Only for the likes of “Ada Quill, a singer known as Lantern”.
            names = Names([self._name])
            others = [link for link in others if names.are_in(_beside(link))]
        for link in _with(Subject.MUSICIAN, others)[:_MOST_UNDESCRIBED]:
            await self._try_stage_name(link.title, source)

    async def _try_stage_name(self, title: str, source: str) -> None:
        """An article under another title counts if its lead gives the name as one of its own."""
        article = await self._open(title, source)
        if article and article.subject is Subject.MUSICIAN:
            names = article.structure.bold_names
            if any(same_name(name, self._name) for name in names):
                self._musicians.setdefault(article.canonical, article)

    async def _open(self, title: str, source: str) -> Article | None:
        if title in self._tried:
            return None
        self._tried.add(title)
        opened = await self._open_title(title, source)
        if isinstance(opened, Missing):
            self._language = self._language or opened.language
            return None
        self._language = self._language or opened.structure.language
        self._tried.add(opened.structure.title)
        return opened


def _with(subject: Subject | None, links: Iterable[WikiLink]) -> list[WikiLink]:
    return list({link.title: link for link in links if _promised(link) is subject}.values())


def _names_a_musician(link: WikiLink) -> bool:
    return subject_by_title(link.title) is Subject.MUSICIAN


def _promised(link: WikiLink) -> Subject | None:
    """What a link seems to lead to, by its qualifier or else by the words beside it."""
    if link.to_disambiguation:
        return Subject.LIST
    return subject_by_title(link.title) or subject_in(_beside(link))


def _beside(link: WikiLink) -> str:
    return link.item.replace(link.title, "").replace(split_title(link.title)[0], "") or link.before
