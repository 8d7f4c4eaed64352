"""Other people's files: what they may bring in, and how they are decoded."""

from pathlib import Path

import pytest

from genretui import api
from tests.library.support import labels, pages, posix_only, read, refusal, write


@pytest.mark.parametrize("file", ["../secret", "{folder}/secret", ".ssh/key", "a/../../secret"])
def test_a_list_reads_no_file_that_is_outside_its_folder_or_hidden(library, file):
    write("secret", "private words")
    write("theirs/.ssh/key", "private words")
    write("theirs/a/page.txt", "public words")
    file = file.format(folder=Path.cwd())
    message = refusal("theirs/list.csv", f"artist,file\nNas,{file}")
    assert "line 2" in message and Path(file).name in message and "--allow-outside" in message
    api.import_paths(library, "theirs/list.csv", allow_outside=True)
    assert [page.body for page in pages(library, "Nas")] == [b"private words"]


@posix_only
@pytest.mark.parametrize("target", ["private", "private/diary.txt"])
def test_a_link_may_not_lead_out_of_a_folder(library, target):
    write("private/diary.txt", "private words")
    write("pages/Nas/bio.html", "<p>public words</p>")
    Path("pages/Nas/more").symlink_to(Path(target).resolve())
    with pytest.raises(api.GenretuiError, match=r"more leads to .*private.*--allow-outside"):
        api.import_paths(library, "pages", layout="artist/page")
    assert not labels(library)
    api.import_paths(library, "pages", layout="artist/page", allow_outside=True)
    assert len(pages(library, "Nas")) == 2


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Mylène", "cp1252"),
        ("Mø", "cp1252"),
        ("Ñu", "cp1252"),
        ("Машина времени", "cp1251"),
        ("サザンオールスターズ", "cp932"),
    ],
)
def test_a_guessed_encoding_is_right_and_named(library, name, encoding):
    summary = api.import_paths(library, write("a.txt", f"{name}\n".encode(encoding)))
    assert labels(library) == {name: []}
    assert f"as {encoding}" in str(summary)


def test_an_encoding_can_be_given(library):
    path = write("a.txt", "Motörhead".encode("mac_roman"))
    for wrong, message in [("klingon", "no encoding"), ("hex", "no encoding"), ("utf-8", "is not")]:
        with pytest.raises(api.GenretuiError, match=message):
            api.import_paths(library, path, encoding=wrong)
    api.import_paths(library, path, encoding="mac_roman")
    assert labels(library) == {"Motörhead": []}


def test_a_tilde_in_a_name_is_no_home_folder():
    assert "lock file" in refusal("~$artists.csv", b"\x05Owner")
    assert read("~artists.txt", "Nas") == {"Nas": []}
