"""Pieces of HTML that the wiki and the outside pages share."""

from collections.abc import Iterable
from html import escape


def paragraphs(text: str) -> str:
    """Plain text, with a blank line between paragraphs, as `<p>` elements."""
    return "\n".join(f"<p>{escape(' '.join(part.split()))}</p>" for part in text.split("\n\n"))


def link(url: str, label: str) -> str:
    return f'<a href="{escape(url)}">{escape(label)}</a>'


def bullets(items: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def document(title: str, body: str, head: str = "") -> str:
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>{escape(title)}</title>
<style>body {{ font-family: sans-serif; max-width: 50em; margin: auto }}</style>
{head}
</head>
<body>
{body}
</body>
</html>
"""
