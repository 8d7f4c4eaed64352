"""URLs as users type them."""

import re
from urllib.parse import urlsplit

from genretui.core.errors import InputError

_ORDINARY = re.compile(r"https?://[A-Za-z0-9.-]+/[!-~]*")
_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)")
# Up to the last @ before the path, since a typed password may hold one.
_PASSWORD = re.compile(r"(://[^\s/?#:]*:)[^\s/?#]+@")
_CONTROL = re.compile(r"[\x00-\x1f]")


def checked_url(typed: str) -> str:
    """An http or https URL without its fragment. `example.org/page` means https."""
    url = typed.strip().partition("#")[0]
    if _ORDINARY.fullmatch(url):  # Most are, and parsing them would slow an import.
        return url
    if _BARE_HOST.match(url):
        url = f"https://{url}"
    try:
        parts = urlsplit(url)
        has_host = parts.hostname and " " not in parts.hostname and parts.port != 0
        if parts.scheme in ("http", "https") and has_host and not _CONTROL.search(url):
            return parts.scheme + url[len(parts.scheme) :]
    except ValueError:
        pass
    raise InputError(f"“{masked(typed)}” is not an http or https URL.")


def masked(text: str) -> str:
    """The text, with `***` for the password of each URL in it. For all that is shown or written."""
    return _PASSWORD.sub(r"\1***@", text) if "@" in text else text
