"""Invented pages in the styles that genretui reads."""

from genretui.extract.main_text import extract

PROSE = {
    "en": [
        "Quillfire formed in a rented boathouse in 1998, when two cousins swapped their fiddles "
        "for baritone guitars. Their first songs were slow, loud and mostly about the weather.",
        "The second album was recorded in nine days. It trades the murk of the debut for close "
        "harmonies, and the drummer, who had never sung before, takes the best chorus.",
        "On stage they still play in a half circle, facing each other. Nobody speaks between "
        "songs, and the last one usually ends when a string breaks.",
    ],
    "de": [
        "Die Band fand sich 1998 in einem gemieteten Bootshaus zusammen, als zwei Cousinen ihre "
        "Geigen gegen Gitarren tauschten. Die ersten Lieder waren langsam und laut.",
        "Das zweite Album entstand in neun Tagen. Statt des trüben Klangs des Debüts hört man nun "
        "mehrstimmigen Gesang, und der Schlagzeuger singt den besten Refrain.",
    ],
    "ru": [
        "Группа собралась в 1998 году в старом лодочном сарае, когда две сестры сменили скрипки "
        "на гитары. Первые песни были медленными, громкими и почти все о погоде.",
        "Второй альбом записали за девять дней. Вместо мутного звука дебюта здесь многоголосие, "
        "а лучший припев достался барабанщику, который раньше никогда не пел.",
    ],
    "ja": [
        "このバンドは一九九八年、借りたボート小屋で結成された。二人のいとこがバイオリンをギターに"
        "持ち替えたのが始まりで、初期の曲は遅く、音が大きかった。",
        "二枚目のアルバムは九日間で録音された。デビュー作の濁った音に代わって美しいハーモニーが響き、"
        "一番のサビはドラマーが歌っている。",
    ],
    "th": [
        "วงดนตรีนี้ก่อตั้งขึ้นในโรงเก็บเรือเมื่อลูกพี่ลูกน้องสองคนเปลี่ยนจากไวโอลินมาเล่นกีตาร์ "
        "เพลงยุคแรกของพวกเขาช้าและดังมาก และส่วนใหญ่พูดถึงดินฟ้าอากาศ",
        "อัลบั้มที่สองบันทึกเสียงเสร็จภายในเก้าวันและเต็มไปด้วยเสียงประสานที่ไพเราะ "
        "มือกลองซึ่งไม่เคยร้องเพลงมาก่อนได้ร้องท่อนที่ดีที่สุดของอัลบั้ม",
    ],
    "ar": [
        "تأسست الفرقة في بيت قوارب مستأجر حين استبدل قريبان الكمان بالغيتار، وكانت أغانيها الأولى "
        "بطيئة وصاخبة وتدور في معظمها حول الطقس والبحر والسفر.",
        "سجلت الفرقة ألبومها الثاني في تسعة أيام، وفيه حلت الأصوات المتناغمة محل الضجيج، وغنى "
        "عازف الطبول أجمل مقطع مع أنه لم يغن من قبل.",
    ],
}

MENU = "".join(
    f'<li><a href="/{name}">{name}</a></li>'
    for name in ("Home", "Reviews", "Interviews", "Tickets", "Shop", "Contact")
)
TEASERS = "".join(
    f'<li><a href="/{number}">Ten records to hear this winter, part {number}</a></li>'
    for number in range(5)
)
COMMENT = (
    "I saw them at the harbour festival years ago and have never forgiven the sound engineer. "
    "Great write-up though, keep them coming, and please review the live album next!"
)
CLUTTER = ("Tickets", "Ten records", "harbour festival", "All rights", "cookies", "newsletter")


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def magazine(article):
    return f"""<!doctype html><title>Quillfire: Ink and Ashes | The Stylus</title><body>
    <div class="cookie-banner">We use cookies to improve your visit. <button>Accept</button></div>
    <header><a href="/">The Stylus</a><nav><ul>{MENU}</ul></nav></header>
    <main><article><h1>Quillfire: Ink and Ashes</h1>
    <div class="byline">By Staff Writer, 4 May 2021</div>
    <div class="entry-content">{article}</div></article>
    <section id="comments"><h2>2 comments</h2>
    <div class="comment"><b>moth</b><p>{COMMENT}</p></div>
    <div class="comment"><b>wren</b><p>Agreed. {COMMENT}</p></div>
    <form><label>Your comment</label><textarea></textarea><button>Post</button></form></section>
    </main><aside><h3>Related</h3><ul>{TEASERS}</ul>
    <p>Sign up for our newsletter and get the best new music every Friday.</p></aside>
    <footer><p>© 2021 The Stylus. All rights reserved.</p></footer>"""


def fan_site(texts):
    """Tables, line breaks and no class names."""
    return f"""<html><title>My Quillfire page</title><body bgcolor=black><table><tr>
    <td width=150><ul>{MENU}</ul></td>
    <td><font face=Arial>{"<br><br>".join(texts)}</font></td></tr></table>
    <center><small>© 2003. All rights reserved.</small></center>"""


def plain_divs(texts):
    return f"""<title>Quillfire</title><div><ul>{MENU}</ul></div>
    <div><h2>Quillfire</h2>{"".join(f"<div>{text}</div>" for text in texts)}</div>
    <div><ul>{TEASERS}</ul></div><div>© 2021 The Stylus. All rights reserved.</div>"""


def lines(html, method="auto"):
    return extract(html.encode(), "text/html", method).text.splitlines()
