"""Which full stops, question marks and exclamation marks end a sentence."""

import functools
import re
import tomllib
from collections.abc import Iterator

from core.text.languages import HANGUL, LISTS, stop_words

LONGEST_WORD, LONGEST_GAP = 24, 40  # characters looked at before a mark, and after it
# [1], [note 2] and [citation needed] on the heels of a mark, and raised numbers.
FOOTNOTE = r"(?:\[[^\[\]\n]{1,40}\](?::\s?\d+(?:[-–]\d+)?)?|[⁰¹²³⁴-⁹†‡]+)"
LOOSE_NOTE = r" \[[a-z][a-z ?]{0,40}\](?= [A-Z]|\n|$)"  # the same, after a space
MARK = re.compile(
    r"(?P<mark>[.!?؟](?:[.!?؟]| [.!?](?!\w))*)"
    r"""(?P<closers>(?:["')\]」』]|_(?!\w)|[»«](?!\w| \w+[ ,])| »(?!\w))*)"""
    rf"(?:{FOOTNOTE}|{LOOSE_NOTE}"
    rf"| ?\[\d[\d, –-]*\](?! +[a-z])|(?<=[a-z]{{3}}\.)\d{{1,2}}(?= [A-Z]))*"
    # Only looked at: what stands before the next word, and that word.
    rf"(?=(?P<gap>[ \t]*+[^\w\n]{{0,{LONGEST_GAP}}}+)_?(?P<next>\w{{0,30}}\.?))"
)
LAST_WORD = re.compile(r"(?:\w+\.)*\w*")  # matched on the text reversed
NO_VOWEL = re.compile(r"[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]{1,3}")
DOTTED = re.compile(r"(?:[^\W\d가-힣]{1,2}\.)+[^\W\d가-힣]{1,2}")
ADDRESS = re.compile(r"://|www\.|\w@\w")
# What follows a quotation that ends no sentence: `"Why?" Kim asked`, `"왜?" 하고`.
REPORTS_IT = re.compile(r" +(?:[A-Z]\w+|I) (?:ask(?:s|ed)|says|said|repli(?:es|ed)|crie[sd])\b")
QUOTES_IT = re.compile(r" *(?:이?라[고며는면]|하[고며는면]|하면서|[고며])\s")
DAY_OR_ZONE = re.compile(r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,2}T\b|Eastern")
PART_OF_DATE = re.compile(r"\d{1,2}\.")
NUMBERED = re.compile(r"[A-Z]?\d")
KOREAN_ITEMS = set("가나다라마바사")  # they number a list, as a, b and c do
NOTHING_BEFORE = re.compile(r"[.:\n]\s*$")
ORDINALS_HAVE_STOPS = {"da", "de", "fi", "hu", "ko", "no", "pl"}  # am 3. Oktober; 3. 15. 회의
CAPITALS_SHARE = 0.75  # of sentences, for a writer to be one who begins them with capitals


def marked_ends(text: str, language: str) -> Iterator[int]:
    """The place after each mark that ends a sentence, and after its quotes and footnotes."""
    marks = list(MARK.finditer(text))
    initials = [m["next"][0] for m in marks if m["mark"] == "." and m["gap"] and m["next"]]
    capitals, small = sum(map(str.isupper, initials)), sum(map(str.islower, initials))
    uses_capitals = capitals > CAPITALS_SHARE * (capitals + small)
    return (mark.end() for mark in marks if _ends_sentence(mark, language, uses_capitals))


def _ends_sentence(found: re.Match[str], language: str, uses_capitals: bool) -> bool:
    text, mark, gap, following = found.string, found["mark"], found["gap"], found["next"]
    if not following:  # the end of the line, or a long row of symbols
        return len(gap) >= LONGEST_GAP
    if gap.lstrip().startswith((",", ";", ":")):
        return False
    if text.endswith("(", 0, found.start()):  # (?) and (!) remark on one word
        return False
    word = _word_before(text, found.start())
    if not gap and found.end() == found.end("mark") and not _lacks_a_space(found, word):
        return False
    if found["closers"] or mark != ".":
        return _ends_speech(found, uses_capitals)

    leading, other = _abbreviations(language)
    lower = word.lower()
    if lower in leading and not (word.isupper() and len(word) > 1 and "." not in word):
        return False
    number = word.rpartition(".")[2].lstrip("'")
    if number.isdecimal():
        if PART_OF_DATE.fullmatch(following) or (following[0].islower() and uses_capitals):
            return False
        is_ordinal = language in ORDINALS_HAVE_STOPS and (len(number) < 3 or following.islower())
        return not is_ordinal or _opens_sentence(following, language)
    if lower in ("etc", "a.m", "p.m"):
        return following[0].isupper() and not DAY_OR_ZONE.match(following)
    if lower in other or _looks_abbreviated(word):
        return _opens_sentence(following, language)
    if word in KOREAN_ITEMS:
        return not NOTHING_BEFORE.search(text[max(0, found.start() - 6) : found.start() - 1] or ".")
    if NUMBERED.match(following):  # Fig. 2, Tab. S4, no. 5
        return not ((word.istitle() and len(word) <= 4) or lower in ("no", "fig"))
    return not (following.islower() and uses_capitals)


def _word_before(text: str, end: int) -> str:
    backwards = LAST_WORD.match(text[max(0, end - LONGEST_WORD) : end][::-1])
    word = backwards[0][::-1].lstrip(".") if backwards else ""
    if text[end - len(word) - 1 : end - len(word)] == "'":  # the s of `Kim's` is no initial
        return "'" + word
    return word


def _lacks_a_space(found: re.Match[str], word: str) -> bool:
    """`hot.Tea` and `빨라요.좋아요`, but not `3.5`, `tea.com`, `ASP.NET` or `1.부터`."""
    following, start = found["next"], found.start()
    if ADDRESS.search(found.string[max(0, start - 60) : start].rpartition(" ")[2]):
        return False
    if HANGUL.match(following):
        return HANGUL.match(word[-1:]) is not None
    is_word = following[:2].istitle() and following[1:2] != "."
    return len(word) > 1 and is_word and (following[1:2].islower() or following in ("I", "A"))


def _ends_speech(found: re.Match[str], uses_capitals: bool) -> bool:
    """After `?`, `!`, an ellipsis or a closing quote, the sentence round them may go on."""
    text, following = found.string, found["next"]
    if QUOTES_IT.match(text, found.end()) and (found["closers"] or found["mark"] != "."):
        return False
    if found["closers"]:
        is_reported = found["mark"] in "?!" and REPORTS_IT.match(text, found.end())
        is_attached = not found["gap"] and HANGUL.match(following)
        return not (following[0].islower() or is_reported or is_attached)
    return not (following[0].islower() and (uses_capitals or found["mark"].endswith("..")))


def _looks_abbreviated(word: str) -> bool:
    is_initial = len(word) == 1 and word.lower() != word.upper()
    return is_initial or bool(DOTTED.fullmatch(word) or NO_VOWEL.fullmatch(word))


def _opens_sentence(word: str, language: str) -> bool:
    """A stop word has a capital only at the start of a sentence. `A.` is an initial, though."""
    return word.istitle() and word.lower() in stop_words(language)


@functools.cache
def _abbreviations(language: str) -> tuple[set[str], set[str]]:
    lists = tomllib.loads((LISTS / "abbreviations.toml").read_text(encoding="utf-8"))
    leading, other = (
        set(f"{kind['en']} {kind.get(language, '')}".split())
        for kind in (lists["leading"], lists["other"])
    )
    return leading, other
