"""Training speed, beside the same networks in stock Keras layers, trained as the textbook does."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.engines.tensorflow_devices import multiply_in_bfloat16  # isort: skip
import keras
import numpy as np
from keras import layers

from benchmarks.timing import Line
from core.models.model import load_tokenizers
from core.text.vocabulary import PAD
from core.training.corpus import read_splits
from core.training.examples import Examples
from core.training.fit import Fit
from core.training.prepare import prepare
from core.training.recipe import Recipe, load_recipe

TEXTBOOK_ROWS = 2048


def ours(name: str, data: Path, rows: int) -> tuple[Recipe, Examples, list[int], float]:
    """The seconds of a second epoch, with its validation, and what it trained on."""
    tables = load_recipe(name).model_dump()
    tables["data"] |= {"first_rows": rows, "hold_out": {}}
    tables["training"] |= {"stages": [{"epochs": 2}], "word_vectors": False}
    recipe = Recipe.model_validate(tables)
    with tempfile.TemporaryDirectory() as folder:
        prepare(recipe, read_splits(data, recipe), work := Path(folder), is_one_file=False)
        list((fit := Fit(recipe, work)).with_checkpoints())
        sizes = [len(side.vocabulary) for side in load_tokenizers(work, recipe)]
        return recipe, Examples.load(work / "train-0.npz"), sizes, fit.history[-1]["seconds"]


def rows_a_second(model: keras.Model, inputs: Any, wanted: Any, batch_size: int) -> float:
    for _ in range(2):  # the first epoch compiles
        started = time.perf_counter()
        model.fit(inputs, wanted, batch_size, verbose=0)
    return len(wanted) / (time.perf_counter() - started)


def prefix_rows(recipe: Any, examples: Examples, size: int) -> float:
    """One padded row for each prefix of each line, with a one-hot target."""
    lines = [line[line != PAD] for line in examples.target[:TEXTBOOK_ROWS]]
    prefixes = [line[: end + 1] for line in lines for end in range(1, len(line))][:TEXTBOOK_ROWS]
    rows = keras.utils.pad_sequences(prefixes, examples.target.shape[1])
    network = recipe.network
    model = keras.Sequential(
        [
            layers.Embedding(size, network.embedding),
            layers.LSTM(network.layers[0], dropout=network.dropout),
            layers.Dense(network.embedding),
            layers.Dense(size, "softmax"),
        ]
    )
    model.compile("adam", "categorical_crossentropy")
    one_hot = keras.utils.to_categorical(rows[:, -1], size)
    return max(rows_a_second(model, rows[:, :-1], one_hot, batch) for batch in (32, 256))


def full_padding(examples: Examples, sizes: list[int]) -> float:
    source, read = keras.Input((None,), dtype="int32"), keras.Input((None,), dtype="int32")
    options = {"return_sequences": True, "return_state": True, "dropout": 0.4}
    memory = layers.Embedding(sizes[0], 128)(source)
    for _ in range(3):
        memory, *state = layers.LSTM(256, recurrent_dropout=0.4, **options)(memory)
    decoder = layers.LSTM(256, recurrent_dropout=0.2, **options)
    decoded, *_ = decoder(layers.Embedding(sizes[1], 128)(read), initial_state=state)
    joined = layers.Concatenate()([decoded, layers.AdditiveAttention()([decoded, memory])])
    model = keras.Model([source, read], layers.Dense(sizes[1], "softmax")(joined))
    model.compile("rmsprop", "sparse_categorical_crossentropy")
    sources, targets = examples.source[: TEXTBOOK_ROWS // 2], examples.target[: TEXTBOOK_ROWS // 2]
    return rows_a_second(model, [sources, targets[:, :-1]], np.array(targets[:, 1:]), 256)


def line(work: str, rate: float, against: str, their_rate: float, target: str) -> Line:
    theirs = f"{against}, {their_rate:,.0f}"
    return Line(work, f"{rate:,.0f}", theirs, f"{rate / their_rate:.1f}x", target)


def measure(data: Path) -> Iterator[Line]:
    recipe, examples, sizes, seconds = ours("headlines-lstm", data / "headlines", 20_000)
    theirs = prefix_rows(recipe, examples, sizes[1])
    work = "headlines-lstm, words a second"
    yield line(work, examples.predictions / seconds, "prefix rows", theirs, "8x")
    _, examples, sizes, seconds = ours("reviews-classic", data / "reviews", 10_000)
    work, against = "reviews-classic, pairs a second", "full padding and recurrent dropout"
    theirs = full_padding(examples, sizes)
    yield line(work, len(examples) / seconds, against, theirs, "3x")
    multiply_in_bfloat16()
    seconds = ours("reviews-classic", data / "reviews", 10_000)[3]
    yield line(f"{work}, with `--bfloat16`", len(examples) / seconds, "the same", theirs, "3x")
