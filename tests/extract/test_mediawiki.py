import pytest

from tests.extract.pages import MENU, PROSE, lines

LEAD, HISTORY, QUOTE = PROSE["en"]
INFOBOX = """<table class="infobox vcard"><tr><th colspan=2>Background information
<tr><th class="infobox-label">Genres<td><a href="/wiki/Sludge">Sludgegaze</a>, and many other
styles, which the editors have listed here at such length that the row reads much like a sentence
<tr><th>Years active<td>1998 to the present day, with a few breaks</table>"""
EDIT = '<span class="mw-editsection">[<a href="?action=edit">edit</a>]</span>'


def old_section(title, content):
    return f'<h2><span class="mw-headline">{title}</span>{EDIT}</h2>{content}'


def current_section(title, content):
    return f'<div class="mw-heading mw-heading2"><h2>{title}</h2>{EDIT}</div>{content}'


def parsoid_section(title, content):
    return f"""<section data-mw-section-id="1" data-mw='{{"genre":"Sludgegaze"}}'>
    {current_section(title, content)}</section>"""


def article(section):
    return f"""<div class="shortdescription" style="display:none">Sludgegaze band</div>
    <div class="hatnote">For the pen, see Quill.</div>
    <table class="ambox"><tr><td>This article needs additional citations.</table>{INFOBOX}
    <p>{LEAD}<sup class="mw-ref reference"><a href="#1"><span>[</span>1<span>]</span></a></sup></p>
    <div id="toc"><h2>Contents</h2><ul><li><a href="#History">1 History</a></ul></div>""" + "".join(
        section(title, content)
        for title, content in {
            "History": f"""<figure><img><figcaption>The band in 2004</figcaption></figure>
            <p>{HISTORY}<sup class="noprint">[<i>citation needed</i>]</sup></p>
            <blockquote><p>{QUOTE}<a class="external autonumber" href="//x">[2]</a></blockquote>""",
            "Albums": '<ul><li><a href="/wiki/Ink">Ink and Ashes</a> (2001)</ul>',
            "Charts": '<table class="wikitable"><tr><th>Chart<td>12</table>',
            "See also": '<ul><li><a href="/wiki/List">List of sludgegaze bands</a></ul>',
            "Viitteet": '<ol class="references"><li>Interview in The Stylus.</ol>',
            "Aiheesta muualla": '<ul><li><a class="external" href="//x">Official site</a></ul>'
            '<div class="navbox"><a href="/wiki/S">Sludgegaze</a></div>',
        }.items()
    )


def skinned(content):
    return f"""<title>Quillfire - Wikipedia</title><body class="mediawiki">
    <div id="mw-panel"><ul>{MENU}</ul></div><h1 id="firstHeading">Quillfire</h1>
    <div class="mw-indicator"><div class="mw-parser-output">Featured</div></div>
    <div id="siteSub">From Wikipedia, the free encyclopedia</div>{content}
    <div id="catlinks">Categories: <a href="/wiki/C">Boathouse groups</a></div>
    <div id="footer">This page was last edited on 4 May 2021.</div>"""


def in_content(html):
    return skinned(f'<div id="mw-content-text"><div class="mw-parser-output">{html}</div></div>')


SKINS = {
    "2017": skinned(f'<div id="mw-content-text">{article(old_section)}</div>'),
    "2025": in_content(article(current_section)),
    "parsoid": in_content(article(parsoid_section)),
    "parsoid without a skin": f'<body class="mw-parser-output">{article(parsoid_section)}',
    "a fragment": f'<div class="mw-parser-output">{article(current_section)}</div>',
    "another skin": skinned(f'<div class="mw-parser-output">{article(current_section)}</div>'),
}


@pytest.mark.parametrize("skin", SKINS)
def test_exactly_the_prose_is_kept(skin):
    assert lines(SKINS[skin]) == [LEAD, "History", HISTORY, QUOTE, "Albums", "Ink and Ashes (2001)"]


@pytest.mark.parametrize("method", ["auto", "all", "fusion", "density", "words"])
@pytest.mark.parametrize(
    "html",
    [
        in_content(f"<p>{LEAD}</p>{INFOBOX}<p>{HISTORY}</p>"),
        in_content(f'<p>{LEAD}</p><div class="infobox_v3"><p>Sludgegaze. {QUOTE}</p></div>'),
        f"<p>{LEAD}</p>{INFOBOX}<p>{HISTORY}</p>",
        in_content(INFOBOX),
    ],
)
def test_no_method_keeps_an_infobox(html, method):
    assert "Sludgegaze" not in " ".join(lines(html, method))


def test_a_stub_of_one_line_is_kept():
    assert lines(in_content(f"{INFOBOX}<p>A jazz trio.</p>")) == ["A jazz trio."]


def test_prose_in_a_table_is_kept():
    table = f'<table class="wikitable"><tr><td>2001<td>{HISTORY}</table>'
    assert lines(in_content(f"<p>{LEAD}</p>{table}")) == [LEAD, HISTORY]


def test_an_article_that_is_only_a_table_is_kept():
    table = '<table class="wikitable"><tr><td>2001<td>Ink and Ashes</table>'
    assert lines(in_content(table)) == ["2001", "Ink and Ashes"]
