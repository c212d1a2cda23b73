"""Every value that a network computes while it reads: gates, states, scores and attention."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from core.decoding.steps import Floats
from core.engines.numpy_engine import NumPy, softmax
from core.models.model import Model
from core.networks.arrays import Array
from core.networks.stepper import with_copies
from core.tasks.inside.runs import Run
from core.text.tokenizer import Word, first_pieces


class _ForOneUse(NumPy):
    def transpose(self, matrix: Array) -> Array:
        return matrix.T  # a copy would multiply faster, but takes longer to make than it saves


class Inside(Mapping[str, Floats]):
    """Arrays by name, such as `stack.0.forget_gate`, each with a row for each token."""

    def __init__(self, run: Run) -> None:
        seen: dict[str, list[Array]] = defaultdict(list)

        def note(name: str, value: Array) -> Array:
            seen[name].append(value)
            return value

        self.run = run
        self._network, self._reading = run.through(_ForOneUse(), note)
        # A cell reports one step [1, units] at a time; the rest report a whole line [1, T, ...].
        self._values = {
            name: np.concatenate(values) if values[0].ndim == 2 else values[0][0]
            for name, values in seen.items()
        }
        for name in self._values:
            if name.startswith("backward_encoder."):  # it read the last word first
                self._values[name] = self._values[name][::-1]

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._values[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {list(value.shape)}" for name, value in self.items())

    @property
    def tokens(self) -> list[str]:
        """What the language model or the decoder read, from `<start>`."""
        return self.run.tokens

    @property
    def source(self) -> list[str]:
        """The pieces that the encoder read."""
        return [piece for word in self.run.source for piece in self.run.pieces(word)]

    @property
    def source_words(self) -> dict[int, str]:
        """Each word of the source, by the row of its first piece."""
        words = self.run.source
        return {row: word.text for row, word in zip(first_pieces(words), words, strict=True)}

    @cached_property
    def logits(self) -> Floats:
        """[tokens, V]: the score of every word, after each token."""
        return self.logits_of(slice(None))

    @cached_property
    def probabilities(self) -> Floats:
        """[tokens, V]: the softmax of the logits, with what a pointer copies."""
        return self.probabilities_of(slice(None), self.logits)

    def logits_of(self, rows: slice) -> Floats:
        return np.asarray(self._network.scorer(self._reading.features[:, rows])[0])

    def probabilities_of(self, rows: slice, logits: Floats) -> Floats:
        reading, written = self._reading, softmax(logits)
        if reading.copy_gate is None or reading.attention is None:
            return np.asarray(written)
        source = reading.state.context[0]
        return with_copies(written, reading.copy_gate[0, rows], reading.attention[0, rows], source)


def first_layer(model: Model, words: Sequence[Word]) -> dict[str, Floats]:
    """The embedding, gates and states [words, units], each after a word's last piece."""
    inside = Inside(run := Run.of_words(model, words))
    rows = np.cumsum([len(word.ids) for word in run.source]) - 1 if run.source else slice(1, None)
    first = next(name for name in inside if name.endswith(".0.hidden_state"))
    layer = first.removesuffix("hidden_state")
    return {"embedding": inside["source_embedding" if run.source else "embedding"][rows]} | {
        name.removeprefix(layer): inside[name][rows]
        for name in inside
        if name.startswith(layer)
        and name.endswith(("gate", "candidate", "cell_state", "hidden_state"))
    }
