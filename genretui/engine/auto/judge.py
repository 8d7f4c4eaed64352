"""From the views of a document to its probabilities and its genres."""

import numpy as np

from genretui.engine.auto.blend import fit_blend, probabilities
from genretui.engine.auto.clues import Views, find_clues
from genretui.engine.model import Answers, Bools, Floats, choose_best, rounded

SMALL_GENRE_FAVOUR = 0.25


class Judge:
    """Learns from views of artists that the views had not seen."""

    def __init__(self, views: Views, truth: Bools, known: Bools, multi_label: bool) -> None:
        """`truth` holds the genres of the rows of `views`; `known`, those of all the teachers."""
        sizes = known.sum(axis=0)
        self._shares = (sizes + 1) / (len(known) + 2)
        # Nothing could tell the genre of its only artist, so that says nothing of the views.
        possible = sizes > truth
        fair = np.flatnonzero((truth & possible).any(axis=1))
        possible, truth = possible[fair], (truth & possible)[fair]
        clues = find_clues(views.rows(fair), self._shares)
        self._blend = fit_blend(clues, possible, truth, multi_label)
        self._multi_label = multi_label
        self._short = np.quantile(views.breadth, 0.1) if len(truth) else 0.0
        self._experience = len(known) ** 2 / (len(known) ** 2 + 6)
        if multi_label:
            self._thresholds = _thresholds(
                probabilities(self._blend.logits(clues), possible, True), truth
            )

    def answer(self, views: Views, possible: Bools) -> Answers:
        scores = probabilities(self._tempered_logits(views), possible, self._multi_label)
        if not self._multi_label:
            scores = _settle_close_calls(scores, self._shares)
            return Answers(scores, choose_best(scores))
        return Answers(scores, choose_best(scores) | (rounded(scores) > self._thresholds))

    def logits(self, views: Views) -> Floats:
        return self._blend.logits(find_clues(views, self._shares))

    def _tempered_logits(self, views: Views) -> Floats:
        """Less sure of a text shorter than most that it has seen, or after very few artists."""
        trust = self._experience * np.minimum(1, (views.breadth + 1) / (self._short + 1))
        unmoved = np.log(self._shares / (1 - self._shares) if self._multi_label else self._shares)
        logits: Floats = unmoved + trust * (self.logits(views) - unmoved)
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
    # A few phantom cases steady a figure that rests on few real ones.
    pooled = (hits.sum() + 8) / (claims.sum() + 10)
    thresholds: Floats = (pooled + (hits + 10 * pooled) / (claims + 10)) / 4
    return thresholds
