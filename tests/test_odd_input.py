"""Whatever a student types or passes to a call, it gets an answer or a `Refusal`."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

import seqlab as lab
from demos.server.inside import Shelf
from demos.tabs.page import Page

ODD = ["qzxv", "", -1, 1.5, True, 10**30, float("nan"), [1], b"tea", np.array([1, 2]), "\ud800"]
TEXTS = {"headlines-ngram": "how to", "headlines-lstm": "how to", "ko-en": "저는 학생입니다."}
CALLS = {
    "sentence": lambda model, text, odd: model.start(text, odd),
    "influence": lambda model, text, odd: model.influence(text, odd),
    "step": lambda model, text, odd: model.step(odd, "the"),
    "token": lambda model, text, odd: model.step(model.start(text), odd),
    "neighbours": lambda model, text, odd: model.neighbours(odd),
    "word_map": lambda model, text, odd: model.word_map(odd),
}
POEM = "the tea is hot\nthe rain is cold\nthe tea is sweet\nthe night is long"


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("call", CALLS)
def test_an_odd_argument_is_refused(library, name, call):
    model = lab.Model(library.load(name, None))
    for odd in ODD:
        with pytest.raises(lab.Refusal):
            CALLS[call](model, TEXTS[name], odd)


@pytest.mark.parametrize("call", [lab.load, lab.card])
def test_a_model_is_named_by_a_text_or_a_path(call):
    with pytest.raises(lab.Refusal, match="a model's name"):
        call(5)


def test_a_count_must_be_a_whole_number(library):
    model = lab.Model(library.load("headlines-ngram", None))
    step = model.start("how to")
    for odd in ("two", -1, 1.5, True):
        with pytest.raises(lab.Refusal, match="count must be a whole number of 1 or more"):
            step.top(odd)
        with pytest.raises(lab.Refusal, match="words must be a whole number of 0 or more"):
            model.counts("how to", odd)
    assert len(step.top(np.int64(500))) == 500


def test_a_step_of_another_model_and_an_endless_map_are_refused(library):
    counts, lstm = (lab.Model(library.load(name, None)) for name in list(TEXTS)[:2])
    with pytest.raises(lab.Refusal, match="came from this model"):
        lstm.step(counts.start("how to"), "the")
    with pytest.raises(lab.Refusal, match="up to 1,000 words"):
        lstm.word_map(lstm.vocabulary[100:])


def test_quick_training_replaces_a_model_only_when_told_to(tmp_path):
    out = tmp_path / "new" / "mine"
    lab.quick_train(POEM, cell="rnn", size="small", out=out)
    for place, message in [(out, "already holds"), (tmp_path, "not a model"), (5, "the path")]:
        with pytest.raises(lab.Refusal, match=message):
            lab.quick_train(POEM, out=place)
    lab.quick_train(POEM, cell="gru", size="small", out=out, overwrite=True)
    assert lab.card(out).model.network.cell == "gru"
    assert lab.load(out).next("the tea").output == "is"
    assert [path.name for path in out.parent.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("tab", "text"),
    [
        ("next", 'how \x02 to <b id="p">\ufffe'),
        ("translate", "나는 \x02 ᆢ <i>친구\ufffe 좋아"),
        ("extract", "Tea is \ufffe hot. Tea is \x02 <i>sweet."),
    ],
)
def test_every_view_of_odd_letters_is_xml_that_can_be_saved(tmp_path, tab, text):
    page = Page(Shelf(None, tmp_path))
    for view in page.tabs[tab].views:
        slots = page.respond(tab, "answer", {"values": {"text": text, "view": view}})["slots"]
        as_saved = re.sub(r" data-[\w-]+(?=[ />])", "", slots["drawing"])
        tags = {shape.tag for shape in ElementTree.fromstring(as_saved).iter()}
        assert "text" in tags and not tags & {"b", "i"}, view
