"""What the models found, by name, ready for any front end."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from itertools import zip_longest
from reprlib import Repr
from typing import Any

from genretui.core.artists import Artist
from genretui.core.crawling import StatedGenre
from genretui.core.settings import Settings

Arithmetic = dict[str, Any]
"""A model's numbers for one answer, as JSON. `docs/models.md` gives each model's keys."""

NO_PAGES = "no text pages"
"""Why an artist has no answer, where a crawl may help."""

_SHORT = Repr()
_SHORT.maxtuple = _SHORT.maxdict = 3
_SHORT.maxstring = _SHORT.maxother = 60


class _Brief:
    """For a result that holds thousands of values, which would flood a notebook."""

    def __repr__(self) -> str:
        shown = (f.name for f in fields(self) if f.repr)  # type: ignore[arg-type]
        values = ", ".join(f"{name}={_SHORT.repr(getattr(self, name))}" for name in shown)
        return f"{type(self).__name__}({values})"


@dataclass(frozen=True, slots=True)
class Classification:
    """A model's answer for one artist or text. It never saw that artist's label."""

    artist: str
    predicted: tuple[str, ...]
    """Best first: one genre unless multi-label, and none where there is nothing to go on."""
    confidence: float | None
    scores: Mapping[str, float] = field(repr=False)
    """By genre, best first. An evaluation leaves them out, to stay small."""
    reason: str | None = None
    """Why there is no answer, or why not to lean on it."""
    genres: tuple[str, ...] = ()
    """Those that the user gave."""
    correct: bool | None = None
    """`None` if the user gave none."""
    basis: str | None = field(default=None, repr=False)
    """What the answer rests on: `labels`, `built-in` or `stated`."""
    family: str | None = field(default=None, repr=False)
    styles: tuple[str, ...] = field(default=(), repr=False)
    """By the built-in model, best first."""
    stated: tuple[StatedGenre, ...] = field(default=(), repr=False)
    family_confidence: float | None = field(default=None, repr=False)
    style_confidences: tuple[float, ...] = field(default=(), repr=False)
    """One for each of `styles`."""


@dataclass(frozen=True)
class GenreScore:
    genre: str
    artists: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, repr=False)
class ModelResult(_Brief):
    model: str
    protocol: str
    correct: int
    """Under multi-label, the artists whose whole set of genres is right."""
    evaluated: int
    accuracy: float
    interval: tuple[float, float] = field(repr=False)
    """Wilson's 95% interval for the accuracy."""
    macro_f1: float
    micro_f1: float
    genres: tuple[str, ...] = field(repr=False)
    confusion: tuple[tuple[int, ...], ...] = field(repr=False)
    """Rows are true genres and columns predicted ones; empty under multi-label."""
    per_genre: tuple[GenreScore, ...] = field(repr=False)
    predictions: tuple[Classification, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    folds: tuple[int, ...] = field(default=(), repr=False)
    """The fold of each prediction, from 1. A test set has none."""

    def records(self) -> list[dict[str, Any]]:
        """A row for each artist, as `pandas.DataFrame` takes them."""
        return [
            {
                "model": self.model,
                "artist": answer.artist,
                "genres": "; ".join(answer.genres),
                "predicted": "; ".join(answer.predicted),
                "confidence": answer.confidence,
                "correct": answer.correct,
                "fold": fold,
            }
            for answer, fold in zip_longest(self.predictions, self.folds)
        ]


@dataclass(frozen=True)
class Comparison:
    """McNemar's exact test, on the artists that just one of two models gets right."""

    first: str
    second: str
    only_first: int
    only_second: int
    p_value: float
    protocol: str
    """Under which both models answered."""


@dataclass(frozen=True, slots=True)
class Skipped:
    artist: str
    reason: str


@dataclass(frozen=True)
class UnreadablePage:
    artist: str
    page: str
    reason: str


@dataclass(frozen=True, repr=False)
class Evaluation:
    results: tuple[ModelResult, ...]
    comparisons: tuple[Comparison, ...]
    evaluated: int
    skipped: tuple[Skipped, ...]
    commonest_genre: str
    commonest_share: float
    sharing: tuple[str, ...]
    """Evaluated artists that share a page with another, which flatters cross-validation."""
    small_genres: tuple[str, ...]
    """Genres with too few artists to learn."""
    settings: Settings
    fingerprint: str
    """A hash of the labels and texts."""
    revision: int
    """Of the library, when the snapshot was taken."""
    unreadable: tuple[UnreadablePage, ...] = ()

    @property
    def total(self) -> int:
        return self.evaluated + len(self.skipped)

    def records(self) -> list[dict[str, Any]]:
        """A row for each model, as `pandas.DataFrame` takes them."""
        shown = [f.name for f in fields(ModelResult) if f.repr]
        return [{name: getattr(result, name) for name in shown} for result in self.results]

    def __repr__(self) -> str:
        figure = "micro_f1" if self.settings.multi_label else "accuracy"
        scores = ", ".join(f"{r.model} {getattr(r, figure):.3f}" for r in self.results)
        return f"<Evaluation of {self.evaluated:,} of {self.total:,} artists, {figure}: {scores}>"


@dataclass(frozen=True)
class Neighbour:
    artist: str
    genres: tuple[str, ...]
    similarity: float
    terms: tuple[str, ...]
    """The shared terms that add most to the cosine."""
    accepted: tuple[str, ...] = ()
    """Those of `genres` that are guesses."""


@dataclass(frozen=True, slots=True)
class SimilarArtist:
    artist: str
    genres: tuple[str, ...]
    score: float
    """From 0 to 1."""
    reasons: tuple[str, ...]
    """Short phrases, such as "both Grunge" and "each names the other"."""
    accepted: tuple[str, ...] = ()
    """Those of `genres` that are guesses."""


@dataclass(frozen=True, repr=False)
class SimilarArtists(_Brief):
    artist: str
    genres: tuple[str, ...]
    similar: tuple[SimilarArtist, ...]
    """The most alike first."""
    reason: str | None = None
    """Why there are none."""

    def records(self) -> list[dict[str, Any]]:
        """A row for each similar artist, as `pandas.DataFrame` takes them."""
        return [
            {"artist": s.artist, "genres": s.genres, "score": s.score, "reasons": s.reasons}
            | ({"accepted": s.accepted} if s.accepted else {})
            for s in self.similar
        ]


@dataclass(frozen=True)
class Vote:
    genre: str
    votes: int
    similarity: float


@dataclass(frozen=True, repr=False)
class Neighbourhood(_Brief):
    artist: str
    genres: tuple[str, ...]
    neighbours: tuple[Neighbour, ...]
    votes: tuple[Vote, ...]
    """The winner first."""
    reason: str | None = None
    """Why there are no neighbours."""
    accepted: tuple[str, ...] = ()
    """Those of `genres` that are guesses."""

    def records(self) -> list[dict[str, Any]]:
        """A row for each neighbour, as `pandas.DataFrame` takes them."""
        return [
            {key: value for key, value in asdict(near).items() if value or key != "accepted"}
            for near in self.neighbours
        ]


@dataclass(frozen=True)
class Reliability:
    """How cross-validated answers fared at a confidence threshold."""

    threshold: float
    protocol: str
    answered: int
    correct: int
    evaluated: int
    accepted: int = 0
    """The unlabelled artists whose answers reach the threshold."""
    expected_precision: float | None = None
    """Among those, allowing for the genres that nobody has labelled. Only `auto` can tell."""


@dataclass(frozen=True)
class ReviewItem:
    """An artist for the user to label."""

    artist: str
    opening: str
    stated: tuple[StatedGenre, ...]
    choices: tuple[tuple[str, float], ...]
    """Up to three genres, the answer first, each with its chance of being right."""
    group: str | None
    """Its built-in family, if none of the user's genres fits it."""
    group_size: int
    """How many unlabelled artists are in that group."""


@dataclass(frozen=True)
class Weighted:
    name: str
    weight: float


@dataclass(frozen=True)
class Working:
    """One table of a model's arithmetic."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | int | float, ...], ...]

    @classmethod
    def of(cls, title: str, rows: Sequence[Arithmetic], *keys: str, **headed: str) -> "Working":
        """A column for each key. Those in `headed` come last, under headings of their own."""
        columns = {key: key.replace("_", " ") for key in keys} | headed
        cells = tuple(tuple(row[key] for key in columns) for row in rows)
        return cls(title, tuple(columns.values()), cells)

    @classmethod
    def by_genre(cls, title: str, rows: Sequence[Arithmetic], spread: str, *keys: str) -> "Working":
        """A column for each key, then one for each genre of the mapping under `spread`."""
        cells = tuple((*(row[key] for key in keys), *row[spread].values()) for row in rows)
        return cls(title, (*keys, *(rows[0][spread] if rows else ())), cells)


@dataclass(frozen=True, repr=False)
class Explanation(_Brief):
    model: str
    answer: Classification
    terms: tuple[Weighted, ...] = ()
    """Those that push hardest towards the answer."""
    pages: tuple[Weighted, ...] = field(default=(), repr=False)
    """Each page's part in that push."""
    workings: tuple[Working, ...] = field(default=(), repr=False)
    """The arithmetic, as tables."""
    terms_against: tuple[Weighted, ...] = field(default=(), repr=False)
    """Those that push hardest away from the answer."""
    arithmetic: Arithmetic = field(default_factory=dict, repr=False)

    def records(self) -> list[dict[str, Any]]:
        """A row for each term, for or against, as `pandas.DataFrame` takes them."""
        return [{"term": t.name, "weight": t.weight} for t in self.terms + self.terms_against]


@dataclass(frozen=True)
class Doubt:
    """An artist whose label is probably wrong."""

    artist: str
    genres: tuple[str, ...]
    predicted: str
    confidence: float
    label_score: float


@dataclass(frozen=True, slots=True)
class Point:
    artist: str
    genre: str | None
    x: float
    y: float


@dataclass(frozen=True, repr=False)
class Report(_Brief):
    """All that the markdown report shows."""

    evaluation: Evaluation
    names_hidden: Mapping[str, ModelResult] = field(repr=False)
    """By model, with the genres' own names removed from the text."""
    accuracy_by_k: Mapping[int, float]
    nearest: Mapping[str, tuple[Neighbour, ...]] = field(repr=False)
    """For each artist that some model gets wrong."""
    telling_terms: Mapping[str, tuple[str, ...]]
    artists: tuple[Artist, ...] = field(repr=False)
    unlabelled: Mapping[str, tuple[Classification, ...]] = field(repr=False)
    """By model, the answers for artists with no genre of the user's."""
    notice: str | None = None
