"""Small datasets for the learned models."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.model import Dataset

GENRES = ("blues", "folk", "jazz", "punk", "soul")
FILLERS = 300


def dataset(sizes=(20, 15, 10), *, signal=0.25, length=80, seed=0, second_genres=False):
    """Texts of common words, with a share from the genre's own. The first terms name the genres."""
    random = np.random.default_rng(seed)
    labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    memberships = labels[:, None] == np.arange(len(sizes))
    if second_genres:
        memberships |= random.random(memberships.shape) < 0.2
    terms = [*GENRES, *(f"w{number:03}" for number in range(FILLERS))]
    common = 1 / (10 + np.arange(len(terms)))
    own = np.arange(len(terms)) % 10 == np.arange(len(sizes))[:, None]
    mixed = memberships @ (own / 1)
    chances = (1 - signal) * common / common.sum() + signal * mixed / mixed.sum(1, keepdims=True)
    counts = csr_array(random.multinomial(length, chances).astype(np.int32))
    names = [f"Artist {row:04}" for row in range(len(labels))]
    return Dataset(counts, terms, names, GENRES[: len(sizes)], labels, memberships)


def relabelled(data, labels):
    labels = np.asarray(labels)
    return replace(data, labels=labels, memberships=labels[:, None] == np.arange(len(data.genres)))


def everyone(data):
    return data.as_queries(np.arange(len(data.names)))


def accuracy(answers, data):
    return data.memberships[answers.chosen].mean()
