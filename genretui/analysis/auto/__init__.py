"""Applies `auto` to a library: its labels, its unlabelled texts and its stated genres."""
