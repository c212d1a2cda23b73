"""Cleaning that every task shares, so that text which looks the same reads the same."""

import re
import unicodedata

JOINERS = "\u200c\u200d"
# Control codes, soft hyphens, zero-width and direction marks, lone surrogates.
INVISIBLE = [
    *range(0x09), *range(0x0E, 0x20), *range(0x7F, 0xA0), 0xAD, *range(0x200B, 0x2010),
    *range(0x202A, 0x202F), *range(0x2060, 0x206A), 0xFEFF, *range(0xD800, 0xE000),
]  # fmt: skip
# Odd spaces, the ellipsis, ligatures, full-width ASCII. Folding more would turn 10² into 102.
WIDE = [0xA0, *range(0x2000, 0x200B), 0x2026, 0x202F, 0x205F, 0x3000, *range(0xFB00, 0xFB07)]
WIDE += range(0xFF01, 0xFF5F)
PLAIN_FORMS = (
    dict.fromkeys(map(chr, INVISIBLE), "")
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in WIDE}
    | dict.fromkeys("‘’ʼ´", "'")
    | dict.fromkeys("“”„", '"')
    | {"。": "."}
)
ODD_CHARACTER = re.compile(f"[{''.join(PLAIN_FORMS)}]")
NEEDS_JOINER = re.compile("[\u0600-\u06ff\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]")
HTML_TAGS = "a|b|i|u|p|br|hr|em|li|ol|ul|td|tr|h[1-6]|div|img|font|span|table|style|script|strong"
BRACKET_OF_NO_TAG = re.compile(rf"<(?!/?(?:{HTML_TAGS})(?:\s[^<>]*)?/?>)", re.IGNORECASE)


def normalize(text: str) -> str:
    """Compose Hangul, straighten quotes, narrow full-width forms and drop what cannot be seen."""
    return unicodedata.normalize("NFC", ODD_CHARACTER.sub(_plain_form, text)).strip()


def _plain_form(odd: re.Match[str]) -> str:
    """A joiner stays after an emoji or an Arabic letter, where it changes what is drawn."""
    if odd[0] in JOINERS and NEEDS_JOINER.match(odd.string, odd.start() - 1):
        return odd[0]
    if odd[0] == "\xad" and odd.string.startswith(("\n", "\r"), odd.end()):
        return "-"  # a soft hyphen shows at the end of a line
    return PLAIN_FORMS[odd[0]]


def strip_markup(text: str) -> str:
    """Remove the tags and entities of a web form, and keep the likes of `5 < 6`."""
    if "<" not in text and ";" not in text:
        return text
    from bs4 import BeautifulSoup

    markup = "<p>" + BRACKET_OF_NO_TAG.sub("&lt;", text) + "</p>"
    return normalize(BeautifulSoup(markup, "html.parser").get_text(" "))


def is_word(token: str) -> bool:
    return any(character.isalnum() for character in token)
