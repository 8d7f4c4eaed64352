"""What the models found, by name, ready for any front end."""

from collections.abc import Mapping
from dataclasses import dataclass

from genretui.core.artists import Artist
from genretui.core.settings import Settings


@dataclass(frozen=True, slots=True)
class Prediction:
    """What a model said of a labelled artist, without seeing its label."""

    artist: str
    genres: tuple[str, ...]
    predicted: tuple[str, ...]
    """One genre, unless the evaluation is multi-label."""
    confidence: float
    correct: bool


@dataclass(frozen=True)
class GenreScore:
    genre: str
    artists: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class ModelResult:
    model: str
    protocol: str
    accuracy: float
    """Under multi-label, the share of artists whose whole set of genres is right."""
    interval: tuple[float, float]
    """Wilson's 95% interval for the accuracy."""
    macro_f1: float
    micro_f1: float
    genres: tuple[str, ...]
    confusion: tuple[tuple[int, ...], ...]
    """Rows are true genres and columns predicted ones; empty under multi-label."""
    per_genre: tuple[GenreScore, ...]
    predictions: tuple[Prediction, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Comparison:
    """McNemar's exact test, on the artists that just one of two models gets right."""

    first: str
    second: str
    only_first: int
    only_second: int
    p_value: float


@dataclass(frozen=True, slots=True)
class Skipped:
    artist: str
    reason: str


@dataclass(frozen=True)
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

    @property
    def total(self) -> int:
        return self.evaluated + len(self.skipped)


@dataclass(frozen=True)
class Neighbour:
    artist: str
    genres: tuple[str, ...]
    similarity: float
    terms: tuple[str, ...]
    """The shared terms that add most to the cosine."""


@dataclass(frozen=True)
class Vote:
    genre: str
    votes: int
    similarity: float


@dataclass(frozen=True)
class Neighbourhood:
    artist: str
    genres: tuple[str, ...]
    neighbours: tuple[Neighbour, ...]
    votes: tuple[Vote, ...]
    """The winner first."""
    reason: str | None = None
    """Why there are no neighbours."""


@dataclass(frozen=True)
class Classification:
    artist: str
    predicted: tuple[str, ...]
    """Best first: one genre unless multi-label, and none where there is nothing to go on."""
    confidence: float | None
    scores: Mapping[str, float]
    """By genre, best first."""
    reason: str | None = None
    """Why there is no answer, or why not to lean on it."""


@dataclass(frozen=True)
class Reliability:
    """How cross-validated answers fared at a confidence threshold."""

    threshold: float
    protocol: str
    answered: int
    correct: int
    evaluated: int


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


@dataclass(frozen=True)
class Explanation:
    model: str
    answer: Classification
    terms: tuple[Weighted, ...]
    """Those that push hardest towards the answer."""
    pages: tuple[Weighted, ...]
    """Each page's part in that push."""
    workings: tuple[Working, ...]
    """The fold's own arithmetic, for kNN and naive Bayes."""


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


@dataclass(frozen=True)
class Report:
    """All that the markdown report shows."""

    evaluation: Evaluation
    names_hidden: Mapping[str, ModelResult]
    """By model, with the genres' own names removed from the text."""
    accuracy_by_k: Mapping[int, float]
    nearest: Mapping[str, tuple[Neighbour, ...]]
    """For each artist that some model gets wrong."""
    telling_terms: Mapping[str, tuple[str, ...]]
    artists: tuple[Artist, ...]
    unlabelled: Mapping[str, tuple[Classification, ...]]
    """By model, the answers for artists with no genre of the user's."""
    notice: str | None = None
