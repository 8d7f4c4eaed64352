"""The default model, `auto`: base models, stacked into calibrated probabilities."""
