"""Counts a crawl's events, and turns them into reports of progress."""

import time
from collections import Counter, deque
from collections.abc import Mapping, Sequence

from genretui.core.crawling import CrawlProgress, Visit
from genretui.core.pages import Origin, Outcome
from genretui.core.settings import CrawlSettings
from genretui.crawl.http.hosts import delay_for, host_of
from genretui.crawl.jobs import Event, Finished, Job, Notice, Refreshed, Tried

_RATE_WINDOW = 20.0
"""Seconds."""


class ProgressCounter:
    """A step is a known URL dealt with, or a found page kept."""

    def __init__(self, jobs: Sequence[Job], settings: CrawlSettings) -> None:
        self._settings = settings
        self._steps_left = {
            job.artist_id: len(job.stale) + max(len(job.given), settings.pages - job.held)
            for job in jobs
        }
        self._queued = Counter(host_of(url) for job in jobs for url in job.given + job.stale)
        self._to_look_up = {job.artist_id for job in jobs if not job.held and not job.given}
        self._done = 0
        self._samples = deque([(time.monotonic(), 0)])
        self._outcomes: Counter[Outcome] = Counter()
        self._visits: list[Visit] = []
        self._notices: list[str] = []
        self._offline = False

    def count(self, event: Event, artist: str | None) -> None:
        """`artist` is the present name, or None if the event was not stored."""
        match event:
            case Notice():
                self._notices.append(event.text)
                self._offline |= event.offline
            case Finished():
                self._steps_left.pop(event.job.artist_id)
                self._to_look_up.discard(event.job.artist_id)
            case Tried() | Refreshed():
                self._count_step(event)
                if artist is not None and not _is_a_wrong_guess(event):
                    self._outcomes[event.outcome] += 1
                    url, status = event.page.url or "", event.page.status
                    self._visits.append(Visit(artist, url, event.outcome, status, event.reason))

    def report(
        self, pages: Mapping[str, int], *, ended: bool = False, stopped: bool = False
    ) -> CrawlProgress:
        left = 0 if ended else sum(self._steps_left.values())
        rate = self._rate()
        visits, self._visits = self._visits, []
        notices, self._notices = self._notices, []
        return CrawlProgress(
            done=self._done,
            total=self._done + left,
            rate=rate,
            seconds_left=self._seconds_left(left, rate),
            outcomes=dict(self._outcomes),
            visits=tuple(visits),
            pages=pages,
            notices=tuple(notices),
            stopped=stopped,
            offline=self._offline,
        )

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

    def _seconds_left(self, steps: int, rate: float) -> float | None:
        """By the recent rate, but no less than the busiest host's pace allows."""
        if not steps:
            return 0.0
        queued = self._queued + Counter({host_of(self._settings.wiki): len(self._to_look_up)})
        paced = max(
            (count * delay_for(host, self._settings.delay) for host, count in queued.items()),
            default=0,
        )
        return max(paced, steps / rate if rate else 0) or None


def _is_a_wrong_guess(event: Tried | Refreshed) -> bool:
    """A title that the wiki lacks is a part of every lookup, and no failure to report."""
    return isinstance(event, Tried) and event.origin is Origin.ARTICLE and event.page.status == 404
