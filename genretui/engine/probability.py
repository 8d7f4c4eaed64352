"""From real-valued scores to probabilities. Importing scipy.special for these takes 0.1 s."""

import numpy as np

from genretui.engine.model import Floats


def sigmoid(scores: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * scores)


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=1, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return logs


def softmax(scores: Floats) -> Floats:
    return np.exp(log_softmax(scores))
