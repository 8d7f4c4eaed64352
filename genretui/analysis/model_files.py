"""Trained linear models as files: plain arrays, with no pickle and no need of a library."""

import math
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from genretui.analysis.analysis import Analysis
from genretui.analysis.array_cache import array_json, json_array
from genretui.analysis.classification import classify, no_answer, vectorise
from genretui.analysis.corpus import Corpus
from genretui.analysis.snapshot import Snapshot
from genretui.core.errors import InputError, OptionError
from genretui.core.files import atomic_write
from genretui.core.options import checked_choice
from genretui.core.progress import OnProgress
from genretui.core.results import NO_PAGES, Classification
from genretui.core.settings import LINEAR_MODELS, METHODS, Settings, TextOptions, TrainOptions
from genretui.engine import folds
from genretui.engine.linear.layer import Layer
from genretui.engine.linear.losses import LOSSES_BY_MODEL
from genretui.engine.linear.model import LinearModel
from genretui.engine.linear.plan import DEFAULT_PENALTY, OPTIMISER_DEFAULTS, choose_optimiser
from genretui.engine.model import Floats, Ints, learner_for
from genretui.library.store import Library
from genretui.text.options import Rewriter

FORMAT = 2
_SIGNS_OF_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    TypeError,
    ValueError,
    RuntimeError,
    OptionError,
)


@dataclass(frozen=True, repr=False)
class SavedModel:
    layer: Layer
    """The predictor."""
    settings: Settings
    """Those that it was trained under, with the extraction method filled in."""
    unwanted: frozenset[str]
    """The stop words and hidden names that those settings came to."""
    losses: Sequence[float]
    """Before the first epoch, and after each."""
    converged: bool
    notes: Sequence[str]
    held_out_losses: Sequence[float] = ()
    """As `losses`, for the artists that were held out, if any."""

    def __repr__(self) -> str:
        sizes = f"{len(self.genres):,} genres, {len(self.terms):,} terms"
        return f"<SavedModel {self.layer.model}: {sizes}>"

    @property
    def genres(self) -> Sequence[str]:
        return self.layer.genres

    @property
    def terms(self) -> Sequence[str]:
        return self.layer.terms

    @property
    def rewriter(self) -> Rewriter:
        return Rewriter(self.settings.text, self.unwanted)

    def classify(self, texts_by_name: Mapping[str, str]) -> list[Classification]:
        queries = vectorise(texts_by_name.items(), self.rewriter, self.terms)
        return classify(self.layer, queries, calibrated=False)

    def classify_artists(
        self, library: Library, names: Iterable[str] | None = None, method: str | None = None
    ) -> list[Classification]:
        """By default, every artist with no genre, extracted as the training pages were."""
        settings = replace(self.settings, method=method or self.settings.method)
        snapshot = Snapshot(Corpus(library).refreshed(settings), settings)
        rows = snapshot.rows_of(names)
        queries = snapshot.queries_for(rows, self.rewriter, self.terms)
        answers = classify(self.layer, queries, calibrated=False)
        return [
            answer if snapshot.documents[row].page_keys else no_answer(answer.artist, NO_PAGES)
            for row, answer in zip(rows, answers, strict=True)
        ]

    def vectors(self, texts: Sequence[str]) -> Floats:
        """Texts x terms: what the layer takes as input, as a dense array."""
        queries = vectorise((("", text) for text in texts), self.rewriter, self.terms)
        dense: Floats = self.layer.inputs(queries.counts).toarray()
        return dense

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Unless forced, it replaces no file but another model."""
        about = {
            "format": FORMAT,
            "model": self.layer.model,
            "genres": self.genres,
            "terms": self.terms,
            "settings": asdict(self.settings),
            "unwanted": sorted(self.unwanted),
            "losses": self.losses,
            "held_out_losses": self.held_out_losses,
            "converged": self.converged,
            "notes": self.notes,
        }
        with atomic_write(Path(path), same_kind=is_model_file, force=force) as file:
            np.savez_compressed(
                file,
                about=json_array(about),
                idf=self.layer.idf,
                weight=self.layer.weight,
                bias=self.layer.bias,
            )


def training_defaults(model: str, options: TrainOptions) -> dict[str, str]:
    """What each training option comes to when it is left out, given the others."""
    _, unasked = choose_optimiser(model, replace(options, optimiser=None, loss=None))
    loss, optimiser = choose_optimiser(model, replace(options, loss=None))
    rate = loss.adam_rate if options.optimiser == "adam" else 1
    return {
        "loss": next(name for name, each in LOSSES_BY_MODEL[model].items() if each is loss),
        "optimiser": next(name for name, each in OPTIMISER_DEFAULTS.items() if each is unasked),
        "rate": f"{optimiser.rate:g} × the largest safe step" if optimiser.rate else f"{rate:g}",
        "epochs": f"until it converges, at most {optimiser.epochs:,}",
        "batch_size": str(optimiser.batch_size or "all the artists"),
        "penalty": f"{DEFAULT_PENALTY:g}",
    }


def train(
    analysis: Analysis,
    model_name: str = "softmax",
    on_progress: OnProgress | None = None,
    *,
    hold_out: float = 0,
) -> SavedModel:
    """Learn from the labelled artists, less the share `hold_out`, whose loss is recorded too.

    Each epoch goes to the listener, or to the analysis's.
    """
    name, snapshot = checked_choice(model_name, LINEAR_MODELS, "linear model"), analysis.snapshot
    listener = on_progress or snapshot.corpus.on_progress
    data, notes = snapshot.dataset, []
    held_out = _held_out_rows(data.names, hold_out, snapshot.settings.seed)
    model = learner_for(name)(
        data.without(held_out) if hold_out else data, snapshot.settings, listener
    )
    assert isinstance(model, LinearModel)
    if hold_out:
        model.held_out = data.subset(held_out)
        notes.append(f"Held out {len(held_out):,} of {len(data.names):,} artists.")
    # Terms that only unlabelled artists have would be dead weight in the file.
    layer = model.layer
    used = np.flatnonzero(layer.known_terms)
    learnt = np.flatnonzero(np.isfinite(layer.bias))  # A whole genre may have been held out.
    return SavedModel(
        replace(
            layer,
            terms=tuple(layer.terms[term] for term in used.tolist()),
            genres=tuple(layer.genres[genre] for genre in learnt.tolist()),
            idf=layer.idf[used],
            weight=layer.weight[np.ix_(learnt, used)],
            bias=layer.bias[learnt],
        ),
        snapshot.settings,
        snapshot.rewriter.unwanted,
        model.training.losses,
        model.training.converged,
        (*model.notes, *notes),
        model.training.held_out_losses,
    )


def _held_out_rows(names: Sequence[str], share: float, seed: int) -> Ints:
    """As with folds, they come from the seed and the names."""
    count = math.ceil(round(share * len(names), 9)) if 0 <= share < 1 else len(names)
    if count > len(names) - 2:
        raise OptionError(
            f"Holding out {share:g} of {len(names):,} artists leaves too few to train."
        )
    if not count:
        return np.array([], np.intp)
    return np.sort(np.concatenate(folds.split(names, len(names), seed)[:count]))


def is_model_file(path: Path) -> bool:
    try:
        load_model(path)
    except InputError:
        return False
    return True


def load_model(path: str | PathLike[str]) -> SavedModel:
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            about = array_json(arrays["about"])
            if about["format"] > FORMAT:
                raise InputError(f"{path} was saved by a newer genretui. Upgrade to read it.")
            return _checked(_from_parts(about, arrays))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(
            f"{path} is not a model saved by `genretui train`, or is damaged."
        ) from error


def _from_parts(about: dict[str, Any], arrays: Mapping[str, Any]) -> SavedModel:
    given = about["settings"]
    parts = {"text": TextOptions(**given["text"]), "training": TrainOptions(**given["training"])}
    settings = Settings(**given | parts)
    idf, weight, bias = (arrays[name].astype(np.float64) for name in ("idf", "weight", "bias"))
    terms, genres = tuple(map(str, about["terms"])), tuple(map(str, about["genres"]))
    return SavedModel(
        Layer(about["model"], settings, terms, genres, idf, weight, bias),
        settings,
        frozenset(about["unwanted"]),
        tuple(about["losses"]),
        about["converged"],
        tuple(about["notes"]),
        tuple(about.get("held_out_losses", ())),
    )


def _checked(saved: SavedModel) -> SavedModel:
    layer, genres, terms = saved.layer, len(saved.genres), len(saved.terms)
    shapes = (layer.idf, (terms,)), (layer.weight, (genres, terms)), (layer.bias, (genres,))
    sound = all(part.shape == shape and np.isfinite(part).all() for part, shape in shapes)
    if not (sound and genres and layer.model in LINEAR_MODELS and saved.settings.method in METHODS):
        raise ValueError("The parts do not fit together.")
    return saved
