"""Everything that can be asked of the models, about one state of a library."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any

from genretui.analysis import evaluation, experiments
from genretui.analysis.corpus import Corpus
from genretui.analysis.explanation import as_terms
from genretui.analysis.neighbours import NeighbourFinder
from genretui.analysis.runner import ModelRunner, StatedByName, runner_for
from genretui.analysis.snapshot import Snapshot
from genretui.analysis.workers import Workers
from genretui.core.artists import Document
from genretui.core.errors import OptionError
from genretui.core.experiments import Experiment
from genretui.core.progress import OnProgress, ignore
from genretui.core.results import (
    Classification,
    Doubt,
    Evaluation,
    Explanation,
    Neighbourhood,
    Point,
    Reliability,
    ReviewItem,
    SimilarArtists,
)
from genretui.core.settings import Settings, calibrated_model, checked_model, checked_models
from genretui.engine.model import Dataset, Focus
from genretui.engine.top_terms import top_terms
from genretui.library.store import Library

if TYPE_CHECKING:
    from genretui.analysis.similar import SimilarFinder

KS = (1, 3, 5, 7, 9, 11, 15, 21)


class Analysis:
    """Slow to make when pages are new, and quick to ask. Later edits do not reach it."""

    def __init__(
        self,
        library: Library,
        settings: Settings | None = None,
        on_progress: OnProgress = ignore,
        cluster: str | None = None,
        *,
        lazy: bool = False,
    ) -> None:
        """With `lazy`, pages and counts are read only if a question needs them."""
        self.library, settings = library, settings or Settings()
        corpus = Corpus(library, Workers(cluster), on_progress)
        self._begin(corpus.refreshed(None if lazy else settings), settings)
        if not lazy:
            _ = self.snapshot.members  # An option that cannot be used fails now.

    def _begin(self, corpus: Corpus, settings: Settings) -> None:
        self._asked_settings, self.snapshot = settings, Snapshot(corpus, settings)
        self.settings, self.revision = self.snapshot.settings, corpus.revision
        self.finder = NeighbourFinder(self.snapshot)
        self._similar_finder: SimilarFinder | None = None
        self._runners: dict[str, ModelRunner] = {}

    def __repr__(self) -> str:
        return f"<Analysis of {len(self.snapshot.names):,} artists in {self.library.path}>"

    def refreshed(self) -> "Analysis":
        """Of the library as it is now. Counts are reused, so a new label costs little."""
        if self.library.revision == self.revision:
            return self
        newer, settings = copy(self), self._asked_settings
        newer._begin(self.snapshot.corpus.refreshed(settings), settings)
        return newer

    def variant(
        self, settings: Settings | None = None, documents: Sequence[Document] | None = None
    ) -> "Analysis":
        """Under other settings, or of edited `snapshot.documents`. It shares this one's counts."""
        other, corpus = copy(self), self.snapshot.corpus
        if documents is not None:
            corpus = corpus.with_documents(documents)
        other._begin(corpus, settings or self._asked_settings)
        return other

    def runner(self, model: str) -> ModelRunner:
        """It keeps what the model learns."""
        name = checked_model(model)
        if name not in self._runners:
            self._runners[name] = runner_for(name, self.snapshot)
        return self._runners[name]

    @property
    def dataset(self) -> Dataset:
        """The counts and labels that the models learn from."""
        return self.snapshot.dataset

    def evaluate(self, models: str | Iterable[str] = ()) -> Evaluation:
        """Cross-validate. By default, the three classic models and `auto`."""
        return evaluation.evaluate(self.snapshot, [*map(self.runner, checked_models(models))])

    def evaluate_on(self, test: Library, models: str | Iterable[str] = ()) -> Evaluation:
        """Learn from this library, and score the labelled artists of another."""
        return experiments.on_test_set(self, test, checked_models(models))

    def compare(
        self, models: str | Iterable[str] = (), repeats: int = 1, **lists: Iterable[Any]
    ) -> Experiment:
        """Evaluate every combination, as in `compare("nb", stem=[None, "porter"])`.

        A list is named after any setting, or is `labels`, `pages` or `origin`.
        """
        return experiments.compare(self, checked_models(models), lists, repeats)

    def neighbours(self, name: str, k: int = 7, among_all: bool = False) -> Neighbourhood:
        """The nearest labelled artists, or the nearest of all."""
        if k < 1:
            raise OptionError("k must be at least 1.")
        return self.finder.around(self.snapshot.row_of(name), k, among_all=among_all)

    def similar(self, name: str, k: int = 10) -> SimilarArtists:
        """The artists most like this one, labelled or not, with the reasons."""
        return next(self.similar_to_each([name], k))

    def similar_to_each(
        self, names: Iterable[str] | None = None, k: int = 10
    ) -> Iterator[SimilarArtists]:
        """By default, for every artist. For many, this is quicker than `similar` on each."""
        if k < 1:
            raise OptionError("k must be at least 1.")
        snapshot = self.snapshot
        rows = range(len(snapshot.names)) if names is None else snapshot.rows_of(names)
        return self._similar().around(rows, k)

    def _similar(self) -> "SimilarFinder":
        from genretui.analysis.similar import SimilarFinder  # It loads the built-in model.

        if self._similar_finder is None:
            self._similar_finder = SimilarFinder(self.snapshot)
        return self._similar_finder

    def classify(
        self,
        names: str | Iterable[str] | None = None,
        model: str = "auto",
        genres: Sequence[str] | None = None,
    ) -> list[Classification]:
        """By default, every artist with no genre. A labelled one is held out first.

        With `genres`, `auto` chooses among those, which need no labelled artist.
        """
        return self.runner(model).classify_rows(self.snapshot.rows_of(names), genres)

    def classify_texts(
        self,
        texts: Mapping[str, str],
        model: str = "auto",
        genres: Sequence[str] | None = None,
        stated: StatedByName | None = None,
    ) -> list[Classification]:
        """Texts from outside the library, by name."""
        return self.runner(model).classify_texts(texts, genres, stated)

    def reliability(
        self, model: str, threshold: float, genres: Sequence[str] | None = None
    ) -> Reliability:
        """How many cross-validated answers reach a confidence, and how many of those are right."""
        return self.runner(model).reliability(threshold, genres)

    def review_queue(self, count: int = 20, skip: Collection[str] = ()) -> list[ReviewItem]:
        """The unlabelled artists whose labels would teach `auto` the most, best first.

        Artists named in `skip` are passed over. Ask again after each label.
        """
        from genretui.analysis.auto.review import review_queue

        return review_queue(self.runner("auto"), count, skip)

    def explain(
        self,
        name: str,
        model: str = "auto",
        *,
        text: str | None = None,
        terms: str | Iterable[str] = (),
        all_terms: bool = False,
        against: str | None = None,
        stated: StatedByName | None = None,
    ) -> Explanation:
        """The answer that `classify` gives for an artist, or for a `text` under that name.

        The arithmetic spells out the heaviest terms, or `terms`, or all of them. kNN can also
        show its cosine `against` any one artist.
        """
        snapshot, words = self.snapshot, [terms] if isinstance(terms, str) else list(terms)
        focus = Focus(
            as_terms(words, snapshot.rewriter, snapshot.counted.terms) if words else (),
            None if all_terms else Focus.most,
            None if against is None else snapshot.queries([snapshot.row_of(against)]),
        )
        if text is not None:
            return self.runner(model).explain_text(name, text, focus, stated)
        return self.runner(model).explain_row(snapshot.row_of(name), focus)

    def telling_terms(self, how_many: int = 10) -> dict[str, tuple[str, ...]]:
        data = self.dataset
        best = zip(data.genres, top_terms(data, how_many), strict=True)
        return {genre: tuple(data.terms[term] for term in terms) for genre, terms in best}

    def doubts(self, model: str = "auto") -> list[Doubt]:
        """Artists whose label is probably wrong, the likeliest first."""
        return evaluation.doubts(self.runner(calibrated_model(model)))

    def accuracy_by_k(self, ks: Sequence[int] = KS) -> dict[int, float]:
        def accuracy(name: str) -> float:
            # A new runner is not kept, as it holds a score for each artist in each genre.
            runner = self._runners.get(name) or runner_for(checked_model(name), self.snapshot)
            return float(evaluation.correct(self.snapshot, runner.validate()).mean())

        usable = [k for k in ks if k < len(self.dataset.names)]
        # The greatest k goes first, as its search for neighbours serves the others.
        found = {k: accuracy(f"knn{k}") for k in sorted(usable, reverse=True)}
        return {k: found[k] for k in usable}

    def map(self) -> list[Point]:
        """Every artist that has text, in two dimensions. Labels play no part."""
        from genretui.engine.projection import project

        index = self._similar().index
        places = project(index.likeness.embeddings).tolist()
        documents = (self.snapshot.documents[row] for row in index.rows.tolist())
        return [
            Point(document.artist, next(iter(document.all_genres), None), x, y)
            for document, (x, y) in zip(documents, places, strict=True)
        ]
