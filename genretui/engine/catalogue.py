"""From a model's name to its class."""

from functools import partial
from importlib import import_module
from typing import Protocol

from genretui.core.progress import OnProgress
from genretui.core.settings import Settings, voters_of
from genretui.engine.knn import Knn
from genretui.engine.model import Dataset, Model


class ModelMaker(Protocol):
    def __call__(
        self, data: Dataset, settings: Settings, on_progress: OnProgress = ...
    ) -> Model: ...


# Imported on demand: the learned models bring in parts of scipy that the others never need.
_HOMES = {
    "nb": ("bayes", "NaiveBayes"),
    "auto": ("auto.model", "Auto"),
    "perceptron": ("linear.model", "Perceptron"),
    "softmax": ("linear.model", "Softmax"),
    "sigmoid": ("linear.model", "Sigmoid"),
}


def maker_of(name: str) -> ModelMaker:
    if k := voters_of(name):
        return partial(Knn, k=k)
    module, class_name = _HOMES[name]
    maker: ModelMaker = getattr(import_module(f"genretui.engine.{module}"), class_name)
    return maker
