"""Has the last word on a found page: it is kept unless it is a copy of one that is held."""

import asyncio

from genretui.core.pages import Origin, Outcome, Page
from genretui.crawl.candidates import address_of
from genretui.crawl.copies import Copies, Held
from genretui.crawl.jobs import Job, Keeper, Tried


class Gatekeeper:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._copies = Copies()
        self._catching_up = asyncio.Lock()

    async def admit(
        self, job: Job, page: Page, sketch: bytes, origin: Origin, source: str
    ) -> Held | None:
        """Record the page as kept, or else return the one that it copies."""
        await self._catch_up()
        new = Held(job.artist_id, job.name, page.url, _addresses(page.url, page.final_url), sketch)
        originals = self._copies.originals_of(new)
        if origin is Origin.ARTICLE:
            # Stubs from one template are alike, yet each is its artist's own article.
            originals = (old for old in originals if _is_own_or_same(old, new))
        if original := next(originals, None):
            reason = _copy_of(original, job)
            await self._keeper.record(Tried(job, page, origin, Outcome.REJECTED, reason, source))
            return original
        self._copies.add(new)
        await self._keeper.record(Tried(job, page, origin, Outcome.KEPT, source=source))
        return None

    async def _catch_up(self) -> None:
        async with self._catching_up:
            async for old, sketch in self._keeper.new_holdings():
                addresses = _addresses(old.url, old.final_url)
                self._copies.add(
                    Held(old.artist_id, old.artist, old.url, addresses, sketch, old.dropped)
                )


def _addresses(*urls: str | None) -> frozenset[str]:
    return frozenset(address_of(url) for url in urls if url)


def _is_own_or_same(old: Held, new: Held) -> bool:
    is_same = bool(old.addresses & new.addresses) or old.sketch == new.sketch
    return is_same or old.artist_id == new.artist_id


def _copy_of(original: Held, job: Job) -> str:
    page = original.url or "an imported page"
    if original.dropped:
        return f"a copy of {page}, which was dropped"
    holder = "" if original.artist_id == job.artist_id else f", which “{original.artist}” holds"
    return f"a copy of {page}{holder}"
