"""The words by which the spider tells what a page is about, in Wikipedia's larger languages.

Each list is matched against `folded` text. `*` stands for any letters, `_` for a space, and
`~` for a few words of the same sentence.
"""

import re

from genretui.core import unicode
from genretui.core.names import artist_key

UNSPACED = unicode.UNSPACED + unicode.HANGUL
"""The scripts in which a word need not end at a space."""
WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return unicode.normalize("NFC", _ACCENTS.sub("", unicode.normalize("NFKD", text)))


def folded(text: str) -> str:
    """In lower case, with plain punctuation and no accents. Lines stay apart."""
    return unaccented("\n".join(map(artist_key, text.split("\n"))))


def _any_of(words: str) -> re.Pattern[str]:
    spaced: list[str] = []
    unspaced: list[str] = []
    for word in sorted(folded(words).split(), key=len, reverse=True):
        pattern = re.escape(word).replace(r"\*", r"\w*").replace("_", r"[\s-]")
        pattern = pattern.replace(r"\~", r"\b(?:[^.!?\n]|\.\w){1,60}\b")
        (unspaced if re.match(f"[{UNSPACED}]", word) else spaced).append(pattern)
    return re.compile("|".join([rf"\b(?:{'|'.join(spaced)})\b", *unspaced]))


_MUSICIANS = """
    band rockband popband metalband punkband jazzband folkband boyband bigband supergroup boygroup
    girl_group musical_group music_group vocal_group musical_act musical_project music_project
    recording_artist musical_artist music_artist record_producer music_producer orchestra choir
    musician singer songwriter rapper vocalist guitarist bassist drummer pianist keyboardist
    violinist cellist saxophonist trumpeter instrumentalist composer bandleader dj disc_jockey
    soprano tenor baritone fiddler organist percussionist bluesman contralto countertenor
    flautist flutist clarinetist clarinettist oboist bassoonist trombonist cornetist hornist tubist
    violist harpist harpsichordist lutenist accordionist banjoist mandolinist vibraphonist sitarist
    harmonicist piper bagpiper deejay emcee turntablist beatmaker beatboxer crooner
    chanteuse songstress lyricist arranger remixer band_leader choirmaster chorister yodeler
    music_unit music_duo musical_duo musical_ensemble a_cappella_group idol_group barbershop_quartet
    showband dansband boy_group co_ed_group production_team production_duo remix_team
    songwriting_team
    string_quartet *sänger *sängerin *musiker *musikerin *komponist *komponistin *rapper
    gitarrist* schlagzeuger* pianistin dirigent* flötist* geiger* liedermacherin musikduo
    chef_d'orchestre guitariste pianiste director_de_orquesta direttore_d'orchestra cantautrice
    musiker* sänger* rapperin musikgruppe rockgruppe popgruppe musikprojekt komponist* liedermacher*
    chanteur musicien* rappeur rappeuse compositeur compositrice groupe_musical
    banda cantante cantautor* cantor cantora músico rapero rapera compositor compositora
    grupo_musical guitarrista baixista bajista baterista tecladista teclista vocalista
    pianista instrumentista musicista compositore gruppo_musicale
    zanger* muzikant muziekgroep popgroep rockgroep sångare sångerska musikgrupp rockgrupp popgrupp
    sanger* laulaja muusikko yhtye rockyhtye zespół_muzyczny piosenkar* wokalist* muzyk raper
    kapela zpěvák zpěvačka hudebník hudební_skupina şarkıcı* müzisyen* müzik_grubu penyanyi musisi
    grup_musik énekes* zenekar певец певица музыкант рэпер композитор рок_группа поп_группа
    музыкальная_группа гурт співак співачка музикант
    バンド 歌手 ミュージシャン シンガー ラッパー 作曲家 音楽ユニット 音楽グループ アイドルグループ
    乐队 樂隊 乐团 樂團 音乐家 音樂家 밴드 가수 래퍼 음악가
"""
_RELEASES = """
    album* ep lp single song mixtape soundtrack extended_play compilation box_set studioalbum
    livealbum debütalbum
    musikalbum lied chanson canción canção sencillo canzone singolo brano låt singel piosenka
    albumi альбом песня сингл пісня アルバム シングル 楽曲 专辑 專輯 歌曲 单曲 單曲 음반 노래 싱글
"""

MUSICIAN = _any_of(_MUSICIANS)
RELEASE = _any_of(_RELEASES)
ACT = _any_of("""
    group duo trio quartet quintet sextet ensemble collective crew project act artist producer
    outfit troupe producers performer gruppe groupe grupo dúo dupla conjunto gruppo groep grupp
    zespół skupina grup
    группа дуэт グループ ユニット 组合 組合 그룹
""")
"""These mean a musician only beside a word of `MUSIC`, or a genre."""
PERFORMER = _any_of("""
    player conductor entertainer idol bard shouter virtuoso soloist mc frontman frontwoman
    combo unit alias pseudonym* moniker member sound_system
""")
"""So do these, in a description but not in a title."""
INSTRUMENT = _any_of("""
    guitar bass banjo mandolin fiddle violin cello piano keyboard* organ accordion harmonica flute
    saxophone trumpet trombone tuba horn clarinet drum* percussion marimba vibraphone harp sitar
    tabla oud kora ukulele bongo* conga* dulcimer cimbalom zither lute bouzouki balalaika cuatro
    qanun sarod harmonium steelpan shakuhachi koto erhu bagpipe* orchestral choral operatic opera
    cappella vocal acoustic instrumental
""")
THING = _any_of("""
    film movie novel book poem play opera series show sitcom episode game character magazine
    newspaper website label company brand festival tour award genre subgenre style instrument
    city town village river island mountain county state country_in continent bird songbird birds
    species genus animal plant insect term word title surname name_for given_name list discography
    device concept monarch frequency_band radio_band band_of_frequencies band_of_energies
    first_nation* stage_musical
    band_government band_of_outlaws band_of_mercenaries band_of_robbers band_of_warriors tribe
    hall venue arena stadium theatre theater nightclub club studio station channel network service
    software app podcast documentary memoir biography ballet symphony concerto hymn ballad chart
    prize competition contest school conservatory university college museum union organization
    organisation manufacturer publisher chain shop street sports_team football_team movement scene
    technique fish breed
    racehorse ship frigate god goddess deity fictional community amplifier synthesizer
    roman stadt gemeinde gattung ville commune espèce ciudad cidade município municipio película
    filme novela livro espécie especie città comune фильм город роман 映画 小説 电影
""")
CREDIT = _any_of("by von de do da di del du des der van av")
"""These lead up to the name of whoever made a record."""
COPULA = _any_of("""
    is was are were ist war sind waren est était sont es fue era son é foi são è fu
""")
PERSON = _any_of("born née he she his her geboren")
PLAYERS = _any_of("""
    bands musicians singers songwriters rappers djs composers pianists guitarists vocalists
    music_producers record_producers
""")
ACT_LIFE = _any_of("""
    debuted formed they members line_up lineup disbanded the_band the_group the_duo
""")
"""The opening of an article on an act has these, as one on a person has those of `PERSON`."""
CAREER = _any_of("""
    album albums singles songs hit hits dj ep eps mixtape* released releases recorded recordings
    recording signed sings sang sung singing vocals toured concerts performs performed band bands
    musician musicians singer singers music musical label labels discography remixes composed
    compositions hymns ballads rhythms melodies lyrics repertoire billboard grammy guitar piano
    orchestra orchestras
""")
"""The words in which a career in music is told."""
PLAYS = _any_of("play* perform* de di")
FICTIONAL = _any_of("fictional fictitious")
RELATIVE = _any_of("wife husband father mother son daughter brother sister widow")
NOT_ONLY_A_GENRE = _any_of("industrial drill dance latin christian world comedy experimental")
CLAUSE = _any_of("""
    who whose which that where when with from based_in formed founded known best about by for in on
    starring featuring
""")
"""These end the list of what a person is."""
JOINER = _any_of("""
    a an the about and as by featuring for from in of on or starring that where which with
    der des die eine über von de du sur sobre da do del di su om
""")
"""These end a noun phrase."""
MUSIC = _any_of(f"""{_MUSICIANS} {_RELEASES}
    bands bandas singers musicians songs singles music* musik* musique* muziek* muzy* музык* музик*
    rock pop jazz blues metal punk folk soul funk reggae ska hip_hop rap r&b indie grunge techno
    electronic disco gospel bluegrass country_music classical guitar* gitarr* drums piano bass
    vocal* synth* riff* chord* melod* lyric* chorus sing sings sang singing concert* konzert*
    concierto* gig gigs tour touring toured recording* recorded record_label tracks discograph*
    diskogra* discogra* frontman frontwoman setlist canciones canções chansons lieder
    音楽 音乐 音樂 ロック ライブ 음악
""")
EVERYDAY = _any_of("""
    rock pop metal folk soul bass single singles tracks tour touring toured recorded recording*
    classical electronic ep lp lied
""")
"""The words of `MUSIC` that texts on any subject use."""
DISCOGRAPHY = _any_of(f"""{_RELEASES}
    singles songs records releases recordings debut discogra* diskogra* dyskogra* дискогра* álbuns
    alben ディスコグラフィ 作品
""")
MAY_REFER_TO = _any_of("""
    may_refer_to may_also_refer_to can_refer_to commonly_refers_to often_refers_to may_mean can_mean
    disambiguation steht_für begriffsklärung* peut_désigner peut_faire_référence homonymie
    puede_referirse desambiguación pode_referir_se pode_se_referir desambiguação può_riferirsi
    disambigua kan_verwijzen kan_syfta может_означать 曖昧さ回避 消歧义
""")
FURTHER_READING = _any_of("""
    external_links further_reading weblinks liens_externes enlaces_externos ligações_externas
    collegamenti_esterni externe_links externa_länkar linki_zewnętrzne ссылки 外部リンク 外部链接
""")
PROFILE = _any_of("""
    bio biogra* interview* entrevista* review* profile history story obituary about official
    oficial officiel offizielle kritik crítica resenha reseña
""")
ALIAS = _any_of("""
    known_as known_professionally* known_mononymously* stylized* stylised* abbreviat* shortened*
    formerly originally spelled spelt stage_name alias aka a.k.a or bekannt_als connu* conocid*
    conhecid* noto nota
""")
"""These lead up to another of the subject's names."""
GENERIC_TITLE = _any_of("""
    greatest_hits best_of unknown_album unknown untitled compilation* various_artists singles live
    demo demos intro outro interlude track* album
""")
"""Of albums and tracks that any artist may have."""
FIGURES = _any_of("chart* certifi* award* winners nominees sales search database tickets")

MUSICIAN_ROW = _any_of("""
    labels label record_label* instrument* members past_members former_members associated_acts
    gravadora* integrantes discográfica* miembros membres besetzung mitglieder etichetta leden
    skivbolag medlemmar wytwórnia лейбл* состав レーベル メンバー 唱片公司 레이블
""")
CAREER_ROW = _any_of("years_active origin período_em_atividade années_actives gründung 活動期間")
RELEASE_ROW = _any_of("""
    released recorded length lançamento gravação duração publicación grabación duración sortie durée
    veröffentlichung* länge pubblicazione durata リリース
""")
THING_ROW = _any_of("""
    kingdom phylum genus population elevation coordinates area directed_by publisher developer*
    reino règne população población einwohner
""")
OTHER_TRADE = _any_of("""
    writer author novelist poet playwright comedian painter actor actress director footballer
    politician journalist critic musicologist ethnomusicologist manager executive promoter publisher
    photographer businessman businesswoman socialite scientist historian philosopher wrestler
    athlete driver comedy film visual manga martial politiker* escritor* écrivain* schriftsteller*
    scrittore
""")

NOT_FOUND = _any_of("""
    page_not_found 404_not_found file_not_found article_not_found artist_not_found
    error_404 404_error page~not_found page~be_found page~does_not_exist page~doesn't_exist
    page~no_longer_exists page~no_longer_available page~been_removed page~been_deleted
    url~not_found article~be_found article~no_longer_available article~been_removed
    content~no_longer_available page_you~looking_for page_you_requested
    we_couldn't_find we_could_not_find we_can't_find we_cannot_find no_results_found no_results_for
    nothing_found nothing_was_found no_such_page seite~nicht_gefunden page_introuvable
    page_non_trouvée página_no_encontrada página_não_encontrada pagina_non_trovata
    pagina_niet_gevonden страница_не_найдена ページが見つかりません
""")
APOLOGY = _any_of("""
    sorry oops looking_for you_requested requested_url be_found couldn't_find could_not_find
    can't_find cannot_find not_exist doesn't_exist no_longer_available been_removed home_page
    homepage try_searching
""")
"""What an error page says in its sentences, besides its heading."""
REVIEW = _any_of("review* kritik rezension critique crítica resenha reseña recensione")
PARKED = _any_of("""
    domain~for_sale domain~parked domain~has_expired domain~is_available com_is_for_sale
    com_may_be_for_sale website_is_for_sale buy_this_domain purchase_this_domain domain_parking
    parked_domain parked_free account_has_been_suspended domain_kaufen domain~zum_verkauf
    domaine~à_vendre dominio~en_venta domínio~à_venda
""")
WALL = _any_of("""
    cookie* consent* privacy personal_data personalised personalized our_partners accept_all
    reject_all manage_preferences manage_options legitimate_interest before_you_continue
    vendors your_device your_choices your_preferences
    enable_javascript javascript_is_disabled captcha are_human not_a_robot your_browser
    access_denied sign_in~to_continue log_in~to_continue subscribe~to_continue
    sign_in~to_read log_in~to_read subscribe~to_read
    datenschutz* einwilligung zustimmung confidentialité privacidad privacidade
""")

QUALIFIERS = {
    "en": ("band", "musician", "singer", "rapper", "group", "duo"),
    "de": ("Band", "Musiker", "Sänger", "Sängerin", "Rapper"),
    "es": ("banda", "cantante", "músico", "rapero", "grupo musical"),
    "fr": ("groupe", "chanteur", "chanteuse", "musicien", "rappeur"),
    "it": ("gruppo musicale", "cantante", "musicista", "rapper"),
    "ja": ("バンド", "歌手", "ミュージシャン"),
    "nl": ("band", "zanger", "zangeres", "rapper"),
    "pl": ("zespół muzyczny", "muzyk", "raper"),
    "pt": ("banda", "cantor", "cantora", "músico", "rapper", "grupo"),
    "ru": ("группа", "певец", "певица", "музыкант", "рэпер"),
    "sv": ("musikgrupp", "sångare", "musiker"),
    "zh": ("乐队", "樂團", "歌手"),
}
"""What follows a musician's name in a title, as in `Low (band)`, by the wiki's language."""
