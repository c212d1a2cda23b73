"""`import seqlab`, as a student uses it in a notebook."""

import inspect
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT

import seqlab as lab

TEA = "The shop sells <b>cake</b>. Green tea suits cake. The shop brews green tea."


@pytest.fixture(scope="module")
def headlines():
    return lab.load("headlines-lstm")


def test_a_result_has_the_keys_that_the_command_prints(headlines, seqlab):
    result, printed = (
        headlines.next("how to", top=5),
        seqlab("next", "how to", "--top", 5, "--json"),
    )
    assert result.to_dict() == json.loads(printed[1])
    assert all(hasattr(result, key) for key in result.to_dict())
    assert list(inspect.signature(headlines.next).parameters) == ["text", "top"]


def test_the_probabilities_are_those_of_the_whole_vocabulary(headlines):
    result = headlines.next("how to")
    by_token = dict(zip(headlines.vocabulary, result.probabilities, strict=True))
    assert sum(by_token.values()) == pytest.approx(1, abs=1e-4)
    assert [by_token[word] for word in result.to_frame().token] == list(
        result.to_frame().probability
    )


def test_a_student_can_redo_a_step_from_the_weights(headlines):
    result, weights = headlines.generate("how to make"), headlines.weights
    word = headlines.embeddings[headlines.vocabulary.index("make")]
    assert (result.embeddings[2] == word).all()
    gates = word @ weights["stack.0.to_gates.kernel"] + weights["stack.0.to_gates.bias"]
    gates += result.states["hidden_state"][1] @ weights["stack.0.recurrent_kernel"]
    input_gate = 1 / (1 + np.exp(-np.split(gates, 4)[0]))
    assert result.gates["input_gate"][2] == pytest.approx(input_gate, abs=1e-4)


def test_the_attention_of_several_sentences_is_one_map():
    result = lab.load("ko-en").translate("저는 학생입니다. Hello there. 어디에 살아요?")
    first, kept, _ = result.passages
    assert kept.output == "Hello there." and " Hello there. " in result.output
    assert result.attention.sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert not result.attention[: len(first.tokens), 2:].any()
    assert list(result.to_frame())[:4] == ["token", "probability", "저는", "학생입니다"]
    assert len(result.states["hidden_state"]) == result.attention.shape[1]


def test_a_list_gets_what_each_text_gets_alone(headlines):
    texts = ["how to", "the", "why you should", "what is"]
    for settings in ({}, {"beam": 3}, {"temperature": 0.8, "seed": 4}):
        alone = [headlines.generate(text, **settings).output for text in texts]
        assert [result.output for result in headlines.generate(texts, **settings)] == alone
    kept = headlines.next.each(["how to", "", "the"])
    assert [isinstance(answer, lab.Refusal) for answer in kept] == [False, True, False]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.next(["how to", "!!!"]), "Text 2: The text has no words"),
        (lambda model: model.next(None), "is empty"),
        (lambda model: model.next("how to", 5), "by its name"),
        (lambda model: model.next("how to", top=True), "whole number from 1 to 100"),
        (lambda model: model.generate("how to", heat=1), "no option 'heat'"),
        (lambda model: model.generate("how to", seed=10**400), "seed must be"),
        (lambda model: model.translate("안녕"), "predicts the next word"),
        (lambda model: lab.load("nothing"), "no such model"),
        (lambda model: lab.load(None), "Give a model's name"),
        (lambda model: lab.train("my-lines", data="nowhere", out="mine"), "no file or folder"),
        (lambda model: lab.train("my-lines", out="mine", epochs=0), "epochs"),
    ],
)
def test_bad_input_raises_one_exception(headlines, call, message):
    with pytest.raises(lab.Refusal, match=message):
        call(headlines)


def test_results_draw_themselves_and_text_stays_text(headlines):
    title = lab.load("reviews").summarize('Good <script>tea " data-p="1')
    pictures = [r._repr_html_() for r in (headlines.next("how to"), title, lab.extract(TEA))]
    for picture, part in zip(pictures, ['class="bar"', 'class="drawing', "<svg"], strict=True):
        assert part in picture and "<script>" not in picture and "<b>cake" not in picture
    assert "how to" in headlines.generate("how to")._repr_html_()
    assert lab.extract(TEA).to_frame().chosen.sum() == 1


def test_answering_and_a_short_training_need_neither_gradio_nor_tensorflow(tmp_path):
    (tmp_path / "song.txt").write_text(
        "[Chorus]\nred fox runs\nblue bird sings\nold dog sleeps\n" * 3
    )
    script = f"""
import sys, seqlab
seqlab.load("ko-en").translate("안녕")._repr_html_()
mine = seqlab.train("my-lines", data={str(tmp_path / "song.txt")!r}, out={str(tmp_path / "m")!r})
print(mine.generate("blue", words=2).output, "[" in mine.vocabulary)
print(sorted({{"gradio", "tensorflow", "keras", "pandas"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.splitlines()[-2:] == ["blue bird sings False", "[]"], done.stderr
    assert "Left out 3 tags" in done.stdout


def test_each_word_is_scored_as_it_would_be_predicted(headlines, seqlab):
    result = headlines.score("how to make qzxv\nthe end")
    assert [token.token for token in result.tokens] == ["how", "to", "make", "qzxv", "the", "end"]
    predicted = headlines.next("how to").probabilities[headlines.vocabulary.index("make")]
    assert result.probabilities[2] == pytest.approx(predicted, rel=1e-4)
    assert result.probabilities[4:] == pytest.approx(headlines.score("the end").probabilities)
    assert result.perplexity == pytest.approx(result.probabilities.prod() ** (-1 / 6))
    assert headlines.score("to make how").perplexity > headlines.score("how to make").perplexity
    assert result.input[3].status == "unknown" and "perplexity" in result._repr_html_()
    assert seqlab("score", "how to make")[1].startswith("perplexity ")


def test_the_examples_in_the_docs_run():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)
    exec("".join(blocks), names := {})
    assert names["result"].model == "headlines-lstm"
