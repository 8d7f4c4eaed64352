"""Who names whom: the artists of a library that each text mentions."""

import re
from collections.abc import Container, Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from genretui.core.groups import groups_past
from genretui.engine.builtin.scanning import MARKS, Scanner, words_of
from genretui.engine.model import Ints

_QUALIFIER = re.compile(r"\s*\(.*\)$")
# After these, a name of one word is mostly a place.
_BEFORE_PLACES = ["in", "at", "to", "from", "near", "across"]
_ENDS_SENTENCE = np.array([False, *(mark in ".\n" for mark in MARKS)])
_IS_QUOTE = np.array([False, *(mark == '"' for mark in MARKS)])
_GROUP_CHARACTERS = 1_000_000


def count_namings(texts: Iterable[str], names: Sequence[str], common: Container[str]) -> csr_array:
    """Texts x names. A name that is one `common` word, such as Yes or Chicago, is never found."""
    column_of: dict[str, int] = {}
    for column, name in enumerate(names):
        phrase = " ".join(words_of(_QUALIFIER.sub("", name)))
        if len(phrase) > 1 and phrase not in common and not phrase.isdigit():
            column_of.setdefault(phrase, column)
    if not column_of:
        return csr_array((len(names), len(names)), dtype=np.float32)
    words = {word for phrase in column_of for word in phrase.split()}
    vocabulary = ["", *_BEFORE_PLACES, *sorted(words.difference(_BEFORE_PLACES))]
    scanner, columns = Scanner(vocabulary, list(column_of)), np.array(list(column_of.values()))
    groups = groups_past(_GROUP_CHARACTERS, texts, len)
    counts = vstack([_count(scanner, group, columns, len(names)) for group in groups]).tolil()
    counts.setdiag(0)
    return counts.tocsr()


def _count(scanner: Scanner, texts: list[str], columns: Ints, width: int) -> csr_array:
    scan = scanner.scan(texts)
    first, last, phrases = scanner.find_phrases(scan)
    before, after = (first - 1).clip(min=0), (last + 1).clip(max=len(scan.words) - 1)
    is_longer_name = (scan.marks[last] == 0) & scan.capitals[after] & (after > last)
    is_doubtful = (
        (scan.capitals[before] & (scan.marks[before] == 0))
        | _ENDS_SENTENCE[scan.marks[before]]
        | ((scan.words[before] > 0) & (scan.words[before] <= len(_BEFORE_PLACES)))
    )
    is_title = _IS_QUOTE[scan.marks[last]]
    # Of "blink-182" or "50 Cent" one end has no case, so a capital at either end will do.
    is_proper = scan.capitals[last] | (scan.capitals[first] & ~_ENDS_SENTENCE[scan.marks[before]])
    found = is_proper & ~is_longer_name & ~is_title & ~(is_doubtful & (first == last))
    cells = scan.rows[first[found]], columns[phrases[found]]
    return csr_array((np.ones(found.sum(), np.float32), cells), shape=(len(texts), width))
