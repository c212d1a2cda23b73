"""Encodings, web pages, Markdown, subtitles and lyrics."""

import gzip
import tracemalloc

import pytest

from core.errors import Refusal
from core.files import reading, web
from core.files.documents import prose_of, read_document, read_lines
from core.files.lyrics import read_lyrics
from core.files.reading import read_text


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def paragraphs(path):
    return read_document(path).split("\n\n")


@pytest.mark.parametrize("filler", ["", ("tea " * 250 + "\n") * 1100], ids=["short", "deep"])
@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        ("Crème brûlée", "utf-8"),
        ("naïve", "utf-8"),
        ("차", "utf-8-sig"),
        ("It isn’t hot.", "cp1252"),
        ("A café for £5", "cp1252"),
        ("똠양꿍", "cp949"),
        ("Вечером мы пили горячий чай на кухне.", "cp1251"),
        ("비가 온다", "cp949"),
        ("비가 온다", "utf-16"),
        ("tea 차", "utf-16-le"),
    ],
)
def test_text_is_read_as_it_was_written(saved, filler, line, encoding):
    assert read_text(saved("a.txt", (filler + line).encode(encoding))) == filler + line


@pytest.mark.parametrize(
    ("text", "declared", "encoding"),
    [
        ("Żółw śpi w łóżku.", "iso-8859-2", "iso-8859-2"),
        ("Чай остыл.", "windows-1251", "cp1251"),
        ("お茶は熱い。", "Shift_JIS", "shift_jis"),
        ("똠양꿍 한 그릇", "euc-kr", "cp949"),
        ("차가 식었다.", "ks_c_5601-1987", "cp949"),
        ("It isn’t hot.", "iso-8859-1", "cp1252"),
        ("차가 식었다.", "euc-kr", "utf-8"),  # saved anew, with its old declaration
        ("Le café est déjà froid.", "iso-8859-1", "utf-8"),
        ("차가 식었다.", "utf-8", "cp949"),
        ("차가 식었다.", "no-such-charset", "utf-8"),
    ],
)
def test_a_page_may_declare_any_charset(saved, text, declared, encoding):
    page = f'<script>{"f();" * 2000}</script>\n<meta charset="{declared}">\n<p>{text}'
    assert read_document(saved("a.html", page.encode(encoding))) == text


def test_utf_8_with_one_broken_character_is_not_taken_for_another_encoding(saved):
    whole = "오늘은 비가 와서 우산을 샀다.\n".encode()
    with pytest.raises(Refusal, match="mixes two encodings"):
        read_text(saved("a.txt", whole * 20 + whole[:4] + b"\n" + whole * 20))


@pytest.mark.parametrize(("end", "message"), [(b"", "has a line of over"), (b"\n", "too long")])
def test_a_small_file_that_unpacks_to_a_huge_one_is_never_held(saved, monkeypatch, end, message):
    monkeypatch.setattr(reading, "LINE_CHARACTERS", 100_000)
    monkeypatch.setattr(reading, "FILE_CHARACTERS", 100_000)
    path = saved("a.txt.gz", gzip.compress((b"tea " * 250 + end) * 40_000, 1))
    tracemalloc.start()
    with pytest.raises(Refusal, match=message):
        read_document(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


@pytest.fixture(params=["with lxml", "without"])
def either_host(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setattr(web, "find_spec", lambda name: None)


STORY = [
    f"On day {day} the keeper of the lighthouse climbed the stairs, trimmed the wick and wrote "
    "down the name of every ship that went by."
    for day in range(1, 9)
]
ROUND_IT = """<html><head><title>News</title><style>.promo, #pop {{display: none}}
@media print {{ p.story {{display: none}} }}</style><body class="cookies-not-set">
<div id="cookie-notice"><p>We store cookies on your device, as all sites do, .</div>
<nav><a href="/">Front page</a></nav>
<ul><li><a href="/1">Another story that you may like to read today</a></li></ul>
{open}<h1>The keeper</h1>{story}
<p hidden>Hidden by an attribute, and so not part of the story.</p>
<p style="color: red; DISPLAY:none">Hidden by a style, and so not part of the story.</p>
<div class="promo"><p>Hidden by a style sheet, and so not part of the story.</p></div>
<script>track("Not part of the story.")</script><!-- Nor is this. -->{close}
<aside><p>Have our letter sent to you every morning, free of charge.</p></aside>
<footer><p>All rights are reserved by the publisher of this site.</p></footer>"""


@pytest.mark.parametrize("count", [1, 8], ids=["short", "long"])
@pytest.mark.parametrize(("wrapper", "markup"), [("article", "p"), ("main", "pre"), ("div", "div")])
def test_a_page_gives_its_article_alone_and_whole(saved, either_host, count, wrapper, markup):
    story = "".join(f'<{markup} class="story">{line}</{markup}>' for line in STORY[:count])
    page = ROUND_IT.format(open=f"<{wrapper}>", story=story, close=f"</{wrapper}>")
    found = paragraphs(saved("a.html", page))
    assert found in (STORY[:count], ["The keeper", *STORY[:count]])


@pytest.mark.parametrize("count", [1, 4], ids=["short", "long"])
def test_an_article_in_parts_is_whole_and_the_boxes_beside_it_are_not_in_it(
    saved, either_host, count
):
    halves = STORY[:count], STORY[-count:]
    parts = [f'<div class="article-body"><p>{"<p>".join(half)}</div>' for half in halves]
    page = '<div class="ad">Buy a lamp.</div>'.join(parts).replace("wick", "<code>wick</code>")
    page = f'<main>{page}</main><div id="comments"><p>What a fine story this is!</p></div>'
    assert paragraphs(saved("a.html", page)) == halves[0] + halves[1]


@pytest.mark.parametrize("wrapper", ["main", "div", "body"])
@pytest.mark.parametrize("count", [1, 4], ids=["short", "long"])
def test_articles_side_by_side_are_all_read(saved, either_host, wrapper, count):
    halves = STORY[:count], STORY[-count:]
    articles = "".join(f"<article><p>{'<p>'.join(half)}</article>" for half in halves)
    page = f"<{wrapper}>{articles}</{wrapper}>"
    assert paragraphs(saved("a.html", page)) == halves[0] + halves[1]


def test_a_teaser_is_left_out_and_a_bare_paragraph_is_not(saved, either_host):
    teaser = '<article><h3><a href="/2">Cats</a></h3><p>They sleep for most of the day.</article>'
    story = f"<div>{STORY[0]}</div><p>{'</p><p>'.join(STORY[1:-1])}</p><div>{STORY[-1]}</div>"
    assert paragraphs(saved("a.html", f"{teaser}<article>{story}</article>{teaser}")) == STORY


def test_a_section_named_after_its_heading_is_no_side_box(saved, either_host):
    page = '<p>We rank.</p><section id="related-work"><h2>2 Related Work</h2><p>Luhn did.</section>'
    assert paragraphs(saved("a.html", page)) == ["We rank.", "2 Related Work", "Luhn did."]


@pytest.mark.parametrize("opening", ["%PDF-1.4", r"{\rtf1\ansi", "From: <Saved by Blink>"])
def test_a_format_that_only_looks_like_text_is_refused(saved, opening):
    with pytest.raises(Refusal, match="not plain text"):
        read_document(saved("a", f"{opening}\nTea is hot."))


def test_an_open_dialog_does_not_hide_the_page_behind_it(saved, either_host):
    page = '<div aria-hidden="true"><main>Tea is hot.</main></div><div role="dialog">Agree?</div>'
    assert paragraphs(saved("a.htm", page)) == ["Tea is hot."]


def test_what_one_rule_hides_and_another_shows_is_read(saved, either_host):
    page = (
        "<style>.tab {display: none} .tab.open {display: block}</style>"
        '<p class="tab open">Tea is hot.</p><p class="hidden md:block">Milk is cold.</p>'
    )
    assert paragraphs(saved("a.html", page)) == ["Tea is hot.", "Milk is cold."]


def test_a_pre_keeps_its_lines_and_paragraphs_but_code_is_left_out(saved, either_host):
    page = "<pre>\nTea is\nhot.\n\nMilk is cold.</pre><pre><code>pour(tea)</code></pre>"
    assert paragraphs(saved("a.html", page)) == ["Tea is\nhot.", "Milk is cold."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Tea\n\nTea is hot & sweet."),
        ("a.md", "# Tea\nTea is **hot** & [sweet](page.html).\n\n```\ncode()\n```"),
        ("a.md", "---\ntitle: Tea\ntags:\n  - hot\n---\n# Tea\nTea is hot & sweet."),
        ("a.md", '+++\r\ntitle = "Tea"\r\n+++\r\nTea\r\n\r\nTea is hot & sweet.'),
        ("a.md", "---\n\nTea\n\n---\n\nTea is hot & sweet."),  # two rules, and no front matter
        ("a.HTML", "<h1>Tea</h1><script>f()</script><p>Tea is\n<b>h</b>ot &amp; sweet."),
    ],
)
def test_a_document_gives_what_a_reader_sees(saved, either_host, name, content):
    assert paragraphs(saved(name, content)) == ["Tea", "Tea is hot & sweet."]


SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>The kettle holds</i>

2
00:00:02,000 --> 00:00:03,000
[whistling]

3
00:00:03,000 --> 00:00:04,000
2
litres &amp; more.
"""
VTT = """WEBVTT - tea

STYLE
::cue { color: red }

first
00:01.000 --> 00:02.000 align:start
<v Ann>The kettle<00:01.500><c> holds</c>

NOTE rolled up, as automatic captions are

00:02.000 --> 00:04.000
The kettle holds
2 litres &amp; more.
"""


@pytest.mark.parametrize(("name", "content"), [("a.srt", SRT), ("a.vtt", VTT)], ids=["srt", "vtt"])
def test_subtitles_give_the_speech(saved, name, content):
    speech = "The kettle holds 2 litres & more."
    assert read_document(saved(name, content)) == prose_of(content.replace("\n", "\r\n")) == speech
    assert list(read_lines(saved(name, content))) == ["The kettle holds", "2 litres & more."]


@pytest.mark.parametrize(
    "cue", ["0:0{n}\n{said}\n", "0:00:0{n}.000,0:00:0{n}.900\n{said}\n\n"], ids=["copied", "sbv"]
)
def test_a_transcript_loses_its_times_and_nothing_else(cue):
    lines = ["We read x[0] in", "2024", "and then stop."]
    text = "".join(cue.format(n=n, said=said) for n, said in enumerate(lines))
    assert prose_of(text) == prose_of(text.replace("\n", "\r\n")) == " ".join(lines)


def test_what_is_said_twice_is_kept_twice(saved):
    cues = "".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\nNo.\n\n" for n in range(2))
    assert list(read_lines(saved("a.srt", cues))) == ["No.", "No."]


def test_a_speaker_is_named_once_for_each_turn():
    lines = ["Ann Lee: The kettle", "Ann Lee: is hot.", "Bo: Good."]
    cues = "".join(f"00:0{n}.000 --> 00:0{n}.900\n{said}\n\n" for n, said in enumerate(lines))
    assert prose_of(cues) == "Ann Lee: The kettle is hot. Bo: Good."


def test_captions_with_no_stops_stay_apart():
    cues = "".join(f"00:0{n}.000 --> 00:0{n}.900\npour cup {n}\n\n" for n in range(2))
    assert prose_of(cues) == "pour cup 0\n\npour cup 1"


@pytest.mark.parametrize(
    "tag",
    [
        *("[Chorus]", "[Verse 2: Ann & Bo]", "[Guitar solo]", "(Pre-Chorus)", "Chorus:", "VERSE 1"),
        *("[후렴]", "(간주)", "1절", "<후렴 반복>", "(x2)", "[ar:가수]", "[01:02.03]", "{Bridge}"),
        *(
            "*반복",
            "(Rap)",
            "-후렴-",
            "(*) Repeat",
            "작사 : 하늘",
            "작사/작곡: 나무",
            "Lyrics by: Ann",
        ),
    ],
)
def test_a_tag_is_left_out_and_named(tag):
    lyrics = read_lyrics(f"{tag}\r\nsing low\n\nsing high")
    assert (lyrics.lines, lyrics.left_out) == (["sing low", "sing high"], [tag])
    assert tag in str(lyrics.notes[0])


def test_times_and_tags_leave_the_line_that_they_are_in():
    text = "[00:01.10][01:01.10]sing <00:02.00>low\n[Chorus] sing high (x2)\n후렴) 노래해"
    assert read_lyrics(text).lines == ["sing low", "sing high", "노래해"]


def test_what_is_sung_is_kept():
    lines = ["(oh, my love)", "Bridge over the stream", "at 10:30 I left", "[Live] Rain stops play"]
    lyrics = read_lyrics("\n".join(lines))
    assert (lyrics.lines, lyrics.notes) == (lines, [])


SAMI = """<SAMI>\r\n<HEAD><TITLE>강의</TITLE><STYLE TYPE="text/css"><!--
.KRCC { Name: Korean; } .ENCC { Name: English; } --></STYLE></HEAD><BODY>
<SYNC Start=1000><P Class=KRCC>\r\n물이 <font color="red">끓으면</font><br>전원이
<SYNC Start=2000><P Class=KRCC>&nbsp;
<!-- <SYNC Start=2500><P Class=KRCC>지운 줄 -->
<Sync Start=3000><P Class=krcc>저절로 꺼집니다.
<SYNC Start=4000><P Class=ENCC>&nbsp;
</BODY></SAMI>"""


def test_sami_subtitles_give_the_speech_of_one_language(saved):
    path = saved("a.smi", SAMI.encode("cp949"))
    assert list(read_lines(path)) == ["물이 끓으면 전원이", "저절로 꺼집니다."]
    assert read_document(path) == prose_of(SAMI) == "물이 끓으면 전원이 저절로 꺼집니다."
    with pytest.raises(Refusal, match=r"several languages \(ENCC, KRCC\)"):
        read_lines(saved("a.smi", SAMI.replace("ENCC>&nbsp;", "ENCC>It turns itself off.")))


@pytest.mark.parametrize("read", [read_document, read_lines])
def test_markup_that_is_not_understood_is_not_read_as_words(saved, read):
    with pytest.raises(Refusal, match=r"markup of \.xml files"):
        read(saved("a.XML", "<review>Tea is hot.</review>"))
