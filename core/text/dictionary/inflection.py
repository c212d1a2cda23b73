"""English endings. The dictionary gives `steal`; a network that adds `-ed` has written `stole`."""

import functools
import re
from collections.abc import Sequence

from core.text import english

ENDINGS = ("-s", "-ed", "-en", "-ing", "-er", "-est")
_VERBS = """
bear bore born, beat beat beaten, become became become, begin began begun, bend bent, bet bet,
bite bit bitten, bleed bled, blow blew blown, break broke broken, bring brought, build built,
buy bought, catch caught, choose chose chosen, come came come, cost cost, cut cut, deal dealt,
dig dug, do did done, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten,
fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fly flew flown,
forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven, freeze froze frozen,
get got gotten, give gave given, go went gone, grow grew grown, hang hung, have had, hear heard,
hide hid hidden, hit hit, hold held, hurt hurt, keep kept, know knew known, lay laid, lead led,
leave left, lend lent, let let, light lit, lose lost, make made, mean meant, meet met,
misunderstand misunderstood, overcome overcame overcome, oversleep overslept, pay paid, put put,
quit quit, read read, ride rode ridden, ring rang rung, rise rose risen, run ran run, say said,
see saw seen, seek sought, sell sold, send sent, set set, shake shook shaken, shine shone,
shoot shot, show showed shown, shut shut, sing sang sung, sink sank sunk, sit sat, sleep slept,
slide slid, speak spoke spoken, spend spent, spin spun, split split, spread spread, stand stood,
steal stole stolen, stick stuck, sting stung, strike struck, swear swore sworn, sweep swept,
swim swam swum, swing swung, take took taken, teach taught, tear tore torn, tell told,
think thought, throw threw thrown, understand understood, wake woke woken, wear wore worn,
weep wept, win won, withdraw withdrew withdrawn, write wrote written"""
_PLURALS = """
child children, foot feet, tooth teeth, mouse mice, goose geese, man men, woman women, have has,
knife knives, leaf leaves, life lives, shelf shelves, thief thieves, wife wives, wolf wolves,
go goes, do does, hero heroes, potato potatoes, tomato tomatoes, quiz quizzes, people people"""
IRREGULAR = {
    (base, ending): form
    for table, endings in ((_VERBS, ("-ed", "-en")), (_PLURALS, ("-s",)))
    for base, *forms in map(str.split, table.split(","))
    for ending, form in zip(endings, (forms[0], forms[-1]), strict=False)
} | {("good", "-er"): "better", ("good", "-est"): "best", ("bad", "-er"): "worse"}
BASES = {form: key for key, form in reversed(IRREGULAR.items())}
# One short stressed vowel doubles the consonant after it: stopped, submitted.
DOUBLES = re.compile(
    r"(?:^(?:qu|[^aeiou])*[aeiou][^aeiouwxy]"
    r"|(?<!li)(?<!vo)mit|(?<![ft])fer|cur|gin|get|gret|trol|pel)$"
)
SOUNDS_A_VOWEL = (
    r"(?!u[bcfklrstv][aeiou]|uni[^mnd]|eu|on[ec]e?\b|U[KS])[aeiouAEIOU]|hour|hon[eo][sr]"
)
ARTICLE = re.compile(rf"(?<![^ ])(a|^A)n? (?=({SOUNDS_A_VOWEL})|[A-Za-z])(?![A-Z]+\b)")
QUESTION = re.compile(r"(?:wh(?:at|o|en|ere|y|ich)|how|is|are|does|did|can|will|should)\b[^.!?]*$")


def inflect(word: str, ending: str) -> str:
    if (word, ending) in IRREGULAR:
        return IRREGULAR[word, ending]
    suffix = "ed" if ending == "-en" else ending[1:]
    if re.search("[^aeiou]y$", word) and suffix != "ing" and word.islower():
        return word[:-1] + ("ies" if suffix == "s" else "i" + suffix)
    if suffix == "s":
        return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
    if suffix == "ing" and word.endswith(("ie", "ee")):
        return word[:-2] + ("ying" if word.endswith("ie") else "eeing")
    return word.removesuffix("e") + word[-1] * bool(DOUBLES.search(word)) + suffix


@functools.lru_cache(2**15)
def uninflect(word: str) -> Sequence[tuple[str, str]]:
    """Each (base, ending) that would make this word, whether or not the base is a word."""
    found = [BASES[word]] if word in BASES else []
    for ending in ENDINGS:
        if ending != "-en" and word.endswith(ending[1:]):
            rest = word.removesuffix(ending[1:])
            bases = (rest + "e", rest, rest[:-1], rest[:-1] + "y", rest[:-2] + "y")
            found += [(b, ending) for b in bases if len(b) > 2 and inflect(b, ending) == word]
    return found


def split_english(text: str) -> list[str]:
    """Transcripts of speech have no question marks, and write `p. m.` in several ways."""
    text = re.sub(r"\b([ap])\. ?m\b\.?", r"\1m", text, flags=re.IGNORECASE)
    return english.split_sentence(text + "?" * bool(QUESTION.match(text)))


def join_english(tokens: Sequence[str]) -> str:
    """Attach the endings. The network cannot hear a copied word, so `a` or `an` is settled here."""
    words: list[str] = []
    for token in tokens:
        if token not in ENDINGS:
            words.append(token)
        elif words and words[-1][-1].isalnum():
            words[-1] = inflect(words[-1], token)
    text = ARTICLE.sub(lambda found: found[1] + ("n " if found[2] else " "), " ".join(words))
    return english.join_words([text])
