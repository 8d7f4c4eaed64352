"""The built-in model's weights, and what it reads in a library's artists."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from genretui.analysis.array_cache import ArrayCache, array_json, json_array
from genretui.analysis.caching import code_key, extraction_key, key_of
from genretui.analysis.corpus import PageKeys
from genretui.analysis.snapshot import Snapshot
from genretui.core.errors import InputError
from genretui.engine.builtin.model import BuiltinModel, Guesses

WEIGHTS = Path(__file__).parents[1] / "genres" / "weights.npz"


@dataclass
class _Known:
    page_keys: list[PageKeys]
    guesses: Guesses


def weights_path() -> Path:
    """`GENRETUI_WEIGHTS` names other weights, such as those that a benchmark trained."""
    return Path(os.environ.get("GENRETUI_WEIGHTS") or WEIGHTS)


def builtin_model() -> BuiltinModel:
    return _load_model(weights_path())


@cache
def _load_model(path: Path) -> BuiltinModel:
    try:
        with np.load(path) as arrays:
            return BuiltinModel(dict(arrays))
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(f"{path} does not hold the built-in model's weights.") from error


def guess_texts(texts: Iterable[str]) -> Guesses:
    return builtin_model().read(texts)


def guesses_key(snapshot: Snapshot) -> str:
    """Changes with the weights and the code that turn pages into guesses."""
    weights = builtin_model().arrays["biases"].tobytes()
    return key_of(snapshot.method, weights, extraction_key(), code_key("engine/builtin"))


def guess_library(snapshot: Snapshot) -> Guesses:
    """A row for each artist. Only those whose pages have changed are read."""
    key, wanted = guesses_key(snapshot), [document.page_keys for document in snapshot.documents]
    cache = ArrayCache(snapshot.corpus.library.cache, "built-in guesses", 1)
    known = snapshot.corpus.keep("built-in guesses", key, lambda: _load_guesses(cache, key))
    if known.page_keys != wanted:
        row_of = {keys: row for row, keys in enumerate(known.page_keys)}
        missing = [keys for keys in dict.fromkeys(wanted) if keys not in row_of]
        row_of.update((keys, row) for row, keys in enumerate(missing, len(known.page_keys)))
        fresh = guess_texts(snapshot.texts_of(missing, "Reading genres"))
        guesses = Guesses.stacked([known.guesses, fresh]).rows([row_of[keys] for keys in wanted])
        if not snapshot.corpus.is_whole:  # An experiment must not displace the library's own.
            return guesses
        if missing:
            cache.put(key, [json_array(wanted), *guesses.as_arrays()])
        known.page_keys, known.guesses = wanted, guesses
    return known.guesses


def _load_guesses(cache: ArrayCache, key: str) -> _Known:
    if (arrays := cache.get(key)) is None:
        return _Known([], guess_texts([]))
    page_keys = list(map(tuple, array_json(arrays[0])))
    return _Known(page_keys, Guesses.from_arrays(builtin_model(), arrays[1:]))
