"""Which language a text is in, and each language's stop words."""

import functools
import re
import tomllib
from pathlib import Path

# summa's languages and Korean, with their ISO 639-1 codes.
LANGUAGES = {
    "english": "en", "korean": "ko", "arabic": "ar", "danish": "da", "dutch": "nl",
    "finnish": "fi", "french": "fr", "german": "de", "hungarian": "hu", "italian": "it",
    "norwegian": "no", "polish": "pl", "portuguese": "pt", "romanian": "ro", "russian": "ru",
    "spanish": "es", "swedish": "sv",
}  # fmt: skip
LISTS = Path(__file__).parent / "lists"
ENGLISH_WORDS = LISTS / "english_words.txt"
LETTER = re.compile(r"[^\W\d_]")
WORD = re.compile(r"[^\W\d_]+")
HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
KOREAN_SHARE = 0.15  # of words. K-pop and manuals are full of English, which Korean tools read too
SAMPLE_CHARACTERS = 6_000
# A name or a loan word can be another language's stop word, so English has a head start,
# and its other words have small votes too.
ENGLISH_FAVOUR, DOUBT, ENGLISH_WORD = 1.2, 0.5, 0.3
OWN_LETTERS = {
    "arabic": "المنيوهرتب", "danish": "æøå", "finnish": "äö", "french": "àâçèéêîôùûœ",
    "german": "äöüß", "hungarian": "áéíóöőúüű", "italian": "àèìòù", "norwegian": "æøå",
    "polish": "ąćęłńóśźż", "portuguese": "áâãçéêíóôõú", "romanian": "ăâîșşțţ",
    "russian": "аеиоуыэюя", "spanish": "áéíñóú", "swedish": "åäö",
}  # fmt: skip


def korean_share(text: str) -> float:
    """Of the words with letters, the share that have Hangul in them."""
    if not HANGUL.search(text):
        return 0.0
    words = [word for word in text.split() if LETTER.search(word)]
    return sum(HANGUL.search(word) is not None for word in words) / len(words)


def is_korean(text: str) -> bool:
    return korean_share(text) >= KOREAN_SHARE


def find_language(text: str) -> str:
    """The name of the language whose stop words the text uses most. English when in doubt."""
    if is_korean(text):
        return "korean"
    step = len(text) // SAMPLE_CHARACTERS + 1  # a long text is sampled from end to end
    sample = "".join(text[i : i + 500] for i in range(0, len(text), 500 * step))
    words = sorted(set(WORD.findall(sample.lower())))
    lists = {name: stop_words(code) for name, code in LANGUAGES.items() if name != "korean"}
    votes = dict.fromkeys(lists, 0.0)
    for word in words:
        users = [name for name in lists if word in lists[name] and len(word) > 1]
        if not users and not word.isascii():
            users = [name for name in OWN_LETTERS if set(word) & set(OWN_LETTERS[name])]
        for name in users:  # a word that few languages have says more
            votes[name] += len(users) ** -0.5
        if "english" not in users and len(word) > 2 and word in english_words():
            votes["english"] += ENGLISH_WORD
    votes["english"] = ENGLISH_FAVOUR * votes["english"] + DOUBT
    return max(votes, key=votes.__getitem__)


@functools.cache
def stop_words(code: str) -> frozenset[str]:
    if code == "ko":  # Korean text has English words in it
        return stop_words("en") | _lists("own")["ko"]
    if code == "en":
        return _lists("summa")["en"] | _lists("own")["en"]
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(code))


@functools.cache
def english_words() -> frozenset[str]:
    return frozenset(ENGLISH_WORDS.read_text("utf-8").split())


def summa_stop_words(code: str) -> frozenset[str]:
    """summa's list where it has one. It has gaps, but the textbook's results depend on them."""
    return _lists("summa").get(code) or stop_words(code)


@functools.cache
def _lists(table: str) -> dict[str, frozenset[str]]:
    lists = tomllib.loads((LISTS / "stop_words.toml").read_text(encoding="utf-8"))[table]
    return {code: frozenset(words.split()) for code, words in lists.items()}
