"""A trained linear model: all that is needed to classify, and all that a model file holds."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.features import unit_vectors
from genretui.engine.model import Answers, Floats, choose_best, rounded
from genretui.engine.probability import sigmoid, softmax


@dataclass(frozen=True)
class Layer:
    model: str
    multi_label: bool
    idf: Floats
    weight: Floats
    """Genres x terms, as in `torch.nn.Linear`."""
    bias: Floats
    """Minus infinity for a genre that had no artist."""

    def answer(self, counts: csr_array) -> Answers:
        z = unit_vectors(counts, self.idf) @ self.weight.T + self.bias
        independent = self.model == "sigmoid" or (self.multi_label and self.model == "perceptron")
        scores = sigmoid(z) if independent else softmax(z)
        chosen = choose_best(z)
        if self.multi_label:
            # A distribution gives equal shares to an artist's genres, however many they are.
            bar = 0.5 if independent else scores.max(axis=1, keepdims=True) / 3
            chosen |= rounded(scores) > np.round(bar, 9)
        return Answers(scores, chosen)
