import os

import pytest

from tests.helpers import make_library, topical_rows


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def library():
    """The one that commands use. Its texts are short, so that the models make mistakes."""
    with make_library(os.environ["GENRETUI_LIBRARY"], topical_rows(length=25)) as made:
        yield made
