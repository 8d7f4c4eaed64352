"""The default model."""

from genretui.engine.linear.model import Softmax


class Auto(Softmax):
    """For now, softmax regression."""
