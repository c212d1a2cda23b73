"""The shapes that a Korean verb or adjective takes before its endings."""

from core.text.dictionary.hangul import letters, syllable

REGULAR_IN_B = ("입", "잡", "씹", "좁", "접", "집", "뽑", "업", "꼽", "수줍")
IRREGULAR_IN_D = ("듣", "걷", "묻", "싣", "깨닫", "붇")
IRREGULAR_IN_S = ("낫", "짓", "붓", "잇", "젓", "긋")
REGULAR_IN_H = ("좋", "놓", "넣", "낳", "쌓", "닿", "찧")
REGULAR_IN_REU = ("따르", "치르", "들르")
CONTRACTED = {"ㅗ": "ㅘ", "ㅜ": "ㅝ", "ㅣ": "ㅕ", "ㅚ": "ㅙ"}


def shapes(stem: str) -> list[tuple[str, str]]:
    """Each with its joint: 춥 gives 춥(다), 추우(면) and 추워(요)."""
    head, (initial, vowel, final) = stem[:-1], letters(stem[-1])
    opened = head + syllable(initial, vowel)
    stems, short, infinitives = [stem], [], [stem + _harmony(stem)]
    if stem.endswith("하"):
        infinitives = [head + "해"]
    elif not final:
        infinitives = _open_infinitives(stem)
    elif final == "ㄹ":
        short = [opened]
    elif final == "ㅂ" and not stem.endswith(REGULAR_IN_B):
        stems.append(opened + "우")
        infinitives = [opened + ("와" if stem in ("돕", "곱") else "워")]
    elif stem.endswith(IRREGULAR_IN_D + IRREGULAR_IN_S):
        softened = head + syllable(initial, vowel, "ㄹ" if final == "ㄷ" else "")
        stems.append(softened + "으")
        infinitives = [softened + _harmony(stem)]
    elif final == "ㅎ" and not stem.endswith(REGULAR_IN_H):
        short, infinitives = [opened], [head + syllable(initial, "ㅒ" if vowel == "ㅑ" else "ㅐ")]
    joints = {"stem": stems, "short": short, "infinitive": infinitives}
    return [(shape, joint) for joint, forms in joints.items() for shape in forms]


def _open_infinitives(stem: str) -> list[str]:
    head, (initial, vowel, _) = stem[:-1], letters(stem[-1])
    if vowel == "ㅡ":
        ending = letters(_harmony(head) if head else "어")[1]
        if head and initial == "ㄹ" and not stem.endswith(REGULAR_IN_REU):  # 모르 gives 몰라
            head = head[:-1] + syllable(*letters(head[-1])[:2], "ㄹ")
        return [head + syllable(initial, ending)]
    if vowel in CONTRACTED:
        # The uncontracted form, 보아 or 마시어, is read as the stem with an ending.
        return [head + syllable(initial, CONTRACTED[vowel])]
    return [stem] if vowel in "ㅏㅓㅐㅔㅕ" else [stem + "어"]


def _harmony(stem: str) -> str:
    return "아" if letters(stem[-1])[1] in "ㅏㅗㅑ" else "어"
