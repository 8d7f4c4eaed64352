"""Whether a text is one that the built-in model can judge: in English, and about music."""

from collections.abc import Sequence

import numpy as np

from genretui.engine.builtin.scanning import Scan
from genretui.engine.model import Bools, Ints

ENGLISH = """the and of to is was are were with for his her their they he she it that by from has
have this which who as at on"""
# The commonest words of other languages in the Latin alphabet that English seldom uses.
FOREIGN = """de la el en que los las del una por con es fue su y le les des du et est une dans qui
au der die das und ist von mit ein eine im den wurde il di che della nel da em um uma foi com os
het een van op och av som att ett og er til pa ja oli w z na sie jest je se v ve bir ile yang dan
adalah az si din cu"""
MUSIC = """music musical musician musicians band bands album albums song songs singer singers
songwriter songwriting rapper rappers rap rapping guitar guitars guitarist bassist drummer drums
vocalist vocals vocal composer composers pianist piano violinist violin cellist organist
saxophonist saxophone trumpeter trumpet orchestra symphony opera soprano tenor baritone choir
concerto quartet dj ep lp mixtape discography billboard lyrics melody melodies chorus riff riffs
synth synths remix remixes jazz reggae techno hop punk bluegrass sang sings singing instrumental
ballad ballads harmonies banjo fiddle percussion percussionist instrumentalist bandleader"""
# These also occur outside music, so they count only beside the words above.
MAYBE_MUSIC = """track tracks single singles record records recorded recording recordings label tour
toured concert concerts sound sounds beat beats bass producer debut duo trio rock pop metal blues
soul folk country electronic conductor released genre chart charts rhythm dance"""
PERFORMERS = "artist act group duo trio ensemble performer producer project outfit collective"

# Over 99% of articles on musicians reach this share of words, and about 1% of other web pages.
_LEAST_MUSIC = 0.012
_PLENTY = 40  # Words.
_LEAST_KNOWN = 0.35


def listed_words() -> set[str]:
    return set(f"{ENGLISH} {FOREIGN} {MUSIC} {MAYBE_MUSIC} {PERFORMERS}".split())


class Scope:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        kind_of = {
            word: kind
            for kind, words in enumerate([ENGLISH, FOREIGN, MUSIC, MAYBE_MUSIC], start=2)
            for word in words.split()
        }
        self._kinds = np.array([0, *(kind_of.get(word, 1) for word in vocabulary[1:])])
        performers = set(PERFORMERS.split())
        self.is_performer = np.array([word in performers for word in vocabulary])

    def applies(self, scan: Scan, styles_named: Ints) -> Bools:
        """`styles_named` counts each text's genre names that can mean nothing else."""
        texts = len(scan.lengths)
        counts = np.bincount(6 * scan.rows + self._kinds[scan.words], minlength=6 * texts)
        unknown, _, english, foreign, music, maybe = counts.reshape(texts, 6).T
        music = music + styles_named
        # A name in its own script is common in English text, and takes some tens of characters.
        in_english = (foreign <= english + 1) & (scan.foreign <= 3 * scan.lengths + 20 * english)
        in_english &= scan.lengths - unknown >= _LEAST_KNOWN * scan.lengths
        # An actor's long article may have only a section on music.
        enough = np.clip(_PLENTY, _LEAST_MUSIC * scan.lengths / 4, _LEAST_MUSIC * scan.lengths)
        about_music = music + np.minimum(maybe, 2 * music) / 2 > enough
        applies: Bools = in_english & about_music
        return applies
