import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.models.spec import TextSpec
from core.text.cleaning import normalize, strip_markup
from core.text.english import join_words
from core.text.pipelines import PIPELINES
from core.text.spacing import Spacing
from core.text.stand_ins import by_word_class
from core.text.tokenizer import Tokenizer, ids_of, lend_ids
from core.text.vocabulary import BASE_MARKERS, UNKNOWN, WordVocabulary
from core.training.augment import vary_politeness
from core.training.corpus import is_blocked

any_text = st.text(st.characters(), max_size=60)


def words(pipeline, text):
    return " ".join(PIPELINES[pipeline].words(text))


@given(any_text)
def test_normalizing_twice_changes_nothing_and_leaves_valid_text(text):
    once = normalize(text)
    assert normalize(once) == once == once.encode().decode()


@pytest.mark.parametrize("name", PIPELINES)
@given(text=any_text)
def test_every_pipeline_reads_decomposed_text_alike(name, text):
    found = PIPELINES[name].words(text)
    assert PIPELINES[name].words(unicodedata.normalize("NFD", text) + " ") == found
    assert all(found)


def test_normalizing_keeps_what_carries_meaning():
    text = "10² ½ ㅋㅋ 👨\u200d👩\u200d👧"
    assert normalize(text) == text
    assert normalize("ｔｅａ\u200b’s\xa0“hot”\0") == 'tea\'s "hot"'


def test_markup_goes_and_words_stay():
    assert (
        strip_markup("Tasty<br />and cheap &amp; quick, 5 < 6") == "Tasty and cheap & quick, 5 < 6"
    )
    assert strip_markup("costs <ten dollars> or <unk>") == "costs <ten dollars> or <unk>"


@pytest.mark.parametrize(
    ("pipeline", "text", "expected"),
    [
        ("classic-review", "Not as Advertised", "not as advertised"),
        ("classic-review", "Mmmm, Tom's dog (a pug) won't eat 2!", "mm tom dog will not eat"),
        ("classic-english", "Tom's café, 2 cups!", "tom ' s cafe cups !"),
        ("classic-korean", "안녕, 톰?", "안녕 , 톰 ?"),
        ("headline", "E.P.A.’s New Self-Test — Explained", "epas new selftest explained"),
        ("title", "Great!!! Works well.", "Great , Works well"),
        ("english-sentence", "It's Tom's dog", "It's Tom 's dog ."),
        ("korean-sentence", "정말 고마워요.", "정말 고마워요"),
        ("korean-morphemes", "나는 너를", "나 는 너 를"),
    ],
)
def test_pipelines(pipeline, text, expected):
    assert words(pipeline, text) == expected


def test_english_gets_its_capitals_and_punctuation_back():
    assert (
        join_words(["it's", "Tom", "'s", "iPad", ".", "is", "it", "?"]) == "It's Tom's iPad. Is it?"
    )


def test_korean_spacing_is_learnt():
    lines = [
        ("나는 별을 본다", ["나", "는", "별", "을", "본다"]),
        ("너는 나를", ["너", "는", "나", "를"]),
    ]
    spacing = Spacing.learn(lines, {word for _, line in lines for word in line})
    assert spacing.join(["별", "을", "나", "는", "본다"]) == "별을 나는 본다"


def test_an_unknown_korean_word_keeps_its_class_and_what_decides_the_next_particle():
    assert by_word_class("냉장고") == by_word_class("바다") != by_word_class("먹었다")
    assert by_word_class("창문") == by_word_class("사진") != by_word_class("바다")
    assert by_word_class("먹었다") == by_word_class("걸었다") != by_word_class("먹고")


def test_a_tokenizer_marks_what_it_does_not_pass_on():
    vocabulary = WordVocabulary([*BASE_MARKERS, "<unk:ed>"], ["Tea"])
    tokenizer = Tokenizer(TextSpec(pipeline="review", max_words=4), vocabulary, frozenset({"the"}))
    read = tokenizer.look_up(["the", "TEA", "brewed", "<unk>", "Brewed", "tea"])
    assert [word.status for word in read] == ["dropped", "known", *["unknown"] * 3, "unread"]
    assert ids_of(read) == [5, 4, UNKNOWN, 4]
    assert lend_ids(read, len(vocabulary)) == {"brewed": 6, "<unk>": 7}
    assert ids_of(read) == [5, 6, 7, 6]


def test_politeness_varies_and_the_stem_stays():
    chance = random.Random(0)
    said = {" ".join(vary_politeness(["나는", "먹었다"], chance)) for _ in range(200)}
    assert {"저는 먹었습니다", "난 먹었어", "먹었어요"} <= said
    assert all("먹었" in sentence for sentence in said)


def test_the_classroom_filter_spares_innocent_words():
    assert all(map(is_blocked, ["Total BULLSHIT", "mail kim@example.com", "call 555-010-0199"]))
    assert not any(map(is_blocked, ["classic bass", "mustard and grapes", "cocktail", "시발점"]))
