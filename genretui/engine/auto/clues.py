"""Turns the views' scores into the clues that the blend weighs."""

from dataclasses import dataclass

import numpy as np

from genretui.engine.model import Floats, Ints

TYPICAL_SHARE = 0.1
TYPICAL_BREADTH = 20


@dataclass(frozen=True)
class Views:
    """What each view makes of some documents, as rows x genres."""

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

    def rows(self, wanted: Ints) -> "Views":
        return Views(**{name: scores[wanted] for name, scores in vars(self).items()})


@dataclass(frozen=True)
class Clues:
    values: Floats
    """Rows x genres x clues."""
    usual: Floats
    """The weight of each clue before any label is seen. A small library keeps close to it."""
    leeway: Floats
    """How far a weight is expected to stray from that: a standard deviation."""


def find_clues(views: Views, shares: Floats) -> Clues:
    """`shares` holds the share of the artists that each genre has."""
    words = (views.words - shares) / np.maximum(views.shared_length, 0.2)
    topics = views.topics - shares
    # Products with these two let a view count for more with a rare genre, or with a long text.
    commonness = np.log(shares / TYPICAL_SHARE)
    length = np.log(views.breadth / TYPICAL_BREADTH + 0.1)
    table = (
        # clue, usual weight, leeway
        (words, 1.0, 1.5),
        (np.arcsinh(1 + words / shares), 0.4, 0.3),
        (words * commonness, 0.0, 0.6),
        (topics, 0.5, 1.5),
        (np.arcsinh(1 + topics / shares), 0.4, 0.3),
        (topics * commonness, 0.3, 0.6),
        (topics * length, 0.5, 1.5),
        (views.centroid, 4.0, 3.0),
        (views.centroid * length, -1.0, 3.0),
        (views.likelihood, 0.6, 0.6),
        (views.name_rate, 0.15, 0.3),
        (np.arcsinh(views.name_rate), 0.2, 0.3),
        (views.name_rate * commonness, -0.05, 0.15),
        (views.name_rate * length, 0.2, 0.3),
        (views.name_parts, 0.35, 0.3),
        (commonness, 0.9, 0.3),
        # The last two are the same for all of a row's genres, and matter only with several labels.
        (length, 0.0, 0.3),
        (np.ones(1), -3.3, 1.0),
    )
    values, usual, leeway = zip(*table, strict=True)
    return Clues(np.stack(np.broadcast_arrays(*values), axis=2), np.array(usual), np.array(leeway))
