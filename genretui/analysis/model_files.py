"""Trained linear models as files: plain arrays, with no pickle and no need of a library."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from scipy.sparse import csr_array

from genretui.analysis.analysis import Analysis
from genretui.analysis.answers import classifications
from genretui.analysis.caching import array_text, text_array
from genretui.analysis.vocabulary import count_texts
from genretui.core.errors import InputError, OptionError
from genretui.core.files import atomic_write
from genretui.core.results import Classification
from genretui.core.settings import (
    LINEAR_MODELS,
    METHODS,
    Settings,
    TextOptions,
    TrainOptions,
    checked_choice,
)
from genretui.engine.catalogue import maker_of
from genretui.engine.features import unit_vectors
from genretui.engine.linear.layer import Layer
from genretui.engine.linear.model import LinearModel
from genretui.engine.model import Floats, Queries
from genretui.text.options import Rewriter

FORMAT = 1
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


@dataclass(frozen=True)
class SavedModel:
    layer: Layer
    genres: Sequence[str]
    terms: Sequence[str]
    settings: Settings
    """Those that it was trained under, with the extraction method filled in."""
    unwanted: frozenset[str]
    """The stop words and hidden names that those settings came to."""
    losses: Sequence[float]
    """Before the first epoch, and after each."""
    converged: bool
    notes: Sequence[str]

    def classify(self, texts_by_name: Mapping[str, str]) -> list[Classification]:
        queries = Queries(self._count(list(texts_by_name.values())), list(texts_by_name))
        answers, known = self.layer.answer(queries.counts), np.diff(queries.counts.indptr) > 0
        return classifications(queries, answers, self.genres, known, calibrated=False)

    def vectors(self, texts: Sequence[str]) -> Floats:
        """Texts x terms: what the layer takes as input, as a dense array."""
        dense: Floats = unit_vectors(self._count(texts), self.layer.idf).toarray()
        return dense

    def save(self, path: str | PathLike[str]) -> None:
        about = {
            "format": FORMAT,
            "model": self.layer.model,
            "genres": self.genres,
            "terms": self.terms,
            "settings": asdict(self.settings),
            "unwanted": sorted(self.unwanted),
            "losses": self.losses,
            "converged": self.converged,
            "notes": self.notes,
        }
        with atomic_write(Path(path)) as file:
            np.savez_compressed(
                file,
                about=text_array(json.dumps(about)),
                idf=self.layer.idf,
                weight=self.layer.weight,
                bias=self.layer.bias,
            )

    def _count(self, texts: Sequence[str]) -> csr_array:
        rewriter = Rewriter(self.settings.text, self.unwanted)
        return rewriter.apply(count_texts(texts, rewriter.options)).in_columns(self.terms)


def train(analysis: Analysis, model_name: str = "softmax") -> SavedModel:
    """Learn from every labelled artist. Each epoch goes to the analysis's listener."""
    name = checked_choice(model_name, LINEAR_MODELS, "linear model")
    data = analysis.dataset
    model = maker_of(name)(data, analysis.settings, analysis.on_progress)
    assert isinstance(model, LinearModel)
    # Terms that only unlabelled artists have would be dead weight in the file.
    layer = model.layer
    used = np.flatnonzero(layer.idf)
    return SavedModel(
        Layer(name, layer.multi_label, layer.idf[used], layer.weight[:, used], layer.bias),
        tuple(data.genres),
        tuple(data.terms[term] for term in used.tolist()),
        analysis.settings,
        analysis.snapshot.rewriter.unwanted,
        model.training.losses,
        model.training.converged,
        model.notes,
    )


def load_model(path: str | PathLike[str]) -> SavedModel:
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
            about = json.loads(array_text(arrays["about"]))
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
    return SavedModel(
        Layer(about["model"], settings.multi_label, idf, weight, bias),
        tuple(map(str, about["genres"])),
        tuple(map(str, about["terms"])),
        settings,
        frozenset(about["unwanted"]),
        tuple(about["losses"]),
        about["converged"],
        tuple(about["notes"]),
    )


def _checked(saved: SavedModel) -> SavedModel:
    layer, genres, terms = saved.layer, len(saved.genres), len(saved.terms)
    shapes = (layer.idf, (terms,)), (layer.weight, (genres, terms)), (layer.bias, (genres,))
    sound = all(part.shape == shape and np.isfinite(part).all() for part, shape in shapes)
    if not (sound and genres and layer.model in LINEAR_MODELS and saved.settings.method in METHODS):
        raise ValueError("The parts do not fit together.")
    return saved
