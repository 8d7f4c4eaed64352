"""A small graph network that scores each block of a page as main text or not.

Blocks and boxes each have a state. In every round a box reads the blocks inside it, and a block
reads its neighbours and the boxes around it. The forward pass is written once: numpy runs it here,
and training runs it on tensors by replacing the few operations at the top of `Network`.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from genretui.extract.learned.characters import HASH_BITS, Array
from genretui.extract.learned.graph import Graph

ROUNDS = 2
Tensor = Any


class Network:
    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights

    def rows(self, table: Tensor, numbers: Tensor) -> Tensor:
        return table.take(numbers, axis=0)

    def join(self, *parts: Tensor) -> Tensor:
        return np.concatenate(parts, axis=1, dtype=np.float32) if len(parts) > 1 else parts[0]

    def running_sums(self, table: Tensor) -> Tensor:
        """Row i is the sum of the rows before i.

        In double precision, so that a page's scores do not depend on the pages before it.
        """
        sums = np.zeros((len(table) + 1, table.shape[1]))
        sums[1:] = table
        return sums.cumsum(axis=0, out=sums)

    def rectified(self, table: Tensor) -> Tensor:
        return np.maximum(table, 0, out=table)

    def sigmoid(self, table: Tensor) -> Tensor:
        return 0.5 + 0.5 * np.tanh(table / 2)

    def layer(self, name: str, *inputs: Tensor) -> Tensor:
        outputs = self.join(*inputs) @ self.weights[name]
        outputs += self.weights[f"{name}_bias"]
        return outputs

    def scores(self, graph: Graph) -> list[Tensor]:
        """Each block's log-odds of being main text, before the first round and after each."""
        blocks, boxes = self._first_states(graph)
        scores = [self.layer("score0", blocks)]
        for number in range(1, ROUNDS + 1):
            blocks, boxes = self._round(number, graph, blocks, boxes, self.sigmoid(scores[-1]))
            scores.append(self.layer(f"score{number}", blocks))
        return scores

    def _first_states(self, graph: Graph) -> tuple[Tensor, Tensor]:
        labels = self.rows(self.weights["names"], graph.label_names).sum(0)
        labels = labels + self.rows(self.weights["tags"], graph.label_tags)
        markup = self.running_sums(self.rows(labels, graph.element_labels))
        words = self.rows(self.weights["words"], graph.block_words).sum(0)
        blocks = self.layer(
            "block0", graph.block_measures, self._between(markup, graph.block_elements), words
        )
        boxes = self.layer("box0", graph.box_measures, self._between(markup, graph.box_elements))
        return self.rectified(blocks), self.rectified(boxes)

    def _round(
        self, number: int, graph: Graph, blocks: Tensor, boxes: Tensor, chances: Tensor
    ) -> tuple[Tensor, Tensor]:
        # Up: the mean state of a box's blocks, and its share of the likely main text.
        votes = graph.block_sizes**0.5
        main_text = (chances + 0.001) * graph.block_sizes
        sums = self.running_sums(self.join(main_text, votes, blocks * votes))
        inside = self._between(sums, graph.box_blocks)
        held = inside[:, :1] + 1
        in_page = self.rows(held, graph.box_roots)
        shares = (held / in_page, held / self.rows(held, graph.box_parents))
        means = inside[:, 2:] / (inside[:, 1:2] + 1)
        boxes = self.rectified(self.layer(f"box{number}", boxes, means, *shares))

        # Down: a box, its parent and the sum of all its ancestors.
        along_tour = self.running_sums(self.rows(boxes, graph.tour) * graph.tour_signs)
        ancestors = self.rows(along_tour, graph.tour_entries) / 4
        around = self.layer(f"down{number}", boxes, self.rows(boxes, graph.box_parents), ancestors)

        # Across: the blocks on either side, and how much of the main text came earlier.
        roots = self.rows(graph.box_roots, graph.block_parents)
        page_starts = self.rows(sums[:, :1], self.rows(graph.box_blocks[0], roots))
        earlier = (sums[:-1, :1] - page_starts) / self.rows(held, roots)
        before, after = self.rows(blocks, graph.neighbours)
        change = self.layer(f"block{number}", blocks, before, after, earlier)
        change = self.rectified(change + self.rows(around, graph.block_parents))
        return blocks + change, boxes

    def _between(self, running_sums: Tensor, ranges: Tensor) -> Tensor:
        ends = self.rows(running_sums, ranges)
        return ends[1] - ends[0]


def vocabulary_rows(hashes: Array) -> Array:
    """A table from each hash to its row of weights; row 0 is for those not learnt."""
    rows = np.zeros(2**HASH_BITS, np.int16)
    rows[hashes] = np.arange(1, len(hashes) + 1)
    return rows


class Scorer:
    """A trained network with its two vocabularies."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._word_rows = vocabulary_rows(arrays["word_hashes"])
        self._name_rows = vocabulary_rows(arrays["name_hashes"])
        self._network = Network({name: arrays[name].astype(np.float32) for name in arrays})

    def log_odds(self, graph: Graph) -> Array:
        words, names = self._word_rows[graph.block_words], self._name_rows[graph.label_names]
        scores = self._network.scores(replace(graph, block_words=words, label_names=names))
        final: Array = scores[-1][:, 0].astype(float)
        return final
