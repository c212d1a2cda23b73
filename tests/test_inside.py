"""Looking inside a model from Python: what is shown is what made the answer."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT

import seqlab as lab
from core.engines.numpy_engine import NUMPY, softmax
from core.models.spec import TransformerSpec
from core.tasks.explain import Spelling
from core.tasks.inside.influence import log_probability
from core.tasks.inside.runs import Run
from core.text.vocabulary import BASE_MARKERS, WordVocabulary

PROMPT, SENTENCE = "how to make the perfect cup of", "현우는 어제 친구와 영화를 봤어요."
REVIEW = "These Zorblax strings are not good."
TEXTS = {"next": PROMPT, "translate": SENTENCE, "summarize": REVIEW}
NAMES = ["headlines-lstm", "headlines-gru", "ko-en", "ko-en-classic", "reviews", "reviews-classic"]


def untrained(like, network):
    """With the vocabularies of a shipped model."""
    model = replace(like, spec=like.spec.model_copy(update={"network": network}))
    return replace(model, weights={n: 2 * w for n, w in model.blueprint.new_weights(0).items()})


def tiny_transformer(like, **more):
    sizes = {"embedding": 8, "blocks": 2, "heads": 2, "feed_forward": 8, "window": 12}
    return untrained(like, TransformerSpec(kind="transformer", **sizes, **more))


def shrunk(model):
    network = model.spec.network
    two_way = getattr(network, "bidirectional", False)
    sizes = {"embedding": 4, "layers": (6,), "encoder": (3 if two_way else 6,), "decoder": (6,)}
    return untrained(model, network.model_copy(update=sizes))


@pytest.fixture(scope="module")
def models(library):
    loaded = {name: library.load(name, None) for name in NAMES}
    translating = {"encoder_blocks": 2, "pointer": True, "glosses": True}
    return loaded | {
        "transformer": tiny_transformer(loaded["headlines-lstm"]),
        "translating transformer": tiny_transformer(loaded["ko-en"], **translating),
    }


@pytest.fixture(params=[*NAMES, "transformer", "translating transformer"])
def case(request, models):
    """A model, its result, and the words that it wrote."""
    model = lab.Model(loaded := models[request.param])
    result = getattr(model, model.task)(TEXTS[model.task])
    written = result.candidates[:1] if model.task == "next" else result.tokens
    return model, result, written, Run.of(loaded, result)


def test_the_values_inside_give_the_answers_probabilities(case):
    model, result, written, run = case
    inside, step = model.inside(result), model.start(TEXTS[model.task])
    rows = inside.probabilities[run.first_word if run.source else -1 :]
    for token, row in zip(written, rows, strict=False):
        assert step.probabilities == pytest.approx(row, abs=1e-4)
        assert row[step.vocabulary.index(token.token)] == pytest.approx(token.probability, 1e-3)
        step = model.step(step, token.token)
    assert len(inside["embedding"]) == len(inside.tokens)
    assert len(inside.get("source_embedding", [])) == len(inside.source)


def test_influence_is_about_the_word_that_was_written(case):
    model, result, written, run = case
    place = min(1, len(written) - 1)
    found = model.influence(result, place if run.source else None)
    assert found.word == written[place].token and sum(found.shares) == pytest.approx(1)
    assert found.probability == pytest.approx(written[place].probability, 1e-3)
    read = [word.text for word in result.input if word.ids]
    assert found.words == read + [token.token for token in written[:place]]


@pytest.mark.parametrize("name", [*NAMES, "transformer", "translating transformer"])
def test_influence_is_the_slope_that_finite_differences_find(models, name):
    small = shrunk(models[name])
    model, text = lab.Model(small), TEXTS[small.spec.task]
    result = getattr(model, model.task)(text)
    run, inside, found = Run.of(small, result), model.inside(result), model.influence(result)
    token = model.start(result).vocabulary.index(found.word)
    rows = len(inside.source) + run.first_word + 1 if run.source else len(run.ids)
    first, second = list(inside.source_words)[:2] if run.source else (1, 2)
    slopes = []
    for place in np.ndindex(second - first, small.spec.network.embedding):
        nudge = np.zeros((rows, small.spec.network.embedding))
        nudge[first:][place] = 1e-4
        up, down = (log_probability(sign * nudge, NUMPY, run, token) for sign in (1, -1))
        slopes.append((up - down) / 2e-4)
    assert found.gradients[0] == pytest.approx(np.linalg.norm(slopes), rel=0.01) != 0


def test_a_transformers_results_carry_each_heads_attention(models):
    writer, translator = (lab.Model(models[n]) for n in ("transformer", "translating transformer"))
    inside = writer.inside(PROMPT)
    heads = np.array([inside[f"decoder.{block}.self_attention.attention"] for block in (0, 1)])
    assert not np.triu(heads, 1).any()  # the causal mask
    assert writer.next(PROMPT).to_dict()["heads"] == pytest.approx(heads[:, :, -1], abs=1e-3)
    written = writer.generate(PROMPT, words=20)
    assert len(written.heads) == 20 and written.heads[0] == writer.next(PROMPT).heads
    long = " ".join([PROMPT] * 3)
    assert writer.inside(long).probabilities[-1] == pytest.approx(
        writer.next(long).probabilities, abs=1e-5
    )

    [passage] = translator.translate(SENTENCE).passages
    assert np.array(passage.heads)[:, -1].mean(axis=1) == pytest.approx(
        np.array(passage.attention), abs=1e-3
    )
    assert lab.Model(models["headlines-lstm"]).next(PROMPT).heads is None


def test_an_ngrams_contributions_add_up_to_its_probabilities():
    model = lab.load(ROOT / "tests/format-2/counts")
    text = " ".join(model.vocabulary[-2:])
    orders, [best, *_] = model.counts(text), model.next(text).candidates
    assert [order.context for order in orders] == [text.split()[n:] for n in range(3)]
    rest = orders[-1].weight * orders[-1].backoff / len(model.vocabulary)
    added = sum(order.contributions.get(best.token, 0) for order in orders)
    assert added + rest == pytest.approx(best.probability)
    assert model.counts(f"{text} qzxv")[1].context[0].startswith("<unk")
    for look in (model.inside, model.influence, model.neighbours):
        with pytest.raises(lab.Refusal):
            look(best.token)


def test_an_answer_is_read_again_as_it_was_spelt():
    spelling = Spelling(WordVocabulary([*BASE_MARKERS, "<name:0>"], ["park"]), slots={4: "Park"})
    assert spelling.ids("Park park") == (4, 5)


def test_a_student_can_redo_attention(models):
    model = lab.Model(models["ko-en"])
    inside, weights = model.inside(SENTENCE), model.weights
    query = inside["decoder.0.hidden_state"] @ weights["query.kernel"] + weights["query.bias"]
    attention = softmax(query @ inside["memory"].T)
    assert attention == pytest.approx(inside["attention"], abs=1e-4)
    both_ways = [inside[f"{way}encoder.0.hidden_state"] for way in ("", "backward_")]
    assert (np.hstack(both_ways) == inside["memory"]).all()


def test_neighbours_are_the_nearest_by_cosine_and_a_map_keeps_distances(models):
    model = lab.Model(models["headlines-lstm"])
    unit = model.embeddings / np.linalg.norm(model.embeddings, axis=1, keepdims=True)
    cosines = dict(zip(model.vocabulary, unit @ unit[model.vocabulary.index("tea")], strict=True))
    nearest = sorted((w for w in cosines if w[0] != "<"), key=cosines.get, reverse=True)[1:4]
    assert [(n.word, n.similarity) for n in model.neighbours("Tea", top=3)] == [
        (word, pytest.approx(cosines[word], abs=1e-5)) for word in nearest
    ]
    tea, other, _ = model.word_map(["tea", *nearest[:2]])  # three points lie in a plane
    assert np.linalg.norm(tea - other) == pytest.approx(1 - cosines[nearest[0]], abs=0.01)


@pytest.mark.parametrize(
    ("name", "call", "message"),
    [
        ("headlines-lstm", lambda m: m.neighbours("qzxv"), "no embedding for 'qzxv'"),
        ("headlines-lstm", lambda m: m.influence("how to", "qzxv"), "cannot write"),
        ("headlines-lstm", lambda m: m.step(m.start("how to"), -1), "cannot write"),
        ("headlines-lstm", lambda m: m.inside(""), "is empty"),
        ("headlines-lstm", lambda m: m.inside(lab.load("headlines-gru").next("a")), "came from"),
        ("ko-en", lambda m: m.inside("안녕. Hello there.", sentence=1), "did not read"),
        ("ko-en", lambda m: m.influence("안녕", 99), "no word '99'"),
    ],
)
def test_bad_input_is_refused(models, name, call, message):
    with pytest.raises(lab.Refusal, match=message):
        call(lab.Model(models[name]))
