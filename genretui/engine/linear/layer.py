"""A trained linear model: all that is needed to classify, and all that a model file holds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from genretui.core.results import Arithmetic, Working
from genretui.core.settings import Settings
from genretui.engine.features import unit_vectors, with_values
from genretui.engine.model import (
    Answers,
    Bools,
    Floats,
    Focus,
    Predictor,
    Queries,
    choose_best,
    rounded,
)
from genretui.engine.probability import sigmoid, softmax


def input_vectors(counts: csr_array, idf: Floats, settings: Settings) -> csr_array:
    """Tf-idf at unit length, or raw counts. A term that training never saw is 0 in both."""
    if settings.training.inputs == "counts":
        return with_values(counts, counts.data * np.sign(idf[counts.indices]))
    return unit_vectors(counts, idf)


@dataclass(frozen=True)
class Layer(Predictor):
    model: str
    settings: Settings
    terms: Sequence[str]
    genres: Sequence[str]
    idf: Floats
    weight: Floats
    """Genres x terms, as in `torch.nn.Linear`."""
    bias: Floats
    """Minus infinity for a genre that had no artist."""

    @property
    def known_terms(self) -> Bools:
        return self.idf > 0

    def inputs(self, counts: csr_array) -> csr_array:
        """x, for each row. Stored entries match those of `counts`."""
        return input_vectors(counts, self.idf, self.settings)

    def predict(self, queries: Queries) -> Answers:
        z = self._z(queries)
        scores = sigmoid(z) if self._independent else softmax(z)
        chosen = choose_best(z)
        if self.settings.multi_label:
            # A distribution gives equal shares to an artist's genres, however many they are.
            bar = 0.5 if self._independent else scores.max(axis=1, keepdims=True) / 3
            chosen |= rounded(scores) > np.round(bar, 9)
        return Answers(scores, chosen)

    def evidence(self, query: Queries, genre: int) -> Floats:
        x = self.inputs(query.counts)
        weight = self.weight[:, x.indices]
        pushes: Floats = x.data * (weight[genre] - weight[np.isfinite(self.bias)].mean(axis=0))
        return pushes

    def arithmetic(self, query: Queries, focus: Focus) -> Arithmetic:
        present = np.flatnonzero(np.isfinite(self.bias)).tolist()
        frequencies, x = query.frequencies(self.terms), self.inputs(query.counts)
        terms = [self.terms[column] for column in x.indices.tolist()]
        inputs, addends = dict(zip(terms, x.data.tolist(), strict=True)), self.weight[:, x.indices]
        addends = addends * x.data

        def by_genre(values: Floats) -> dict[str, float]:
            return {self.genres[genre]: float(values[genre]) or 0.0 for genre in present}

        def spelt_out(term: str) -> Arithmetic:
            column, value = self.column_of(term), inputs.get(term, 0.0)
            weights = np.zeros(len(self.genres)) if column is None else self.weight[:, column]
            return {
                "term": term,
                "tf": frequencies.get(term, 0),
                "idf": 0.0 if column is None else float(self.idf[column]),
                "x": value,
                "weights": by_genre(weights),
                "addends": by_genre(weights * value),
            }

        shown = focus.pick(dict(zip(terms, np.ptp(addends[present], axis=0), strict=True)))
        rest = ~np.isin(terms, shown)
        damped = (1 + np.log(query.counts.data)) * self.idf[x.indices]
        [z], [scores] = self._z(query), rounded(self.predict(query).scores)
        return {
            "activation": "sigmoid" if self._independent else "softmax",
            "inputs": self.settings.training.inputs or "tfidf",
            "length": math.hypot(*damped),
            "genres": [
                {
                    "genre": self.genres[genre],
                    "wx": float(z[genre] - self.bias[genre]),
                    "bias": float(self.bias[genre]),
                    "z": float(z[genre]),
                    "probability": float(scores[genre]),
                }
                for genre in present
            ],
            "terms": list(map(spelt_out, shown)),
            "other_terms": {
                "count": int(rest.sum()),
                "addends": by_genre(addends[:, rest].sum(axis=1)),
            },
        }

    def workings(self, arithmetic: Arithmetic) -> Iterator[Working]:
        terms, rest = arithmetic["terms"], arithmetic["other_terms"]
        step = "1 / (1 + exp(-z))" if self._independent else "exp(z) / Σ exp(z)"
        yield Working.of(
            f"z = Wx + b, and probability = {step}",
            arithmetic["genres"],
            "genre",
            wx="Wx",
            bias="b",
            z="z",
            probability="probability",
        )
        formula, columns = "tf", ["term", "tf", "x"]
        if arithmetic["inputs"] == "tfidf":
            formula = f"(1 + ln tf) × idf / {arithmetic['length']:.6f}"
            columns.insert(2, "idf")
        title = f"x = {formula}, and each genre's weight in W"
        yield Working.by_genre(title, terms, "weights", *columns)
        others = [rest | {"term": f"({rest['count']} others)"}] if rest["count"] else []
        yield Working.by_genre("The sum Wx: weight × x", terms + others, "addends", "term")

    @property
    def _independent(self) -> bool:
        return self.model == "sigmoid" or (self.settings.multi_label and self.model == "perceptron")

    def _z(self, queries: Queries) -> Floats:
        z: Floats = self.inputs(queries.counts) @ self.weight.T + self.bias
        return z
