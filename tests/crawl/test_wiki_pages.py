import pytest

from genretui.core.pages import Page
from genretui.core.settings import CrawlSettings
from genretui.crawl.names import Names
from genretui.crawl.settings import checked_settings
from genretui.crawl.sources.candidates import spread
from genretui.crawl.sources.wiki.article import read_article
from genretui.crawl.sources.wiki.links import candidates_in
from genretui.crawl.sources.wiki.subjects import Subject
from genretui.crawl.sources.wiki.titles import Wiki
from tests.crawl.sites import HTML, in_skin

WIKI = Wiki("https://wiki.test/wiki/")


def read(content, title="Quillfire"):
    url = WIKI.url_of(title)
    return read_article(Page(url, in_skin(title, content, url).encode(), HTML), WIKI)


def infobox(*labels):
    rows = "".join(f"<tr><td>{label}</td><td>Something</td></tr>" for label in labels)
    return f'<table class="infobox">{rows}</table>'


def generation(heading, wiki_link, outside_link, section="{}"):
    def to(title, extra=""):
        return wiki_link.format(title=title, extra=extra)

    return "".join(
        section.format(part)
        for part in (
            f"""<div class="hatnote">For the novel, see <i>{to("Quillfire_(novel)")}</i>.</div>
            <table class="ambox"><tr><td>{outside_link.format("https://find.test/")}</table>
            {infobox("Genres", "Years active", "Labels")}<p class="mw-empty-elt"></p>
            <p><b>Quillfire</b> come from {to("Leeds")}.<sup class="reference">[1]</sup></p>""",
            f"""{heading.format("Discography")}<ul><li><i>{to("Live:_Ink")}</i></li>
            <li><i>{to("Unwritten", "new")}</i></li><li><i>{to("File:Cover.jpg")}</i></li></ul>""",
            f"""{heading.format("References")}<ol class="references"><li><cite class="citation">
            {outside_link.format("//press.test/review#top")}</cite></li></ol>""",
            f"""{heading.format("External links")}<ul>
            <li>{outside_link.format("https://quillfire.test/")}</li>
            <li>{outside_link.format("https://www.youtube.com/quillfire")}</li>
            <li>{outside_link.format("mailto:band@quillfire.test")}</li>
            <li><a class="extiw" href="https://sister.test/Quillfire">Pictures</a></li></ul>
            <div class="navbox">{outside_link.format("https://catalogue.test/")}</div>""",
        )
    )


OLD_LINK = '<a href="/wiki/{title}" class="{extra}">{title}</a>'
OLD_OUTSIDE = '<a rel="nofollow" class="external text" href="{}">Source</a>'
NEW_HEADING = '<div class="mw-heading mw-heading2"><h2 id="x">{}</h2></div>'
GENERATIONS = {
    "2017": generation(
        '<h2><span class="mw-headline" id="x">{}</span></h2>', OLD_LINK, OLD_OUTSIDE
    ),
    "2025": generation(NEW_HEADING, OLD_LINK, OLD_OUTSIDE),
    "parsoid": generation(
        NEW_HEADING,
        '<a rel="mw:WikiLink" href="//wiki.test/wiki/{title}" class="{extra}">{title}</a>',
        '<a rel="mw:ExtLink nofollow" href="{}" class="external text">Source</a>',
        """<section data-mw='<a class="external" href="https://raw.test/">'>{}</section>""",
    ),
}


@pytest.mark.parametrize("content", GENERATIONS.values(), ids=GENERATIONS)
def test_every_generation_of_html_reads_alike(content):
    article = read(content)
    assert (article.subject, article.structure.lead) == (
        Subject.MUSICIAN,
        "Quillfire come from Leeds.",
    )
    assert {one.url for one in spread(candidates_in(article, Names(["Quillfire"])))} == {
        "https://wiki.test/wiki/Live:_Ink",
        "https://quillfire.test/",
        "https://press.test/review",
    }


@pytest.mark.parametrize(
    "mark",
    [
        '<div id="disambigbox"></div>',
        '<table class="metadata dmbox"></table>',
        '<meta property="mw:PageProp/disambiguation">',
    ],
)
def test_every_mark_of_disambiguation(mark):
    assert read(f"<p>Quillfire is a band, among other things.</p>{mark}").subject is Subject.LIST


LEADS = {
    Subject.MUSICIAN: [
        "is a band from Leeds.",
        "(born Jan. 1, 1970; see the film) is an actress and singer-songwriter.",
        "is a New York City hip hop duo.",
        "is a Kansas City rapper.",
        "is a film composer.",
        "is an Austrian conductor of orchestral music.",
        "(born 1950) is a conductor. She has led two orchestras and made many recordings.",
        "is an Irish flautist.",
        "is an American banjo player.",
        "is a Trinidadian soca artist.",
        "were an English dubstep duo.",
        "is a television host, film actress and singer.",
        "ist eine deutsche Popsängerin.",
        "was a jazz group of piano, bass and drums.",
        "formed in 1990. The band made two albums of loud guitar songs.",
        "ist eine deutsche Rockband.",
        "est un groupe de rock français.",
        "é uma banda brasileira.",
        "— российская рок-группа.",
        "は、日本のロックバンド。",
    ],
    Subject.RELEASE: [
        "is the first album by the band Lantern.",
        "is the third studio album by Lantern.",
        "is a concept album.",
        "ist ein Lied der Band Lantern.",
        "は、日本のバンドのアルバム。",
    ],
    Subject.OTHER: [
        "is the title of a female monarch. It is also the name of a band.",
        "is the common name for a group of large birds of prey.",
        "is a bird, known as a fine singer.",
        "is a 1974 novel about a rock band.",
        "is a film starring singer Ada Quill.",
        "is a record label for punk bands.",
        "is a genre of rock music.",
        "is a frequency band.",
        "is a group of companies.",
        "is a footballer.",
        "is a metal that belongs to group 8 of the periodic table.",
    ],
}


@pytest.mark.parametrize(("subject", "lead"), [(s, x) for s, leads in LEADS.items() for x in leads])
def test_the_lead_tells_what_an_article_is_about(subject, lead):
    assert read(f"<p><b>Quillfire</b> {lead}</p>").subject is subject


@pytest.mark.parametrize(
    ("box", "lead", "subject"),
    [
        (infobox("Gênero(s)", "Gravadora(s)"), "vem de Lisboa.", Subject.MUSICIAN),
        (infobox("Genres", "Years active"), "come from Leeds.", Subject.MUSICIAN),
        (infobox("Genres", "Years active"), "is a comedian.", Subject.OTHER),
        (infobox("Kingdom:", "Genus:"), "is a thrush and a fine singer.", Subject.OTHER),
        (infobox("Released", "Genre", "Label"), "is singer Ada Quill's debut.", Subject.RELEASE),
    ],
)
def test_so_does_the_infobox(box, lead, subject):
    assert read(f"{box}<p><b>Quillfire</b> {lead}</p>").subject is subject


def test_a_qualifier_may_say_where_a_group_is_from():
    assert (
        read("<p><b>Ink</b> debuted.</p>", "Ink (South Korean group)").subject is Subject.MUSICIAN
    )
    assert read("<p><b>Ink</b> was formed.</p>", "Ink (militant group)").subject is Subject.OTHER


def test_a_common_noun_is_no_musician():
    assert read("<p>A <b>belt</b> is a flexible band.</p>", "Belt").subject is Subject.OTHER
    assert read("<p><b>belt</b> is a Welsh band.</p>", "Belt").subject is Subject.MUSICIAN


def test_the_words_of_a_title_say_nothing():
    assert read("<p><b>Rock Band</b> is a game.</p>", "Rock Band").subject is Subject.OTHER
    assert read("<p><b>The Album</b> is a band.</p>", "The Album").subject is Subject.MUSICIAN


@pytest.mark.parametrize(
    "junk",
    [
        "<xmp><![unknown[</xmp>",
        "<div>" * 5000,
        '<a href="http://[tour">a</a><a href="http://site.test:99999/">b</a><a>c</a>',
        '<a href="http://user:secret@site.test/">a</a><a href="javascript:go()">b</a>',
    ],
)
def test_junk_loses_no_link(junk):
    article = read(f'<p>Quillfire is a band.</p>{junk}<a href="http://site.test/bio">Bio</a>')
    assert [link.url for link in article.structure.outside] == ["http://site.test/bio"]


def test_a_slash_makes_no_path_segment():
    assert WIKI.url_of("AC/DC") == "https://wiki.test/wiki/AC%2FDC"


@pytest.mark.parametrize(
    ("typed", "prefix"),
    [
        ("de", "https://de.wikipedia.org/wiki/"),
        ("pt.wikipedia.org", "https://pt.wikipedia.org/wiki/"),
        ("http://wiki.test/wiki", "http://wiki.test/wiki/"),
        ("http://wiki.test/index.php?title=", "http://wiki.test/index.php?title="),
    ],
)
def test_ways_to_name_a_wiki(typed, prefix):
    assert checked_settings(CrawlSettings(wiki=typed)).wiki == prefix
