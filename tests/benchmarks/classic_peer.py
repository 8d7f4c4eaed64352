"""scikit-learn's ways to the classic models: `shortcut FILE` or `refit FILE FOLDS`."""

import gzip
import json
import sys
import time

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import NearestNeighbors


def shortcut(counts, labels):
    """Inexact: one idf for every fold, and ten folds for naive Bayes."""
    vectors = TfidfTransformer().fit_transform(counts)
    voters = labels[NearestNeighbors(n_neighbors=7, metric="cosine").fit(vectors).kneighbors()[1]]
    knn7 = np.array([np.bincount(row).argmax() for row in voters])
    bayes = cross_val_predict(MultinomialNB(), counts, labels, cv=10)
    print([float((predicted == labels).mean()) for predicted in (voters[:, 0], knn7, bayes)])


def refit(counts, labels, sample):
    """Prints the seconds that all N folds would take, from a sample. Text is counted only once."""
    start = time.perf_counter()
    for held_out in np.linspace(0, len(labels) - 1, sample, dtype=int):
        others, query = np.arange(len(labels)) != held_out, counts[[held_out]]
        training, tfidf = counts[others], TfidfTransformer()
        index = NearestNeighbors(n_neighbors=7, metric="cosine").fit(tfidf.fit_transform(training))
        index.kneighbors(tfidf.transform(query))
        MultinomialNB().fit(training, labels[others]).predict(query)
    print((time.perf_counter() - start) * len(labels) / sample)


if __name__ == "__main__":
    way, path, *sample = sys.argv[1:]
    with (gzip.open if path.endswith(".gz") else open)(path, "rb") as lines:
        rows = [json.loads(line) for line in lines]
    counts = CountVectorizer().fit_transform(row["content"] for row in rows)
    labels = np.unique([row["genres"][0] for row in rows], return_inverse=True)[1]
    {"shortcut": shortcut, "refit": refit}[way](counts, labels, *map(int, sample))
