"""The classic models as their definitions read, rebuilding every fold. It shares no code with ours.

A collection maps each artist's name to its genre and a Counter of its tokens.
"""

import math
import unicodedata
from collections import Counter
from itertools import groupby

UNSPACED = ("CJK UNIFIED", "HIRAGANA", "KATAKANA", "THAI", "IDEOGRAPHIC ITERATION")


def tokens(text):
    kept, base = [], ""
    for char in unicodedata.normalize("NFD", unicodedata.normalize("NFKC", text).casefold()):
        is_mark = unicodedata.category(char)[0] == "M"
        base = base if is_mark else char
        if not (is_mark and base.isalpha() and "LATIN" in unicodedata.name(base, "")):
            kept.append(char)

    def kind(char):
        if unicodedata.category(char)[0] not in "LNM":
            return None
        return "unspaced" if unicodedata.name(char, "").startswith(UNSPACED) else "word"

    found = []
    for name, chars in groupby(unicodedata.normalize("NFC", "".join(kept)), kind):
        run = "".join(chars)
        if name == "unspaced" and len(run) > 1:
            found += [run[at : at + 2] for at in range(len(run) - 1)]
        elif name:
            found.append(run)
    return found


def collection_of(rows):
    counted = {name: (genre, Counter(tokens(text))) for name, genre, text in rows if genre}
    return {name: entry for name, entry in counted.items() if entry[1]}


def without(collection, name):
    return {other: entry for other, entry in collection.items() if other != name}


def neighbours(collection, query):
    """Names and cosines above 0, best first."""
    df = Counter(term for _, counts in collection.values() for term in counts)

    def unit_vector(counts):
        weights = {t: n * math.log(len(collection) / df[t]) for t, n in counts.items() if df[t]}
        length = math.sqrt(sum(weight**2 for weight in weights.values()))
        return {term: weight / length for term, weight in weights.items() if length}

    asked = unit_vector(query)
    cosines = {
        name: sum(weight * asked.get(term, 0) for term, weight in unit_vector(counts).items())
        for name, (_, counts) in collection.items()
    }
    ranked = sorted(cosines.items(), key=lambda pair: (-round(pair[1], 9), pair[0].casefold()))
    return [(name, cosine) for name, cosine in ranked if round(cosine, 9) > 0]


def vote(collection, voters):
    votes, summed = Counter(), Counter()
    for name, cosine in voters:
        votes[collection[name][0]] += 1
        summed[collection[name][0]] += cosine
    votes = votes or Counter(genre for genre, _ in collection.values())
    return min(votes, key=lambda g: (-votes[g], -round(summed[g], 9), g.casefold()))


def vocabulary(documents):
    totals = Counter()
    for counts in documents:
        totals.update(counts)
    words = [term for term in totals if not any(char.isdecimal() for char in term)]
    return set(sorted(words, key=lambda word: (-totals[word], word))[200:])


def bayes_scores(collection, query):
    words = vocabulary([query, *(counts for _, counts in collection.values())])
    scores = {}
    for genre, size in Counter(genre for genre, _ in collection.values()).items():
        counts = Counter()
        for own_genre, own in collection.values():
            if own_genre == genre:
                counts.update(own)
        total = sum(counts[word] for word in words)
        scores[genre] = math.log(size / len(collection)) + sum(
            times * math.log((counts[word] + 1) / (total + len(words)))
            for word, times in query.items()
            if word in words
        )
    return scores


def bayes(collection, query):
    scores = bayes_scores(collection, query)
    return min(scores, key=lambda genre: (-round(scores[genre], 9), genre.casefold()))
