"""Fit the weights with which `auto` starts, and rewrite their table in engine/auto/weights.py.

Each library is tried with no labels, with a few and with all. The weights are those that best
predict the artists whose labels were hidden.
"""

import random
import re
from pathlib import Path

import numpy as np
from auto_sets import held_out_weights, one_genre_sets, several_genre_sets, some_of_each
from harness import parser

from genretui.analysis.builtin import guess_texts
from genretui.analysis.vocabulary import count_texts
from genretui.core.settings import TextOptions
from genretui.engine.auto import weights
from genretui.engine.auto.collection import Collection
from genretui.engine.auto.model import Stacking
from genretui.engine.auto.reading import Reading, TreeMap
from genretui.engine.auto.stacker import Regression, newton
from genretui.genres.tree import builtin_tree

# The sets' labels are stated genres, and no library is tiny, so two are set by judgement.
NAMES = [name for name in weights.INPUTS if name not in ("stated", "first guess")]
ROWS = 400
"""Scored in each trial. A smaller library's rows are repeated, so that all count alike."""
STIFFNESS = 25
"""How many times more firmly than in a library a weight is held to where it starts."""


def trials(artists, multi_label):
    genres = sorted({genre for artist in artists for genre in artist.genres})
    truth = np.array([[genre in artist.genres for genre in genres] for artist in artists])
    guesses = guess_texts(artist.text for artist in artists)
    reading = Reading.of(TreeMap(guesses.model, builtin_tree()), guesses)
    counted = count_texts((artist.text for artist in artists), TextOptions())
    collection, everyone = Collection(counted.counts, counted.terms, reading), range(len(artists))
    at_random = (
        some_of_each(artists, 1, n) | set(random.Random(n).sample(everyone, size))
        for n in (2, 8)
        if (size := n * len(genres)) < len(artists) / 2
    )
    evenly = (some_of_each(artists, count, count) for count in (1, 3, 10))
    for labelled in ((), (), *evenly, *at_random, everyone, everyone):
        known = np.isin(everyone, list(labelled))
        memberships = truth & known[:, None]
        offered = np.ones(len(genres), dtype=bool)
        fold = Stacking(
            collection, genres, memberships, reading, offered=offered, multi_label=multi_label
        ).whole
        rows = np.flatnonzero((known.all() | ~known) & reading.applies)
        rows = np.resize(np.random.default_rng(len(labelled)).permutation(rows), ROWS)
        inputs = fold.ask(rows, fold.base if known.all() else None).inputs
        used = weights.joint_weights(fold.labels_a_genre, multi_label)
        columns = [inputs[name] if name in used else 0.0 for name in NAMES]
        values = np.stack([np.broadcast_to(c, truth[rows].shape) for c in columns], axis=2)
        far = weights.progress(fold.labels_a_genre)
        both = np.concatenate([(1 - far) * values, far * values], axis=2, dtype=np.float32)
        possible = np.ones_like(truth[rows])
        yield Regression(both, np.zeros(0, int), truth[rows], possible, multi_label)


def fit(sets, multi_label):
    """Two columns: the weights for few labels, and for many."""
    problems = [trial for artists in sets.values() for trial in trials(artists, multi_label)]
    inputs = [weights.INPUTS[name] for name in NAMES]
    start = [
        weights.FIRST_GUESS.get(name, each.alone) / 2
        for name, each in zip(NAMES, inputs, strict=True)
    ]
    precisions = [STIFFNESS / each.sd**2 for each in inputs]
    solution = newton(problems, np.array(start * 2), np.array(precisions * 2))
    print(f"loss {np.mean([problem.loss(solution) for problem in problems]) / ROWS:.4f}")
    return solution.reshape(2, -1).T


def rewrite(columns):
    path = Path(weights.__file__)
    text = path.read_text(encoding="utf-8")
    for name, fitted in zip(NAMES, columns, strict=True):
        source, *fixed = weights.INPUTS[name][:3]
        numbers = ", ".join(f"{round(value, 2) + 0:5.2f}" for value in [*fixed, *fitted])
        key, quoted = f'"{name}":', f'"{source}",'
        text = re.sub(rf"{key} +Input.*", f"{key:22}Input({quoted:12}{numbers}),", text)
    path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    with held_out_weights(data):
        rewrite(np.hstack([fit(one_genre_sets(data), False), fit(several_genre_sets(data), True)]))
