"""Turn textbook Korean into what people type, so that a model of sentence ends meets both."""

import random
import re
import unicodedata
from dataclasses import dataclass

from core.training.augment import ENDS_IN_DOUBLE_S

# What may follow a verb's stem. ㄴ, ㄹ, ㅁ and ㅂ close its last syllable; 으 is kept only after a
# consonant; _ is a space. An ending that is listed twice is drawn twice as often.
FINAL = (
    "어요 어요 어요 어요 어요 어요 어요 어요 어 "
    "다 네 네요 네요 죠 지요 구요 고요 거든요 잖아 잖아요 더라 더라고요 더라구요 더군요 군요 구나 "
    "나요 냐 으ㅁ 으ㅁ 으ㅁ 으ㅁ 으ㅁ 으ㄹ까 으ㄹ까요 으ㄹ듯 으ㄹ_듯 으ㄹ게 으ㄹ게요 으ㄹ래요 "
    "으ㄹ거야 으ㄹ거예요 으ㄹ_거임 으세요 으시길 겠다 겠어요 겠네 겠지 는데요 으니까요 으려고요 "
    "으려나 자 지"
)
FINAL_AFTER_PAST = "다 어 어요 어요 습니다 음 음 지 답니다 대요 대 슴다 다고요 다니까 다네요 단다"
CONNECTING = (
    "어서 어서 어도 어야 어_보니 어_봤는데 어_주고 어_있는 "
    "고 구 으면 으니까 으니 으면서 지만 는데 더니 다가 으려고 길래 든지 도록 게 으ㄹ때 으ㄹ_때 "
    "으ㄹ수 으ㄴ거 는거 는게 는건 는걸 은데 던데 는지 으ㄹ지 자마자 느라 기 기도 기엔 다고 다는 "
    "냐고 으라고 다_보면 다_보니 다_보니까 다_말고 다_못해 다_보면은 다시피 지_않고 지_못해서 "
    "지_말고 지_싶어서 나_봐서 나_보니 으ㄹ까_봐 으ㄹ까_말까 으ㄹ_듯_말_듯 으ㄴ_듯_해서 으ㅁ에도 "
    "으ㅁ으로 자_마자"
)
# A sentence in the plain style can be the object of these: 비가 올까 싶어서, 간다 했더니.
REPORTING = (
    "하고 하는 해서 했는데 했더니 하면 하니 하니까 하며 하면서 해도 하길래 하던 할 한 했다 했어요 "
    "해요 합니다 한다 하네요 하더라고요 하셔서 하시는 싶어서 싶은 싶었는데 싶으면 싶을 싶다 "
    "싶어요 싶네요 싶고 싶었다 싶습니다 생각하고 생각했는데 생각했다 생각해요 생각이 라고 라는 "
    "라며 고민하다가 그랬더니 말했다"
)
# These only look like them, and open a sentence.
OPENERS = (
    "생각보다 생각보다 생각만 생각할수록 하지만 하루 하나 하여튼 하필 한번 한참 해가 말이 고민은"
)
PLAIN_STYLE = re.compile(r"(?:[^니]다|[^니]까|[냐나자지가라])$")
SPELLINGS = {
    "요": "용 욤 여 영 염 유 욥",
    "다": "당 닷",
    "죠": "쥬 죵 져",
    "네": "넹",
    "까": "깡",
    "야": "얌",
}
PARTICLE = re.compile(r"(?<=\w\w)[을를이가은는의에]$")
PAST = re.compile(f"(.*[{ENDS_IN_DOUBLE_S}없싶])(?:다|어|어요|습니다)")
# 먹습니다, 갑니다, 먹는다 and 간다, in decomposed letters.
FORMAL = re.compile(
    unicodedata.normalize("NFD", "(.+?)(?:습|\u11b8|는(?=다)|\u11ab(?=다))(?:니)?다")
)
# A stem's last vowel, and what it becomes with 어.
FUSED = {
    unicodedata.normalize("NFD", plain)[1]: unicodedata.normalize("NFD", fused)[1]
    for plain, fused in zip("오우이으외아어애에여", "와워여어왜아어애에여", strict=True)
}
CLOSING = {"ㄴ": "\u11ab", "ㄹ": "\u11af", "ㅁ": "\u11b7", "ㅂ": "\u11b8"}


@dataclass
class Typist:
    nouns: list[str]  # and other words that never end a sentence
    stems: list[str]  # of verbs and adjectives
    generator: random.Random

    def retype(self, sentence: list[str]) -> list[str]:
        *body, last = sentence[self.generator.choice([0, 0, 1, 1, 2]) :] or sentence  # no subject
        body = [PARTICLE.sub("", word) if self._happens(0.15) else word for word in body]
        if self._happens(0.5):  # 바다, 필요 and 마음 end nothing
            self._insert(body, [self.generator.choice(self.nouns)])
        if self._happens(0.25):
            self._insert(body, conjugate(self.generator.choice(self.stems), self._one(CONNECTING)))
        if self._happens(0.03):
            body.insert(0, self._one(OPENERS))

        if PLAIN_STYLE.search(last) and self._happens(0.1):
            words = [*body, last, self._one(REPORTING)]
            if not re.search("[다요]$", words[-1]):
                words += self._other_ending(last)
        else:
            words = body + (self._other_ending(last) if self._happens(0.5) else [last])
        if words[-1][-1] in SPELLINGS and len(words[-1]) > 1 and self._happens(0.1):
            words[-1] = words[-1][:-1] + self._one(SPELLINGS[words[-1][-1]])
        if len(words) > 1 and self._happens(0.2):  # a space left out
            place = self.generator.randrange(len(words) - 1)
            words[place : place + 2] = ["".join(words[place : place + 2])]
        return words

    def _other_ending(self, word: str) -> list[str]:
        if past := PAST.fullmatch(word):
            return conjugate(past[1], self._one(f"{FINAL_AFTER_PAST} " * 2 + FINAL))
        letters = unicodedata.normalize("NFD", word)
        if formal := FORMAL.fullmatch(letters):
            return conjugate(unicodedata.normalize("NFC", formal[1]), self._one(FINAL))
        if word.endswith("요") and not word.endswith(("세요", "에요", "예요")) and len(word) > 1:
            return [word.removesuffix("요")]
        if self._happens(0.5):
            return [word]
        return conjugate(self.generator.choice(self.stems), self._one(FINAL))

    def _insert(self, body: list[str], words: list[str]) -> None:
        place = self.generator.randint(0, len(body))
        body[place:place] = words

    def _happens(self, probability: float) -> bool:
        return self.generator.random() < probability

    def _one(self, choices: str) -> str:
        return self.generator.choice(choices.split())


def conjugate(stem: str, ending: str) -> list[str]:
    """By the regular rules alone: 가 + 으ㄹ까 is 갈까, and 먹 + 으ㅁ is 먹음."""
    if ending.startswith("어"):
        return (stem[:-1] + _with_eo(stem[-1]) + ending[1:]).split("_")
    letters = unicodedata.normalize("NFD", stem)
    if letters[-1] == CLOSING["ㄹ"] and ending.startswith(("으", "네", "나", "는", "냐")):
        # The stem's own ㄹ drops (살 + 네 is 사네), but for 삶 and 살면.
        letters, ending = letters[:-1], ending.replace("으ㅁ", "\u11b1").replace("으면", "\u11af면")
    if letters[-1] < "\u11a8":  # a vowel
        ending = ending.removeprefix("으")
    return unicodedata.normalize("NFC", letters + ending.translate(str.maketrans(CLOSING))).split(
        "_"
    )


def _with_eo(syllable: str) -> str:
    """먹 gives 먹어, 잡 gives 잡아, and 오 gives 와."""
    if syllable == "하":
        return "해"
    first, vowel, *last = list(unicodedata.normalize("NFD", syllable))
    if not last and vowel in FUSED:
        return unicodedata.normalize("NFC", first + FUSED[vowel])
    is_bright = vowel in "\u1161\u1169" and syllable not in ENDS_IN_DOUBLE_S  # ㅏ and ㅗ
    return syllable + ("아" if is_bright else "어")
