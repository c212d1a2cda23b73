"""One answer, in process, beside the textbook's `Model.predict` loop and the outside models."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from core.engines.keras_engine import Keras  # isort: skip
import keras
import numpy as np

from benchmarks.outsiders import FLAN_T5, DistilGpt2, flan_t5_title
from benchmarks.samples import inputs_by_tab
from benchmarks.timing import Line, faster, median_seconds
from core.decoding.steps import State
from core.models.library import Library
from core.models.model import Model
from core.tasks.next_word import generate
from core.tasks.options import GenerateOptions, TranslateOptions
from core.tasks.rewrite import rewrite
from core.text.tokenizer import ids_of
from core.text.vocabulary import START

INPUTS = 25
LOOP = "`predict` loop"


class Predictor(keras.Model):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__()
        self.function = function

    def call(self, inputs: Any) -> Any:
        return self.function(*inputs)

    def run(self, *inputs: Any) -> Any:
        return self.predict(inputs, verbose=0)


def padded(ids: list[int], length: int) -> np.ndarray:
    return np.array([(ids + [0] * length)[:length]], np.int32)


def on_keras(model: Model) -> Any:
    return model.blueprint.build(Keras(), {k: keras.ops.array(w) for k, w in model.weights.items()})


def textbook_writer(model: Model) -> Callable[[str], object]:
    network, length = on_keras(model), model.spec.target.max_words
    predictor = Predictor(lambda line: network.scorer(network.read(line, network.start(line))[0]))

    def write(prompt: str) -> list[int]:
        ids = [START, *ids_of(model.source.read(prompt))]
        for _ in range(10):
            ids.append(int(predictor.run(padded(ids, length))[0, len(ids) - 1].argmax()))
        return ids

    return write


def textbook_rewriter(model: Model, steps: dict[str, int]) -> Callable[[str], object]:
    """It takes as many steps as SeqLab's answer to the same text did."""
    network = on_keras(model)

    def step(token: Any, context: Any, carried: Any) -> Any:
        features, state, *_ = network.read(token, State(context, carried))
        return network.scorer(features), state.carried

    encoder, decoder = Predictor(lambda source: tuple(network.start(source))), Predictor(step)

    def write(text: str) -> list[int]:
        source = ids_of(model.source.read(text))
        context, state = encoder.run(padded(source, model.source.spec.max_words))
        ids = [START]
        for _ in range(steps[text]):
            logits, state = decoder.run(padded(ids[-1:], 1), context, state)
            ids.append(int(logits.argmax()))
        return ids

    return write


def measure(data: Path) -> Iterator[Line]:
    library, texts = Library(), {tab: t[:INPUTS] for tab, t in inputs_by_tab(data).items()}
    writer, reviews = library.load("headlines-lstm", None), library.load("reviews", None)

    def compare(work: str, tab: str, ours: Any, against: str, theirs: Any, target: str) -> Line:
        theirs(texts[tab][0])  # its first call compiles
        seconds = [median_seconds(call, texts[tab]) for call in (ours, theirs)]
        return faster(work, seconds[0], against, seconds[1], target)

    ten_words = partial(generate, writer, options=GenerateOptions())
    yield compare("Ten headline words", "next", ten_words, LOOP, textbook_writer(writer), "40x")
    for tab, work, model in (
        ("summarize", "One title, greedy", reviews),
        ("translate", "One translation, greedy", library.load("ko-en", None)),
    ):
        greedy = partial(rewrite, model, steering=TranslateOptions(beam=1))
        steps = {text: len(greedy(text).passages[0].tokens) + 1 for text in texts[tab]}
        yield compare(work, tab, greedy, LOOP, textbook_rewriter(model, steps), "20x")
    title = partial(rewrite, reviews)
    yield compare("One title, default", "summarize", title, FLAN_T5, flan_t5_title, "10x")
    gpt = partial(DistilGpt2().write, count=10)
    yield compare("Ten headline words", "next", ten_words, DistilGpt2.name, gpt, "10x")
