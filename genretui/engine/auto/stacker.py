"""The second level of stacking: a logistic regression on the base models' out-of-fold scores.

A genre's logit is w·features + b. All genres share w, so a small genre borrows from the large ones.
"""

from dataclasses import dataclass

import numpy as np

from genretui.engine.model import Answers, Bools, Floats, Ints, choose_best, rounded
from genretui.engine.probability import sigmoid, softmax

TYPICAL_SHARE = 0.1
TYPICAL_BREADTH = 20


@dataclass(frozen=True)
class BaseScores:
    """What each base model makes of some documents, as rows x genres."""

    words: Floats
    topics: Floats
    centroid: Floats
    likelihood: Floats
    name_rate: Floats
    name_parts: Floats
    breadth: Floats
    """Rows x 1: the sum of a unit vector's entries, about the root of its number of terms."""
    shared_length: Floats
    """Rows x 1: the length of the part of that vector which `words` could use."""

    def rows(self, wanted: Ints) -> "BaseScores":
        return BaseScores(**{name: scores[wanted] for name, scores in vars(self).items()})


@dataclass(frozen=True)
class MetaFeatures:
    values: Floats
    """Rows x genres x features."""
    prior_mean: Floats
    """The weight of each feature before any label is seen. A small library keeps close to it."""
    prior_sd: Floats
    """How far a weight is expected to stray from that: a standard deviation."""


def meta_features(base_scores: BaseScores, shares: Floats) -> MetaFeatures:
    """`shares` holds the share of the artists that each genre has."""
    words = (base_scores.words - shares) / np.maximum(base_scores.shared_length, 0.2)
    topics = base_scores.topics - shares
    # Products with these two let a score count for more with a rare genre, or with a long text.
    commonness = np.log(shares / TYPICAL_SHARE)
    length = np.log(base_scores.breadth / TYPICAL_BREADTH + 0.1)
    table = (
        # feature, prior mean, prior standard deviation
        (words, 1.0, 1.5),
        (np.arcsinh(1 + words / shares), 0.4, 0.3),
        (words * commonness, 0.0, 0.6),
        (topics, 0.5, 1.5),
        (np.arcsinh(1 + topics / shares), 0.4, 0.3),
        (topics * commonness, 0.3, 0.6),
        (topics * length, 0.5, 1.5),
        (base_scores.centroid, 4.0, 3.0),
        (base_scores.centroid * length, -1.0, 3.0),
        (base_scores.likelihood, 0.6, 0.6),
        (base_scores.name_rate, 0.15, 0.3),
        (np.arcsinh(base_scores.name_rate), 0.2, 0.3),
        (base_scores.name_rate * commonness, -0.05, 0.15),
        (base_scores.name_rate * length, 0.2, 0.3),
        (base_scores.name_parts, 0.35, 0.3),
        (commonness, 0.9, 0.3),
        # The last two are the same for all of a row's genres, and matter only with several labels.
        (length, 0.0, 0.3),
        (np.ones(1), -3.3, 1.0),
    )
    values, prior_mean, prior_sd = zip(*table, strict=True)
    return MetaFeatures(
        np.stack(np.broadcast_arrays(*values), axis=2), np.array(prior_mean), np.array(prior_sd)
    )


BIAS_SD = 0.6
MAX_STEPS = 30
SETTLED = 0.02
"""Twice the fall in the summed loss that is no longer worth a step."""
IMPOSSIBLE = -1e4
"""A logit whose probability is exactly 0."""


@dataclass(frozen=True)
class MetaModel:
    weights: Floats
    biases: Floats

    def logits(self, meta: MetaFeatures) -> Floats:
        rows, genres, count = meta.values.shape
        return (meta.values.reshape(-1, count) @ self.weights).reshape(rows, genres) + self.biases


def probabilities(logits: Floats, possible: Bools, multi_label: bool) -> Floats:
    return (sigmoid if multi_label else softmax)(np.where(possible, logits, IMPOSSIBLE))


def fit_meta_model(
    meta: MetaFeatures, possible: Bools, truth: Bools, multi_label: bool
) -> MetaModel:
    """The most probable w and b under Gaussian priors, by Newton's method."""
    _, genres, count = meta.values.shape
    prior_mean = np.concatenate([meta.prior_mean, np.zeros(genres)])
    precision = np.concatenate([meta.prior_sd, np.full(genres, BIAS_SD)]) ** -2

    def attempt(values: Floats) -> tuple[MetaModel, Floats, float]:
        model = MetaModel(values[:count], values[count:])
        p = probabilities(model.logits(meta), possible, multi_label)
        of_truth = np.where(truth, p, 1 - p) if multi_label else p[truth]
        loss = -np.log(of_truth + 1e-300).sum() + precision @ np.square(values - prior_mean) / 2
        return model, p, loss

    values = prior_mean
    model, p, loss = attempt(values)
    for _ in range(MAX_STEPS):
        gradient, hessian = _derivatives(meta.values, p, truth, multi_label)
        gradient += precision * (values - prior_mean)
        step = np.linalg.solve(hessian + np.diag(precision), gradient)
        if gradient @ step < SETTLED:
            break
        while (tried := attempt(values - step))[2] > loss:
            step /= 2
        values = values - step
        model, p, loss = tried
    return model


def _derivatives(meta: Floats, p: Floats, truth: Bools, multi_label: bool) -> tuple[Floats, Floats]:
    """The gradient and Hessian of the negative log-likelihood, by w and then b."""
    flat = meta.reshape(-1, meta.shape[2])
    errors = p - truth
    spread = p * (1 - p) if multi_label else p
    weighted = meta * spread[:, :, None]
    crossed = weighted.sum(axis=0)
    hessian = np.block(
        [[flat.T @ weighted.reshape(flat.shape), crossed.T], [crossed, np.diag(spread.sum(axis=0))]]
    )
    if not multi_label:
        expected = np.hstack([weighted.sum(axis=1), p])
        hessian -= expected.T @ expected
    return np.concatenate([errors.ravel() @ flat, errors.sum(axis=0)]), hessian


SMALL_GENRE_FAVOUR = 0.25


class Stacker:
    """Learns from the scores of artists that the base models had not seen."""

    def __init__(
        self, base_scores: BaseScores, truth: Bools, known: Bools, multi_label: bool
    ) -> None:
        """`truth` holds the genres of the scored rows; `known`, those of all training rows."""
        sizes = known.sum(axis=0)
        self._shares = (sizes + 1) / (len(known) + 2)
        # Nothing could tell the genre of its only artist, so that says nothing of the models.
        possible = sizes > truth
        fair = np.flatnonzero((truth & possible).any(axis=1))
        possible, truth = possible[fair], (truth & possible)[fair]
        meta = meta_features(base_scores.rows(fair), self._shares)
        self._model = fit_meta_model(meta, possible, truth, multi_label)
        self._multi_label = multi_label
        self._short = np.quantile(base_scores.breadth, 0.1) if len(truth) else 0.0
        self._experience = len(known) ** 2 / (len(known) ** 2 + 6)
        if multi_label:
            self._thresholds = _thresholds(
                probabilities(self._model.logits(meta), possible, True), truth
            )

    def answer(self, base_scores: BaseScores, possible: Bools) -> Answers:
        scores = probabilities(self._tempered_logits(base_scores), possible, self._multi_label)
        if not self._multi_label:
            scores = _settle_close_calls(scores, self._shares)
            return Answers(scores, choose_best(scores))
        return Answers(scores, choose_best(scores) | (rounded(scores) > self._thresholds))

    def logits(self, base_scores: BaseScores) -> Floats:
        return self._model.logits(meta_features(base_scores, self._shares))

    def _tempered_logits(self, base_scores: BaseScores) -> Floats:
        """Less sure of a text shorter than most that it has seen, or after very few artists."""
        trust = self._experience * np.minimum(1, (base_scores.breadth + 1) / (self._short + 1))
        unmoved = np.log(self._shares / (1 - self._shares) if self._multi_label else self._shares)
        logits: Floats = unmoved + trust * (self.logits(base_scores) - unmoved)
        return logits


def _settle_close_calls(scores: Floats, shares: Floats) -> Floats:
    """Give a close call to the smaller genre, which serves macro-F1 at next to no cost in accuracy.

    Only the winner and the genres that it overtakes change, and they keep their total.
    """
    favoured = scores * shares**-SMALL_GENRE_FAVOUR
    close = scores >= scores[choose_best(favoured)][:, None]
    scale = (scores * close).sum(axis=1) / (favoured * close).sum(axis=1)
    return np.where(close, favoured * scale[:, None], scores)


def _thresholds(scores: Floats, truth: Bools) -> Floats:
    """Calibrated scores give their best F1 at a threshold of half that F1.

    Each genre takes the mean of its own F1 and the pooled F1, to serve macro and micro alike.
    """
    chosen = scores > 1 / 3
    hits, claims = 2 * (chosen & truth).sum(axis=0), chosen.sum(axis=0) + truth.sum(axis=0)
    # A few pseudo-counts steady a figure that rests on few real ones.
    pooled = (hits.sum() + 8) / (claims.sum() + 10)
    thresholds: Floats = (pooled + (hits + 10 * pooled) / (claims + 10)) / 4
    return thresholds
