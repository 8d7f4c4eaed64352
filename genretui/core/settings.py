"""Everything that a user can set, declared once. Records are frozen, so they can key a cache."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated

from genretui.core.errors import OptionError
from genretui.core.options import Option, Options, checked_choice
from genretui.core.urls import checked_url

METHODS = ("auto", "all", "fusion", "density", "words", "vips")
NUMBERS = ("keep", "drop", "fold")
WORDS = ("any", "ascii")
INPUTS = ("tfidf", "counts")
LOSSES = ("mse", "bce", "nll", "mistakes")
OPTIMISERS = ("newton", "gd", "sgd", "minibatch", "momentum", "adam")
DEFAULT_WIKI = "https://en.wikipedia.org/wiki/"
DEFAULT_MUSICBRAINZ = "https://musicbrainz.org/ws/2/"
DEFAULT_WIKIDATA = "https://www.wikidata.org/wiki/"
OFF = "off"
_CONTACT = re.compile(r"\S@[^\s@]+\.\w|https?://\w|\w\.[^\W\d_]{2,}(/|$|[\s)>,;])")


@dataclass(frozen=True)
class ModelKind:
    """What a front end needs to know of a model, without the cost of importing it."""

    learner: str
    """Its `Learner` class, as `module:name`."""
    calibrated: bool = False
    """Whether its confidence is the chance of being right. Only then may it drive an action."""
    linear: bool = False
    """Whether it takes `TrainOptions`, and can be saved by `train`."""
    needs_labels: bool = True
    """False if it can answer with no labelled artist, and so with no library."""
    runner: str = "genretui.analysis.runner:ModelRunner"
    """What applies it to a library."""


# The one registry of models. `knn` takes its k from its name, as in `knn7`.
MODEL_KINDS = {
    "knn": ModelKind("genretui.engine.knn:Knn"),
    "nb": ModelKind("genretui.engine.bayes:NaiveBayes"),
    "auto": ModelKind(
        "genretui.engine.auto.model:Auto",
        calibrated=True,
        needs_labels=False,
        runner="genretui.analysis.auto.runner:AutoRunner",
    ),
    "perceptron": ModelKind("genretui.engine.linear.model:Perceptron", linear=True),
    "softmax": ModelKind("genretui.engine.linear.model:Softmax", linear=True),
    "sigmoid": ModelKind("genretui.engine.linear.model:Sigmoid", linear=True),
}
MODELS = ("knn1", "knn7", *(name for name in MODEL_KINDS if name != "knn"))
LINEAR_MODELS = tuple(name for name, kind in MODEL_KINDS.items() if kind.linear)
DEFAULT_MODELS = ("knn1", "knn7", "nb", "auto")


def voters_of(model: str) -> int | None:
    """The k of a name such as `knn7`; None for other models."""
    found = re.fullmatch(r"knn([1-9][0-9]{0,8})", model)
    return int(found[1]) if found else None


def kind_of(model: str) -> ModelKind:
    return MODEL_KINDS["knn" if voters_of(model) else model]


def checked_model(typed: str) -> str:
    name = typed.strip().lower()
    if name == "knn":
        return "knn7"
    return name if voters_of(name) else checked_choice(typed, MODELS, "model")


def calibrated_model(typed: str) -> str:
    """The model's name, if its confidence may drive an action or a doubt."""
    if not kind_of(name := checked_model(typed)).calibrated:
        others = " or ".join(other for other, kind in MODEL_KINDS.items() if kind.calibrated)
        raise OptionError(
            f"{name}'s confidence is not the chance of being right, so it cannot accept or doubt "
            f"a genre. Use {others}."
        )
    return name


def checked_models(typed: str | Iterable[str]) -> tuple[str, ...]:
    """Each once, in the order given; the default models if there are none."""
    lists = [typed] if isinstance(typed, str) else typed
    names = (name for each in lists for name in each.replace(",", " ").split())
    return tuple(dict.fromkeys(map(checked_model, names))) or DEFAULT_MODELS


def _stop_words(choice: str | int | os.PathLike[str] | Iterable[str]) -> str | tuple[str, ...]:
    if isinstance(choice, Iterable) and not isinstance(choice, str):
        return tuple(sorted(choice))
    return str(choice)


def _unless_none(name: str) -> str | None:
    return None if name.lower() == "none" else name


def _folds(count: int) -> int:
    if count == 1:
        raise OptionError("Use at least 2, or 0 for leave-one-out.")
    return count


def checked_contact(typed: str) -> str:
    """On one line. It may have a name beside the address."""
    contact = " ".join(typed.split())
    if not _CONTACT.search(contact) or len(contact) > 200:
        raise OptionError(f"“{contact[:50]}” is not an e-mail address or a URL.")
    return contact


def _url_or_off(typed: str) -> str:
    return OFF if typed.strip().lower() == OFF else checked_url(typed)


_OWN = "each model's own"
_SUITED = "to suit the model"


@dataclass(frozen=True)
class TextOptions(Options):
    """How text becomes terms. `None` leaves the matter to each model's own definition."""

    stop_words: Annotated[
        str | Sequence[str] | None,
        Option(
            "Stop words",
            "Words to drop: none, the N most frequent, a language's list or a file.",
            _OWN,
            check=_stop_words,
            metavar="WHICH",
        ),
    ] = None
    """From Python, also the words themselves."""
    numbers: Annotated[
        str | None,
        Option(
            "Numbers",
            "Keep numbers and dates, drop them, or fold each kind into one term.",
            _OWN,
            NUMBERS,
        ),
    ] = None
    stem: Annotated[
        str | None,
        Option(
            "Stemmer",
            "Stem by porter, or by a Snowball language such as english.",
            check=_unless_none,
            metavar="NAME",
        ),
    ] = None
    lemmas: Annotated[
        str | None,
        Option(
            "Lemmas",
            "Use the lemmas of a language, such as en.",
            check=_unless_none,
            metavar="CODE",
        ),
    ] = None
    word_ngrams: Annotated[
        int, Option("Word n-grams", "Count runs of up to N words.", least=1, most=5)
    ] = 1
    char_ngrams: Annotated[
        int, Option("Char n-grams", "Count runs of N characters, not words.", "off", most=10)
    ] = 0
    min_df: Annotated[int, Option("Minimum df", "Keep terms that N artists have.", least=1)] = 1
    hide_genres: Annotated[
        bool, Option("Hide genres", "Remove the genres' own names from the text.")
    ] = False
    words: Annotated[
        str | None,
        Option(
            "Words", "What nb takes as a word: any with no digit, or only a to z.", "any", WORDS
        ),
    ] = None
    heading_weight: Annotated[
        int | None,
        Option(
            "Heading weight", "Count a page's title and headings N times.", "off", least=1, most=20
        ),
    ] = None
    hide_names: Annotated[
        bool, Option("Hide names", "Remove each artist's own name from its text.")
    ] = False


@dataclass(frozen=True)
class AccentedTextOptions(TextOptions):
    """The same options, for a model that must tell "Beyoncé" from "Beyonce"."""


@dataclass(frozen=True)
class TrainOptions(Options):
    """How a linear model learns. `None` is a default that suits the model and optimiser."""

    loss: Annotated[
        str | None,
        Option(
            "Loss",
            "Squared error, cross-entropy, log-likelihood, or the plain perceptron rule.",
            _SUITED,
            LOSSES,
        ),
    ] = None
    optimiser: Annotated[
        str | None,
        Option(
            "Optimiser",
            "How a linear model steps downhill.",
            _SUITED,
            OPTIMISERS,
            aliases=("--optimizer",),
        ),
    ] = None
    rate: Annotated[float | None, Option("Rate", "The learning rate.", _SUITED, least=1e-12)] = None
    epochs: Annotated[
        int | None, Option("Epochs", "The most passes to make over the artists.", _SUITED, least=1)
    ] = None
    batch_size: Annotated[
        int | None,
        Option("Batch size", "How many artists each step learns from.", _SUITED, least=1),
    ] = None
    penalty: Annotated[
        float | None, Option("Penalty", "The weight of the L2 penalty.", _SUITED)
    ] = None
    inputs: Annotated[
        str | None, Option("Inputs", "A linear model's x: tf-idf or raw counts.", "tfidf", INPUTS)
    ] = None


@dataclass(frozen=True)
class Settings(Options):
    """All that decides a result, besides the library and the model's name."""

    method: Annotated[
        str | None, Option("Method", "How a page's main text is found.", "the library's", METHODS)
    ] = None
    text: TextOptions = TextOptions()
    training: TrainOptions = TrainOptions()
    multi_label: Annotated[
        bool, Option("Multi-label", "Learn all of an artist's genres, not just the first.")
    ] = False
    folds: Annotated[
        int | None,
        Option(
            "Folds",
            "Use K folds; 0 is leave-one-out.",
            "leave-one-out if quick",
            check=_folds,
            metavar="K",
        ),
    ] = None
    seed: Annotated[int, Option("Seed", "Decides the folds and the order of training.")] = 0
    stated: Annotated[
        bool,
        Option("Stated genres", "Let auto use the genres that sources state in an evaluation."),
    ] = False

    def learnt_genres(self, genres: Sequence[str]) -> Sequence[str]:
        """Those of an artist's genres that models learn, and are scored on."""
        return genres if self.multi_label else genres[:1]

    def for_repeats(self, repeats: int) -> "Settings":
        """Leave-one-out leaves nothing to chance, so by default repeats use ten folds."""
        return self.updated({"folds": 10}) if repeats > 1 and self.folds is None else self

    def for_model(self, model: str) -> "Settings":
        """The word test is naive Bayes's alone, so other models count tokens as usual."""
        if model != "nb" or self.text.words != "ascii":
            return self
        return replace(self, text=AccentedTextOptions(**self.text.values()))


@dataclass(frozen=True)
class CrawlSettings(Options):
    pages: Annotated[
        int,
        Option("Pages", "Find pages until each artist has N. 0 fetches only the given URLs."),
    ] = 10
    delay: Annotated[
        float | None,
        Option(
            "Delay",
            "Seconds between requests to a host. By default 1, and a third for Wikipedia.",
            "polite",
            metavar="SECONDS",
        ),
    ] = None
    wiki: Annotated[
        str,
        Option(
            "Wiki",
            "The prefix of a MediaWiki's articles, or a Wikipedia language such as de.",
            "the default",
            metavar="URL",
            envvar="GENRETUI_WIKI",
        ),
    ] = field(default_factory=lambda: os.environ.get("GENRETUI_WIKI") or DEFAULT_WIKI)
    musicbrainz: Annotated[
        str | None,
        Option(
            "MusicBrainz",
            "The prefix of its web service, or off. By default it is asked only with a Wikipedia.",
            "with a Wikipedia",
            check=_url_or_off,
            metavar="URL",
            envvar="GENRETUI_MUSICBRAINZ",
        ),
    ] = field(default_factory=lambda: os.environ.get("GENRETUI_MUSICBRAINZ") or None)
    wikidata: Annotated[
        str | None,
        Option(
            "Wikidata",
            "The prefix of its pages, or off. By default it is asked only with a Wikipedia.",
            "with a Wikipedia",
            check=_url_or_off,
            metavar="URL",
            envvar="GENRETUI_WIKIDATA",
        ),
    ] = field(default_factory=lambda: os.environ.get("GENRETUI_WIKIDATA") or None)
    search: Annotated[
        str | None,
        Option(
            "Search",
            "Your SearXNG, for artists whom the wiki lacks.",
            check=checked_url,
            metavar="URL",
        ),
    ] = None
    contact: Annotated[
        str | None,
        Option(
            "Contact",
            "Your e-mail address or site, which Wikipedia requires. It is remembered.",
            check=lambda typed: checked_contact(typed) if typed.strip() else None,
            envvar="GENRETUI_CONTACT",
        ),
    ] = None
    allow_private: Annotated[
        bool, Option("Allow private", "Follow links to any private address.", in_form=False)
    ] = False
    refresh: Annotated[
        bool, Option("Refresh", "Check stored pages for changes.", in_form=False)
    ] = False
    retry: Annotated[
        bool, Option("Retry", "Try again the URLs and names that failed for good.", in_form=False)
    ] = False
