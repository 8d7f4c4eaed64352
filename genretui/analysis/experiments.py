"""Many evaluations of one library, and evaluations on artists that are set aside for testing.

Every run is a variant of one `Analysis`, so pages are read and counted once for them all.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, product
from typing import TYPE_CHECKING, Any

import numpy as np

from genretui.analysis import evaluation
from genretui.analysis.corpus import Corpus
from genretui.analysis.snapshot import Snapshot
from genretui.analysis.vocabulary import sorted_genres
from genretui.core.artists import Document
from genretui.core.errors import NotEnoughDataError, OptionError
from genretui.core.experiments import Experiment, Run, shown
from genretui.core.names import artist_key, genre_key
from genretui.core.options import checked_choice
from genretui.core.pages import Origin
from genretui.core.progress import Progress
from genretui.core.results import Comparison, Evaluation, ModelResult
from genretui.core.settings import Settings
from genretui.engine import folds
from genretui.engine.model import Answers
from genretui.library.store import Library

if TYPE_CHECKING:
    from genretui.analysis.analysis import Analysis

SAMPLING = ("pages", "origin", "labels")
"""What an experiment can vary besides the settings. `None` takes all that there is."""
_MOST_EVALUATIONS = 10_000


@dataclass(frozen=True)
class _Outcome:
    result: ModelResult
    right: dict[str, dict[str, bool]]
    """By protocol and artist. Paired tests may need a protocol besides the model's own."""


def compare(
    analysis: "Analysis", models: Sequence[str], lists: Mapping[str, Iterable[Any]], repeats: int
) -> Experiment:
    grid = _checked_grid(analysis.settings, lists)
    varied = tuple(name for name, values in grid.items() if len(values) > 1)
    cells = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    if not 1 <= repeats * len(cells) * len(models) <= _MOST_EVALUATIONS:
        raise OptionError(f"An experiment makes from 1 to {_MOST_EVALUATIONS:,} evaluations.")
    runs: list[Run] = []
    first_outcomes: list[_Outcome] = []
    for done, (values, cell) in enumerate(zip(cells, _with_pages(analysis, cells), strict=True)):
        analysis.snapshot.corpus.on_progress(Progress("Comparing settings", done, len(cells)))
        settings = analysis.settings.updated(values).for_repeats(repeats)
        words = [f"{name.replace('_', '-')}={shown(name, values[name])}" for name in varied]
        seeds = range(settings.seed, settings.seed + repeats)
        variants = (cell.variant(replace(settings, seed=seed)) for seed in seeds)
        try:
            by_seed = [_outcomes(each, models, values.get("labels")) for each in variants]
        except NotEnoughDataError as error:
            run = ", ".join(f"{name} {shown(name, value)}" for name, value in values.items())
            raise NotEnoughDataError(f"With {run}: {error}" if run else str(error)) from error
        for model, outcomes in zip(models, zip(*by_seed, strict=True), strict=True):
            results = tuple(outcome.result for outcome in outcomes)
            runs.append(Run(model, values, settings, results, " ".join([model, *words])))
        first_outcomes += by_seed[0]
    tests = _paired_tests([run.name for run in runs], first_outcomes)
    return Experiment(tuple(runs), tuple(tests), varied, len(analysis.snapshot.names))


def on_test_set(analysis: "Analysis", test: Library, models: Sequence[str]) -> Evaluation:
    """Learn from one library and score the labelled artists of another."""
    # The test's own frequencies must not decide which of its artists have terms.
    text, corpus = analysis.settings.text, analysis.snapshot.corpus
    settings = replace(analysis.settings, text=replace(text, min_df=1, stop_words=None))
    corpus = Corpus(test, corpus.workers, corpus.on_progress).refreshed(settings)
    theirs = Snapshot(corpus, settings)
    if not (rows := theirs.member_rows.tolist()):
        raise NotEnoughDataError("No artist in the test set has both a genre and text.")
    spelling = {genre_key(g): g for d in analysis.snapshot.documents for g in d.genres}
    documents = [
        replace(document, genres=tuple(spelling.get(genre_key(g), g) for g in document.genres))
        for document in (theirs.documents[row] for row in rows)
    ]
    # An artist in both would otherwise be predicted from its own label.
    tested = {artist_key(document.artist) for document in documents}
    others = [d for d in analysis.snapshot.documents if artist_key(d.artist) not in tested]
    in_both = len(analysis.snapshot.documents) - len(others)
    training = analysis.variant(documents=others) if in_both else analysis
    if in_both and len(training.snapshot.members.genres) < 2:
        raise NotEnoughDataError(
            f"The test set has {in_both:,} of the library's artists, which are never learnt from. "
            "The rest do not cover two genres."
        )
    answers = {model: training.runner(model).test_outside(theirs, rows) for model in models}
    results = [_scored(training, model, "test set", documents, answers[model]) for model in models]
    if in_both:
        note = f"Test artists that the library has too were not learnt from: {in_both:,}."
        results = [replace(result, notes=(*result.notes, note)) for result in results]
    commonest = max(results[0].per_genre, key=lambda score: score.artists)
    ours = training.snapshot
    learnt = {key for row in ours.member_of for key in ours.documents[row].page_keys}
    return Evaluation(
        results=tuple(results),
        comparisons=tuple(_paired_tests(models, list(map(_outcome, results)))),
        evaluated=len(documents),
        skipped=theirs.skipped,
        commonest_genre=commonest.genre,
        commonest_share=commonest.artists / len(documents),
        sharing=tuple(d.artist for d in documents if not learnt.isdisjoint(d.page_keys)),
        small_genres=evaluation.small_genres(training.dataset),
        settings=analysis.settings,
        fingerprint=training.snapshot.fingerprint,
        revision=analysis.revision,
        unreadable=theirs.unreadable,
    )


def _checked_grid(settings: Settings, lists: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    """Each option's values, once each. What needs the pages read again varies most slowly."""
    options = {option.name: option for option in settings.options()}
    grid = {}
    for name, given in lists.items():
        checked_choice(name, [*options, *SAMPLING], "option")
        values = (
            list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        )
        check = options[name].checked if name in options else lambda v, n=name: _sampling(n, v)
        grid[name] = list(dict.fromkeys(map(check, values)))
    slow = ("method", "pages", "origin", "word_ngrams")
    return dict(sorted(grid.items(), key=lambda item: item[0] not in slow))


def _sampling(name: str, value: Any) -> int | str | None:
    typed = str(value).strip().lower()
    if value is None or typed == "all":
        return None
    if name == "origin":
        return "+".join(checked_choice(part, list(Origin), "origin") for part in typed.split("+"))
    if not typed.isdecimal() or int(typed) < 1:
        raise OptionError(f"--{name}: “{value}” is neither a number above 0 nor “all”.")
    return int(typed)


def _with_pages(analysis: "Analysis", cells: list[dict[str, Any]]) -> Iterator["Analysis"]:
    """For each cell, the analysis of just its pages. Neighbouring cells share one."""
    chosen, subset, pages = (None, None), analysis, None
    for values in cells:
        if (wanted := (values.get("pages"), values.get("origin"))) != chosen:
            chosen, pages = wanted, pages or analysis.library.pages_by_artist()
            documents = analysis.snapshot.documents
            subset = analysis.variant(
                documents=[_some_pages(d, pages.get(d.artist, ()), *chosen) for d in documents]
            )
        yield subset


def _some_pages(
    document: Document, pages: Iterable[tuple[str, str]], most: int | None, origins: str | None
) -> Document:
    """With only the first `most` of its pages that have one of the origins."""
    keys = [
        key
        for key, origin in pages
        if key in document.page_keys and (not origins or origin in origins.split("+"))
    ]
    return replace(document, page_keys=tuple(sorted(keys[:most])))


def _outcomes(analysis: "Analysis", models: Sequence[str], labels: int | None) -> list[_Outcome]:
    if labels:
        return list(map(_outcome, _with_few_labels(analysis, models, labels)))
    runners = [analysis.runner(model) for model in models]
    evaluation.validate_all(runners)
    shared = evaluation.shared_fold_count(analysis.snapshot, runners)
    outcomes = []
    for runner in runners:
        counts = dict.fromkeys([runner.fold_count, runner.fold_count if shared is None else shared])
        results = [
            evaluation.result_of(analysis.snapshot, runner.name, runner.validate(count))
            for count in counts
        ]
        outcomes.append(_outcome(*results))
    return outcomes


def _with_few_labels(analysis: "Analysis", models: Sequence[str], most: int) -> list[ModelResult]:
    """Each genre keeps `most` labels, drawn by the seed. The other artists are the test."""
    snapshot, data = analysis.snapshot, analysis.dataset
    drawn: Counter[int] = Counter()
    tested = []
    for member in folds.shuffled(data.names, snapshot.settings.seed).tolist():
        drawn[data.labels[member]] += 1
        if drawn[data.labels[member]] > most:
            tested.append(int(snapshot.member_rows[member]))
    if not tested:
        raise NotEnoughDataError(f"No genre has more than {most} artists, so none is left to test.")
    tested.sort()
    documents = list(snapshot.documents)
    for row in tested:
        documents[row] = replace(documents[row], genres=())
    training, truth = analysis.variant(documents=documents), [snapshot.documents[r] for r in tested]
    answers = {model: training.runner(model).test_rows(tested) for model in models}
    return [_scored(training, name, "the other artists", truth, answers[name]) for name in models]


def _scored(
    training: "Analysis", model: str, protocol: str, documents: Sequence[Document], answers: Answers
) -> ModelResult:
    """A test may hold genres that were not learnt. They count, and are always missed."""
    learnt, settings = training.dataset.genres, training.settings
    genres = sorted_genres(chain(learnt, *(settings.learnt_genres(d.genres) for d in documents)))
    is_learnt = np.isin(genres, learnt)
    scores = np.zeros((len(documents), len(genres)))
    chosen = np.zeros(scores.shape, dtype=bool)
    scores[:, is_learnt], chosen[:, is_learnt] = answers.scores, answers.chosen
    widened = Answers(scores, chosen, answers.cautions)
    return evaluation.scored(model, protocol, documents, genres, widened, settings)


def _outcome(*results: ModelResult) -> _Outcome:
    right = {r.protocol: {p.artist: bool(p.correct) for p in r.predictions} for r in results}
    return _Outcome(results[0], right)


def _paired_tests(names: Sequence[str], outcomes: Sequence[_Outcome]) -> Iterator[Comparison]:
    """For each pair that has a protocol in common, on the artists that both were tested on."""
    for (first, one), (second, other) in combinations(zip(names, outcomes, strict=True), 2):
        if protocol := next((each for each in one.right if each in other.right), None):
            mine, theirs = one.right[protocol], other.right[protocol]
            both = np.array([(mine[a], theirs[a]) for a in mine if a in theirs], dtype=bool)
            if len(both):
                yield evaluation.paired_test(first, second, (both[:, 0], both[:, 1]), protocol)
