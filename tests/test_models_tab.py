"""Families and twins, the Models tab's two figures, and the library that holds the models."""

import html
import re

import pytest
from conftest import choose, numbers, settled
from playwright.sync_api import expect

import seqlab
from core.models.families import FAMILIES, families, largest_twins
from core.models.folder import BLEU_BY_LENGTH, Figure
from core.models.library import Library
from core.training.corpus import Row
from core.training.evaluate import translation_figures
from demos.locales import Locale
from demos.views.figure import Panel
from demos.views.figures.twins import twins

MANIFESTS = Library().manifests()[0]


def scoring(name, values, margin=1):
    """A shipped model's record, with other figures."""
    figures = [
        Figure(rows="r", metric=m, system="this model", value=v, interval=(v - margin, v + margin))
        for m, v in values.items()
    ]
    return MANIFESTS[name].model_copy(update={"figures": tuple(figures)})


@pytest.mark.parametrize("family", FAMILIES)
def test_twins_really_share_their_vocabulary(library, family):
    alike = largest_twins(families(MANIFESTS)[family])
    assert len({(library.folder(name) / "target.json").read_bytes() for name in alike}) == 1


def test_a_model_of_ones_own_joins_its_twins_or_the_others():
    twin = MANIFESTS["lyrics-gru"]
    stranger = twin.model_copy(update={"run": twin.run.model_copy(update={"rows": {"song": 9}})})
    found = families(MANIFESTS | {"again": twin, "mine": stranger})
    assert "again" in found["lyrics"] and list(found["others"]) == ["mine"]
    assert "others" not in families(MANIFESTS)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((10, 20, 21), "GRU (21.0) leads: clearly ahead of Counts, but not of LSTM."),
        ((21, 20, 19), "Counts (21.0) leads, but within the margin of error of LSTM and GRU."),
        ((10, 30, 20), "LSTM (30.0) is clearly ahead of GRU and Counts."),
    ],
)
def test_the_sentence_claims_no_more_than_the_intervals_allow(values, expected):
    family = {
        name: scoring(name, {"top-3 accuracy": value, "perplexity": 100 - 10 * place})
        for place, (name, value) in enumerate(zip(FAMILIES["lyrics"], values, strict=False))
    }
    said = twins(family, largest_twins(family), Panel(), Locale("en")).caption.striptags()
    lowest = "In perplexity, GRU (80.0) is clearly ahead of LSTM and Counts."
    assert said == f"In top-3 accuracy, {expected} {lowest}"


def test_a_perplexity_over_another_vocabulary_is_not_compared():
    family = {
        name: scoring(name, {"top-3 accuracy": 20, "perplexity": 77 if "classic" in name else 200})
        for name in FAMILIES["lyrics"]
    }
    figure = twins(family, largest_twins(family), Panel(), Locale("en"))
    assert "another vocabulary" in figure.drawing
    assert "77.0<" not in figure.drawing + figure.caption
    assert not [row for row in figure.rows if row[:2] == ("lyrics-classic", "perplexity")]


def test_bleu_is_measured_and_drawn_for_each_length_of_input():
    rows = [Row("가 " * (1 + n % 9), "a b c d e f", "test") for n in range(63)]
    outputs = [
        "a b c d e f" if n % 9 < 3 else "a b c d x y" if n % 9 < 6 else "z" for n in range(63)
    ]
    figures = tuple(translation_figures(outputs, rows))
    short, middling, long = (f.value for f in figures if f.metric in BLEU_BY_LENGTH)
    assert short == 100 > middling > long == 0
    family = {"ko-en": MANIFESTS["ko-en"].model_copy(update={"figures": figures})}
    assert twins(family, largest_twins(family), Panel(), Locale("en")).drawing.count("<circle") == 3
    assert len(list(translation_figures(outputs[:9], rows[:9]))) == 2  # too few for a band


@pytest.mark.parametrize("name", MANIFESTS)
def test_an_old_link_opens_the_models_card_in_plain_words(ask, name):
    slots, card = ask("models", model=name), seqlab.card(name)
    assert card.model.description in html.unescape(slots["about"])
    assert ["training loss", "1", f"{card.run.history[0]['loss']:g}"] in slots["csv"]
    assert "Typical failures" in slots["card"]
    assert not {figure.rows for figure in card.figures} & set(re.findall(">(.*?)<", slots["card"]))
    korean = ask("models", (316, 420), "ko", model=name)
    assert not re.search("loss|accuracy", korean["drawing"] + korean["caption"])


def test_a_visitor_goes_from_a_family_to_a_card(open_tab):
    page = open_tab("models")
    choose(settled(page, "models"), "family", "lyrics")
    row = page.get_by_title("The card of lyrics-ngram")
    card = seqlab.card("lyrics-ngram")
    expect(row).to_contain_text(f"{card.figures[0].value:.1f}")
    shown = numbers(settled(page, "models"))
    assert ["lyrics-ngram", "parameters", str(card.parameters), "", ""] in shown
    for figure in card.figures:
        if figure.metric == "perplexity":
            measured = [f"{number:g}" for number in (figure.value, *figure.interval)]
            assert ["lyrics-ngram", "perplexity", *measured] in shown
    row.press("Enter")
    expect(page.locator(".about-models")).to_contain_text(f"{card.parameters:,} n-grams")
    page.get_by_role("button", name="GRU", exact=True).click()
    expect(page.locator("#models-lab .drawing")).to_contain_text("GRU 256")


def test_the_library_lets_go_of_the_model_that_waited_longest():
    library, names = Library(), ["lyrics-gru", "lyrics-classic", "lyrics-ngram"]
    library.most_parameters = sum(MANIFESTS[name].parameters for name in names) - 1
    first, second = (library.load(name, None) for name in names[:2])
    library.load(names[0], None)
    library.load(names[2], None)
    assert library.load(names[0], None) is first
    assert library.load(names[1], None) is not second
