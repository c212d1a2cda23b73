"""A Hangul syllable is an initial consonant, a vowel and perhaps a final consonant."""

import unicodedata

INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
FINALS = ("", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")


def is_syllable(character: str) -> bool:
    return "가" <= character <= "힣"


def letters(syllable: str) -> tuple[str, str, str]:
    """한 is (ㅎ, ㅏ, ㄴ)."""
    rest, final = divmod(ord(syllable) - ord("가"), len(FINALS))
    initial, vowel = divmod(rest, len(VOWELS))
    return INITIALS[initial], VOWELS[vowel], FINALS[final]


def syllable(initial: str, vowel: str, final: str = "") -> str:
    opening = INITIALS.index(initial) * len(VOWELS) + VOWELS.index(vowel)
    return chr(ord("가") + opening * len(FINALS) + FINALS.index(final))


def final_of(word: str) -> str:
    """The consonant that closes a word, which decides between 은 and 는, or 이 and 가."""
    return FINALS[(ord(word[-1]) - ord("가")) % len(FINALS)] if is_syllable(word[-1]) else ""


def attach(stem: str, ending: str) -> str:
    """An ending may begin inside the stem's last syllable: 가 and ㅆ다 make 갔다."""
    return unicodedata.normalize("NFC", stem + ending)


def cuts(word: str) -> list[tuple[str, str]]:
    """Every (stem, ending) that `attach` would make this word of."""
    found = []
    for end, last in enumerate(word, 1):
        found.append((word[:end], word[end:]))
        if final_of(last) in ("ㄴ", "ㄹ", "ㅁ", "ㅂ", "ㅆ"):
            spelt = unicodedata.normalize("NFD", last)
            found.append((attach(word[: end - 1], spelt[:2]), spelt[2] + word[end:]))
    return found
