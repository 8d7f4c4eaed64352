"""The default model: several views of an artist, weighed into calibrated probabilities."""
