"""The text of a robots.txt file, as RFC 9309 reads it."""

import re

from protego import Protego

ROBOT_NAME = "genretui"
_AGENT = re.compile(r"^( *user-agent[ \t]*:[ \t]*)([a-z_-]+)[^\r\n]*", re.IGNORECASE | re.MULTILINE)


class Rules:
    def __init__(self, body: bytes = b"") -> None:
        # A byte-order mark that stayed in would hide the first line.
        text = "\n".join(body.decode("utf-8-sig", "replace").splitlines())
        self._parsed = Protego.parse(_AGENT.sub(_ours_or_another, text))

    def allow(self, url: str) -> bool:
        return self._parsed.can_fetch(url, ROBOT_NAME)

    @property
    def crawl_delay(self) -> float:
        return self._parsed.crawl_delay(ROBOT_NAME) or 0


def _ours_or_another(line: re.Match[str]) -> str:
    """Left alone, Protego takes a group for `gen` as ours, and one for `genretui/1.0` as not."""
    return line[1] + (ROBOT_NAME if line[2].lower() == ROBOT_NAME else "another")
