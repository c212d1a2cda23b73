"""The translator's dictionary: how it is built and read, and how pairs are varied with it."""

import random
from collections import Counter

import pytest

from core.tasks.options import TranslateOptions
from core.tasks.rewrite import rewrite
from core.text.dictionary import numbers
from core.text.dictionary.analysis import Dictionary
from core.text.dictionary.entries import Entries, Entry, Gloss
from core.text.dictionary.glosser import Glosser
from core.text.dictionary.hangul import attach, cuts
from core.text.dictionary.inflection import (
    ENDINGS,
    inflect,
    join_english,
    split_english,
    uninflect,
)
from core.text.dictionary.romanization import full_name, romanize
from core.text.dictionary.slots import GLOSS_MARKERS, Slots
from core.text.korean import split_typed
from core.text.subwords import SubwordVocabulary
from core.text.vocabulary import BASE_MARKERS, UNKNOWN, WordVocabulary
from core.training.corpus import Row, is_hostile
from core.training.glossing.alignment import align
from core.training.glossing.build import build_dictionary
from core.training.glossing.conjugation import shapes
from core.training.glossing.noise import mistype
from core.training.glossing.swaps import Swapper

NOUNS = {"우산": "umbrella", "학교": "school", "지수": "index", "사원": "employee", "나무": "tree"}
NOUNS |= {"인공": "man-made", "지능": "wit", "인공지능": "AI", "반": "half"}
VERBS = {"가": "go", "듣": "listen", "춥": "cold", "잊": "forget"}
AFTER = {
    "noun": ["", "는", "를", "에", "가", "예요"],
    "noun+": ["", "은", "을", "에", "이", "이에요"],
    "stem": ["ᆫ다"],
    "stem+": ["고"],
    "infinitive": ["", "요", "ᆻ어"],
}
ENGLISH = WordVocabulary(
    [*BASE_MARKERS, *GLOSS_MARKERS], [*ENDINGS, "park", "school", "go", "went"]
)


@pytest.fixture(scope="module")
def dictionary():
    entries = [Entry(stem, "noun", 12, (Gloss("noun", en),)) for stem, en in NOUNS.items()]
    entries += [Entry("톰", "noun", 8, (Gloss("name", "Tom"),))]
    entries += [
        Entry(shape, joint, 8, (Gloss("verb", english),))
        for stem, english in VERBS.items()
        for shape, joint in shapes(stem)
    ]
    entries += [Entry("-" + end, joint, 2) for joint, ends in AFTER.items() for end in ends]
    return Dictionary(Entries.of(entries))


def glosses(dictionary, text):
    return [gloss.english for part in dictionary.read(split_typed(text)) for gloss in part.glosses]


def test_no_ending_fuses_into_an_adverb():
    very = Entry("매우", "bare", 6, (Gloss("other", "very"),))
    spicy = Entry("매우", "stem", 10, (Gloss("adjective", "spicy"),))
    endings = [Entry("-", "bare", 0), Entry("-ᆫ", "bare", 4), Entry("-ᆫ", "stem", 2)]
    assert glosses(Dictionary(Entries.of([very, spicy, *endings])), "매우 매운") == [
        "very",
        "spicy",
    ]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("우산을 잊었어", "umbrella, forget"),
        ("들어요 추웠어 간다", "listen, cold, go"),
        ("우산은학교에간다", "umbrella, school, go"),
        ("학교에 갓어ㅠㅠ", "school, go"),
        ("최서준은 예린이는", "Choi Seojun, Yerin"),
        ("민호가 김지은", "Minho, Kim Jieun"),
        ("지수가", "index, Jisu"),
        ("왕십리에", "Wangsimni"),
        ("C++를 K-pop은", "C++, K-pop"),
        ("학교에Internationalization을", "school, Internationalization"),
        ("인공 지능은", "AI"),
        ("마흔 한 살이에요", "forty-one, year old"),
        ("3만 8천 원", "38,000, won"),
        ("사원은 사 원이에요", "employee, four, won"),
        ("열한 시 오 분에 8시반에", "11:05, 8:30"),
        ("12월 4학년 010-1234-5678", "December, fourth, year, 010-1234-5678"),
    ],
)
def test_words_are_found_however_they_are_typed(dictionary, text, wanted):
    assert glosses(dictionary, text) == wanted.split(", ")


def test_any_text_is_read_whole_and_its_slots_can_be_spelt(dictionary):
    rng, signs = random.Random(0), "우산을학교에갔어김민이십만원시반 열한살 0123,.:-aZ+é漢²٣ㅋ"
    glosser = Glosser(dictionary, SubwordVocabulary([*BASE_MARKERS, "▁"]), ENGLISH)
    for _ in range(400):
        typed = split_typed("".join(rng.choices(signs, k=rng.randint(1, 25))))
        words = glosser.look_up(dictionary.read(typed))
        assert "".join(word.text for word in words).replace(" ", "") == "".join(typed)
        assert all(word.ids for word in words)
        offered = " ".join(gloss for word in words for gloss in word.glosses).split()
        assert set(glosser.slots_of(words).values()) <= set(offered)


def test_turned_off_it_gives_the_network_only_korean(dictionary):
    glosser = Glosser(dictionary, SubwordVocabulary([*BASE_MARKERS, "▁"]), ENGLISH)
    parts = dictionary.read(["우산을", "학교에"])
    assert list(glosser.slots_of(glosser.look_up(parts)).values()) == ["umbrella"]
    for word in glosser.look_up(parts, with_glosses=False):
        assert not word.glosses and min(word.ids) >= len(ENGLISH)


def test_an_answer_is_written_with_slots_and_endings():
    slots, ids = Slots(ENGLISH), ENGLISH.word_ids
    name, _, noun = slots.read([Gloss("name", "Park"), Gloss("noun", "umbrella")])
    assert slots.words == {name: "Park", noun: "umbrella"}
    assert slots.write("Umbrellas") == [noun, ids["-s"]]
    assert slots.write("schools") == [ids["school"], ids["-s"]]
    assert (slots.write("went"), slots.write("zebra")) == ([ids["went"]], [UNKNOWN])


def test_entries_come_back_from_their_file(dictionary, tmp_path):
    dictionary.entries.save(tmp_path / "dictionary.tsv")
    entries = Entries.load(tmp_path / "dictionary.tsv")
    assert entries.find("인공") == [Entry("인공", "noun", 12, (Gloss("noun", "man-made"),))]
    assert entries.find("인") == entries.find("힣") == []


def test_cutting_a_word_loses_nothing():
    assert ("가", "ᆻ습니다") in cuts("갔습니다")
    assert {attach(*cut) for cut in cuts("만났습니다")} == {"만났습니다"}


def test_verbs_take_their_irregular_shapes():
    wanted = "먹 먹어 잡 잡아 돕 도와 걷 걸어 짓 지어 모르 몰라 바쁘 바빠"
    wanted += " 쓰 써 빨갛 빨개 마시 마셔 되 돼"
    for stem, infinitive in zip(wanted.split()[::2], wanted.split()[1::2], strict=True):
        assert (infinitive, "infinitive") in shapes(stem)
    assert ("사", "short") in shapes("살")


def test_romanization_follows_the_sounds_but_not_in_given_names():
    places = {"종로": "Jongno", "신림": "Sillim", "독립문": "Dongnimmun", "설악": "Seorak"}
    assert {place: romanize(place) for place in places} == places
    assert full_name("이복남") == "Lee Boknam"


def test_numerals_have_their_values():
    values = {"아흔아홉": 99, "스무": 20, "만": 10**4, "이천이십오": 2025, "1억 20만 3": 100200003}
    assert {numeral: numbers.value_of(numeral) for numeral in values} == values
    assert [numbers.ordinal(n) for n in (2, 12, 22)] == ["second", "12th", "22nd"]


@pytest.mark.parametrize(
    "case",
    ["city -s cities", "bus -s buses", "child -s children", "stop -ed stopped", "steal -en stolen",
     "visit -ed visited", "bake -ing baking", "lie -ing lying", "happy -est happiest"],
)  # fmt: skip
def test_english_endings_go_on_and_come_off(case):
    base, ending, form = case.split()
    assert inflect(base, ending) == form
    assert base == "lie" or (base, ending) in uninflect(form)


def test_an_answer_gets_its_endings_and_articles():
    tokens = "a owl steal -ed an unicorn and a hour of vitamin A in a egg -s ."
    assert (
        join_english(tokens.split())
        == "An owl stole a unicorn and an hour of vitamin A in an eggs."
    )
    assert split_english("is it six p. m.") == ["is", "it", "six", "pm", "?"]


def test_the_pairs_choose_the_sense_and_teach_endings_and_loanwords():
    things = {"배": "boat", "나무": "tree", "바다": "sea", "모자": "hat", "의자": "chair"}
    lexicon = [("배", sense, "book", "noun", "초급") for sense in ("belly", "pear", "womb")]
    lexicon += [(korean, english, "book", "noun", "초급") for korean, english in things.items()]
    pairs = [
        ([korean + particle], [english, str(number)])
        for korean, english in (things | {"토론토": "Toronto"}).items()
        for number, particle in enumerate(("에", "에서", "도", "까지"))
    ]
    korean, english = zip(*pairs, strict=True)
    built = Dictionary(build_dictionary(lexicon, korean, english, {"toronto": "Toronto"}))
    assert glosses(built, "배까지")[0] == "boat"
    assert glosses(built, "토론토에서") == ["Toronto"]


def test_only_sure_links_are_made(dictionary):
    parts = dictionary.read(["톰은", "우산을", "세", "개", "나무에"])
    links = align(parts, ["Tom", "put", "3", "umbrellas", "from", "tree", "to", "tree"])
    assert [(link.role, link.start) for link in links] == [
        ("person", 0),
        ("plural", 3),
        ("number", 2),
    ]


def test_a_swapped_pair_still_says_what_its_glosses_say(dictionary):
    swapper, rng, ages = Swapper(dictionary), random.Random(0), Counter()
    for _ in range(100):
        korean, english = swapper.vary(["톰은", "열", "살이에요"], ["Tom", "is", "ten", "."], rng)
        if "is" in english:
            age = english[-2]
            ages[age] += 1
            assert age in glosses(dictionary, " ".join(korean))
            assert (english[0] == "Tom") == (korean[0] == "톰은")
    assert len(ages) > 20


def test_most_sentences_are_typed_without_a_slip():
    rng, words = random.Random(0), ["학교에", "갔어요"]
    typed = Counter(" ".join(mistype(words, rng)) for _ in range(1000))
    assert typed["학교에 갔어요"] > 850 and typed["학교에갔어요"] and typed["학교에 갓어요"]


def test_hostile_rows_are_left_out_and_more_readily_from_an_abusive_source():
    def left_out(english, origin):
        return is_hostile(Row("", "", origin, target_words=english.split()), ["forum"])

    assert left_out("Foreigners are stupid", "book") and left_out("That is stupid", "forum")
    assert not left_out("That is stupid", "book") and not left_out("That is fine", "forum")


def test_the_shipped_translator_copies_a_name_only_with_its_dictionary(library):
    model, text = library.load("ko-en", None), "강다현은 Rust를 배워요"
    on, off = (rewrite(model, text, TranslateOptions(dictionary=flag)) for flag in (True, False))
    assert "Kang Dahyeon" in on.output and "Rust" in on.output and "Dahyeon" not in off.output
    assert on.input[0].glosses == ["Kang Dahyeon"]
    assert [(word.status, word.glosses) for word in off.input][1] == ("unknown", [])
    assert {len(row) for row in on.passages[0].attention} == {len(text.split())}
    begun = rewrite(model, text, TranslateOptions(begin="Rust is"))
    assert begun.output.startswith("Rust is")
