"""Fit the network with PyTorch. The result is plain arrays."""

from collections import Counter, defaultdict
from dataclasses import dataclass, fields, replace

import numpy as np
import torch

from genretui.extract.learned.graph import TAG_COUNT, Graph
from genretui.extract.learned.network import ROUNDS, Network, vocabulary_rows


@dataclass(frozen=True)
class Recipe:
    epochs: int = 10
    pages_per_step: int = 16
    rate: float = 0.006
    decay: float = 0.05
    state_size: int = 24
    name_size: int = 12
    word_size: int = 8
    min_sites: int = 40
    """A word or class name is learnt only if this many sites use it."""
    dropout: float = 0.1
    token_dropout: float = 0.35
    page_dropout: float = 0.2
    """The share of pages shown without words, and without class names, as foreign pages are."""
    short_share: float = 0.25
    f1_weight: float = 1.0
    seed: int = 0


class TensorNetwork(Network):
    def __init__(self, weights, dropout):
        super().__init__(weights)
        self.dropout = dropout

    def rows(self, table, numbers):
        return table.index_select(0, numbers.reshape(-1)).reshape(*numbers.shape, *table.shape[1:])

    def join(self, *parts):
        return torch.cat(parts, 1) if len(parts) > 1 else parts[0]

    def running_sums(self, table):
        return torch.nn.functional.pad(table.cumsum(0), (0, 0, 1, 0))

    def rectified(self, table):
        kept = torch.rand(table.shape) >= self.dropout
        return table.relu() * (kept / (1 - self.dropout))

    def sigmoid(self, table):
        return table.detach().sigmoid()


def train(examples, recipe):
    torch.manual_seed(recipe.seed)
    random = np.random.default_rng(recipe.seed)
    examples = [example for example in examples if example.weights.any()]
    known = {
        "word_hashes": vocabulary(examples, "block_words", recipe.min_sites),
        "name_hashes": vocabulary(examples, "label_names", recipe.min_sites),
    }
    word_rows, name_rows = map(vocabulary_rows, known.values())

    def shown(example):
        """Hide some words and class names, so that none becomes indispensable."""
        if example.short_copies and random.random() < recipe.short_share:
            example = example.short_copies[random.integers(len(example.short_copies))]
        graph = replace(
            example.graph,
            block_words=thinned(word_rows[example.graph.block_words], recipe, random),
            label_names=thinned(name_rows[example.graph.label_names], recipe, random),
        )
        return replace(example, graph=graph)

    weights = first_weights(examples[0].graph, known, recipe)
    network = TensorNetwork(weights, recipe.dropout)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=recipe.decay, fused=True)
    steps = len(examples) // recipe.pages_per_step
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.rate, total_steps=steps * recipe.epochs, pct_start=0.15
    )
    for _ in range(recipe.epochs):
        for pages in np.array_split(random.permutation(len(examples)), steps):
            batch = [shown(examples[page]) for page in pages]
            graph = joined([example.graph for example in batch])
            optimiser.zero_grad()
            loss(network.scores(graph), batch, recipe).backward()
            weights["words"].grad[0] = weights["names"].grad[0] = 0  # Row 0 stands for no word.
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimiser.step()
            schedule.step()
    return known | {name: w.detach().numpy().astype(np.float16) for name, w in weights.items()}


def vocabulary(examples, field, min_sites):
    by_site = defaultdict(set)
    for example in examples:
        by_site[example.site].update(np.unique(getattr(example.graph, field)).tolist())
    sites = Counter(word for words in by_site.values() for word in words)
    return np.array(sorted(w for w, count in sites.items() if w and count >= min_sites), np.int32)


def first_weights(graph, known, recipe):
    state = recipe.state_size
    weights = {
        "words": torch.zeros(len(known["word_hashes"]) + 1, recipe.word_size),
        "names": torch.zeros(len(known["name_hashes"]) + 1, recipe.name_size),
        "tags": torch.randn(TAG_COUNT, recipe.name_size) / 10,
    }
    layers = {
        "block0": (graph.block_measures.shape[1] + recipe.name_size + recipe.word_size, state),
        "box0": (graph.box_measures.shape[1] + recipe.name_size, state),
        "score0": (state, 1),
    }
    for number in range(1, ROUNDS + 1):
        layers[f"box{number}"] = (2 * state + 2, state)
        layers[f"down{number}"] = (3 * state, state)
        layers[f"block{number}"] = (3 * state + 1, state)
        layers[f"score{number}"] = (state, 1)
    for name, (inputs, outputs) in layers.items():
        weights[name] = torch.randn(inputs, outputs) * 0.7 / inputs**0.5
        weights[f"{name}_bias"] = torch.zeros(outputs)
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def thinned(rows, recipe, random):
    if random.random() < recipe.page_dropout:
        return np.zeros_like(rows)
    return rows * (random.random(rows.max() + 1) >= recipe.token_dropout)[rows]


# For each array of row numbers, an array with as many rows as the one that it points into.
POINTS_INTO = {
    "block_parents": "box_parents",
    "block_elements": "element_labels",
    "neighbours": "block_parents",
    "box_blocks": "block_parents",
    "box_parents": "box_parents",
    "box_roots": "box_parents",
    "box_elements": "element_labels",
    "tour": "box_parents",
    "tour_entries": "tour",
    "element_labels": "label_tags",
}


def joined(graphs):
    """Several pages as one graph of tensors."""
    tensors = {}
    for name in (field.name for field in fields(Graph)):
        parts = [getattr(graph, name) for graph in graphs]
        if name in POINTS_INTO:
            offsets = np.cumsum([0] + [len(getattr(g, POINTS_INTO[name])) for g in graphs[:-1]])
            parts = [part + offset for part, offset in zip(parts, offsets, strict=True)]
        if parts[0].dtype.kind == "f":
            tensors[name] = torch.from_numpy(np.ascontiguousarray(np.concatenate(parts)))
        else:
            tensors[name] = torch.from_numpy(np.concatenate(parts, axis=-1, dtype=np.int64))
    return Graph(**tensors)


def loss(scores, examples, recipe):
    """Cross-entropy after every round, and a smooth F1 of each fully labelled page at the end."""
    targets = torch.from_numpy(np.concatenate([e.targets for e in examples], dtype=np.float32))
    weights = torch.from_numpy(np.concatenate([e.weights for e in examples], dtype=np.float32))
    entropies = [
        torch.nn.functional.binary_cross_entropy_with_logits(
            score[:, 0], targets, weights, reduction="sum"
        )
        for score in scores
    ]
    pages = torch.from_numpy(np.arange(len(examples)).repeat([len(e.targets) for e in examples]))
    found = scores[-1][:, 0].sigmoid() * weights
    shared, sizes = torch.zeros(2, len(examples)).index_add(
        1, pages, torch.stack([found * targets, found + targets * weights])
    )
    f1 = (2 * shared + 0.01) / (sizes + 0.01)
    total = entropies[-1] + 0.2 * sum(entropies[:-1]) + recipe.f1_weight * (1 - f1).sum()
    return total / len(examples)
