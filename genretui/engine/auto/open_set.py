"""The chance that any of the user's genres fits an artist."""

from collections.abc import Sequence

import numpy as np

from genretui.engine.auto.reading import Reading, TreeMap
from genretui.engine.model import Bools, Floats, Singles
from genretui.engine.probability import sigmoid

# How far a node is taken to be covered, before labelled artists are counted.
IN_ANOTHER_FAMILY = 0.5
"""It lies within one of the genres, but may deserve its own: Doom Metal, given Rock."""
SAME_FAMILY = 0.6
"""Bebop, given Swing."""
RELATED_FAMILY = 0.25
"""Punk, given Hard Rock."""
PSEUDO_LABELS = 2

# A logistic regression from the covered share to the chance, where half of the artists fit.
SLOPE, INTERCEPT = 1.1, 0.55
USUAL_FIT, PSEUDO_ARTISTS = 0.6, 10


class Coverage:
    """Which parts of the tree a list of genres covers, by their names and by their artists.

    This is learning from positive and unlabelled examples. A family is covered if its artists are
    labelled about as often as those of the families that the user is plainly labelling.
    """

    def __init__(
        self,
        reading: Reading,
        genres: Sequence[str],
        members: Bools,
        labelled: Bools,
        *,
        is_closed: bool,
    ) -> None:
        """`members` is rows x genres, and `labelled` may mark more rows, whose labels are hidden.

        With `is_closed`, the user has said that these are all the genres there are.
        """
        self._in_family = reading.tree_map.model.in_family.toarray()
        self._by_name = _named_cover(reading.tree_map, genres, is_closed)
        mains = self._main_families(reading)
        # A name that the tree cannot read stands for the families of most of its artists.
        members = members[:, [not reading.tree_map.read(genre) for genre in genres]]
        shares = (mains.T @ members) / np.maximum(members.sum(axis=0), 1)
        implied = np.clip(2 * shares.max(axis=1, initial=0) - 0.2, 0, 1)
        self._by_name = np.maximum(self._by_name, self._in_family @ implied, dtype=np.float32)
        self._labelled, others = mains[labelled].sum(axis=0), mains[~labelled].sum(axis=0)
        # With few unlabelled artists, take the next ones to be like the labelled ones.
        others += PSEUDO_ARTISTS * self._labelled / max(self._labelled.sum(), 1)
        rate = self._labelled @ self._labelled / max(self._labelled @ others, 1e-9)
        self._expected = np.maximum(rate * others, self._labelled)
        unlabelled = self._log_odds(reading)[~labelled & reading.applies]
        # Where few fit, a lower prior would leave most of the user's own artists short of a tag.
        self._shift = max(float(_prior_log_odds(unlabelled)), 0)

    def fit(self, reading: Reading) -> Floats:
        """For each artist that has no label."""
        return sigmoid(self._log_odds(reading) + self._shift)

    def fit_of_labelled(self, reading: Reading) -> Floats:
        """For labelled artists, by the other labelled artists."""
        others = np.maximum(self._labelled - self._main_families(reading), 0)
        counted = others / (others + PSEUDO_LABELS / 2)
        uncovered = reading.mass(self._in_family * (1 - self._by_name)[:, None])
        covered = 1 - (uncovered * (1 - counted)).sum(axis=1)
        return sigmoid(_calibrated(covered) + _logit(0.9))

    def _log_odds(self, reading: Reading) -> Floats:
        found, expected = self._in_family @ self._labelled, self._in_family @ self._expected
        # A few labelled artists will seem to be of another family, so a low rate counts for less.
        counted = found**2 / np.maximum(expected, 1e-9)
        cover = (counted + PSEUDO_LABELS * self._by_name) / (expected + PSEUDO_LABELS)
        cover = np.where(self._by_name == 1, 1, cover).astype(np.float32)
        return _calibrated(reading.mass(cover[:, None])[:, 0])

    def _main_families(self, reading: Reading) -> Floats:
        """Rows x families. A row sums to 1, nearly all of it in its greatest share."""
        sharp = reading.mass(self._in_family).astype(np.float64) ** 3
        mains: Floats = sharp / (sharp.sum(axis=1, keepdims=True) + 1e-12)
        return mains * reading.applies[:, None]


def at_own_prior(fits: Floats) -> Floats:
    """A library's chances of fitting, under the low prior that `Coverage.fit` does not apply.

    They are for estimating precision. Past the bound, they were far too low on development sets.
    """
    shift = np.clip(_prior_log_odds(_logit(fits)), -2, 0)
    return np.where(fits < 1, sigmoid(_logit(fits) + shift), 1.0)


def _named_cover(tree_map: TreeMap, genres: Sequence[str], is_closed: bool) -> Singles:
    in_family = tree_map.model.in_family.toarray()
    within = np.isfinite(tree_map.depths(genres))
    own_family = in_family @ (tree_map.nodes(genres) @ in_family).T > 0
    # A genre that the user added above some of the tree's has no family, and holds all below it.
    own_family |= within & ~own_family.any(axis=0)
    cover = np.select(
        [within & (own_family | is_closed), own_family, within],
        [1, SAME_FAMILY, IN_ANOTHER_FAMILY],
        RELATED_FAMILY * np.isfinite(tree_map.distances(genres)),
    )
    return np.asarray(cover.max(axis=1, initial=0), dtype=np.float32)


def _logit(chance: Floats | float) -> Floats:
    clipped = np.clip(chance, 1e-3, 1 - 1e-3, dtype=np.float64)
    return np.asarray(np.log(clipped / (1 - clipped)))


def _calibrated(covered: Floats | Singles) -> Floats:
    return SLOPE * _logit(covered.astype(np.float64)) + INTERCEPT


def _prior_log_odds(log_odds: Floats) -> Floats:
    """Of fitting, among these artists, by expectation maximisation (Saerens and others, 2002)."""
    shift = _logit(USUAL_FIT)
    for _ in range(20):
        fitting = sigmoid(log_odds + shift).sum() + USUAL_FIT * PSEUDO_ARTISTS
        shift = _logit(fitting / (len(log_odds) + PSEUDO_ARTISTS))
    return shift
