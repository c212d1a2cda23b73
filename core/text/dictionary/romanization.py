"""Hangul in Latin letters, by the Revised Romanization of 2000."""

import functools
import re

from core.text.dictionary.hangul import FINALS, INITIALS, VOWELS, letters


def _table(hangul: str | tuple[str, ...], latin: str) -> dict[str, str]:
    return dict(zip(hangul, latin.split(","), strict=True))


INITIAL = _table(INITIALS, "g,kk,n,d,tt,r,m,b,pp,s,ss,,j,jj,ch,k,t,p,h")
VOWEL = _table(VOWELS, "a,ae,ya,yae,eo,e,yeo,ye,o,wa,wae,oe,yo,u,wo,we,wi,yu,eu,ui,i")
FINAL = _table(FINALS, ",k,k,k,n,n,n,t,l,k,m,l,l,l,p,l,m,p,p,t,t,ng,t,t,k,t,p,t")
# Where two syllables meet, at the hyphen, their sounds change: 종로 is Jongno.
SOUND_CHANGES = {
    "[ln]-r|l-n": "ll",
    "(?<=[kpmg])-r": "-n",
    "k-(?=[nm])": "ng",
    "t-(?=[nm])": "n",
    "p-(?=[nm])": "m",
    "k-(?=[aeiouwy])": "g",
    "p-(?=[aeiouwy])": "b",
    "l-(?=[aeiouwy])": "r",
}
# Family names keep their customary spellings.
SURNAMES = _table(
    "김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민진지엄채원천방공현",
    "Kim,Lee,Park,Choi,Jung,Kang,Cho,Yoon,Jang,Lim,Han,Oh,Seo,Shin,Kwon,Hwang,Ahn,Song,Jeon,Hong,"
    "Yoo,Ryu,Ko,Moon,Yang,Son,Bae,Baek,Heo,Nam,Shim,Noh,Ha,Kwak,Sung,Cha,Joo,Woo,Koo,Min,Jin,Ji,"
    "Eom,Chae,Won,Cheon,Bang,Kong,Hyun",
)
# The syllables that given names are usually made of.
NAME_SYLLABLES = (
    "가건경광국규근기길나남다대덕도동라람란래리린림명미민범별병보봄빈상서석선섭성세소솔수숙순슬승시식신"
    "아애양엽연영예오옥온완용우욱운웅원유윤율은의이익인일자재정제종주준중지진찬창채철태택하한해혁현형혜호"
    "홍화환효훈휘흥희"
)


@functools.lru_cache(2**12)
def romanize(word: str) -> str:
    """A place or a thing, as it sounds: 강릉 is Gangneung."""
    latin = "-".join(map(_spelt, word))
    for meeting, sound in SOUND_CHANGES.items():
        latin = re.sub(meeting, sound, latin)
    return latin.replace("-", "").capitalize()


def is_given_name(word: str) -> bool:
    return len(word) == 2 and all(syllable in NAME_SYLLABLES for syllable in word)


def is_full_name(word: str) -> bool:
    return word[0] in SURNAMES and is_given_name(word[1:])


def given_name(word: str) -> str:
    """A given name is spelt syllable by syllable, with no sound changes."""
    return "".join(map(_spelt, word)).capitalize()


def full_name(word: str) -> str:
    return f"{SURNAMES[word[0]]} {given_name(word[1:])}"


def _spelt(syllable: str) -> str:
    initial, vowel, final = letters(syllable)
    return INITIAL[initial] + VOWEL[vowel] + FINAL[final]
