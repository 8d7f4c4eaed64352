import pytest

from genretui import api


@pytest.fixture
def library(tmp_path_factory):
    with api.Library(tmp_path_factory.mktemp("library") / "library.db", create=True) as made:
        yield made


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
