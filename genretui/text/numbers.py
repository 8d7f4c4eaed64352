"""Numbers and dates, and the classes that they fold into."""

import re

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_DATE = (
    rf"(?i)\b(?:\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{4}}|{_DAY} (?:of )?{_MONTH}(?:,? \d{{4}})?"
    rf"|{_MONTH}\.? (?:{_DAY}(?:,? \d{{4}})?|\d{{4}}))\b"
)
_DATE_TOKEN = "0date0"  # Stands for a date until the text has been cut into tokens.
_CLASSES = re.compile(
    rf"(?P<date>{_DATE_TOKEN})|(?P<year>1\d{{3}}|20\d\d)|(?P<decade>(?:\d\d)?\d0s)"
    r"|(?P<number>\d+(?:st|nd|rd|th)?)"
)


def mark_dates(text: str) -> str:
    """Make each date one token. Month names are English."""
    return re.sub(_DATE, _DATE_TOKEN, text)


def number_class(token: str) -> str | None:
    """`<date>`, `<year>`, `<decade>` or `<number>`; None for a word, even one such as `u2`."""
    found = _CLASSES.fullmatch(token)
    return f"<{found.lastgroup}>" if found else None
