"""The three linear models. They differ in their targets, their losses and their outputs."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from genretui.core.results import Arithmetic, Working
from genretui.engine.features import inverse_frequencies, unit_vectors
from genretui.engine.linear.layer import Layer
from genretui.engine.linear.losses import Objective
from genretui.engine.linear.plan import choose_optimiser, make_plan
from genretui.engine.linear.training import Training, minimise
from genretui.engine.model import Answers, Bools, Floats, Focus, Learner, Queries
from genretui.engine.threads import own_threads

# The bias is the weight of a constant input. An input of 1 would be far steeper than any term,
# and would force a small rate on them all.
BIAS_INPUT = 0.25


class LinearModel(Learner):
    name: str
    _training: Training | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choose_optimiser(self.name, self.settings.training)
        self._has_artists: Bools = self.data.memberships.sum(axis=0) > 0

    @property
    def default_folds(self) -> int:
        return 10

    @property
    def notes(self) -> tuple[str, ...]:
        return self.training.notes

    def predict(self, queries: Queries) -> Answers:
        return self.layer.predict(queries)

    def evidence(self, query: Queries, genre: int) -> Floats:
        return self.layer.evidence(query, genre)

    def arithmetic(self, query: Queries, focus: Focus) -> Arithmetic:
        return self.layer.arithmetic(query, focus)

    def workings(self, arithmetic: Arithmetic) -> Iterator[Working]:
        return self.layer.workings(arithmetic)

    @property
    def training(self) -> Training:
        # Not a cached_property: in Python 3.11 its one lock would make folds take turns.
        self._training = self._training or self._train()
        return self._training

    def _train(self) -> Training:
        vectors = unit_vectors(self.data.counts, self._idf)[:, self._idf > 0]
        constant = csr_array(np.full((vectors.shape[0], 1), BIAS_INPUT))
        inputs = hstack([vectors, constant], format="csr")
        plan = make_plan(self.name, self.settings.training, inputs)
        objective = Objective(inputs, self._targets(), plan.loss, plan.penalty)
        with own_threads():
            return minimise(objective, plan, self.settings.seed, self.on_progress)

    @property
    def layer(self) -> Layer:
        weight = np.zeros((len(self._has_artists), len(self._idf)))
        weight[np.ix_(self._has_artists, self._idf > 0)] = self.training.weights[:-1].T
        bias = np.full(len(self._has_artists), -np.inf)
        bias[self._has_artists] = BIAS_INPUT * self.training.weights[-1]
        multi_label = self.settings.multi_label
        return Layer(self.name, multi_label, self.terms, self.genres, self._idf, weight, bias)

    @cached_property
    def _idf(self) -> Floats:
        return inverse_frequencies(self.data.counts)

    def _targets(self) -> Floats:
        return self.data.memberships[:, self._has_artists].astype(np.float64)


class Perceptron(LinearModel):
    """A threshold unit for each genre."""

    name = "perceptron"


class Sigmoid(LinearModel):
    """An independent probability for each genre."""

    name = "sigmoid"


class Softmax(LinearModel):
    """A distribution over the genres. An artist with several has an equal share of each."""

    name = "softmax"

    def _targets(self) -> Floats:
        members = super()._targets()
        shares: Floats = members / members.sum(axis=1, keepdims=True)
        return shares
