"""From `auto`'s probabilities to an answer: one of the user's genres, a family, or none."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from genretui.analysis.classification import caution, no_answer
from genretui.core.errors import OptionError
from genretui.core.names import did_you_mean, genre_key
from genretui.core.results import Classification
from genretui.engine.auto.model import Verdicts
from genretui.engine.auto.reading import Reading, family_chances, style_chances
from genretui.engine.auto.weights import SOURCES
from genretui.engine.model import Bools, Dataset, rounded
from genretui.genres.tree import GenreTree

LEAST_FIT = 0.4
"""Below this chance that any of the user's genres fits, the answer is a built-in family."""
LEAST_LISTED_FIT = 0.2
"""The same for a list of genres, where the alternative is no answer."""
_PLACES = 5  # The built-in model works in single precision.
_LEAST_FAMILY = 0.01
NONE_FITS = "none of your genres fits"
_UNREAD = "not English text about music, so it needs labelled artists in two genres"


@dataclass(frozen=True)
class Targets:
    """The genres that `auto` chooses among."""

    genres: Sequence[str]
    memberships: Bools
    """Members x genres."""
    offered: Bools | None = None
    """Those that the user listed. The others are labelled genres, kept to draw their own away."""

    @staticmethod
    def of(members: Dataset, listed: Sequence[str] | None, tree: GenreTree) -> "Targets":
        """A label counts for the narrowest listed genre that holds it."""
        if listed is None:
            return Targets(members.genres, members.memberships)
        target_of = {genre: _target(genre, listed, tree) for genre in members.genres}
        genres = sorted({*listed, *filter(None, target_of.values())}, key=genre_key)
        memberships = np.zeros((len(members.names), len(genres)), dtype=bool)
        for own, target in zip(members.memberships.T, target_of.values(), strict=True):
            if target:
                memberships[:, genres.index(target)] |= own
        return Targets(genres, memberships, np.array([genre in listed for genre in genres]))


def _target(genre: str, listed: Sequence[str], tree: GenreTree) -> str | None:
    """None for a label that is broader than a listed genre, and so says neither yes nor no."""
    if same := [name for name in listed if genre_key(name) == genre_key(genre)]:
        return same[0]
    if holders := [name for name in listed if tree.within(genre, name)]:
        return max(holders, key=lambda name: sum(tree.within(name, other) for other in holders))
    return None if any(tree.within(name, genre) for name in listed) else genre


def checked_genres(genres: str | Sequence[str] | None) -> tuple[str, ...] | None:
    """Each once and in sorted order. In a string, semicolons part them."""
    if genres is None:
        return None
    names = (name.strip() for name in (genres.split(";") if isinstance(genres, str) else genres))
    if not (by_key := {genre_key(name): name for name in sorted(names, reverse=True) if name}):
        raise OptionError('List at least one genre, as in "Rock;Jazz".')
    return tuple(by_key[key] for key in sorted(by_key))


def unknown_genres(listed: Sequence[str], labelled: set[str], tree: GenreTree) -> list[str]:
    """A sentence for each listed genre that could never be chosen."""
    keys = set(map(genre_key, labelled))
    return [
        f"“{name}” is not a built-in genre, and no artist with text has it."
        + did_you_mean(name, [*labelled, *tree.names])
        for name in listed
        if genre_key(name) not in keys and not tree.read(name)
    ]


def built_in_answers(reading: Reading, multi_label: bool) -> list[Classification]:
    """From the built-in model and the stated genres alone. The caller fills in the names."""
    families, found = reading.tree_map.model.families, []
    chances = family_chances(reading).round(_PLACES)
    ranks = np.argsort(-chances, axis=1, kind="stable").tolist()
    rows = zip(chances.tolist(), ranks, style_chances(reading), strict=True)
    for row, (own, ranked, styles) in enumerate(rows):
        if not reading.applies[row]:
            found.append(no_answer("", _UNREAD))
            continue
        best, is_stated = ranked[0], reading.is_stated[row]
        chosen = [at for at in ranked if at == best or (multi_label and own[at] > 0.5)]
        confidence = own[chosen[-1]]
        words = None if is_stated else int(reading.guesses.lengths[row])
        found.append(
            Classification(
                "",
                tuple(families[at] for at in chosen),
                confidence,
                {families[at]: own[at] for at in ranked if at == best or own[at] >= _LEAST_FAMILY},
                caution(words, confidence) if confidence < 0.8 else None,
                basis="stated" if is_stated else "built-in",
                family=families[best],
                family_confidence=own[best],
                styles=tuple(name for name, _ in styles),
                style_confidences=tuple(round(chance, _PLACES) for _, chance in styles),
            )
        )
    return found


def joined_answer(
    built_in: Classification,
    verdicts: Verdicts,
    row: int,
    genres: Sequence[str],
    offered: Bools | None,
) -> Classification:
    """The answer of one row of `verdicts`, or the built-in answer where none of the genres fits."""
    scores, chosen, fit = verdicts.scores[row], verdicts.chosen[row], float(verdicts.fit[row])
    if offered is None and built_in.predicted and not scores.any():
        return built_in
    if not (verdicts.is_informed[row] and scores.any() and fit):
        return _unanswered(built_in, _why_none(verdicts, row))

    # A labelled artist keeps its evaluated confidence, unless there was no other genre to choose.
    weight = 1 if verdicts.is_held_out[row] and np.count_nonzero(scores) > 1 else fit
    ranked = np.lexsort((-scores, ~chosen))
    if offered is not None:
        fit *= scores[offered].max() / scores.max() if not chosen[offered].any() else 1
        ranked = ranked[offered[ranked]]
    by_genre = dict(
        zip([genres[at] for at in ranked], rounded(weight * scores[ranked]).tolist(), strict=True)
    )
    predicted = tuple(genres[at] for at in ranked[: max(chosen[ranked].sum(), 1)])

    family = built_in.family
    if offered is not None and fit < LEAST_LISTED_FIT:
        hint = f"; it seems to be {family}" if family else ""
        return replace(
            _unanswered(built_in, f"none of the listed genres fits{hint}"), scores=by_genre
        )
    if offered is None and fit < LEAST_FIT and family and family not in predicted:
        others = {
            genre: score for genre, score in by_genre.items() if genre not in built_in.predicted
        }
        own = {genre: built_in.scores[genre] for genre in built_in.predicted}
        return replace(built_in, scores=own | others, reason=NONE_FITS)

    confidence, leads = by_genre[predicted[-1]], verdicts.leads[row]
    is_stated, has_labels = verdicts.is_stated[row], verdicts.has_labels[row]
    basis = "labels" if has_labels else "built-in"
    if is_stated and (
        not has_labels or leads[SOURCES.index("stated")] > leads[SOURCES.index("labels")]
    ):
        basis = "stated"
    reason = caution(None if is_stated else int(verdicts.lengths[row]), confidence)
    return replace(
        built_in,
        predicted=predicted,
        confidence=confidence,
        scores=by_genre,
        reason=reason,
        basis=basis,
    )


def _why_none(verdicts: Verdicts, row: int) -> str:
    if not verdicts.lengths[row]:
        return "no usable words in its text"
    if np.count_nonzero(verdicts.scores[row]) < 2:
        return _UNREAD
    return "no telling words in common with the labelled artists"


def _unanswered(built_in: Classification, reason: str) -> Classification:
    return replace(built_in, predicted=(), confidence=None, scores={}, reason=reason, basis=None)
