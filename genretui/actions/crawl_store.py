"""Writes a crawl's events to a library that the user may be editing meanwhile."""

from collections.abc import Sequence

from genretui.actions.crawl_inbox import Parcel
from genretui.core.names import artist_key
from genretui.core.pages import Origin, Outcome
from genretui.crawl.jobs import Event, Finished, LookedUp, Notice, Refreshed, Tried
from genretui.library.bodies import Packed
from genretui.library.crawl_state import CrawlState
from genretui.library.lookups import Lookups
from genretui.library.store import Library


class CrawlStore:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._state = CrawlState(library.database)
        self._lookups = Lookups(library.database)
        self._gained: dict[int, str] = {}
        self.departed: dict[int, str | None] = {}
        """The new names of renamed artists, and None for removed ones."""
        self.unjudged: list[int] | None = None
        """Once it is a list, collects the ids of the pages that are stored without a verdict."""

    def write(self, parcels: Sequence[Parcel]) -> list[str | None]:
        """In one transaction. Gives each event's artist by its present name, if it was stored."""
        packed = [parcel.packing.result() if parcel.packing else None for parcel in parcels]
        with self._library.transaction():
            return list(map(self._write_one, (parcel.event for parcel in parcels), packed))

    def new_counts(self) -> dict[str, int]:
        """Pages held, for the artists that have gained one since the last call."""
        gained, self._gained = self._gained, {}
        return {name: self._state.held(artist_id) for artist_id, name in gained.items()}

    def _write_one(self, event: Event, packed: Packed | None) -> str | None:
        if isinstance(event, Notice | Finished):
            return None
        artist_id = event.job.artist_id
        name = self._state.name_of(artist_id)
        if name is None or artist_key(name) != artist_key(event.job.name):
            self.departed[artist_id] = name
        if name is None or not self._is_wanted(event):
            return None
        match event:
            case LookedUp():
                self._lookups.put(artist_id, event.source, event.finding)
            case Refreshed(outcome=Outcome.KEPT):
                self._note_unjudged(self._library.pages.store(event.page, packed))
            case Tried():
                self._write_page(event, packed, name)
        return name

    def _is_wanted(self, event: Tried | Refreshed | LookedUp) -> bool:
        """What was found under an old name is not, and the user's edits always stand."""
        same_artist = event.job.artist_id not in self.departed
        if isinstance(event, LookedUp):
            return same_artist
        standing = self._state.standing(event.job.artist_id, event.page.url)
        if isinstance(event, Refreshed):
            return standing is not None
        if standing is None:
            return same_artist and event.origin is not Origin.GIVEN
        origin, outcome = standing
        if outcome in (Outcome.KEPT, Outcome.DROPPED):
            return False
        if standing == (event.origin, event.outcome) == (Origin.ARTICLE, Outcome.REJECTED):
            return False  # Every crawl reconsiders an article that another artist holds.
        return event.origin is Origin.GIVEN or (same_artist and origin is not Origin.GIVEN)

    def _write_page(self, event: Tried, packed: Packed | None, name: str) -> None:
        pages, artist_id = self._library.pages, event.job.artist_id
        page_id = pages.store(event.page, packed)
        pages.link(artist_id, page_id, event.origin, event.outcome, event.reason, event.source)
        if event.outcome is Outcome.KEPT:
            self._gained[artist_id] = name
            if event.origin is Origin.GIVEN:
                self._note_unjudged(page_id)

    def _note_unjudged(self, page_id: int) -> None:
        if self.unjudged is not None:
            self.unjudged.append(page_id)
