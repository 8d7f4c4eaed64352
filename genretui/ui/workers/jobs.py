"""The slow questions that the app asks. Heavy imports wait until a worker runs the job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from genretui.core.crawling import Ambiguity, CrawlProgress, Twins
from genretui.core.pages import Extraction
from genretui.core.results import (
    Classification,
    Doubt,
    Evaluation,
    Explanation,
    Neighbourhood,
    Point,
    Reliability,
    Report,
)
from genretui.core.settings import CrawlSettings, Settings
from genretui.ui.workers.worker import Hand

if TYPE_CHECKING:
    from genretui.analysis.analysis import Analysis


class Answer(NamedTuple):
    """What a model says of an artist. A tuple, since thousands must unpickle between two keys."""

    predicted: tuple[str, ...]
    confidence: float | None
    wrong: bool
    caution: str | None


@dataclass
class Jobs(Hand):
    """Questions are answered from the last snapshot, so they stay quick while a crawl writes."""

    _held: "tuple[Settings, Analysis] | None" = None

    def snapshot(self, settings: Settings) -> int:
        """Catch up with the library, and return the revision that answers now come from."""
        if self._held and self._held[1].revision != self.library.revision:
            self.forget()
        return self._analysis(settings).revision

    def forget(self) -> None:
        self._held = None

    def neighbours(self, settings: Settings, name: str, k: int, among_all: bool) -> Neighbourhood:
        return self._analysis(settings).neighbours(name, k, among_all)

    def evaluate(self, settings: Settings, models: Sequence[str]) -> Evaluation:
        """Without the predictions, which `answers` gives more cheaply."""
        evaluation = self._analysis(settings).evaluate(models)
        results = tuple(replace(result, predictions=()) for result in evaluation.results)
        return replace(evaluation, results=results)

    def answers(self, settings: Settings, model: str) -> dict[str, Answer]:
        """Cross-validated for artists with a label, and plain predictions for the rest."""
        analysis = self._analysis(settings)
        answers = {
            found.artist: Answer(found.predicted, found.confidence, False, found.reason)
            for found in analysis.classify(None, model)
        }
        for found in analysis.evaluate([model]).results[0].predictions:
            answers[found.artist] = Answer(
                found.predicted, found.confidence, not found.correct, None
            )
        return answers

    def classify(self, settings: Settings, model: str) -> list[Classification]:
        """Every artist that has no genre now, however old the snapshot was."""
        self.snapshot(settings)
        return self._analysis(settings).classify(None, model)

    def reliability(self, settings: Settings, model: str, threshold: float) -> Reliability:
        return self._analysis(settings).reliability(model, threshold)

    def explain(self, settings: Settings, name: str, model: str) -> Explanation:
        return self._analysis(settings).explain(name, model)

    def telling_terms(self, settings: Settings) -> dict[str, tuple[str, ...]]:
        return self._analysis(settings).telling_terms()

    def doubts(self, settings: Settings, model: str) -> list[Doubt]:
        return self._analysis(settings).doubts(model)

    def accuracy_by_k(self, settings: Settings) -> dict[int, float]:
        return self._analysis(settings).accuracy_by_k()

    def map(self, settings: Settings) -> list[Point]:
        return self._analysis(settings).map()

    def train(self, settings: Settings, model: str, save_to: Path | None) -> None:
        """Reports each epoch's loss."""
        from genretui.analysis.model_files import train

        trained = train(self._analysis(settings), model)
        if save_to:
            trained.save(save_to)

    def write_up(
        self,
        settings: Settings,
        models: Sequence[str],
        notice: str | None,
        render: Callable[[Report], str],
    ) -> str:
        from genretui.analysis.reporting import build_report

        self.snapshot(settings)
        return render(build_report(self._analysis(settings), models, notice=notice))

    def extraction(self, page_id: int, method: str) -> Extraction:
        from genretui.extract.main_text import extract

        page = self.library.pages.get(page_id)
        return extract(page.body or b"", page.content_type, method)

    def open_in_browser(self, url: str) -> bool:
        """From a worker, where a browser's chatter cannot reach the app's screen."""
        import webbrowser

        return webbrowser.open(url)

    def crawl(self, settings: CrawlSettings, artists: Sequence[str]) -> CrawlProgress:
        from genretui.actions.crawling import crawl

        return crawl(self.library, settings, artists, self.report, self.should_stop)

    def leaves_loopback(self, settings: CrawlSettings) -> bool:
        from genretui.actions.crawling import leaves_loopback

        return leaves_loopback(self.library, settings)

    def questions(self) -> list[Ambiguity | Twins]:
        """What crawls have left for the user to settle."""
        from genretui.actions.crawling import ambiguities, twins

        return [*ambiguities(self.library), *twins(self.library)]

    def _analysis(self, settings: Settings) -> "Analysis":
        from genretui.analysis.analysis import Analysis

        if self._held is None or self._held[0] != settings:
            self.forget()  # First, so that two snapshots are never in memory.
            self._held = settings, Analysis(self.library, settings, self.report)
        return self._held[1]
