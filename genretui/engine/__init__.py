"""Counts and labels in; similarities, predictions and metrics out. No I/O."""
