"""A linear model of low rank, from a text's words and genre names to the genres of the tree.

    vector = words · word_embeddings + mentions · mention_embeddings
    shares = softmax(vector · genre_embeddings + biases + signals(mentions) · signal_weights)

A genre's share is the part of the artist's labels that it is expected to make up. Logistic
regressions, fitted on artists that training never saw, turn sums of shares into chances.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from genretui.core.groups import groups_past
from genretui.engine.builtin.features import Mentions, mention_contexts, word_vectors
from genretui.engine.builtin.scanning import LONGEST_TEXT, Scan, Scanner
from genretui.engine.builtin.scope import Scope
from genretui.engine.model import Bools, Floats, Ints, Singles, greatest
from genretui.engine.probability import sigmoid
from genretui.genres.tree import GenreTree

STYLES = 3
_LEAST_STYLE_CHANCE = 0.25  # For a second or third style.
_GROUP_CHARACTERS = 1_000_000
_GROUP_ROWS = 1000

Arrays = Mapping[str, NDArray[Any]]


class BuiltinModel:
    def __init__(self, arrays: Arrays) -> None:
        """`arrays` are as the training script saves them."""
        self.arrays = arrays
        self.vocabulary, self.phrases, self.genres, self.families = (
            arrays[name].tobytes().decode().split("\n")
            for name in ("vocabulary", "phrases", "genres", "families")
        )
        self.above = csr_array(
            (np.ones(arrays["above"].shape[1], np.float32), tuple(arrays["above"]))
        )
        """Genres x genres: marks each genre's ancestors and itself."""
        marks = arrays["family_of"][:, None] == np.arange(len(self.families))
        self.in_family = csr_array(marks.astype(np.float32))
        """Genres x families."""

    def read(self, texts: Iterable[str]) -> "Guesses":
        """Each text's row depends on that text alone."""
        cut = (text[:LONGEST_TEXT] for text in texts)
        groups = groups_past(_GROUP_CHARACTERS, cut, len)
        return Guesses.stacked([self._read(group) for group in groups] or [self._read([])])

    def terms(
        self, text: str, genre: str, tree: GenreTree, count: int = 10
    ) -> list[tuple[str, float]]:
        """The words and genre names that most raise the log odds of a genre, with how far."""
        guesses = self.read([text])
        [(_, shares)] = guesses.shares()
        inside = self._within(genre, tree)
        own, others = shares[0] * inside, shares[0] * ~inside
        if not own.any():
            return []
        # The gradient of the genre's log odds with respect to the scores.
        slope = own / own.sum() - others / max(others.sum(), 1e-9)
        direction = self.arrays["genre_embeddings"] @ slope
        words = word_vectors(self._scanner.scan([text]), self.arrays["idf"])
        pushes = words.data * (self._word_embeddings(words.indices) @ direction)
        push_of = dict(
            zip([self.vocabulary[n] for n in words.indices], pushes.tolist(), strict=True)
        )

        mentions = guesses.mentions
        named = mentions.vectors(self.above).toarray()[0] * (
            self.arrays["mention_embeddings"] @ direction
        )
        named += mentions.best.sign().toarray()[0] * self.direct_scores(mentions)[0] * slope
        for column in mentions.best.indices:
            name = self.genres[column].lower()
            parts = name.replace("-", " ").split()
            push_of[name] = float(named[column]) + sum(push_of.pop(part, 0) for part in parts)
        found, weights = list(push_of), np.array(list(push_of.values()))
        return [(found[at], float(weights[at])) for at in greatest(weights, count)]

    def direct_scores(self, mentions: Mentions) -> Singles:
        signals = zip(
            self.arrays["signal_weights"], mentions.signals(self.above, self.in_family), strict=True
        )
        scores: Singles = reduce(add, (weight * signal for weight, signal in signals)).toarray()
        return scores

    @cached_property
    def _scanner(self) -> Scanner:
        return Scanner(self.vocabulary, self.phrases)

    @cached_property
    def _scope(self) -> Scope:
        return Scope(self.vocabulary)

    def _within(self, name: str, tree: GenreTree) -> Bools:
        """Marks the model's genres that lie within a name."""
        above = [tree.ancestors(genre) for genre in self.genres]
        known = set().union(*above)
        # A genre that a user added to the tree is judged as the nearest one above it.
        wanted = {
            next((each for each in tree.ancestors(genre) if each in known), None)
            for genre in tree.read(name)
        }
        return np.array([not wanted.isdisjoint(own) for own in above])

    def _word_embeddings(self, words: NDArray[np.integer]) -> Singles:
        scales = self.arrays["word_scales"][words, None]
        embeddings: Singles = self.arrays["word_embeddings"][words] * scales
        return embeddings

    def _read(self, texts: Sequence[str]) -> "Guesses":
        scan = self._scanner.scan(texts)
        first, last, phrases = self._scanner.find_phrases(scan)
        mentions = self._mentions(scan, first, last, phrases)
        words = word_vectors(scan, self.arrays["idf"])
        used = np.flatnonzero(np.bincount(words.indices))
        vectors = words[:, used] @ self._word_embeddings(used)
        vectors += mentions.vectors(self.above) @ self.arrays["mention_embeddings"]
        styles_named = np.bincount(
            scan.rows[first[self._is_sure_sign(scan, first, last)]], minlength=len(texts)
        )
        applies = self._scope.applies(scan, styles_named)
        return Guesses(self, vectors, mentions, scan.lengths, applies)

    def _is_sure_sign(self, scan: Scan, first: Ints, last: Ints) -> Bools:
        """Whether each mention is surely of music: "doom metal" or "soca artist", not "house"."""
        following = scan.words.take(last + 1, mode="clip")
        is_sure: Bools = (last > first) | self._scope.is_performer[following]
        return is_sure

    def _mentions(self, scan: Scan, first: Ints, last: Ints, phrases: Ints) -> Mentions:
        sizes = len(self.vocabulary), len(self.phrases)
        contexts, _ = mention_contexts(scan, first, last, phrases, *sizes)
        chances = sigmoid(self.arrays["context_weights"][contexts].sum(axis=1, dtype=np.float32))
        genres = self.arrays["genre_of_phrase"][phrases]
        shape = len(scan.lengths), len(self.genres)
        return Mentions.gathered(scan.rows[first], genres, chances.astype(np.float32), shape)


@dataclass(frozen=True)
class Guesses:
    """What the model read in some texts, one row each. Chances are worked out when asked for."""

    model: BuiltinModel
    vectors: Singles
    """Near each other for texts of like genres."""
    mentions: Mentions
    lengths: Ints
    """In words."""
    applies: Bools
    """Whether the text is in English and about music. The other rows' chances mean nothing."""

    def __len__(self) -> int:
        return len(self.lengths)

    @staticmethod
    def stacked(parts: Sequence["Guesses"]) -> "Guesses":
        return Guesses(
            parts[0].model,
            np.vstack([part.vectors for part in parts]),
            Mentions(
                vstack([part.mentions.best for part in parts], format="csr"),
                vstack([part.mentions.total for part in parts], format="csr"),
            ),
            np.concatenate([part.lengths for part in parts]),
            np.concatenate([part.applies for part in parts]),
        )

    def as_arrays(self) -> list[NDArray[Any]]:
        best, total = self.mentions.best, self.mentions.total
        return [
            self.vectors,
            self.lengths,
            self.applies,
            best.data,
            total.data,
            best.indices,
            best.indptr,
        ]

    @staticmethod
    def from_arrays(model: BuiltinModel, arrays: Sequence[NDArray[Any]]) -> "Guesses":
        vectors, lengths, applies, best, total, *where = arrays
        shape = len(lengths), len(model.genres)
        mentions = Mentions(csr_array((best, *where), shape), csr_array((total, *where), shape))
        return Guesses(model, vectors, mentions, lengths, applies)

    def rows(self, wanted: Ints | Sequence[int]) -> "Guesses":
        at = np.asarray(wanted, dtype=np.intp)
        return replace(
            self,
            vectors=self.vectors[at],
            mentions=self.mentions.rows(at),
            lengths=self.lengths[at],
            applies=self.applies[at],
        )

    @cached_property
    def families(self) -> Floats:
        """Rows x the model's families: the chance that one of the artist's genres is of each."""
        chances = np.zeros((len(self), len(self.model.families)))
        for rows, shares in self.shares():
            features = self.calibration_features(rows, shares, shares @ self.model.in_family)
            chances[rows] = sigmoid(features @ self.model.arrays["family_calibration"])
        return chances

    def styles(self) -> list[list[tuple[str, float]]]:
        """Up to three styles a row, best first, each with the chance that it is the artist's."""
        model, found = self.model, []
        is_style = np.array([genre not in model.families for genre in model.genres])
        for rows, shares in self.shares():
            best = np.argpartition(-shares * is_style, range(STYLES), axis=1)[:, :STYLES]
            features = self.calibration_features(rows, shares, np.take_along_axis(shares, best, 1))
            chances = sigmoid(features @ model.arrays["style_calibration"])
            for columns, own in zip(best.tolist(), chances.tolist(), strict=True):
                named = [(model.genres[n], p) for n, p in zip(columns, own, strict=True)]
                found.append(named[:1] + [s for s in named[1:] if s[1] >= _LEAST_STYLE_CHANCE])
        return found

    def shares(self) -> Iterator[tuple[slice, Singles]]:
        """Some rows at a time, since all would fill the memory: rows x the model's genres."""
        arrays = self.model.arrays
        for start in range(0, len(self), _GROUP_ROWS):
            rows = slice(start, start + _GROUP_ROWS)
            # In single precision, a row's last digits would depend on the rows beside it.
            exact = self.vectors[rows].astype(np.float64) @ arrays["genre_embeddings"]
            scores = exact.astype(np.float32) + arrays["biases"]
            scores += self.model.direct_scores(self.mentions.rows(rows))
            shares = np.exp(scores - scores.max(axis=1, keepdims=True))
            yield rows, shares / shares.sum(axis=1, keepdims=True)

    def calibration_features(self, rows: slice, shares: Singles, sums: Singles) -> Floats:
        """Rows x columns of `sums` x features. A chance rises with its sum of shares."""
        parts = sums.astype(np.float64).clip(1e-7, 1 - 1e-4)
        size = np.log1p(self.lengths[rows, None]) - 5
        spread = -np.log(np.square(shares).sum(axis=1, keepdims=True))
        # A text that never says what the artist plays, such as a review, is judged less surely.
        stated = self.mentions.best[rows].max(axis=1).toarray().reshape(-1, 1)
        roots = np.sqrt(parts)
        features = (
            np.log(parts),
            -np.log1p(-parts),
            roots,
            stated * roots,
            stated,
            size,
            spread,
            1.0,
        )
        return np.stack(np.broadcast_arrays(*features), axis=-1)
