"""The stacker's inputs, and their weights before it has seen a library's labels.

`tests/benchmarks/train_stacker.py` fits the last four columns, and prints this table.
"""

from typing import NamedTuple

SOURCES = ("labels", "built-in", "library", "name", "stated")
HALF_WAY = 10
"""The labels a genre at which a weight lies midway between its values for few and for many."""


class Input(NamedTuple):
    source: str
    sd: float
    """How far labels are expected to move the weight."""
    alone: float
    """The weight where the built-in model cannot help."""
    few: float
    many: float
    few_multi: float
    many_multi: float


# fmt: off
INPUTS = {
    "words":              Input("labels",    1.50,  1.00,  0.18,  0.21,  0.57,  0.82),
    "words ratio":        Input("labels",    0.30,  0.40,  0.05,  0.10,  0.13,  0.22),
    "words x size":       Input("labels",    0.60,  0.00,  0.06,  0.12,  0.16,  0.21),
    "topics":             Input("labels",    1.50,  0.50, -0.16,  0.35,  0.68,  1.54),
    "topics ratio":       Input("labels",    0.30,  0.40,  0.09,  0.28,  0.29,  0.49),
    "topics x size":      Input("labels",    0.60,  0.30,  0.31,  0.27,  0.45,  0.55),
    "topics x length":    Input("labels",    1.50,  0.50, -0.07, -0.23, -0.11, -0.38),
    "centroid":           Input("labels",    3.00,  4.00,  0.06,  2.27, -1.57, -0.84),
    "centroid x length":  Input("labels",    3.00, -1.00, -0.34, -1.33, -1.20, -1.66),
    "style centroid":     Input("labels",    3.00,  5.00,  0.63,  1.20,  2.33,  2.34),
    "likelihood":         Input("labels",    0.60,  0.60,  0.06,  0.57,  0.04,  0.36),
    "size":               Input("labels",    0.30,  0.90,  0.47,  0.61,  0.51,  0.86),
    "name rate":          Input("name",      0.30,  0.15,  0.08,  0.00,  0.20,  0.13),
    "name rate damped":   Input("name",      0.30,  0.20,  0.15,  0.19, -0.03,  0.04),
    "name rate x size":   Input("name",      0.15, -0.05, -0.17, -0.12, -0.05, -0.08),
    "name rate x length": Input("name",      0.30,  0.20,  0.12,  0.23,  0.20,  0.18),
    "name parts":         Input("name",      0.30,  0.35,  0.27,  0.28,  0.09,  0.08),
    "narrowest":          Input("built-in",  0.20,  0.00,  0.39,  0.28,  0.12,  0.09),
    "nearest":            Input("built-in",  0.20,  0.00,  0.12,  0.20,  0.10,  0.10),
    "nearest x length":   Input("built-in",  0.10,  0.00, -0.02,  0.00, -0.07, -0.02),
    "within":             Input("built-in",  0.20,  0.00,  0.22,  0.12,  0.00, -0.02),
    "exact":              Input("built-in",  0.20,  0.00, -0.21, -0.19,  0.26,  0.09),
    "base rate":          Input("built-in",  0.20,  0.00, -0.24, -0.15, -0.19, -0.02),
    "style mentions":     Input("built-in",  0.60,  0.00,  0.43,  0.52,  0.80,  0.55),
    "best mention":       Input("built-in",  0.60,  0.00,  0.23,  0.11,  0.95,  0.57),
    "guessed topics":     Input("library",   0.30,  0.00,  0.50,  0.05,  0.43,  0.07),
    "guessed centroid":   Input("library",   1.50,  0.00,  2.28, -0.42,  1.04, -0.95),
    "guessed likelihood": Input("library",   0.30,  0.00,  0.39, -0.10,  0.06, -0.13),
    "guessed share":      Input("library",   0.30,  0.00,  0.80,  0.25,  0.43,  0.05),
    "first guess":        Input("built-in",  0.10,  0.00,  0.50,  0.10,  0.00,  0.00),
    "stated":             Input("stated",    3.00,  5.00,  4.00,  4.00,  4.00,  4.00),
    "length":             Input("name",      0.30,  0.00,  0.00,  0.00, -0.14, -0.14),
    "constant":           Input("name",      1.00, -3.30, -1.65, -1.65, -0.19, -2.26),
}
# fmt: on
FIRST_GUESS = {
    "narrowest": 0.5,
    "nearest": 0.55,
    "base rate": -0.3,
    "style mentions": 0.95,
    "name parts": 0.7,
    "stated": 3.0,
}


def progress(labels_a_genre: float) -> float:
    """From 0 with no labels towards 1 with many."""
    return labels_a_genre / (labels_a_genre + HALF_WAY)


def weights_alone() -> dict[str, float]:
    used = ("labels", "name", "stated")
    return {name: each.alone for name, each in INPUTS.items() if each.source in used}


def joint_weights(labels_a_genre: float, multi_label: bool) -> dict[str, float]:
    """With no labels, the inputs that come from labels are left out."""
    ends = {
        name: (each.few_multi, each.many_multi) if multi_label else (each.few, each.many)
        for name, each in INPUTS.items()
        if labels_a_genre or not (each.source == "labels" or name.endswith(" x size"))
    }
    far = progress(labels_a_genre)
    return {name: few + far * (many - few) for name, (few, many) in ends.items()}
