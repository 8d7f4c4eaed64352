"""The arithmetic of one fold of kNN or naive Bayes, laid out so that a student can check theirs."""

from collections.abc import Iterable, Iterator

import numpy as np

from genretui.core.results import Working
from genretui.engine.bayes import NaiveBayes
from genretui.engine.knn import Knn, count_votes
from genretui.engine.model import Model, Queries, greatest, rounded

_TERMS = 15


def workings(model: Model, query: Queries) -> Iterator[Working]:
    if isinstance(model, Knn):
        yield from _knn(model, query)
    elif isinstance(model, NaiveBayes):
        yield from _bayes(model, query)


def _knn(model: Knn, query: Queries) -> Iterator[Working]:
    data, similarity = model.data, model.similarity
    genres = np.array(data.genres, dtype=object)
    nearest = similarity.nearest(query.counts, model.k)
    voted = nearest.similarities > 0
    voters = nearest.rows[voted]
    yield _table(
        "Voters",
        ("artist", [data.names[voter] for voter in voters.tolist()]),
        ("genre", genres[data.labels[voters]]),
        ("cosine", rounded(nearest.similarities[voted])),
    )
    [votes], [summed] = count_votes(nearest, data.labels, len(genres))
    yield _table(
        "Vote",
        ("genre", genres[votes > 0]),
        ("votes", votes[votes > 0].astype(int)),
        ("summed cosine", summed[votes > 0]),
    )
    heaviest = greatest(query.counts.data * similarity.query_idf[query.counts.indices], _TERMS)
    terms, tf = query.counts.indices[heaviest], query.counts.data[heaviest]
    [length] = similarity.lengths(query.counts)
    yield _table(
        f"Heaviest query terms: idf = ln({similarity.size} / df), query length {length:.6f}",
        ("term", [data.terms[term] for term in terms]),
        ("tf", tf),
        ("df", similarity.df[terms]),
        ("idf", rounded(similarity.query_idf[terms])),
        ("tf × idf", rounded(tf * similarity.query_idf[terms])),
    )


def _bayes(model: NaiveBayes, query: Queries) -> Iterator[Working]:
    data, fold = model.data, model.fold(query.counts.indices, query.counts.data)
    present = data.genre_sizes > 0
    genres = np.array(data.genres, dtype=object)[present]
    yield _table(
        f"Scores, in natural logarithms: |V| = {fold.vocabulary_size}, "
        f"and {fold.frequencies.sum()} of the artist's words are in V",
        ("genre", genres),
        ("prior", [f"{size}/{len(data.names)}" for size in data.genre_sizes[present]]),
        ("log prior", rounded(fold.log_priors[present])),
        ("words in genre", fold.genre_totals[present].astype(int)),
        ("log score", rounded(fold.log_scores[present])),
    )
    commonest = greatest(fold.frequencies, _TERMS)
    yield _table(
        "log P(word | genre), for the artist's most frequent words",
        ("word", [data.terms[word] for word in fold.words[commonest].tolist()]),
        ("tf", fold.frequencies[commonest]),
        *zip(genres, rounded(fold.log_likelihoods[commonest][:, present]).T, strict=True),
    )
    stop_words = [data.terms[word] for word in fold.stop_words.tolist()]
    lines = [" ".join(stop_words[at : at + 10]) for at in range(0, len(stop_words), 10)]
    yield _table(f"Stop words ({len(stop_words)})", ("most frequent first", lines))


def _table(title: str, *columns: tuple[str, Iterable[object]]) -> Working:
    cells = [np.array(column, dtype=object).tolist() for _, column in columns]
    return Working(title, tuple(name for name, _ in columns), tuple(zip(*cells, strict=True)))
