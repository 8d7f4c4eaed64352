"""Every option that the app offers, and how what was typed becomes settings."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from genretui.core.errors import GenretuiError, OptionError
from genretui.core.settings import (
    DEFAULT_MODELS,
    LOSSES,
    METHODS,
    NUMBERS,
    OPTIMISERS,
    CrawlSettings,
    Settings,
    TextOptions,
    TrainOptions,
    checked_choice,
    checked_models,
)
from genretui.core.urls import checked_url

Typed = Mapping[str, str]


@dataclass(frozen=True)
class Option:
    name: str
    """The field of the settings that it fills."""
    label: str
    default: str
    """What happens when it is left blank, in words."""
    hint: str
    parse: Callable[[str], object] = str
    choices: tuple[str, ...] = ()


def number(kind: Callable[[str], float], least: float, most: float = 1e9) -> Callable[[str], float]:
    def parse(typed: str) -> float:
        try:
            value = kind(typed)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            whole = "whole " if kind is int else ""
            span = f"from {least:g} to {most:g}" if most < 1e9 else f"of at least {least:g}"
            raise OptionError(f"“{typed}” is not a {whole}number {span}.")
        return value

    return parse


def _models(typed: str) -> tuple[str, ...]:
    return tuple(checked_models(typed.replace(",", " ").split()))


def _folds(typed: str) -> float:
    return 0 if typed == "0" else number(int, 2)(typed)


def _choice(name: str, label: str, default: str, hint: str, choices: tuple[str, ...]) -> Option:
    return Option(name, label, default, hint, lambda x: checked_choice(x, choices, name), choices)


def _switch(name: str, label: str, hint: str) -> Option:
    return Option(name, label, "no", hint, lambda typed: typed == "yes", ("yes",))


_OWN = "each model's own"
_SUITED = "to suit the model"

MODELS = Option(
    "models",
    "Models",
    ", ".join(DEFAULT_MODELS),
    "Any of knnK, nb, auto, perceptron, softmax and sigmoid.",
    _models,
)
EVALUATION = (
    _choice("method", "Extraction", "the library's", "How a page's main text is found.", METHODS),
    _switch("multi_label", "Multi-label", "Predict all of an artist's genres, not just the first."),
    Option("folds", "Folds", "leave-one-out if quick", "A number, or 0 for leave-one-out.", _folds),
    Option("seed", "Seed", "0", "Decides the folds and the order of training.", number(int, 0)),
)
TEXT = (
    Option("stop_words", "Stop words", _OWN, "none, the N most frequent, a language or a file."),
    _choice("numbers", "Numbers", _OWN, "fold turns numbers and dates into classes.", NUMBERS),
    Option("stem", "Stemmer", "none", "porter, or a Snowball language such as english."),
    Option("lemmas", "Lemmas", "none", "A language code such as en."),
    Option("word_ngrams", "Word n-grams", "1", "Runs of up to N words.", number(int, 1, 5)),
    Option("char_ngrams", "Char n-grams", "off", "Runs of N characters.", number(int, 0, 10)),
    Option("min_df", "Minimum df", "1", "Drop terms that fewer artists have.", number(int, 1)),
    _switch("hide_genres", "Hide genres", "Remove the genres' own names from the text."),
)
TRAINING = (
    _choice("optimiser", "Optimiser", _SUITED, "How a linear model steps downhill.", OPTIMISERS),
    _choice("loss", "Loss", _SUITED, "Squared error, cross-entropy or log-likelihood.", LOSSES),
    Option("rate", "Rate", _SUITED, "The size of a step.", number(float, 1e-12)),
    Option("epochs", "Epochs", _SUITED, "Passes over the artists.", number(int, 1)),
    Option("batch_size", "Batch size", _SUITED, "Artists in a step.", number(int, 1)),
    Option("penalty", "Penalty", _SUITED, "The weight of the L2 penalty.", number(float, 0)),
)
CONTACT = Option("contact", "Contact", "none", "An email address or URL, sent to every site.")
CRAWL = (
    Option("pages", "Pages", "10", "How many to find for each artist.", number(int, 0)),
    Option("delay", "Delay", "polite", "Seconds between requests to a host.", number(float, 0)),
    Option("wiki", "Wiki", "the default", "A language such as de, or a wiki's article prefix."),
    Option("search", "Search", "none", "The URL of your own SearXNG.", checked_url),
    CONTACT,
)
ANALYSIS = (MODELS, *EVALUATION, *TEXT, *TRAINING)


def parsed(options: Sequence[Option], typed: Typed) -> dict[str, Any]:
    """The values of those that are not blank."""
    values = {}
    for option in options:
        if text := typed.get(option.name, "").strip():
            try:
                values[option.name] = option.parse(text)
            except GenretuiError as error:
                raise OptionError(f"{option.label}: {error}") from error
    return values


def usable(typed: Typed) -> dict[str, str]:
    """Without whatever does not parse, for options that come from a file."""
    kept: dict[str, str] = {}
    for option in (*ANALYSIS, *CRAWL):
        try:
            kept |= {name: typed[name] for name in parsed([option], typed)}
        except OptionError:
            continue
    return kept


def models_from(typed: Typed) -> tuple[str, ...]:
    return _models(typed.get(MODELS.name, ""))


def settings_from(typed: Typed) -> Settings:
    return Settings(
        text=TextOptions(**parsed(TEXT, typed)),
        training=TrainOptions(**parsed(TRAINING, typed)),
        **parsed(EVALUATION, typed),
    )


def crawl_settings_from(typed: Typed, base: CrawlSettings) -> CrawlSettings:
    return replace(base, **parsed(CRAWL, typed))


def in_words(typed: Typed) -> str:
    """The options that bear on results and are not at their defaults."""
    changed = (option for option in (*EVALUATION, *TEXT, *TRAINING) if option.name in typed)
    return ", ".join(f"{option.label.lower()} {typed[option.name]}" for option in changed)
