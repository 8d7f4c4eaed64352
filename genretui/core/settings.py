"""Everything that a user can set. Records are frozen, so they can key a cache."""

import os
from dataclasses import dataclass, field

METHODS = ("auto", "all", "fusion", "density", "words", "vips")
NUMBERS = ("keep", "drop", "fold")
LOSSES = ("mse", "bce", "nll")
OPTIMISERS = ("newton", "gd", "sgd", "minibatch", "momentum", "adam")
LINEAR_MODELS = ("perceptron", "softmax", "sigmoid")
DEFAULT_MODELS = ("knn1", "knn7", "nb", "auto")
MODELS = (*DEFAULT_MODELS, *LINEAR_MODELS)
DEFAULT_WIKI = "https://en.wikipedia.org/wiki/"


@dataclass(frozen=True)
class TextOptions:
    """How text becomes terms. `None` leaves the matter to each model's own definition."""

    stop_words: str | None = None
    """`none`, a count of the most frequent words, a language, or the path of a file."""
    numbers: str | None = None
    """One of `NUMBERS`."""
    stem: str | None = None
    """`porter`, or a Snowball language such as `english`."""
    lemmas: str | None = None
    """A language code such as `en`."""
    word_ngrams: int = 1
    """Count every run of up to this many words."""
    char_ngrams: int = 0
    """Count runs of this many characters within each word, instead of words."""
    min_df: int = 1
    hide_genres: bool = False
    """Remove the words of the genres' own names."""


@dataclass(frozen=True)
class TrainOptions:
    """How a linear model learns. `None` is a default that suits the model and optimiser."""

    loss: str | None = None
    optimiser: str | None = None
    rate: float | None = None
    epochs: int | None = None
    batch_size: int | None = None
    penalty: float | None = None


@dataclass(frozen=True)
class Settings:
    """All that decides a result, besides the library and the model's name."""

    method: str | None = None
    """One of `METHODS`; `None` is the library's own setting."""
    text: TextOptions = TextOptions()
    training: TrainOptions = TrainOptions()
    multi_label: bool = False
    folds: int | None = None
    """`None` is leave-one-out where that is exact and quick; 0 insists on it."""
    seed: int = 0


@dataclass(frozen=True)
class CrawlSettings:
    pages: int = 10
    delay: float | None = None
    """Seconds between requests to a host; `None` is the polite default."""
    wiki: str = field(default_factory=lambda: os.environ.get("GENRETUI_WIKI") or DEFAULT_WIKI)
    search: str | None = None
    contact: str | None = None
    allow_private: bool = False
    refresh: bool = False
    """Re-check stored pages with conditional requests."""
    retry: bool = False
    """Try again the URLs that failed for good, such as a 404."""
