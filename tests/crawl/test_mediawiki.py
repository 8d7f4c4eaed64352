"""A crawl from bare names, against the MediaWiki that Debian packages."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

from genretui.actions.crawling import questions
from tests.crawl.sites import crawl, kept, prose, story

MEDIAWIKI = Path("/usr/share/mediawiki")
pytestmark = [
    pytest.mark.mediawiki,
    pytest.mark.skipif(not (MEDIAWIKI.is_dir() and shutil.which("php")), reason="needs MediaWiki"),
]

PAGES = {
    "Template:Disambiguation": '<div id="disambigbox">Several pages have this name.</div>',
    "Template:For": '<div class="hatnote">For {{{1}}}, see [[{{{2}}}]].</div>',
    "Template:Musician": '<table class="infobox"><tr><th>Genres</th><td>Folk</td></tr>'
    "<tr><th>Labels</th><td>None</td></tr></table>",
    "Heron": "{{For|the band|Heron (Welsh band)}}\nThe '''heron''' is a wading bird.",
    "Heron (Welsh band)": "{{Musician}}\n'''Heron''' come from Bangor and made ''[[Reed Beds]]''."
    f"<ref>[PRESS/heron Review]</ref> {prose(1)}\n== Notes ==\n<references/>\n"
    "== External links ==\n* [PRESS/gone Interview]",
    "Reed Beds": f"'''''Reed Beds''''' is an album by [[Heron (Welsh band)|Heron]]. {prose(2)}",
    "Tide": "'''Tide''' names:\n* [[Tide (band)]]\n* [[Tide (rapper)]]\n{{Disambiguation}}",
    "Tide (band)": f"'''Tide''' is a punk band. {prose(3)}",
    "Tide (rapper)": f"'''Tide''' is a rapper. {prose(4)}",
    "Salt & the Sea?": f"'''Salt & the Sea?''' is a jazz trio. {prose(5)}",
    "Salt": "#REDIRECT [[Salt & the Sea?]]",
    "Up/Down": f"'''Up/Down''' is a techno duo. {prose(6)}",
    "Émile Brouillard": f"'''Émile Brouillard''' is a singer. {prose(7)}",
}

SETTINGS = """
$wgArticlePath = '/wiki/$1';
$wgEnableCanonicalServerLink = true;
$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;
$wgJobRunRate = 0;
$wgParserCacheType = CACHE_NONE;
wfLoadExtension( 'Cite' );
"""
ROUTER = """<?php
if ( $_SERVER['REQUEST_URI'] === '/robots.txt' ) {
    exit( "User-agent: *\\nDisallow: /w/\\nDisallow: /wiki/Special:\\n" );
}
$_SERVER['SCRIPT_NAME'] = '/w/index.php';
require '%s/index.php';
"""


@pytest.fixture
def wiki(tmp_path, site):
    """The prefix of its articles. They cite pages on `site`."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = spare.getsockname()
    origin = f"http://127.0.0.1:{address[1]}"
    settings = tmp_path / "LocalSettings.php"
    environment = {**os.environ, "MW_INSTALL_PATH": str(MEDIAWIKI), "MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments, text=""):
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        subprocess.run(command, env=environment, input=text.encode(), check=True, cwd=tmp_path)

    maintain(
        "install.php",
        *("--dbtype=sqlite", f"--dbpath={tmp_path / 'data'}", f"--confpath={tmp_path}"),
        *(f"--server={origin}", "--scriptpath=/w", "--skins=Vector"),
        *(f"--pass={os.urandom(12).hex()}", "Test", "Admin"),
    )
    settings.write_text(settings.read_text() + SETTINGS)
    for title, text in PAGES.items():
        maintain("edit.php", title, text=text.replace("PRESS", site.url))
    (tmp_path / "router.php").write_text(ROUTER % MEDIAWIKI)
    command = ["php", "-d", "display_errors=0", "-S", f"127.0.0.1:{address[1]}", "router.php"]
    with subprocess.Popen(command, env=environment, cwd=tmp_path) as server:
        try:
            while server.poll() is None and not is_listening(address):
                time.sleep(0.05)
            yield f"{origin}/wiki/"
        finally:
            server.terminate()


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


def test_a_crawl_from_bare_names(library, site, wiki):
    review = site.add("/heron", story("Heron", "review"))
    for name in ("heron", "Tide", "salt & the sea?", "Up/Down", "émile brouillard", "Nobody"):
        library.artists.add(name)
    crawl(library, wiki=wiki, allow_private=True)
    assert {artist.name: kept(library, artist.name) for artist in library.artists.all()} == {
        "heron": {f"{wiki}Heron_(Welsh_band)", f"{wiki}Reed_Beds", review},
        "Tide": set(),
        "salt & the sea?": {f"{wiki}Salt_&_the_Sea?"},
        "Up/Down": {f"{wiki}Up/Down"},
        "émile brouillard": {f"{wiki}Émile_Brouillard"},
        "Nobody": set(),
    }
    assert questions.not_found(library) == ["Nobody"]
    [ambiguity] = questions.ambiguities(library)
    assert [choice.title for choice in ambiguity.choices] == ["Tide (band)", "Tide (rapper)"]

    library.artists.add("Salt")
    crawl(library, wiki=wiki, allow_private=True)
    assert [twins.artists for twins in questions.duplicate_artists(library)] == [
        ("salt & the sea?", "Salt")
    ]
