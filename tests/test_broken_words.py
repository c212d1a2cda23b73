"""Words that a margin cut come out whole."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.broken_words import unwrap_words
from seqlab import extract

KOREAN = (
    "우리 학교 도서관은 지난 학기부터 밤늦게까지 문을 열고 있다. 학생들은 시험 기간에 자리를 "
    "예약하고 필요한 자료를 빌릴 수 있다. 도서관을 이용하는 사람은 작년보다 크게 늘어났다. "
    "학교는 내년에 열람실을 하나 더 만들겠다고 발표하였다."
)


@pytest.mark.parametrize(
    ("cut", "whole"),
    [
        ("ex-\nperiment", "experiment"),
        ("car-\npet", "carpet"),
        ("phos-\nphorylation", "phosphorylation"),
        ("ex\xad\r\nperiment", "experiment"),
        ("ex- periment", "experiment"),
        ("long-\nterm", "long-term"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("12-\nyear", "12-year"),
        ("Tempe-\nraturen", "Temperaturen"),
        ("plan -\nmore or less", "plan - more or less"),
    ],
)
def test_a_hyphen_at_the_margin_goes_unless_it_belongs_to_the_word(cut, whole):
    assert extract(f"We wrote about the {cut} last year.").output == (
        f"We wrote about the {whole} last year."
    )


def test_halves_that_look_english_mean_nothing_in_another_language():
    assert unwrap_words("Le pro-\njet est peut-\nêtre bon.", "fr") == "Le projet est peut-être bon."


def test_the_texts_own_spelling_wins():
    assert unwrap_words("An e-mail came, and then one more e-\nmail.").endswith("e-mail.")


@pytest.mark.parametrize("width", [26, 31, 37])
def test_korean_that_was_cut_at_any_syllable_is_whole_again(width):
    lines = [KOREAN[start : start + width].strip() for start in range(0, len(KOREAN), width)]
    assert " ".join(extract("\n".join(lines), ratio=1).summary) == KOREAN


def test_korean_that_was_wrapped_at_spaces_keeps_them():
    assert unwrap_words(textwrap.fill(KOREAN, 30)) == KOREAN


@given(st.text("ab-‐ \n가나다.1", max_size=80))
def test_only_spaces_and_hyphens_ever_go(text):
    def letters(some):
        return [letter for letter in some if letter not in "-‐ \n"]

    assert letters(unwrap_words(text)) == letters(text)
