"""The models on plain texts, with scikit-learn's habits and no need of it."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from hashlib import sha256
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from genretui.analysis.classification import vectorise
from genretui.analysis.vocabulary import count_texts, prepare
from genretui.core.errors import NotEnoughDataError, OptionError
from genretui.core.settings import Settings, TextOptions, TrainOptions, checked_model
from genretui.engine.model import Answers, Floats, learner_for


@dataclass(eq=False)
class Classifier:
    """One genre a text, or with `multi_label` a list of genres for each."""

    model: str = "auto"
    text: TextOptions | None = None
    training: TrainOptions | None = None
    multi_label: bool = False
    seed: int = 0

    def fit(self, texts: Iterable[str], genres: Iterable[Any]) -> Self:
        texts = list(texts)
        given = [tuple(own) if self.multi_label else (own,) for own in genres]
        if len(texts) != len(given):
            raise OptionError(f"There are {len(texts)} texts, but genres for {len(given)}.")
        settings = Settings(
            text=self.text or TextOptions(),
            training=self.training or TrainOptions(),
            multi_label=self.multi_label,
            seed=self.seed,
        )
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
        self.classes_: NDArray[Any] = np.unique([genre for own in given for genre in own])
        self._rewriter = prepared.rewriter
        self._model = learner_for(checked_model(self.model))(prepared.dataset, settings)
        return self

    def predict(self, texts: Iterable[str]) -> Any:
        chosen = self._answers(texts).chosen
        if self.multi_label:
            return [self.classes_[row].tolist() for row in chosen]
        return self.classes_[chosen.argmax(axis=1)]

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """Texts x `classes_`."""
        return self._answers(texts).scores

    def score(self, texts: Iterable[str], genres: Iterable[Any]) -> float:
        """The share of texts whose genre, or whole set of genres, is right."""
        pairs = zip(self.predict(texts), genres, strict=True)
        return float(np.mean([set(a) == set(b) if self.multi_label else a == b for a, b in pairs]))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise OptionError(f"There is no parameter {', '.join(sorted(unknown))}.")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(two_d_array=False, string=True),
        )

    def _answers(self, texts: Iterable[str]) -> Answers:
        if not hasattr(self, "classes_"):
            raise NotEnoughDataError("Call fit before predict.")
        if isinstance(texts, str):
            raise OptionError("Pass a list of texts, not one text.")
        model = self._model
        queries = vectorise(((_name_of(t), t) for t in texts), self._rewriter, model.terms)
        answers = model.predict(queries)
        same = np.array(model.genres)[:, None] == self.classes_.astype(str)
        return Answers(answers.scores @ same, answers.chosen @ same)


def _name_of(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
