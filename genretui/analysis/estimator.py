"""The models on plain texts, with scikit-learn's interface and no need of it."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from hashlib import sha256
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

from genretui.analysis.classification import vectorise
from genretui.analysis.vocabulary import count_texts, prepare
from genretui.core.errors import NotEnoughDataError, OptionError
from genretui.core.options import Options
from genretui.core.settings import Settings, TextOptions, TrainOptions, checked_model
from genretui.engine.model import Answers, Floats, learner_for

_RECORDS: dict[str, type[Options]] = {"text": TextOptions, "training": TrainOptions}


class ParameterError(OptionError, ValueError):
    """scikit-learn expects a `ValueError`."""


@dataclass(eq=False, repr=False)
class Classifier:
    """One genre a text. With `multi_label`, a list of genres a text, or an indicator matrix.

    A search can set one option at a time, as `text__stem` or `training__rate`.
    """

    model: str = "auto"
    text: TextOptions | None = None
    training: TrainOptions | None = None
    multi_label: bool = False
    seed: int = 0

    def __repr__(self) -> str:
        defaults = Classifier().get_params()
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if name not in _RECORDS and repr(value) != repr(defaults[name])
        )
        return f"Classifier({', '.join(changed)})"

    def fit(self, texts: Iterable[str], y: Any) -> Self:
        """`y` holds the texts' genres."""
        y = list(y) if isinstance(y, Iterator) else y
        texts, given, indicators = _listed(texts), self._genres(y), self._indicators(y)
        if len(texts) != len(given):
            raise ParameterError(f"There are {len(texts)} texts, but genres for {len(given)}.")
        settings = Settings(
            text=self.text or TextOptions(),
            training=self.training or TrainOptions(),
            multi_label=self.multi_label,
            seed=self.seed,
        ).for_model(checked_model(self.model))
        # Ordering by content makes the result independent of the order of the rows.
        names = [_name_of(text) for text in texts]
        order = sorted(range(len(texts)), key=lambda row: (names[row], str(given[row])))
        prepared = prepare(
            count_texts((texts[row] for row in order), settings.text),
            [names[row] for row in order],
            [[str(genre) for genre in given[row]] for row in order],
            settings,
        )
        if len(prepared.dataset.genres) < 2:
            raise NotEnoughDataError("It takes texts with words in at least two genres.")
        self._learner = learner_for(checked_model(self.model))(prepared.dataset, settings)
        self._rewriter, self._gives_indicators = prepared.rewriter, indicators is not None
        self.classes_: NDArray[Any] = (
            np.unique([genre for own in given for genre in own])
            if indicators is None
            else np.arange(indicators.shape[1])
        )
        return self

    def predict(self, texts: Iterable[str]) -> Any:
        """Genres, in the form in which `fit` was given them."""
        chosen = self._answers(texts).chosen
        if self._gives_indicators:
            return chosen.astype(int)
        if self.multi_label:
            return [self.classes_[row].tolist() for row in chosen]
        return self.classes_[chosen.argmax(axis=1)]

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """Texts x `classes_`."""
        return self._answers(texts).scores

    def score(self, texts: Iterable[str], y: Any) -> float:
        """The share of texts whose genre, or whole set of genres, is right."""
        predicted = (set(self.classes_[row].tolist()) for row in self._answers(texts).chosen)
        pairs = zip(predicted, self._genres(y), strict=True)
        return float(np.mean([answer == set(truth) for answer, truth in pairs]))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in _RECORDS if deep else ():
            params |= {f"{name}__{key}": v for key, v in self._record(name).values().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise ParameterError(f"There is no parameter {', '.join(sorted(unknown))}.")
        for key in sorted(params):  # A whole record sorts before its options.
            name, _, option = key.partition("__")
            value = params[key]
            setattr(self, name, self._record(name).updated({option: value}) if option else value)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        # scikit-learn stratifies the folds of a classifier, and fails at that on lists of genres.
        # It decides before fitting, while its scorers ask afterwards.
        is_classifier = not self.multi_label or self.__sklearn_is_fitted__()
        return Tags(
            estimator_type="classifier" if is_classifier else None,
            target_tags=TargetTags(required=True, multi_output=bool(self.multi_label)),
            classifier_tags=ClassifierTags(multi_label=bool(self.multi_label)),
            input_tags=InputTags(one_d_array=True, two_d_array=False, string=True),
        )

    def _record(self, name: str) -> Options:
        record = getattr(self, name)
        return record if isinstance(record, Options) else _RECORDS[name]()

    def _indicators(self, y: Any) -> NDArray[Any] | None:
        """`y` as a matrix of texts x genres, if it holds only 0 and 1."""
        if not self.multi_label:
            return None
        try:
            matrix = y.toarray() if issparse(y) else np.asarray(y)
        except ValueError:  # Lists of different lengths.
            return None
        is_matrix = matrix.ndim == 2 and matrix.shape[1] > 1 and matrix.dtype.kind in "biuf"
        return matrix if is_matrix and np.isin(matrix, (0, 1)).all() else None

    def _genres(self, y: Any) -> list[tuple[Any, ...]]:
        if y is None:
            raise ParameterError("Classifier requires y to be passed, but the target y is None.")
        if (indicators := self._indicators(y)) is not None:
            return [tuple(np.flatnonzero(row).tolist()) for row in indicators]
        given = [
            tuple(own) if isinstance(own, Iterable) and not isinstance(own, str) else (own,)
            for own in (np.asarray(y) if getattr(y, "ndim", 1) == 2 else y)
        ]
        if not self.multi_label and any(len(own) != 1 for own in given):
            raise ParameterError("Give one genre a text, or set multi_label=True.")
        return given

    def _answers(self, texts: Iterable[str]) -> Answers:
        if not self.__sklearn_is_fitted__():
            raise _not_fitted()
        named = ((_name_of(text), text) for text in _listed(texts))
        answers = self._learner.predict(vectorise(named, self._rewriter, self._learner.terms))
        same = np.array(self._learner.genres)[:, None] == self.classes_.astype(str)
        return Answers(answers.scores @ same, answers.chosen @ same)


def _listed(given: Iterable[str]) -> list[str]:
    if isinstance(given, str):
        raise ParameterError("Pass a list of texts, not one text.")
    if getattr(given, "ndim", 1) != 1:
        raise ParameterError("Pass one column of texts, not a table.")
    texts = list(given)
    if not all(isinstance(text, str) for text in texts):
        raise ParameterError("Each text must be a string.")
    return texts


def _not_fitted() -> Exception:
    """Ours, and also scikit-learn's `NotFittedError` for a caller that uses it."""
    sklearn = sys.modules.get("sklearn.exceptions")
    bases = (NotEnoughDataError, sklearn.NotFittedError if sklearn else ValueError)
    error: Exception = type("NotFittedError", bases, {})("Call fit before predict.")
    return error


def _name_of(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
