"""Labelled pages as training examples: a graph, and a target and a weight for each block."""

import json
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from genretui.extract.decoding import decode
from genretui.extract.document import parse
from genretui.extract.learned.graph import Graph, graph_of
from genretui.extract.outline import Outline

RUN = 4
SHORT_COPIES = 3


@dataclass
class Example:
    set_name: str
    file: str
    site: str
    graph: Graph
    targets: np.ndarray
    weights: np.ndarray
    short_copies: tuple["Example", ...] = ()


def read_examples(folder):
    """Each page with two blocks or more, with cut-down copies if it is fully labelled."""
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    random = np.random.default_rng(0)
    for file, labels in gold.items():
        page = parse(decode((folder / file).read_bytes(), "text/html"), collapse_menus=True)
        texts = page.outline.texts
        if len(texts) < 2:
            continue
        targets, weights = (from_snippets if "with" in labels else from_text)(texts, labels)
        example = Example(
            folder.name,
            file,
            site_of(labels["url"] or file),
            graph_of([page]),
            targets,
            weights,
        )
        if "text" in labels and weights.any():
            copies = (cut_down(example, page, random) for _ in range(SHORT_COPIES))
            example.short_copies = tuple(filter(None, copies))
        yield example


def cut_down(example, page, random):
    """The page with a few blocks of its main text and only some of the rest.

    The sets have few of the short, bare pages that fan sites and band pages often are.
    """
    outline = page.outline
    is_main = example.targets > 0.5
    sentences = [
        place
        for place in np.flatnonzero(is_main)
        if outline.texts[place].endswith(".") and outline.texts[place] != outline.links[place]
    ]
    if not sentences:
        return None
    kept = np.ones(len(is_main), bool)
    loss = random.uniform(0, 0.7)
    for start, stop in sorted(set(zip(outline.starts, outline.stops, strict=True))):
        if not is_main[start:stop].any() and random.random() < loss:
            kept[start:stop] = False
    if random.random() < 0.25:
        first = last = min(sentences, key=lambda place: len(outline.texts[place]))
    else:
        first, last = 0, sentences[: random.integers(1, 6)][-1]
    main = np.flatnonzero(is_main)
    kept[main[0] + 1 : first] = kept[last + 1 : main[-1] + 1] = False
    if kept.sum() < 2:
        return None
    small = only(outline, kept)
    targets = example.targets[kept]
    return replace(
        example,
        graph=graph_of([replace(page, outline=small)]),
        targets=targets,
        weights=weights_of([len(words_of(text)) for text in small.texts], targets),
    )


def only(outline, kept):
    """The outline without the other blocks, and without the elements that they leave empty."""
    places = np.append(0, kept.cumsum())
    starts, stops = places[outline.starts], places[outline.stops]
    of_blocks = (outline.texts, outline.links, outline.gaps)
    of_elements = (outline.elements, outline.tags, starts, stops)
    return Outline(
        *(list(compress(values, kept)) for values in of_blocks),
        *(list(compress(values, stops > starts)) for values in of_elements),
    )


def site_of(url):
    """The name before the public suffix, so that a site's subdomains and countries are one site."""
    url = re.sub(r"^.*?web\.archive\.org/web/\w+/", "", url)
    host = re.search(r"(?:[\w-]+\.)+[a-z]+", url.lower())
    parts = host[0].split(".")[:-1] if host else [url]
    if len(parts) > 1 and parts[-1] in ("ac", "co", "com", "edu", "gov", "net", "org"):
        parts.pop()
    return parts[-1]


def words_of(text):
    return re.findall(r"\w+", text.lower())


def runs_of(words):
    return list(zip(*(words[start:] for start in range(RUN)), strict=False))


def from_text(texts, labels):
    """A block's target is the share of its words that lie in runs of the true text."""
    true_words = words_of(labels["text"])
    true_runs = set(runs_of(true_words))
    blocks = [words_of(text) for text in texts]
    lengths = np.array([len(words) for words in blocks])
    page_words = [word for words in blocks for word in words]
    covered = np.zeros(len(page_words))
    for start, run in enumerate(runs_of(page_words)):
        if run in true_runs:
            covered[start : start + RUN] = 1
    owners = np.arange(len(blocks)).repeat(lengths)
    targets = np.bincount(owners, covered, len(blocks)) / np.maximum(lengths, 1)
    targets = np.clip((targets - 0.2) / 0.6, 0, 1)

    # A block too short for a run counts if it is a whole line, beside other true text.
    true_lines = Counter(tuple(words_of(line)) for line in labels["text"].splitlines())
    for place in np.flatnonzero(lengths < RUN):
        if true_lines[tuple(blocks[place])] and targets[max(0, place - 2) : place + 3].any():
            targets[place] = 1
    _drop_copies(blocks, targets, true_words)

    found = targets @ lengths
    if found < 0.5 * len(true_words) or not found:  # The true text is not in the saved page.
        return targets, np.zeros(len(blocks))
    return targets, weights_of(lengths, targets)


def weights_of(lengths, targets):
    """About what a mistake on each block would cost the page's F1."""
    lengths = np.array(lengths)
    weights = (lengths + 2.0 * (lengths > 0)) / (targets @ lengths + 50)
    return weights / max(1, weights.sum() / 4)


def _drop_copies(blocks, targets, true_words):
    """Of blocks that repeat a text, as a list of contents does, keep the best placed."""
    places = {}
    for place in np.flatnonzero(targets):
        places.setdefault(" ".join(blocks[place]), []).append(place)
    true_text = f" {' '.join(true_words)} "
    true_sizes = targets * np.array([min(len(words), 40) for words in blocks])
    for text, copies in places.items():
        if len(copies) > 1:
            copies.sort(key=lambda place: -true_sizes[max(0, place - 1) : place + 3].sum())
            targets[copies[max(1, true_text.count(f" {text} ")) :]] = 0


def from_snippets(texts, labels):
    """Only the few blocks that hold a snippet have any weight."""
    targets, weights = np.zeros(len(texts)), np.zeros(len(texts))
    page = " ".join(texts)
    lengths = np.array([len(text) for text in texts])
    stops = (lengths + 1).cumsum()

    def holders(snippet):
        for found in re.finditer(re.escape(" ".join(snippet.split())), page):
            first, last = stops.searchsorted([found.start(), found.end() - 1], side="right")
            yield slice(first, last + 1)

    for snippet in filter(str.strip, labels["without"]):
        found = list(holders(snippet))
        for blocks in found:
            weights[blocks] = len(found) ** -0.5
    for snippet in filter(str.strip, labels["with"]):
        found = list(holders(snippet))
        if found:
            blocks = max(found, key=lambda blocks: lengths[blocks].sum())
            targets[blocks], weights[blocks] = 1, 1 / len(found)
    return targets, weights / 6
