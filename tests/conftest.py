import os

import pytest
from hypothesis import HealthCheck, settings

from genretui import api

# No test may reach the default wiki. Those that crawl by name start their own on loopback.
os.environ["GENRETUI_WIKI"] = "http://127.0.0.1:9/wiki/"
os.environ["GENRETUI_MUSICBRAINZ"] = os.environ["GENRETUI_WIKIDATA"] = "off"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folders(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's library, preferences and proxy."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("GENRETUI_LIBRARY", str(home / "library.db"))
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(home))
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def library(tmp_path_factory):
    with api.Library(tmp_path_factory.mktemp("library") / "library.db", create=True) as made:
        yield made
