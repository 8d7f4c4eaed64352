"""What is known of a list of genres before any label: from the built-in model, from stated genres
and from the library's own texts.
"""

from collections.abc import Sequence

import numpy as np

from genretui.engine.auto.base_models import Centroids, TopicRidge, WordLikelihood
from genretui.engine.auto.features import Features, Vectors
from genretui.engine.auto.reading import Reading
from genretui.engine.auto.stacker import Inputs, first_logits
from genretui.engine.model import Bools, Floats, Singles

FLOOR = 1e-3
KINSHIP = 0.4
"""What is left of a genre's claim on another for each step between them."""
SHARPNESS = 2
SELF_TRAINING_PENALTY = 1.0


class Prior:
    """The stacker's inputs that need no label.

    The genres compete: a node goes to the narrowest that holds it. The list of genres comes from
    labels, though, so only the `listed` ones may affect another. Each of the rest is scored as if
    it were the only one added to the list.
    """

    def __init__(
        self,
        features: Features,
        reading: Reading,
        genres: Sequence[str],
        listed: Bools,
        mentions: Inputs,
    ) -> None:
        self._genres, tree_map = genres, reading.tree_map
        depths = tree_map.depths(genres)
        self.readable: Bools = np.isfinite(depths).sum(axis=0) > 0
        self._listed = listed & self.readable
        least = depths[:, self._listed].min(axis=1, keepdims=True, initial=1e9)
        self._within = np.isfinite(depths).astype(np.float32)
        self._exact = (depths == 0).astype(np.float32)
        self._narrowest = self._divided((depths <= least).astype(np.float32))
        # A node within none of the genres counts for those near it, at half its weight.
        kin = self._divided(KINSHIP ** tree_map.distances(genres)) * (least == 1e9)
        self._nearest = self._narrowest + kin / 2
        self._base_rate = np.log(tree_map.base_rates @ self._narrowest + FLOOR)[None]

        # Self-training: what the built-in model makes of the library's texts teaches the base
        # models, which thereby learn this library's own words for each genre.
        direct, library = self._direct(reading), features.library
        logits = SHARPNESS * first_logits(direct | mentions)
        top = logits[:, self._listed].max(axis=1, keepdims=True, initial=-30)
        guessed = self._divided(np.exp(np.minimum(logits - top, 30)) * self.readable)
        guessed = np.asarray(guessed * reading.applies[:, None], dtype=np.float32)
        sure = (guessed > 0.5).astype(np.float32)
        self._count = int(reading.applies.sum())
        self._means = guessed.sum(axis=0) / max(self._count, 1)
        even = 1 / max(self._listed.sum(), 1)
        self.shares: Floats = (self._count * self._means + 10 * even) / (self._count + 10)
        """The part of the library that each genre seems to have."""
        self._topics = TopicRidge(features, guessed, reading.applies, SELF_TRAINING_PENALTY)
        self._centroids = Centroids(library.topics, guessed)
        self._likelihood = WordLikelihood(features, sure)
        smoothed = self._topics.score(library.kernel)
        smoothed[reading.applies] = self._topics.left_out(np.flatnonzero(reading.applies))
        self.library = self._joined(
            direct | mentions,
            smoothed,
            self._centroids.score(library.topics, guessed),
            self._likelihood.score(library, sure),
        )

    def inputs(self, vectors: Vectors, reading: Reading, mentions: Inputs) -> Inputs:
        """For texts from outside the library."""
        return self._joined(
            self._direct(reading) | mentions,
            self._topics.score(vectors.kernel),
            self._centroids.score(vectors.topics),
            self._likelihood.score(vectors),
        )

    def _direct(self, reading: Reading) -> Inputs:
        mentions = reading.guesses.mentions
        stated = reading.stated_shares(self._genres, self._narrowest)
        return {
            "narrowest": np.log(reading.mass(self._narrowest) + FLOOR),
            "nearest": np.log(reading.mass(self._nearest) + FLOOR),
            "within": np.log(reading.mass(self._within) + FLOOR),
            "exact": np.log(reading.mass(self._exact) + FLOOR),
            "base rate": self._base_rate,
            "style mentions": np.sqrt(self._divided(mentions.total @ self._narrowest + 0.02)),
            "best mention": mentions.best @ self._exact,
            "stated": np.sqrt(stated),
        }

    def _joined(
        self, direct: Inputs, topics: Floats, centroid: Floats, likelihood: Floats
    ) -> Inputs:
        # A handful of texts teaches nothing, and the first guess then stands in.
        weight = self._count / (self._count + 10)
        inputs = {
            "guessed topics": np.arcsinh(1 + (topics - self._means) / (self._means + FLOOR)),
            "guessed centroid": centroid,
            "guessed likelihood": likelihood,
            "guessed share": np.log(self.shares + 0.01)[None],
        }
        inputs = {name: (weight * values).astype(np.float32) for name, values in inputs.items()}
        return direct | inputs | {"first guess": (1 - weight) * first_logits(direct)}

    def _divided(self, claims: Singles) -> Singles:
        """Each row shared between the genres, in proportion to their claims."""
        totals = claims[:, self._listed].sum(axis=1, keepdims=True) + claims * ~self._listed
        shares: Singles = claims / np.maximum(totals, np.float32(1e-30))
        return shares
