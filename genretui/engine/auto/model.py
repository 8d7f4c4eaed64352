"""The default model: stacked generalisation over labels, the built-in model and unlabelled texts.

`Collection` holds all that depends on no label. `Stacking` adds the labels, and fits one `Fold` for
each set of them that it may see. `Auto` is the same model for callers that have only a dataset.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genretui.core.progress import OnProgress, Progress, ignore
from genretui.engine.auto import features as feature_space
from genretui.engine.auto.base_models import BaseModels, BaseScores, term_pushes
from genretui.engine.auto.collection import Collection
from genretui.engine.auto.features import Vectors
from genretui.engine.auto.open_set import Coverage
from genretui.engine.auto.reading import Reading
from genretui.engine.auto.stacker import (
    Inputs,
    Stacker,
    label_inputs,
    probabilities,
    rows_of,
    with_products,
)
from genretui.engine.auto.weights import SOURCES, joint_weights, progress, weights_alone
from genretui.engine.model import (
    Answers,
    Bools,
    Floats,
    Ints,
    Learner,
    Queries,
    choose_best,
    rounded,
)
from genretui.engine.threads import own_threads

GROUPS = 5
SMALL_GENRE_FAVOUR = 0.25
MOST_CELLS = 150_000
"""Rows x genres that a stacker learns from or answers at once, which bounds its memory."""
MANY_GENRES = 100
MOST_HELD_BACK = 3000


@dataclass(frozen=True)
class Verdicts:
    """One row an artist."""

    scores: Floats
    """Rows x genres: probabilities, given that one of the genres is right."""
    chosen: Bools
    fit: Floats
    """The chance that one of the genres is right."""
    is_informed: Bools
    """False if nothing in the text bears on the answer."""
    is_stated: Bools
    """Whether a stated genre agrees with the best genre."""
    has_labels: Bools
    """Whether the best genre has a labelled artist."""
    is_held_out: Bools
    lengths: Ints
    """In terms."""
    leads: Floats
    """Rows x `SOURCES`: each source's part in the best genre's lead, in log odds."""

    @staticmethod
    def stacked(parts: Iterable["Verdicts"]) -> "Verdicts":
        return Verdicts(*map(np.concatenate, zip(*(part.arrays for part in parts), strict=True)))

    @staticmethod
    def blank(rows: int, genres: int) -> "Verdicts":
        scores, no, lengths = np.zeros((rows, genres)), np.zeros(rows, bool), np.ones(rows, np.intp)
        leads = np.zeros((rows, len(SOURCES)))
        return Verdicts(scores, scores > 0, np.zeros(rows), no, no, no, no, lengths, leads)

    @property
    def answers(self) -> Answers:
        return Answers(self.scores, self.chosen)

    @property
    def arrays(self) -> list[NDArray[Any]]:
        return [getattr(self, field.name) for field in fields(self)]

    def rows(self, wanted: Ints) -> "Verdicts":
        return Verdicts(*(array[wanted] for array in self.arrays))


@dataclass(frozen=True)
class MetaFeatures:
    """What the stackers see of some documents."""

    vectors: Vectors
    inputs: Inputs
    applies: Bools
    """Whether the built-in model or a stated genre can speak for each."""
    labelled: Bools
    """Rows x genres: those that have a labelled artist, other than the row's own."""


class Stacking:
    def __init__(
        self,
        collection: Collection,
        genres: Sequence[str],
        memberships: Bools,
        reading: Reading | None = None,
        *,
        offered: Bools | None = None,
        multi_label: bool = False,
    ) -> None:
        """A row with no genre is unlabelled. With no `reading`, the labels are all there is.

        The `offered` genres are those that the user listed. They need no labelled artist.
        """
        self.collection, self.genres, self.memberships = collection, genres, memberships
        self.reading, self.multi_label = reading, multi_label
        self.offered = np.zeros(len(genres), dtype=bool) if offered is None else offered
        self.is_labelled: Bools = memberships.sum(axis=1) > 0
        self.labelled = np.flatnonzero(self.is_labelled)

    @property
    def default_folds(self) -> int:
        return 0 if len(self.labelled) <= feature_space.EXACT_LIMIT else 5

    def held_out(self, folds: Sequence[Ints] | None, on_progress: OnProgress = ignore) -> Verdicts:
        """For each labelled row, blind to the labels of its fold. `folds` index `labelled`.

        With no folds, the base models leave out each artist alone, and the rest of the model sees
        no label of its group.
        """
        if not len(places := np.arange(len(self.labelled))):
            return Verdicts.blank(0, len(self.genres))
        groups = folds or [places[group::GROUPS] for group in range(min(GROUPS, len(places)))]

        def answer(group: Ints) -> Verdicts:
            rows, known = self.labelled[group], self.is_labelled.copy()
            known[rows] = False
            fold = Fold(self, known)
            verdicts = fold.library_verdicts(rows, everyone)
            verdicts.is_held_out[:] = True
            if self.reading and (coverage := self._coverage(fold.listed, known)):
                reading = self.reading.rows(rows)
                np.copyto(verdicts.fit, coverage.fit_of_labelled(reading), where=reading.applies)
            return verdicts

        parts = []
        with own_threads() as pool:
            _ = self.mentions, self.collection.inverse(self.labelled)  # Shared by the threads.
            everyone = None if folds else self.base_models(self.is_labelled)
            # With many genres each fold takes much memory, so they take turns.
            for part in (pool.map if len(self.genres) <= MANY_GENRES else map)(answer, groups):
                parts.append(part)
                on_progress(Progress("Evaluating auto", len(parts), len(groups)))
        if len(self.genres) > MANY_GENRES:
            self.collection.forget_prior()
        return Verdicts.stacked(parts).rows(np.argsort(np.concatenate(groups)))

    def unlabelled(self) -> Verdicts:
        """For each row that has no label."""
        rows = np.flatnonzero(~self.is_labelled)
        if not self.genres:
            return Verdicts.blank(len(rows), 0)
        with own_threads():
            verdicts = self.whole.library_verdicts(rows)
        if self.reading and self.coverage:
            fit, applies = self.coverage.fit(self.reading), self.reading.applies
            np.copyto(verdicts.fit, fit[rows], where=applies[rows])
        return verdicts

    def outside(self, counts: csr_array, reading: Reading | None = None) -> Verdicts:
        """For texts that are not in the collection. None affects another."""
        if not self.genres:
            return Verdicts.blank(counts.shape[0], 0)
        with own_threads():
            verdicts = self.whole.outside_verdicts(counts, reading)
        if reading and self.coverage:
            np.copyto(verdicts.fit, self.coverage.fit(reading), where=reading.applies)
        return verdicts

    @cached_property
    def whole(self) -> "Fold":
        return Fold(self, self.is_labelled)

    @cached_property
    def coverage(self) -> Coverage | None:
        return self._coverage(self.whole.listed, self.is_labelled)

    @cached_property
    def mentions(self) -> Inputs:
        return self.mentions_in(self.collection.counts)

    def mentions_in(self, counts: csr_array) -> Inputs:
        """How much more than the library's texts each of these uses each genre's own name."""
        rates, parts = self.collection.features.mentions(self.genres, counts)
        usual_rate, spread, usual_parts = self._usual_mentions
        scores = np.asarray((rates - usual_rate) / spread, dtype=np.float32)
        parts = (parts - usual_parts).astype(np.float32)
        return {"name rate": scores, "name rate damped": np.arcsinh(scores), "name parts": parts}

    def base_models(self, known: Bools) -> BaseModels:
        inverse = self.collection.inverse(self.labelled)
        return BaseModels(self.collection.features, self.memberships, known, inverse)

    @cached_property
    def _usual_mentions(self) -> tuple[Floats, Floats, Floats]:
        rates, parts = self.collection.features.mentions(self.genres, self.collection.counts)
        return rates.mean(axis=0), rates.std(axis=0) + 1e-3, parts.mean(axis=0)

    def _coverage(self, listed: Bools, known: Bools) -> Coverage | None:
        """None in a library that is not about music, where a family would be no answer."""
        reading, genres = self.reading, list(compress(self.genres, listed))
        if not reading or (
            reading.applies.mean() < 0.5 and not any(map(reading.tree_map.read, genres))
        ):
            return None
        members, is_closed = self.memberships[:, listed] & known[:, None], bool(self.offered.any())
        return Coverage(reading, genres, members, self.is_labelled, is_closed=is_closed)


class Fold:
    """The model as fitted to the labels of the `known` rows alone.

    It has three stackers, since not all evidence is to be had for every genre. `joint` weighs it
    all; `alone` serves genres and texts that the built-in model cannot read; and `unaided` serves
    listed genres that have no artist.
    """

    def __init__(self, model: Stacking, known: Bools) -> None:
        self._model, self._library = model, model.collection.features.library
        self._sizes = sizes = model.memberships[known].sum(axis=0)
        self.listed: Bools = (sizes > 0) | model.offered
        self._shares: Floats = (sizes + 1) / (known.sum() + 2)
        self._experience = known.sum() ** 2 / (known.sum() ** 2 + 6)
        self._short = np.quantile(self._library.breadth[known], 0.1) if known.any() else 0.0
        self.labels_a_genre = float(sizes.sum() / max(np.count_nonzero(sizes), 1))

        self._prior, self._readable = None, np.zeros(len(sizes), dtype=bool)
        if (reading := model.reading) is not None:
            self._prior = model.collection.prior(reading, model.genres, self.listed, model.mentions)
            self._readable = self._prior.readable

        # With no inverse, no row can be left out, so some are held back from the base models.
        rows, self._is_exact = np.flatnonzero(known), not model.default_folds
        most = MOST_CELLS // len(sizes) + 1
        if not self._is_exact:
            most, known = min(most, MOST_HELD_BACK, len(rows) // 10 + 1), known.copy()
        self._training = rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)]
        if not self._is_exact:
            known[self._training] = False
        self._known, self.base = known, model.base_models(known) if known.any() else None

    def library_verdicts(self, rows: Ints, everyone: BaseModels | None = None) -> Verdicts:
        """For rows that are not known. Given `everyone`, its scores leave out each row alone."""
        parts = (self._verdicts(self.meta_features(part, everyone)) for part in self._batches(rows))
        verdicts = Verdicts.stacked(parts)
        if not verdicts.is_informed.all():
            df = self._document_frequencies(self._model.is_labelled if everyone else self._known)
            verdicts.is_informed[:] |= self._library.counts[rows] @ (df > bool(everyone)) > 0
        return verdicts

    def outside_verdicts(self, counts: csr_array, reading: Reading | None) -> Verdicts:
        parts = (
            self._verdicts(self._outside_features(counts[rows], reading and reading.rows(rows)))
            for rows in self._batches(np.arange(counts.shape[0]))
        )
        verdicts = Verdicts.stacked(parts)
        verdicts.is_informed[:] |= counts @ (self._known_terms > 0) > 0
        return verdicts

    def meta_features(self, rows: Ints, leaving_out: BaseModels | None = None) -> MetaFeatures:
        model, vectors = self._model, self._library.rows(rows)
        inputs = rows_of(self._prior.library if self._prior else model.mentions, rows)
        applies = model.reading.applies[rows] if model.reading else np.zeros(len(rows), dtype=bool)
        if leaving_out:
            labelled = leaving_out.sizes > model.memberships[rows]
            return self._assembled(vectors, inputs, leaving_out.left_out(rows), applies, labelled)
        return self._assembled(vectors, inputs, self._scores(vectors), applies)

    def _outside_features(self, counts: csr_array, reading: Reading | None) -> MetaFeatures:
        model, size = self._model, counts.shape[0]
        embedding = reading.embedding if reading else np.zeros((size, 0), np.float32)
        vectors = model.collection.features.locate(counts, embedding)
        inputs, applies = model.mentions_in(counts), np.zeros(size, dtype=bool)
        if self._prior and reading:
            inputs, applies = self._prior.inputs(vectors, reading, inputs), reading.applies
        return self._assembled(vectors, inputs, self._scores(vectors), applies)

    def _scores(self, vectors: Vectors) -> BaseScores | None:
        return self.base.score(vectors) if self.base else None

    def _assembled(
        self,
        vectors: Vectors,
        inputs: Inputs,
        scores: BaseScores | None,
        applies: Bools,
        labelled: Bools | None = None,
    ) -> MetaFeatures:
        if scores:
            inputs = inputs | label_inputs(scores, vectors, self._shares)
        if labelled is None:
            labelled = np.broadcast_to(self._sizes > 0, (len(applies), len(self._sizes)))
        return MetaFeatures(vectors, with_products(inputs, vectors), applies, labelled)

    @cached_property
    def _training_features(self) -> MetaFeatures:
        return self.meta_features(self._training, self.base if self._is_exact else None)

    @cached_property
    def _joint(self) -> Stacker:
        weights = joint_weights(self.labels_a_genre, self._model.multi_label)
        # These weights start well, and a few labels, chosen evenly by genre, would mislead them.
        freedom = 0.25 + 0.75 * progress(self.labels_a_genre) ** 2
        usable = self._training_features.applies[:, None] & self._readable
        return self._fitted(weights, usable, freedom)

    @cached_property
    def _alone(self) -> Stacker:
        return self._fitted(weights_alone(), np.True_, 1)

    def _fitted(
        self, weights: dict[str, float], usable: Bools | np.bool_, freedom: float
    ) -> Stacker:
        stacker = Stacker(weights, len(self._sizes), self._model.multi_label, freedom)
        meta, truth = self._training_features, self._model.memberships[self._training]
        stacker.fit(meta.inputs, truth, meta.labelled & usable)
        return stacker

    def _verdicts(self, meta: MetaFeatures) -> Verdicts:
        multi_label, labelled = self._model.multi_label, meta.labelled
        readable = meta.applies[:, None] & self._readable
        listed = readable & (labelled | self._model.offered)
        scores, thresholds = np.zeros(labelled.shape), np.ones(labelled.shape)
        logits = np.zeros((len(SOURCES), *labelled.shape))
        settled = np.zeros(labelled.shape, dtype=bool)

        # Each stacker answers for the genres that it alone can score, and leaves the rest of the
        # probability to the next.
        for make, possible, own in (
            (self._logits_alone, labelled, labelled & ~readable),
            (self._logits_unaided, listed, listed & ~labelled),
            (self._logits_joint, listed & labelled, listed & labelled),
        ):
            if not own.any():
                continue
            parts, stacker = make(meta)
            found = probabilities(parts.sum(axis=0), possible, multi_label)
            if not multi_label:
                found *= 1 - scores.sum(axis=1, keepdims=True)
                if make == self._logits_alone and (unlabelled := listed & ~labelled).any():
                    # Labels know nothing of a listed genre with no artist, so it keeps its share.
                    claimed = (np.exp(meta.inputs["narrowest"]) * unlabelled).sum(axis=1)
                    found *= np.maximum(1 - claimed, 0.05)[:, None]
            np.copyto(scores, found, where=own)
            np.copyto(logits, parts, where=own)
            np.copyto(thresholds, stacker.thresholds, where=own)
            settled |= own

        if not multi_label:
            scores = _settle_close_calls(scores, self._library_shares)
        best = choose_best(np.where(settled, scores, -1))
        chosen = best | (rounded(scores) > thresholds) if multi_label else best
        rivals = np.where(settled & ~best, scores + 1e-12, 0)
        rivals /= np.maximum(rivals.sum(axis=1, keepdims=True), 1e-300)
        leads = np.einsum("srg,rg->rs", logits, best - rivals)
        is_stated = (best * meta.inputs.get("stated", 0)).sum(axis=1) > 0
        # With a single genre to choose from, only the built-in model could say that it is wrong.
        fit = (settled.sum(axis=1) > 1).astype(np.float64)
        is_informed = readable.any(axis=1) | is_stated
        has_labels = (best & labelled).sum(axis=1) > 0
        lengths, is_held_out = meta.vectors.counts.sum(axis=1), np.zeros_like(is_stated)
        return Verdicts(
            scores, chosen, fit, is_informed, is_stated, has_labels, is_held_out, lengths, leads
        )

    def _logits_joint(self, meta: MetaFeatures) -> tuple[Floats, Stacker]:
        return self._joint.logits(meta.inputs), self._joint

    def _logits_unaided(self, meta: MetaFeatures) -> tuple[Floats, Stacker]:
        multi_label = self._model.multi_label
        stacker = Stacker(joint_weights(0, multi_label), len(self._sizes), multi_label)
        return stacker.logits(meta.inputs), stacker

    def _logits_alone(self, meta: MetaFeatures) -> tuple[Floats, Stacker]:
        """Less sure of a text shorter than most that it has seen, or after very few artists."""
        trust = self._experience * np.minimum(1, (meta.vectors.breadth + 1) / (self._short + 1))
        shares = self._shares
        parts = trust * self._alone.logits(meta.inputs)
        unmoved = np.log(shares / (1 - shares) if self._model.multi_label else shares)
        parts[SOURCES.index("labels")] += (1 - trust) * unmoved
        return parts, self._alone

    @property
    def _library_shares(self) -> Floats:
        if self._prior is None:
            return self._shares
        far = np.where(self._readable, progress(self.labels_a_genre) * (self._sizes > 0), 1)
        shares: Floats = far * self._shares + (1 - far) * self._prior.shares
        return shares

    @cached_property
    def _known_terms(self) -> Ints:
        return self._document_frequencies(self._known)

    def _document_frequencies(self, rows: Bools) -> Ints:
        return np.bincount(
            self._library.counts[rows].indices, minlength=len(self._model.collection.terms)
        )

    def _batches(self, rows: Ints) -> list[Ints]:
        return np.array_split(rows, 1 + len(rows) * max(len(self._sizes), 20) // MOST_CELLS)


def _settle_close_calls(scores: Floats, shares: Floats) -> Floats:
    """Give a close call to the smaller genre, which serves macro-F1 at next to no cost in accuracy.

    Only the winner and the genres that it overtakes change, and they keep their total.
    """
    favoured = scores * shares**-SMALL_GENRE_FAVOUR
    close = scores >= scores[choose_best(favoured)][:, None]
    scale = (scores * close).sum(axis=1) / np.maximum((favoured * close).sum(axis=1), 1e-300)
    return np.where(close, favoured * scale[:, None], scores)


class Auto(Learner):
    """From a dataset's labels and counts alone."""

    @cached_property
    def _model(self) -> Stacking:
        data, multi_label = self.data, self.settings.multi_label
        collection = Collection(data.counts, data.terms, None)
        return Stacking(collection, data.genres, data.memberships, multi_label=multi_label)

    @property
    def default_folds(self) -> int:
        return self._model.default_folds

    def predict(self, queries: Queries) -> Answers:
        return self._model.outside(queries.counts).answers

    def leave_one_out(self) -> Answers | None:
        if self.default_folds:
            return None
        return self._model.held_out(None, self.on_progress).answers

    def evidence(self, query: Queries, genre: int) -> Floats:
        return term_pushes(self.data.counts, self.data.memberships[:, genre], query.counts)
