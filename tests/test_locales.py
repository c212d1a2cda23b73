"""Whatever the page can say, it can say in Korean."""

import ast
import string

import pytest
from conftest import ROOT
from jinja2 import Environment, nodes

from core.errors import Phrase, Refusal
from core.models.library import Library
from core.text.languages import LANGUAGES
from demos.locales import Locale, catalog

MANIFESTS = Library().manifests()[0]
COMMAND_ONLY = {
    "report",
    "device_check",
    "train",
    "saving",
    "recipe",
    "evaluate",
    "fit",
    "corpus",
    "teach",
    "borrowing",
    "encoding",
}


def phrases():
    """The English of every template, of every Phrase and Refusal, and of the shipped figures."""
    found = [name.capitalize() for name in ("auto", *LANGUAGES)]
    for path in sorted((ROOT / "demos").rglob("*.html")):
        for call in Environment().parse(path.read_text("utf-8")).find_all(nodes.Call):
            if getattr(call.node, "name", "") == "_" and isinstance(call.args[0], nodes.Const):
                found.append(call.args[0].value)
    in_core = [path for path in (ROOT / "core").rglob("*.py") if path.stem not in COMMAND_ONLY]
    for path in sorted([*in_core, *(ROOT / "demos").rglob("*.py")]):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("Phrase", "Refusal"):
                assert isinstance(call.args[0], ast.Constant), f"{path.name}:{call.lineno}"
                found.append(call.args[0].value)
            elif isinstance(call, ast.Call) and getattr(call.func, "id", "") == "_":
                found += [text.value for text in call.args if isinstance(text, ast.Constant)]
    for manifest in MANIFESTS.values():
        found += [name for figure in manifest.figures for name in (figure.metric, figure.system)]
    return list(dict.fromkeys(found))


def blanks(text):
    return {(name, form) for _, name, form, _ in string.Formatter().parse(text) if name}


def test_the_korean_covers_the_english_exactly_and_has_the_same_blanks():
    assert set(catalog("ko")) == set(phrases())
    for english, korean in catalog("ko").items():
        assert blanks(english) == blanks(korean), english


@pytest.mark.parametrize("name", MANIFESTS)
def test_every_shipped_card_is_in_korean(name):
    assert set(Locale("ko").card(name)) >= {"description", *MANIFESTS[name].recipe["card"]}


def test_our_words_in_a_message_are_translated_and_a_visitors_are_not():
    refusal = Refusal("The text is empty. Type {wanted}.", wanted=Phrase("a Korean sentence"))
    assert Locale("en").message(refusal) == "The text is empty. Type a Korean sentence."
    assert "한국어 문장" in Locale("ko").message(refusal)
    assert "Korean {x}" in Locale("ko").message(Refusal("{name} is empty.", name="Korean {x}"))
