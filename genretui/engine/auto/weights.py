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
    "words":              Input("labels",    1.50,  1.00,  0.11,  0.06,  0.57,  1.09),
    "words ratio":        Input("labels",    0.30,  0.40,  0.02,  0.09,  0.10,  0.24),
    "words x size":       Input("labels",    0.60,  0.00,  0.07,  0.09,  0.17,  0.21),
    "topics":             Input("labels",    1.50,  0.50,  0.00,  0.46,  0.82,  1.64),
    "topics ratio":       Input("labels",    0.30,  0.40,  0.05,  0.28,  0.26,  0.44),
    "topics x size":      Input("labels",    0.60,  0.30,  0.37,  0.30,  0.49,  0.56),
    "topics x length":    Input("labels",    1.50,  0.50, -0.32, -0.32, -0.34, -0.36),
    "centroid":           Input("labels",    3.00,  4.00,  0.42,  2.08, -1.30, -0.95),
    "centroid x length":  Input("labels",    3.00, -1.00, -0.67, -1.15, -1.15, -1.45),
    "style centroid":     Input("labels",    3.00,  5.00,  0.66,  1.35,  2.07,  2.43),
    "likelihood":         Input("labels",    0.60,  0.60,  0.06,  0.54,  0.01,  0.33),
    "size":               Input("labels",    0.30,  0.90,  0.49,  0.61,  0.48,  0.80),
    "name rate":          Input("name",      0.30,  0.15,  0.07, -0.01,  0.18,  0.11),
    "name rate damped":   Input("name",      0.30,  0.20,  0.14,  0.17, -0.03,  0.02),
    "name rate x size":   Input("name",      0.15, -0.05, -0.15, -0.12, -0.05, -0.08),
    "name rate x length": Input("name",      0.30,  0.20,  0.14,  0.20,  0.17,  0.16),
    "name parts":         Input("name",      0.30,  0.35,  0.30,  0.30,  0.13,  0.12),
    "narrowest":          Input("built-in",  0.20,  0.00,  0.37,  0.28,  0.09,  0.09),
    "nearest":            Input("built-in",  0.20,  0.00,  0.09,  0.19,  0.09,  0.10),
    "nearest x length":   Input("built-in",  0.10,  0.00, -0.03,  0.00, -0.05,  0.00),
    "within":             Input("built-in",  0.20,  0.00,  0.23,  0.12,  0.04, -0.03),
    "exact":              Input("built-in",  0.20,  0.00, -0.11, -0.16,  0.28,  0.11),
    "base rate":          Input("built-in",  0.20,  0.00, -0.30, -0.19, -0.21, -0.02),
    "style mentions":     Input("built-in",  0.60,  0.00,  0.55,  0.59,  0.85,  0.55),
    "best mention":       Input("built-in",  0.60,  0.00,  0.20,  0.07,  0.81,  0.53),
    "guessed topics":     Input("library",   0.30,  0.00,  0.47,  0.06,  0.46,  0.15),
    "guessed centroid":   Input("library",   1.50,  0.00,  2.12, -0.47,  1.10, -1.05),
    "guessed likelihood": Input("library",   0.30,  0.00,  0.37, -0.06,  0.06, -0.18),
    "guessed share":      Input("library",   0.30,  0.00,  0.82,  0.24,  0.55,  0.14),
    "first guess":        Input("built-in",  0.10,  0.00,  0.50,  0.10,  0.00,  0.00),
    "stated":             Input("stated",    3.00,  5.00,  4.00,  4.00,  4.00,  4.00),
    "length":             Input("name",      0.30,  0.00,  0.00,  0.00, -0.21, -0.14),
    "constant":           Input("name",      1.00, -3.30, -1.65, -1.65,  0.05, -2.12),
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
