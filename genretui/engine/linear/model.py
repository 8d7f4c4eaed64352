"""The three linear models. They differ in their targets, their losses and their outputs."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from genretui.core.errors import OptionError
from genretui.core.results import Arithmetic, Working
from genretui.engine.features import inverse_frequencies
from genretui.engine.linear.layer import Layer, input_vectors
from genretui.engine.linear.losses import Loss, Objective
from genretui.engine.linear.plan import choose_optimiser, make_plan
from genretui.engine.linear.training import Training, minimise
from genretui.engine.model import Answers, Bools, Dataset, Floats, Focus, Learner, Queries
from genretui.engine.threads import own_threads

# The bias is the weight of a constant input. Beside a unit vector's terms an input of 1 would be
# far the steepest, and would force a small rate on them all.
BIAS_INPUT = 0.25
_MOST_WEIGHTS = 50_000_000  # Training holds about eight copies, at 8 bytes a weight.


class LinearModel(Learner):
    name: str
    default_folds = 10
    held_out: Dataset | None = None
    """Artists whose loss is recorded after each epoch. Set it before the model learns."""
    _training: Training | None = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choose_optimiser(self.name, self.settings.training)
        self._has_artists: Bools = self.data.memberships.sum(axis=0) > 0
        # Refused now, since folds that are just under the limit would first take gigabytes.
        terms, genres = np.count_nonzero(self.known_terms), np.count_nonzero(self._has_artists)
        if terms * genres > _MOST_WEIGHTS:
            raise OptionError(
                f"{self.name} would need weights for {terms:,} terms in {genres:,} genres, "
                "which is too many. Keep fewer terms with --min-df, or use auto."
            )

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
        inputs = self._inputs(self.data)
        plan = make_plan(self.name, self.settings.training, inputs)
        objective = Objective(inputs, self._targets(self.data), plan.loss, plan.penalty)
        with own_threads():
            watched = self._held_out_objective(plan.loss)
            return minimise(objective, plan, self.settings.seed, self.on_progress, watched)

    def _held_out_objective(self, loss: Loss) -> Objective | None:
        """With no penalty, and without artists whose genres have no training artist."""
        if self.held_out is None:
            return None
        data = self.held_out.subset(np.flatnonzero(self.held_out.memberships @ self._has_artists))
        return Objective(self._inputs(data), self._targets(data), loss, 0) if data.names else None

    @property
    def layer(self) -> Layer:
        weight = np.zeros((len(self._has_artists), len(self._idf)))
        weight[np.ix_(self._has_artists, self._idf > 0)] = self.training.weights[:-1].T
        bias = np.full(len(self._has_artists), -np.inf)
        bias[self._has_artists] = self._bias_input * self.training.weights[-1]
        return Layer(self.name, self.settings, self.terms, self.genres, self._idf, weight, bias)

    @cached_property
    def _idf(self) -> Floats:
        return inverse_frequencies(self.data.counts)

    @property
    def _bias_input(self) -> float:
        """1 wherever a student could work the steps by hand."""
        options = self.settings.training
        return 1 if options.inputs == "counts" or options.loss == "mistakes" else BIAS_INPUT

    def _inputs(self, data: Dataset) -> csr_array:
        vectors = input_vectors(data.counts, self._idf, self.settings)[:, self._idf > 0]
        constant = csr_array(np.full((vectors.shape[0], 1), self._bias_input))
        return csr_array(hstack([vectors, constant], format="csr"))

    def _targets(self, data: Dataset) -> Floats:
        return data.memberships[:, self._has_artists].astype(np.float64)


class Perceptron(LinearModel):
    """A threshold unit for each genre."""

    name = "perceptron"


class Sigmoid(LinearModel):
    """An independent probability for each genre."""

    name = "sigmoid"


class Softmax(LinearModel):
    """A distribution over the genres. An artist with several has an equal share of each."""

    name = "softmax"

    def _targets(self, data: Dataset) -> Floats:
        members = super()._targets(data)
        shares: Floats = members / members.sum(axis=1, keepdims=True)
        return shares
