"""URLs as users type them."""

import re
from urllib.parse import urlsplit

from genretui.core.errors import InputError

_BARE_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?]|$)")


def checked_url(typed: str) -> str:
    """An http or https URL without its fragment. `example.org/page` means https."""
    url = typed.strip().partition("#")[0]
    if _BARE_HOST.match(url):
        url = f"https://{url}"
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    raise InputError(f"“{typed}” is not an http or https URL.")
