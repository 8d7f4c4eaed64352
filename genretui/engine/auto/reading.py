"""What the built-in model and the stated genres say of artists, in terms of the genre tree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.arrays import inverse
from genretui.engine.builtin.model import STYLES, BuiltinModel, Guesses
from genretui.engine.model import Bools, Floats, Ints, Singles
from genretui.genres.tree import GenreTree, spelling_key

STATED_SHARE = 0.7
"""How much of an artist's shares its stated genres decide, if it has a text too."""
SECOND_PARENT = 2.5
"""The length of a step up the tree to any parent but the first, which is 1."""


class TreeMap:
    """Places any name among the built-in model's genres, which are called nodes here."""

    def __init__(self, model: BuiltinModel, tree: GenreTree) -> None:
        self.model, self.tree = model, tree
        self._node_of = {genre: node for node, genre in enumerate(model.genres)}
        self._readings: dict[str, list[str]] = {}

    def read(self, name: str) -> list[str]:
        """The genres that a name stands for, if there are nodes at, below or above them."""
        if name not in self._readings:
            nearest = (
                next((each for each in self.tree.ancestors(genre) if each in self._below), None)
                for genre in self.tree.read(name)
            )
            self._readings[name] = [genre for genre in nearest if genre]
        return self._readings[name]

    def nodes(self, names: Sequence[str]) -> csr_array:
        """Names x nodes: each name's own nodes, which share a weight of 1."""
        marks = np.zeros((len(names), len(self._node_of)), dtype=np.float32)
        for row, name in enumerate(names):
            own = [self._node_of[genre] for genre in self.read(name) if genre in self._node_of]
            marks[row, own] = 1 / max(len(own), 1)
        return csr_array(marks)

    def depths(self, names: Sequence[str]) -> Singles:
        """Nodes x names: the steps up from a node to a name; infinite if it does not lie within."""
        return self._steps([dict.fromkeys(self.read(name), 0.0) for name in names])

    def distances(self, names: Sequence[str]) -> Singles:
        """Nodes x names: the steps between the two, by way of a common ancestor."""
        return self._steps([self._ancestors(self.read(name)) for name in names])

    @cached_property
    def base_rates(self) -> Singles:
        """Each node's share in a text that says nothing."""
        [(_, shares)] = self.model.read([""]).shares()
        rates: Singles = shares[0]
        return rates

    def _steps(self, goals: list[dict[str, float]]) -> Singles:
        steps = np.full((len(goals), len(self._node_of)), np.inf, dtype=np.float32)
        for row, goal in zip(steps, goals, strict=True):
            for genre, beyond in goal.items():
                nodes, climbs = self._below[genre]
                row[nodes] = np.minimum(row[nodes], np.add(climbs, beyond))
        return steps.T

    @cached_property
    def _below(self) -> dict[str, tuple[list[int], list[float]]]:
        below: dict[str, tuple[list[int], list[float]]] = {}
        for genre, node in self._node_of.items():
            for ancestor, steps in self._ancestors([genre]).items():
                nodes, climbs = below.setdefault(ancestor, ([], []))
                nodes.append(node)
                climbs.append(steps)
        return below

    def _ancestors(self, genres: list[str]) -> dict[str, float]:
        steps, queue = dict.fromkeys(genres, 0.0), list(genres)
        for genre in queue:
            for rank, parent in enumerate(self.tree.parents.get(genre, ())):
                if (far := steps[genre] + (SECOND_PARENT if rank else 1)) < steps.get(parent, 1e9):
                    steps[parent] = far
                    queue.append(parent)
        return steps


@dataclass(frozen=True)
class Reading:
    """What the built-in model and the sources say of some artists, one row each."""

    tree_map: TreeMap
    guesses: Guesses
    shares: Singles
    """Rows x nodes, from the text alone."""
    stated: csr_array
    """Rows x `stated_names`: weights that fall with the rank of a genre."""
    stated_names: Sequence[str]

    @staticmethod
    def of(tree_map: TreeMap, guesses: Guesses) -> "Reading":
        shares = np.zeros((len(guesses), len(tree_map.model.genres)), dtype=np.float32)
        for rows, part in guesses.shares():
            shares[rows] = part
        return Reading(tree_map, guesses, shares, csr_array((len(guesses), 0)), ())

    def with_stated(self, stated: Sequence[Sequence[str]]) -> "Reading":
        names = sorted({name for own in stated for name in own})
        column_of = {name: column for column, name in enumerate(names)}
        weights = [(rank + 1) ** -0.5 for own in stated for rank in range(len(own))]
        columns = np.array([column_of[name] for own in stated for name in own], dtype=np.intp)
        parts = weights, columns, np.cumsum([0, *map(len, stated)])
        matrix = csr_array(parts, shape=(len(stated), len(names)), dtype=np.float32)
        return replace(self, stated=matrix, stated_names=names)

    def rows(self, wanted: Ints) -> "Reading":
        guesses, shares = self.guesses.rows(wanted), self.shares[wanted]
        return replace(self, guesses=guesses, shares=shares, stated=self.stated[wanted])

    @cached_property
    def stated_nodes(self) -> csr_array:
        """Rows x nodes. A row sums to 1, or to 0 if the tree can read none of its stated genres."""
        nodes = self.stated @ self.tree_map.nodes(self.stated_names)
        return csr_array(nodes * inverse(nodes.sum(axis=1))[:, None], dtype=np.float32)

    @cached_property
    def is_stated(self) -> Bools:
        is_stated: Bools = self.stated_nodes.sum(axis=1) > 0
        return is_stated

    @property
    def applies(self) -> Bools:
        return self.guesses.applies | self.is_stated

    @property
    def embedding(self) -> Singles:
        return np.where(self.guesses.applies[:, None], self.guesses.vectors, np.float32(0))

    def mass(self, weights: Singles) -> Singles:
        """Rows x columns of `weights`, which has a row for each node: the weighted shares."""
        of_text = np.where(self.is_stated, (1 - STATED_SHARE) * self.guesses.applies, 1)
        of_text = of_text.astype(np.float32)[:, None]
        mass: Singles = of_text * (self.shares @ weights)
        mass += (1 - of_text) * (self.stated_nodes @ weights)
        return mass

    def stated_shares(self, genres: Sequence[str], narrowest: Singles) -> Singles:
        """Rows x genres: the part of the stated genres that lies within each, or is spelled so."""
        columns = {spelling_key(genre): column for column, genre in enumerate(genres)}
        within = self.tree_map.nodes(self.stated_names) @ narrowest
        for row, name in enumerate(self.stated_names):
            if (column := columns.get(spelling_key(name))) is not None:
                within[row, column] = 1
        totals = self.stated.sum(axis=1)
        return np.asarray((self.stated @ within) * inverse(totals)[:, None], dtype=np.float32)


def family_chances(reading: Reading) -> Floats:
    """Rows x families, from the text and the stated genres."""
    guesses = reading.guesses
    by_text = guesses.families * guesses.applies[:, None]
    stated = (reading.stated_nodes @ guesses.model.in_family).toarray()
    # Set by judgement, since the labelled sets' labels are themselves stated genres.
    joined = np.where(stated > 0, 0.99 - 0.99 * (1 - by_text) * (0.35 - 0.25 * stated), by_text / 3)
    return np.where(reading.is_stated[:, None], joined, by_text)


def style_chances(reading: Reading) -> list[list[tuple[str, float]]]:
    """Up to three styles a row, best first. Stated styles come before guessed ones."""
    model, stated = reading.guesses.model, reading.stated_nodes
    found = reading.guesses.styles()
    for row in np.flatnonzero(~reading.guesses.applies):
        found[row] = []
    for row in np.flatnonzero(reading.is_stated):
        span, guessed = slice(stated.indptr[row], stated.indptr[row + 1]), dict(found[row])
        ranked = sorted(zip(-stated.data[span], stated.indices[span], strict=True))
        names = [model.genres[node] for _, node in ranked]
        chances = {n: 0.85 + 0.14 * guessed.get(n, 0) for n in names if n not in model.families}
        chances |= {name: chance / 2 for name, chance in guessed.items() if name not in chances}
        found[row] = sorted(chances.items(), key=lambda pair: -pair[1])[:STYLES]
    return found
