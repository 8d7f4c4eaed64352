"""Bytes to text."""

from w3lib.encoding import html_to_unicode


def decode(body: bytes, content_type: str) -> str:
    """The text of a page or a list, by its byte-order mark, header or meta charset."""
    return html_to_unicode(content_type, body)[1]
