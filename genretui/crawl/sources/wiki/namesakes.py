"""From a name to the musicians who have it, by way of titles, hatnotes and lists of meanings."""

import re
from collections.abc import Awaitable, Callable, Iterable

from genretui.crawl import vocabulary as words
from genretui.crawl.names import Names, Works, same_name, split_title
from genretui.crawl.sources.wiki import titles
from genretui.crawl.sources.wiki.article import Article
from genretui.crawl.sources.wiki.page import WikiLink
from genretui.crawl.sources.wiki.subjects import Subject, subject_by_title, subject_in
from genretui.crawl.vocabulary import folded

_MOST_NAMESAKES = 12
_MOST_UNDESCRIBED = 4
_SINGLE_WORDS = re.compile(r"\S+((, | and | & | \+ |/)(?i:the )?\S+)+")

Opener = Callable[[str, str], Awaitable[Article | None]]
"""Takes a title, and the URL of the page that led to it."""


class TitleSearch:
    """One name's search. It ends at the primary topic, or else finds every musician named."""

    def __init__(self, name: str, works: Works, open_title: Opener) -> None:
        self.name = name
        self._works = works
        self._open_title = open_title
        self._tried: set[str] = set()
        self._musicians: dict[str, Article] = {}
        self._redirects: dict[str, Article] = {}

    @property
    def musicians(self) -> list[Article]:
        """An act that the name merely redirects to counts only where there is no other."""
        return list((self._musicians or self._redirects).values())

    async def first_title(self) -> None:
        """One request, for a name whose article can be checked against an id."""
        for title in titles.spellings(self.name)[:1]:
            await self._explore(title, source="", depth=2)

    async def by_name(self) -> None:
        for title in (*titles.spellings(self.name), *titles.with_other_and(self.name)):
            await self._unless_found([title])

    async def by_qualifiers(self, language: str | None) -> None:
        for same_spelling in titles.qualified(self.name, language):
            await self._unless_found(same_spelling)

    async def by_long_shots(self) -> None:
        for title in titles.long_shots(self.name):
            await self._unless_found([title])

    async def _unless_found(self, guesses: Iterable[str]) -> None:
        if not self.musicians:
            for title in guesses:
                await self._explore(title, source="", depth=0)

    async def _explore(self, title: str, source: str, depth: int) -> None:
        if self._is_confirmed() or (article := await self._open(title, source)) is None:
            return
        if article.subject is Subject.MUSICIAN:
            found = self._redirects if article.is_redirect else self._musicians
            found.setdefault(article.canonical, article)
            # A name typed with its qualifier has said which musician it means.
            if split_title(self.name)[1] or (is_primary(article) and not self._works):
                return
        if depth < 2:
            await self._follow_namesakes(article, depth + 1)

    def _is_confirmed(self) -> bool:
        """The article names one of the user's albums, so no namesake need be read."""
        return any(self._works.score(one.structure.text) > 1 for one in self._musicians.values())

    async def _follow_namesakes(self, article: Article, depth: int) -> None:
        is_list = article.subject is Subject.LIST
        links = [link for link in article.structure.links if is_list or link.in_hatnote]
        if article.subject in (Subject.OTHER, Subject.RELEASE):
            links += [link for link in article.structure.links if _names_a_musician(link)]
        namesakes = [link for link in links if same_name(link.title, self.name)]
        source = article.page.url or ""
        for link in _with(Subject.MUSICIAN, namesakes)[:_MOST_NAMESAKES]:
            await self._explore(link.title, source, depth)
        for link in _with(Subject.LIST, namesakes):
            await self._explore(link.title, source, depth)
        undescribed = _with(None, namesakes)
        if self._musicians:  # Then an entry is worth a request only if it may be about music.
            undescribed = [link for link in undescribed if _may_be_musical(link)]
        for link in undescribed[:_MOST_UNDESCRIBED]:
            await self._explore(link.title, source, depth)
        others = [x for x in links if (is_list or x.in_hatnote) and x not in namesakes]
        if self._musicians:  # Only for the likes of “Ada Quill, a singer known as Lantern”.
            names = Names([self.name])
            others = [link for link in others if names.are_in(_beside(link))]
        for link in _with(Subject.MUSICIAN, others)[:_MOST_UNDESCRIBED]:
            await self._try_stage_name(link.title, source)

    async def _try_stage_name(self, title: str, source: str) -> None:
        """An article under another title counts if its lead gives the name as one of its own."""
        article = None if self._is_confirmed() else await self._open(title, source)
        if article and article.subject is Subject.MUSICIAN and article.gives_name(self.name):
            self._musicians.setdefault(article.canonical, article)

    async def _open(self, title: str, source: str) -> Article | None:
        if title in self._tried:
            return None
        self._tried.add(title)
        if article := await self._open_title(title, source):
            self._tried.add(article.structure.title)
        return article


def is_primary(article: Article) -> bool:
    """A wiki's editors give the plain title to whoever is most often meant by it."""
    asked = article.wiki.title_of(article.page.url or "") or ""
    return not article.source and not split_title(asked)[1] and not article.is_redirect


def namesakes_in(article: Article, name: str) -> list[WikiLink]:
    """The links in its hatnotes to musicians of the same name, or to a list of its meanings."""
    links = (x for x in article.structure.links if x.in_hatnote and same_name(x.title, name))
    return [link for link in links if _expected_subject(link) in (Subject.MUSICIAN, Subject.LIST)]


def is_musicians(link: WikiLink) -> bool:
    return _expected_subject(link) is Subject.MUSICIAN


def may_be_one_act(credit: str, lead: str) -> bool:
    """“Salt & Smoke” may well be one act that no source knows, and no kin of an act called Salt."""
    return " " not in lead and credit.startswith(lead) and bool(_SINGLE_WORDS.fullmatch(credit))


def _with(subject: Subject | None, links: Iterable[WikiLink]) -> list[WikiLink]:
    return list({link.title: link for link in links if _expected_subject(link) is subject}.values())


def _names_a_musician(link: WikiLink) -> bool:
    return subject_by_title(link.title) is Subject.MUSICIAN


def _may_be_musical(link: WikiLink) -> bool:
    description = folded(f"{split_title(link.title)[1]} {_beside(link)}")
    return bool(words.MUSIC.search(description) or words.ACT.search(description))


def _expected_subject(link: WikiLink) -> Subject | None:
    """What a link seems to lead to, by its qualifier or else by the words beside it."""
    if link.to_disambiguation:
        return Subject.LIST
    return subject_by_title(link.title) or subject_in(_beside(link))


def _beside(link: WikiLink) -> str:
    return link.item.replace(link.title, "").replace(split_title(link.title)[0], "") or link.before
