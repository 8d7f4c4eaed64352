"""URLs as users type them."""

import re
from urllib.parse import quote, urlsplit

from genretui.core.errors import InputError

_ORDINARY = re.compile(r"https?://[A-Za-z0-9.-]+/[!-~]*")
_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)")
# Up to the last @ before the path, since a typed password may hold one.
_PASSWORD = re.compile(r"(://[^\s/?#:]*:)[^\s/?#]+@")
# What was refused as a URL may lack its scheme, or have any character in its password.
_TYPED_PASSWORD = re.compile(r"^((?:\s*\w+://)?(?!\w+://)[^:]*:).+@", re.DOTALL)
_AUTHORITY = re.compile(r"://[^/?]*@")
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
            # A space would hide the password from `masked`.
            url = _AUTHORITY.sub(lambda found: re.sub(r"\s", _quoted, found[0]), url, count=1)
            return parts.scheme + url[len(parts.scheme) :]
    except ValueError:
        pass
    shown = _TYPED_PASSWORD.sub(r"\1***@", typed)
    advice = " In a password, write / as %2F, ? as %3F and # as %23." if shown != typed else ""
    raise InputError(f"“{shown}” is not an http or https URL.{advice}")


def _quoted(found: re.Match[str]) -> str:
    return quote(found[0])


def masked(text: str) -> str:
    """The text, with `***` for the password of each URL in it. For all that is shown or written."""
    return _PASSWORD.sub(r"\1***@", text) if "@" in text else text
