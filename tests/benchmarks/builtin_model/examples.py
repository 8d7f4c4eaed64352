"""The texts that the built-in model learns from, and the artists that are kept from it."""

import gzip
import json
import random
import re
import zlib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from genretui.core.names import search_key
from genretui.genres.tree import builtin_tree

TREE = builtin_tree()
SCORED_SETS = ("lab80", "styles", "multi-genre", "fandom", "listened-together", "four-genres")

_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"]{2}[.!?])\s+(?=[A-Z])|\n+")
_QUOTATION = re.compile(r'["“]([a-z][^"“”\n]{30,400})["”]')
# The labelled sets have next to no artists of these genres, so unlabelled ones are picked by
# their first sentence. The first rule that matches decides.
_RULES = {
    "Film Score": r"(film|television|soundtrack) (score |music )?composer|composer (of|for) film",
    "Video Game Music": r"video game (music )?composer",
    "Musical Theatre": r"musical theat|Broadway",
    "Opera": r"\b(opera|operatic|mezzo-soprano|coloratura)\b",
    "Baroque": r"Baroque|harpsichordist",
    "Renaissance": r"Renaissance",
    "Romantic": r"Romantic",
    "Contemporary Classical": r"contemporary (classical|music)",
    "Choral": r"choral|choirmaster",
    "Classical": r"classical|conductor|concert (pianist|violinist)|cellist|Symphony|Philharmonic"
    r"|\b1[678]\d\d\b.*\b1[678]\d\d\b.*(composer|organist)",
}
# Critics use these of any music.
_PASSING_MENTIONS = 4 * ["pop,"] + 2 * ["rock,"]
_PASSING_MENTIONS += ["punk,", "soul,", "folk,", "dance,", "noise,", "jazz,"]
_NOT_BY_RULE = re.compile(r"jazz|rock|\bpop\b|Indian|Hindustani|Carnatic|Pakistani|Persian|folk")


@dataclass(frozen=True)
class Example:
    artist: str
    text: str
    genres: tuple[str, ...]
    weight: float = 1.0
    view: str = "whole"
    is_guess: bool = False
    """Whether the genres come from anywhere but an infobox."""


@cache
def read_set(data, name):
    with gzip.open(Path(data) / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def artist_id(name):
    """The same in every set."""
    return re.sub(r"^the |\s*\(.*\)|\W", "", search_key(name))


def share_of(name, parts):
    """Which of some equal parts an artist falls in."""
    return zlib.crc32(artist_id(name).encode()) % parts


def held_out(data, sets=SCORED_SETS):
    """Whether a benchmark scores an artist: one of a scored set, or of a fixed fifth of all."""
    scored = {artist_id(row["artist"]) for name in sets for row in read_set(data, name)}
    return lambda name: artist_id(name) in scored or share_of(name, 5) == 0


@cache
def genres_of_label(label):
    """Labels are titles of articles, some with a section: `Jazz fusion#Jazz rock`."""
    page, _, section = label.partition("#")
    return TREE.read(section) or TREE.read(page)


def genres_of(row):
    return tuple(dict.fromkeys(g for label in row["genres"] for g in genres_of_label(label)))


def labelled_examples(data):
    """Each artist's texts, with its own name taken out."""
    examples, seen = [], set()
    # The infobox's whole list of genres is in `leads` and `people` alone.
    for name in ("leads", "people", "multi-genre", "styles", "fandom"):
        for row in read_set(data, name):
            key = artist_id(row["artist"]), name == "leads", name == "fandom"
            if key not in seen and (genres := genres_of(row)):
                seen.add(key)
                # Half of `multi-genre` is country.
                weight = 0.4 if name == "multi-genre" and "Country" in genres else 1.0
                examples.append(Example(row["artist"], _unnamed(row), genres, weight))
    known = {key[0] for key in seen}
    for row in read_set(data, "unlabelled"):
        if artist_id(row["artist"]) not in known and (genre := _by_rule(row["content"])):
            weight = 0.3 if TREE.family(genre) == "Classical" else 0.6
            examples.append(Example(row["artist"], _unnamed(row), (genre,), weight, is_guess=True))
    return examples


def unlabelled_examples(data, labelled):
    """`four-genres` is among them, since its labels are too broad to learn styles from."""
    seen, examples = {artist_id(example.artist) for example in labelled}, []
    for row in read_set(data, "unlabelled") + read_set(data, "four-genres"):
        if artist_id(row["artist"]) not in seen:
            seen.add(artist_id(row["artist"]))
            examples.append(Example(row["artist"], _unnamed(row), ()))
    return examples


def _by_rule(text):
    opening = sentences(text)[0] if text.strip() else ""
    if _NOT_BY_RULE.search(opening):
        return None
    return next((genre for genre, rule in _RULES.items() if re.search(rule, opening)), None)


def _unnamed(row):
    text = row["content"]
    name = re.sub(r"\s*\(.*\)", "", row["artist"])
    for part in [name, *re.findall(r"[A-Z]\w{2,}", name)]:
        if part != "The" and not TREE.knows(part):
            text = re.sub(rf"{re.escape(part)}\b", "Xx", text)
    return text


def sentences(text):
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def views(example):
    """The text, and parts of it that read more like a short biography or a review."""
    chance = random.Random(example.artist)
    parts = sentences(example.text)
    yield example
    if len(parts) >= 4:
        start = 1 if len(parts) < 20 else chance.randint(3, 10)
        yield _view(example, "no opening", parts[start:], 0.5)
    if len(parts) >= 30:
        yield _view(example, "opening", parts[: chance.randint(3, 12)], 0.4)
        for _ in range(2):
            yield _view(example, "passages", chance.sample(parts[5:], chance.randint(8, 25)), 0.3)
    if len(quotations := _QUOTATION.findall(example.text)) >= 4:
        yield _view(example, "quotations", [f"{each}." for each in quotations], 0.4)


def _view(example, view, parts, weight):
    return replace(example, text=" ".join(parts), view=view, weight=example.weight * weight)


def lexicon():
    lines = Path(__file__).with_name("lexicon.txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.split(": ") for line in lines if not line.startswith("#"))
    return {genre: words.split() for genre, words in pairs}


def lexicon_examples(examples, each=100):
    """Mock reviews: a genre's words and names, some of other genres, and prose about anyone."""
    chance, words = random.Random(0), lexicon()
    prose = [word for e in examples if e.view == "quotations" for word in e.text.split()]
    neutral = words.pop("Any")
    anything = [word for own in words.values() for word in own]
    for genre in words:
        own = [word for above in TREE.ancestors(genre)[:3] for word in words.get(above, ())]
        styles = [name for name in TREE.names if TREE.parents[name][:1] == (genre,)]
        names = [f"{name.lower()}," for name in [genre] * (1 + len(styles)) + styles]
        for number in range(each * (2 if genre in TREE.families else 1)):
            size = chance.choice([50, 50, 100, 100, 300, 300, 1000, 3000])
            text = chance.choices(prose, k=size // 2) + chance.choices(neutral, k=size // 3)
            text += chance.choices(anything, k=size // 40)
            text += chance.choices(_PASSING_MENTIONS, k=round((size + 100) * chance.random() / 150))
            text += chance.choices(names, k=round(size * chance.random() / 150))
            text += chance.choices(words[genre] + own, k=3 + size // 35)
            chance.shuffle(text)
            yield Example(f"{genre} {number}", " ".join(text), (genre,), 0.25, "lexicon", True)
