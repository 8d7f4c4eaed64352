"""A preview of tags as a table by artist, and its summary."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from genretui.core.names import artist_key
from genretui.core.tagging import Action, TagChange
from genretui.core.wording import counted

HEADER = ("Artist", "Files", "Old", "New", "Sure", "Why")


class ChangeGroup(NamedTuple):
    """An artist's files that fare alike."""

    change: TagChange
    """The first."""
    files: int
    old: str
    """Their different old tags, commonest first."""


def grouped(changes: Sequence[TagChange]) -> list[ChangeGroup]:
    """What is written comes first. Files with no artist, or that need nothing, are left out."""
    groups: dict[tuple[object, ...], list[TagChange]] = {}
    for change in changes:
        if change.track.artist and change.answer.reason:
            groups.setdefault((change.track.artist, *change[1:]), []).append(change)
    rows = []
    for alike in groups.values():
        tags = Counter("; ".join(change.old) or "none" for change in alike)
        rows.append(ChangeGroup(alike[0], len(alike), ", ".join(t for t, _ in tags.most_common())))
    return sorted(rows, key=lambda row: (not row.change.new, artist_key(row.change.track.artist)))


def cells_of(group: ChangeGroup) -> tuple[str, int, str, str, str, str]:
    """A row under `HEADER`."""
    change, files, old = group
    answer, why = change.answer, change.reason
    if answer.genres and not change.new:
        why += f" ({'; '.join(answer.genres)})"
    # Rounded down, so that an answer just short of 80% does not seem to reach it.
    sure = "" if answer.confidence is None else f"{int(100 * answer.confidence + 1e-9):>3}%"
    return change.track.artist, files, old, "; ".join(change.new), sure, why


def summary_of(changes: Sequence[TagChange], *, written: bool, noun: str = "file(s)") -> list[str]:
    """Sentences that count the files written, left and skipped, and say why."""
    tagged = [change for change in changes if change.new]
    sentence = f"{'Wrote' if written else 'Would write'} the genre of {counted(len(tagged), noun)}"
    artists = len({change.track.artist for change in tagged})
    sentences = [f"{sentence} by {counted(artists, 'artist(s)')}." if artists else f"{sentence}."]
    for verb, action in (("Left", Action.KEEP), ("Skipped", Action.SKIP)):
        if reasons := Counter(change.reason for change in changes if change.action is action):
            why = "; ".join(f"{reason} ({count:,})" for reason, count in reasons.most_common())
            sentences.append(f"{verb} {counted(reasons.total(), noun)}: {why}.")
    return sentences
