"""Loading the built-in model."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from genretui.core.errors import InputError
from genretui.engine.builtin.model import BuiltinModel, Guesses

WEIGHTS = Path(__file__).parents[1] / "genres" / "weights.npz"


def weights_path() -> Path:
    """`GENRETUI_WEIGHTS` names other weights, such as those that a benchmark trained."""
    return Path(os.environ.get("GENRETUI_WEIGHTS") or WEIGHTS)


def builtin_model() -> BuiltinModel:
    return _load(weights_path())


@cache
def _load(path: Path) -> BuiltinModel:
    try:
        with np.load(path) as arrays:
            return BuiltinModel(dict(arrays))
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(f"{path} does not hold the built-in model's weights.") from error


def guess_texts(texts: Iterable[str]) -> Guesses:
    return builtin_model().read(texts)
