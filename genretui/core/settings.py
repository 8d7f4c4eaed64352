"""Everything that a user can set. Records are frozen, so they can key a cache."""

import os
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from genretui.core.errors import OptionError
from genretui.core.names import did_you_mean

METHODS = ("auto", "all", "fusion", "density", "words", "vips")
NUMBERS = ("keep", "drop", "fold")
LOSSES = ("mse", "bce", "nll")
OPTIMISERS = ("newton", "gd", "sgd", "minibatch", "momentum", "adam")
LINEAR_MODELS = ("perceptron", "softmax", "sigmoid")
DEFAULT_MODELS = ("knn1", "knn7", "nb", "auto")
MODELS = (*DEFAULT_MODELS, *LINEAR_MODELS)
DEFAULT_WIKI = "https://en.wikipedia.org/wiki/"


def checked_choice(typed: str, choices: Collection[str], kind: str) -> str:
    choice = typed.strip().lower()
    if choice not in choices:
        hint = did_you_mean(typed, choices) or f" Choose from {', '.join(choices)}."
        raise OptionError(f"There is no {kind} “{typed}”.{hint}")
    return choice


def voters_of(model: str) -> int | None:
    """The k of a name such as `knn7`; None for other models."""
    found = re.fullmatch(r"knn([1-9][0-9]{0,8})", model)
    return int(found[1]) if found else None


def checked_model(typed: str) -> str:
    name = typed.strip().lower()
    if name == "knn":
        return "knn7"
    return name if voters_of(name) else checked_choice(typed, MODELS, "model")


def checked_models(typed: Iterable[str]) -> tuple[str, ...]:
    """Each once, in the order given; the default models if there are none."""
    return tuple(dict.fromkeys(map(checked_model, typed))) or DEFAULT_MODELS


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

    def __post_init__(self) -> None:
        if self.numbers is not None and self.numbers not in NUMBERS:
            raise OptionError(f"Numbers can be one of: {', '.join(NUMBERS)}.")
        if not 1 <= self.word_ngrams <= 5 or not 0 <= self.char_ngrams <= 10:
            raise OptionError("Word n-grams run from 1 to 5, and character n-grams up to 10.")
        if self.min_df < 1:
            raise OptionError("The minimum document frequency is at least 1.")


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

    def __post_init__(self) -> None:
        if self.folds is not None and (self.folds < 0 or self.folds == 1):
            raise OptionError("Folds must be at least 2, or 0 for leave-one-out.")
        if self.seed < 0:
            raise OptionError("The seed cannot be negative.")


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
