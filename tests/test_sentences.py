import random
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.cleaning import normalize
from core.text.korean_ends import slots
from core.text.languages import LANGUAGES, find_language, is_korean, korean_share, stop_words
from core.text.sentences import split_sentences, wording
from core.training.sentence_ends import fit
from core.training.typed_korean import Typist, conjugate

any_text = st.text(st.characters(), max_size=60).map(normalize)
prose = st.text("Tab 가다요ㅠ~.!?\"'()[]-#1:\né😀", max_size=120)


def sentences(text, language="en"):
    return [text[start:end] for start, end, _ in split_sentences(text, language)]


def splits_as_marked(marked, language="en"):
    """`|` stands at each end of a sentence."""
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert sentences(marked.replace("|", ""), language) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "Tea is hot.|Tea is sweet.|Tea is cheap.",
        "Prof. Kim met Dr. Lee at 3 p.m. in the U.S. office.",
        "It closed at 6 p.m. Sunday.| Tell me.| It is ok.| Fine.",
        "We left at 5 p.m.| Rain fell.| J. A. Smith lives in the U.S.| He likes it.",
        '"Why?" he asked.| "Why not?" Kim said.| A stray " mark.| It ends.',
        "Park et al. (2020) used approx. 12 pots, i.e. Eq. 4 holds.| See Tab. S2 and pp. 3-4.",
        "It is Kim's.| Tea grows.| The veloc. of it rose.| Rain fell.| Snow fell.| Ice formed.",
        "great tea. |will buy again.| so cheap!| thanks",
        "Pi is 3.14, says ASP.NET at tea.com and https://tea.org/a.Html today.| It rained.",
        "It rained.|" + " " * 60 + "It stopped.| " + "=" * 60 + " It rained again.",
        "It was built in 1900.[1]| It fell.[2][note 3]| It rose.[citation needed]| It stands.¹²",
        "It fell. [citation needed]| It rose.| [he] said so.",
        "It fell. [4]| It rose.12| It stands.| [5] shows why.",
    ],
)
def test_punctuation(marked):
    splits_as_marked(marked)


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("de", "Am 1. Mai kamen ca. 30 Gäste, z. B. Anna.| Es waren 12.| Dann ging sie."),
        ("fr", "M. Petit dit : « Il pleut. »| Il part vers 8 h.| Nous restons."),
        ("ru", "Проф. Иванов живёт на ул. Мира.| Он пьёт чай."),
        ("ar", "هل الشاي ساخن؟| نعم هو ساخن."),
        ("ko", "총회는 2023. 11. 2. 열렸다.| 접수는 12. 1.(금)부터 2024. 1. 5.까지 받는다."),
        ("ko", "가. 법은 '21. 4. 9. 고쳤다.| 나. 회의는 2022.5.17. 열었다."),
    ],
)
def test_each_language_has_its_own_abbreviations_and_dates(language, marked):
    splits_as_marked(marked, language)


@pytest.mark.parametrize(
    "marked",
    [
        "The kettle boils water\nin two minutes.| It is quiet.",
        "Kettles|\nA kettle boils.|\n- fast|\n- quiet|\n2. Pour it.",
        "# Kettles|\nthey boil water.",
        "The old kettle in our kitchen boils\nwater fast, and it was made here in\nSheffield.",
        "welcome back to the|\nchannel today we bake bread|\nmix the flour|\nthen wait an hour",
        "Welcome back|\nwe bake bread today, at last|\nare you ready?|\nmix the flour|\nthen wait",
        "Great pot, love it.|\nbroke in a week|\nfast!|\nwould buy it again|\ntoo small.|\nnice",
        "so today, um, we plant|\nbeans in the bed and we|\nwill need a spade, and|\n"
        "a bucket that i bought|\nat the market last week",
        "rain on the roof|\nrain in my shoes|\n\nsun on the hill|\nsun in my eyes",
        "3/2/24, 9:05 PM - Ann: Hi. Are you up?|\n3/2/24, 9:06 PM - Bo: yes,|\n[21:07] Ann: good",
        "Gates were added to the net-\nwork by later authors, and\nthey keep the state from",
        "Ann: We met at the\nstation at noon.|\nBo: so we did,|\nAnn: and it rained.",
    ],
)
def test_lines(marked):
    splits_as_marked(marked)


@pytest.mark.parametrize(
    "marked",
    [
        '배송이 빨라요.|좋아요!| "뭐해?"라고 했다.',
        "나는\n간다",
        "우리는 지난 주말에 바다가 잘 보이는 작고 조용한\n마을에 다녀왔습니다.",
        "우리는 지난 주말에 바다가 보이는 마을에 다녀왔어요|\n다음에 또 갈 거예요.",
        "바닷가 여행 안내|\n우리는 지난 주말에 바다가 보이는 마을에 다녀왔다.",
        "□ 계획을 세웠다.|\n ㅇ 지원을 늘리고,|\n ① 시설은|\n※ 내년에 고친다.",
        "눈이 와요| 길이 막혀요| 주말에 영화를 봐요| 같이 가요.| 정말 좋아요.",
        "동네 맛집(?) 에 갔다.| 또 가고 싶어요 여기는!| 값도 싸요(점심은 더 싸요! 정말요)",
        "방이 넓었어요| 그런데 밤에 너무 추웠어요ㅠㅠ| 조식은 맛있네요~| 또 올게요",
        "어제 영화를 봤다| 생각보다 길었음| 너는 뭐 했니| 내일 만나자",
        "정말 맛있어요! ㅎㅎ| 또 갈 거예요 😀| 추천합니다",
        "비가 올까 봐 바다 근처 숙소를 찾다 보니 시간이 다 갔다",
        '그는 "비가 온다. 어서 가자"고 말했다.| 우리는 떠났다.',
        "한강은 서울을 지난다.[1]| 길이는 길다.[출처 필요]| 다리가 많다.",
        "소리가 조용한 편|\n크기는 생각보다 작지만|\n값이 싸서 만족|\n또 살게요",
        "[하늘] [오후 3:02] 어디야? 나 왔어|\n[나무] [오후 3:03] 나는|\n[하늘] [오후 3:03] 빨리 와",
    ],
)
def test_korean(marked):
    splits_as_marked(marked, "ko")


@pytest.mark.parametrize("width", [24, 31, 40])
def test_wrapping_korean_prose_changes_no_sentence(width):
    expected = [
        "마을 도서관은 지난 봄에 새 건물로 자리를 옮겼다.",
        "새 건물에는 어린이 열람실과 작은 강당이 함께 들어섰다.",
        "주말마다 강당에서 주민을 위한 강연과 영화 상영이 열린다.",
        "이용자는 한 해 사이에 두 배 가까이 늘었다.",
    ]
    found = sentences(textwrap.fill(" ".join(expected), width), "ko")
    assert [sentence.replace("\n", " ") for sentence in found] == expected


@pytest.mark.parametrize("language", ["en", "ko"])
@given(text=prose | any_text)
def test_splitting_loses_and_repeats_nothing(language, text):
    assert "".join("".join(sentences(text, language)).split()) == "".join(text.split())


def test_wording_leaves_out_footnotes_and_stamps():
    assert wording("It fell [3] down,[a] then.[citation needed]") == "It fell down, then."
    assert wording("2024. 1. 9. 오전 8:01, 하늘 : 안녕") == "안녕"
    assert wording("2024년 1월 9일 오전 8:01, J.Kim : 안녕") == "안녕"
    assert wording("--------- 2024년 1월 9일 화요일 ---------") == "202419"
    assert wording("Summer Games 2024") == "Summer Games 2024"
    assert wording("He [the king] left at 9:30.") == "He [the king] left at 9:30."


def test_the_model_of_ends_learns_from_joined_sentences():
    corpus = [["고양이가", "밥을", "먹었다"], ["아이가", "책을", "읽었다"]] * 300
    weights = fit(corpus, Typist(["바다"], ["가"], random.Random(0))).astype(np.intp)
    words = ["아이가", "밥을", "먹었다", "고양이가", "책을", "읽었다"]
    is_end = [weights[slots(words, index)].sum() > 0 for index in range(5)]
    assert is_end == [False, False, True, False, False]


@pytest.mark.parametrize(
    ("stem", "ending", "expected"),
    [
        ("가", "으ㄹ까_봐", "갈까 봐"),
        ("먹", "으ㅁ", "먹음"),
        ("오", "어요", "와요"),
        ("잡", "어", "잡아"),
        ("갔", "어", "갔어"),
        ("살", "네", "사네"),
        ("살", "으ㅁ", "삶"),
    ],
)
def test_conjugation(stem, ending, expected):
    assert conjugate(stem, ending) == expected.split()


SAMPLES = {
    "english": "Los Angeles and Las Vegas are far from the sea of de Gaulle.",
    "korean": "BTS new album 정말 좋아요",
    "arabic": "ذهب الولد إلى المدرسة في الصباح مع أخيه.",
    "danish": "Jeg ved ikke, hvad hun siger, men hun har meget at lave efter jul.",
    "dutch": "Het regent vandaag, maar wij gaan toch met de fiets naar het strand.",
    "finnish": "Hän ei ole vielä kotona, mutta me olemme täällä myös huomenna.",
    "french": "Nous allons au marché avec les enfants pour acheter des pommes.",
    "german": "Wir fahren mit dem Zug nach Bonn, weil das Auto nicht mehr läuft.",
    "hungarian": "A fiú nem ment el az iskolába, mert nagyon beteg volt és fázott.",
    "italian": "Domani andiamo al mare con gli amici perché non piove più.",
    "norwegian": "Jeg vet ikke hva hun sier, men hun har mye å gjøre etter jul.",
    "polish": "Nie wiem, czy on będzie jutro w domu, ale już się cieszę.",
    "portuguese": "Nós não fomos à praia porque estava muito frio e ele ficou em casa.",
    "romanian": "Noi mergem la piață pentru că nu mai avem pâine și lapte.",
    "russian": "Мы не пошли в парк, потому что весь день шёл дождь.",
    "spanish": "Mañana vamos a la playa con los niños porque hace muy buen tiempo.",
    "swedish": "Jag vet inte vad hon säger, men hon har mycket att göra och är trött.",
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_is_found_and_has_a_stop_list(language):
    assert find_language(SAMPLES[language]) == language
    assert find_language(f"{SAMPLES[language]} " * 500) == language
    assert len(stop_words(LANGUAGES[language])) > 100


def test_a_text_with_no_clue_is_english():
    assert {find_language(text) for text in ("Tea. Dog.", "Café menu", "123", "")} == {"english"}


def test_english_words_outvote_a_few_foreign_stop_words():
    assert find_language("Men die in Los Angeles fire, police say") == "english"
    assert find_language("Me gusta el café.") == "spanish"


def test_korean_is_counted_among_the_words_with_letters():
    assert korean_share("BTS 좋아요 1 2 !!") == 0.5
    assert is_korean("ㅋㅋ ok")
    assert not is_korean("The dish called 김치 is made of cabbage and salt")
