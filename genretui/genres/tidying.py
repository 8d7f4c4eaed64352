"""Labels that may need tidying: lists typed as one genre, and two spellings of one genre."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from genretui.genres.cells import genres_in
from genretui.genres.tree import GenreTree, spelling_key

_SEPARATOR = re.compile(r"\s*[/,;|]\s*")
_SHORTEST_TYPO = 5  # Shorter names, such as Rap and Trap, differ by a letter on purpose.
_TYPO_LIKENESS = 0.8


def parts_of(name: str, tree: GenreTree) -> list[str]:
    """Known names stay whole, unless the name is one itself."""
    parts = genres_in(name, tree)
    return parts if len(parts) > 1 else [part for part in _SEPARATOR.split(name) if part]


def likely_lists(names: Sequence[str], tree: GenreTree) -> dict[str, list[str]]:
    """With their parts. A list has a separator, and a part that is a known or used genre."""
    used = set(map(spelling_key, names))
    found = {name: genres_in(name, tree) for name in names if _SEPARATOR.search(name)}
    return {
        name: parts
        for name, parts in found.items()
        if len(parts) > 1 and any(tree.knows(part) or spelling_key(part) in used for part in parts)
    }


def near_duplicates(names: Sequence[str], tree: GenreTree) -> list[list[str]]:
    """Groups of spellings of one genre, and misspellings beside their genre. Give the names with
    the commonest first; each group starts with the one to keep."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        if tree.knows(name):
            groups[spelling_key(tree.spelling(name) or name)].append(name)
    keys = {spelling_key(name): key for key, group in groups.items() for name in group}
    for name in names:
        if not tree.knows(name):
            key = spelling_key(name)
            keys[key] = keys.get(_misspelt(key, list(keys)), key)
            groups[keys[key]].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _misspelt(key: str, known: Sequence[str]) -> str:
    """The known key that is one slip of the fingers away, or else the key itself."""
    if len(key) >= _SHORTEST_TYPO and key.isalpha():
        near = [other for other in known if abs(len(other) - len(key)) <= 1 and other[0] == key[0]]
        for other in get_close_matches(key, near, cutoff=_TYPO_LIKENESS):
            if sorted(other) == sorted(key) or _differ_by_one(key, other):
                return other
    return key


def _differ_by_one(first: str, second: str) -> bool:
    at = next((i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
    if at is None:
        return True
    rests = (first[at + 1 :], second[at + 1 :]), (first[at:], second[at + 1 :])
    return any(a == b for a, b in (*rests, (first[at + 1 :], second[at:])))
