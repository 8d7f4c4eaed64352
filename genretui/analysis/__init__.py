"""Questions about one state of a library: evaluation, predictions, explanations, neighbours."""
