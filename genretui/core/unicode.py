"""The scripts that are written without spaces, and normalisation in linear time."""

import re
import unicodedata
from itertools import pairwise
from typing import Literal

# Ranges of letters, to go inside a regular expression's square brackets.
HAN_AND_KANA = (
    "\u3005-\u3007\u3021-\u3029\u3038-\u303b\u3041-\u3096\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff"
    "\u31f0-\u31ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9d"
    "\U00016fe3\U00016ff0-\U00016ff6\U0001aff0-\U0001b168\U00020000-\U0003ffff"
)
THAI = "\u0e00-\u0e7f"
UNSPACED = HAN_AND_KANA + THAI
"""Runs of these become character pairs."""
LAO_BURMESE_KHMER = "\u0e80-\u0eff\u1000-\u109f\u1780-\u17ff"
"""Also without spaces. Their words are estimated for extraction, but a run is one token."""
HANGUL = "\uac00-\ud7af"
"""Korean has spaces, but joins particles to its words, so a name need not end at one."""

# Every character that is, or decomposes to, a combining mark matches this.
MANY_MARKS = re.compile(r"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f]){32}")
_SHORT = 500  # Characters.


def normalize(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """As `unicodedata.normalize`, which takes quadratic time to sort a long run of marks.

    Such a run is normalised 32 characters at a time. No language stacks that many.
    """
    if len(text) <= _SHORT:
        return unicodedata.normalize(form, text)
    if unicodedata.is_normalized(form, text):  # It stops at the first mark that is out of order.
        return text
    cuts = [0, *(run.end() for run in MANY_MARKS.finditer(text)), len(text)]
    return "".join(unicodedata.normalize(form, text[start:stop]) for start, stop in pairwise(cuts))
