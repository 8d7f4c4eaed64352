"""The queue of artists for the user to label."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from genretui.analysis.auto.answers import NONE_FITS
from genretui.analysis.auto.runner import AutoRunner
from genretui.analysis.runner import ModelRunner
from genretui.analysis.snapshot import Snapshot
from genretui.core.results import Classification, ReviewItem
from genretui.engine.auto.selection import most_instructive

_CHOICES = 3
_OPENING = 600
"""Characters."""


def review_queue(runner: ModelRunner, count: int, skip: Collection[str]) -> list[ReviewItem]:
    assert isinstance(runner, AutoRunner)
    snapshot = runner.snapshot
    rows, collection, _ = runner.sources.texts(labelled_only=False, with_stated=False)
    is_done = np.array([bool(snapshot.documents[row].genres) for row in rows.tolist()])
    if not (waiting := [row for row, done in zip(rows.tolist(), is_done, strict=True) if not done]):
        return []
    answers = dict(zip(waiting, runner.classify_rows(waiting), strict=True))
    needs = np.zeros(len(rows))
    needs[~is_done] = [_need(answer, has_labels=bool(is_done.any())) for answer in answers.values()]
    is_skipped = np.array([snapshot.names[row] in skip for row in rows.tolist()])
    sizes = Counter(map(_group, answers.values()))
    items = []
    picked = most_instructive(collection.features.library, is_done, is_skipped, needs, count)
    for row in rows[picked].tolist():
        answer, opening = answers[row], _opening(snapshot, row)
        size = sizes[group] if (group := _group(answer)) else 0
        items.append(
            ReviewItem(answer.artist, opening, answer.stated, _choices(answer), group, size)
        )
    return items


def _need(answer: Classification, *, has_labels: bool) -> float:
    """A built-in family may be right, and still not be what the user would call the artist."""
    if not has_labels or _group(answer):
        return 1.0
    return 1 - 0.8 * (answer.confidence or 0)


def _group(answer: Classification) -> str | None:
    return answer.family if answer.reason == NONE_FITS else None


def _choices(answer: Classification) -> tuple[tuple[str, float], ...]:
    """The answer comes first. Where that is a built-in family, its styles are choices too."""
    chances = dict(answer.scores)
    if answer.basis != "labels" and answer.predicted[:1] == (answer.family,):
        known = set(map(str.casefold, chances))
        styles = zip(answer.styles, answer.style_confidences, strict=True)
        chances |= {style: chance for style, chance in styles if style.casefold() not in known}
    ranked = sorted(chances.items(), key=lambda pair: (pair[0] not in answer.predicted, -pair[1]))
    return tuple(ranked[:_CHOICES])


def _opening(snapshot: Snapshot, row: int) -> str:
    """Of the first page that has text, from its first sentence on, without the headings."""
    for key, _ in snapshot.pages_of(row):
        [page] = snapshot.page_texts.get([key])
        if text := page.text[: 10 * _OPENING].strip():
            prose = re.search(r"^.{40,}?[.。]", text, re.MULTILINE)
            lines = text[prose.start() if prose else 0 :].splitlines()
            sentences = [each for each in lines if re.search(r"[.!?。]", each) or len(each) > 80]
            rest = " ".join(" ".join(sentences if prose else lines).split())
            return rest if len(rest) <= _OPENING else rest[:_OPENING].rsplit(" ", 1)[0] + "…"
    return ""
