"""What an import did, and the folder layouts that it knows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from genretui.core.wording import counted, with_and

LAYOUTS = ("genre/artist/page", "genre/artist", "artist/page", "artist", "page")
"""What each step of a path inside the folder names. With `page`, the folder is one artist."""


@dataclass(frozen=True)
class ImportSummary:
    artists_added: int = 0
    artists_changed: int = 0
    artists_unchanged: int = 0
    pages_added: int = 0
    pages_changed: int = 0
    urls_added: int = 0
    """Without a page, for a crawl to fetch."""
    skipped: Mapping[str, int] = field(default_factory=dict)
    """By a noun phrase, in which `(s)` marks the plural."""
    notes: tuple[str, ...] = ()

    @property
    def changes(self) -> str:
        """What was added and changed, without what was skipped."""
        parts = self._parts()[:2]
        sentence = "; ".join(part for part in parts if not part.endswith("nothing"))
        return f"{sentence[:1].upper()}{sentence[1:]}." if sentence else ""

    def __add__(self, other: "ImportSummary") -> "ImportSummary":
        counts = [field.name for field in fields(self) if field.type is int]
        return ImportSummary(
            **{name: getattr(self, name) + getattr(other, name) for name in counts},
            skipped=dict(Counter(self.skipped) + Counter(other.skipped)),
            notes=self.notes + other.notes,
        )

    def __str__(self) -> str:
        return " ".join((f"{'; '.join(self._parts())}.", *self.notes))

    def _parts(self) -> tuple[str, str, str]:
        added = {
            "artist(s)": self.artists_added,
            "page(s)": self.pages_added,
            "URL(s) to crawl": self.urls_added,
        }
        changed = {"artist(s)": self.artists_changed, "page(s)": self.pages_changed}
        skipped = {"artist(s) already up to date": self.artists_unchanged, **self.skipped}
        return (
            f"Added {_listed(added)}",
            f"changed {_listed(changed)}",
            f"skipped {_listed(skipped)}",
        )


def _listed(counts: Mapping[str, int]) -> str:
    return with_and(counted(n, noun) for noun, n in counts.items() if n) or "nothing"
