"""Counts a crawl's events, and turns them into reports of progress."""

import time
from collections import Counter, deque
from collections.abc import Mapping, Sequence

from genretui.core.crawling import KEPT_OLD, CrawlProgress, Visit
from genretui.core.pages import Origin, Outcome
from genretui.core.settings import CrawlSettings
from genretui.core.urls import masked
from genretui.crawl.http.hosts import delay_for, host_of
from genretui.crawl.jobs import Event, Finished, Job, LookedUp, Notice, Refreshed, Tried

_RATE_WINDOW = 20.0
"""Seconds."""


class ProgressCounter:
    """A step is a known URL dealt with, or a found page kept."""

    def __init__(self, jobs: Sequence[Job], settings: CrawlSettings) -> None:
        self._settings = settings
        self._steps_left = {
            job.artist_id: len(job.stale) + max(len(job.given), settings.pages - job.page_count)
            for job in jobs
        }
        self._queued = Counter(host_of(url) for job in jobs for url in job.given + job.stale)
        self._to_look_up = {job.artist_id for job in jobs if not job.page_count and not job.given}
        self._done = self._stated = 0
        self._samples = deque([(time.monotonic(), 0)])
        self._outcomes: Counter[Outcome] = Counter()
        self._visits: list[Visit] = []
        self._notices: list[str] = []
        self._refreshed: Counter[str] = Counter()
        self._crawl_delays: dict[str, float] = {}
        self._problem: str | None = None
        self._offline = False

    def count(self, event: Event, artist: str | None) -> None:
        """`artist` is the present name, or None if the event was not stored."""
        match event:
            case Notice():
                self._count_notice(event)
            case LookedUp() if artist is not None:
                self._stated += bool(event.result.genres)
            case Finished():
                self._steps_left.pop(event.job.artist_id)
                self._to_look_up.discard(event.job.artist_id)
            case Tried() | Refreshed():
                self._count_step(event)
                if artist is not None and not _is_a_wrong_guess(event):
                    self._outcomes[event.outcome] += 1
                    url, reason = masked(event.page.url or ""), masked(event.reason)
                    self._visits.append(
                        Visit(artist, url, event.outcome, event.page.status, reason)
                    )
                if isinstance(event, Refreshed):
                    is_kept = event.outcome is Outcome.KEPT
                    self._refreshed[event.reason if is_kept else KEPT_OLD] += 1

    def report(
        self, pages: Mapping[str, int], *, ended: bool = False, stopped: bool = False
    ) -> CrawlProgress:
        left = 0 if ended else sum(self._steps_left.values())
        rate = self._rate()
        seconds_left, slowest = self._time_left(left, rate)
        visits, self._visits = self._visits, []
        notices, self._notices = self._notices, []
        return CrawlProgress(
            done=self._done,
            total=self._done + left,
            rate=rate,
            seconds_left=seconds_left,
            slowest=slowest,
            outcomes=dict(self._outcomes),
            visits=tuple(visits),
            pages=pages,
            notices=tuple(notices),
            refreshed=dict(self._refreshed),
            stated=self._stated,
            problem=self._problem,
            stopped=stopped,
            offline=self._offline,
        )

    def _count_notice(self, notice: Notice) -> None:
        if notice.text:
            self._notices.append(masked(notice.text))
        if notice.crawl_delay:
            self._crawl_delays.update([notice.crawl_delay])
        if notice.is_problem or notice.offline:
            self._problem = self._problem or masked(notice.text)
        self._offline |= notice.offline

    def _count_step(self, event: Tried | Refreshed) -> None:
        artist_id = event.job.artist_id
        if isinstance(event, Refreshed) or event.origin is Origin.GIVEN:
            self._queued[host_of(event.page.url or "")] -= 1
        elif event.outcome is not Outcome.KEPT:
            return
        self._done += 1
        self._steps_left[artist_id] = max(self._steps_left[artist_id] - 1, 0)
        self._to_look_up.discard(artist_id)

    def _rate(self) -> float:
        now = time.monotonic()
        while len(self._samples) > 1 and now - self._samples[1][0] > _RATE_WINDOW:
            self._samples.popleft()
        since, done_then = self._samples[0]
        self._samples.append((now, self._done))
        return (self._done - done_then) / (now - since) if now > since else 0.0

    def _time_left(self, steps: int, rate: float) -> tuple[float | None, str | None]:
        """By the recent rate, but no less than the busiest host's pace allows.

        With the reason, where that host's `Crawl-delay` is what takes the time.
        """
        if not steps:
            return 0.0, None
        queued = self._queued + Counter({host_of(self._settings.wiki): len(self._to_look_up)})
        paced, host = max(
            ((n * self._delay(host), host) for host, n in queued.items()), default=(0, "")
        )
        delay = self._crawl_delays.get(host, 0)
        if delay > delay_for(host, self._settings.delay):
            # The rate would only echo that host's pace, and unevenly.
            others = steps - queued[host]
            by_rate = others / rate if rate and others > queued[host] else 0
            return max(paced, by_rate), f"{host} asks for {delay:,g} s between requests"
        return max(paced, steps / rate if rate else 0) or None, None

    def _delay(self, host: str) -> float:
        return max(delay_for(host, self._settings.delay), self._crawl_delays.get(host, 0))


def _is_a_wrong_guess(event: Tried | Refreshed) -> bool:
    """A title that the wiki lacks is a part of every lookup, and no failure to report."""
    return isinstance(event, Tried) and event.origin is Origin.ARTICLE and event.page.status == 404
