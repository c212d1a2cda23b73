"""The results that Python gets: the JSON's keys as attributes, a picture, and the numbers.

A result draws itself in a notebook with the page's own views. Arrays are computed when asked for.
"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from core.decoding.steps import Floats
from core.models.model import Model
from core.tasks import results
from core.tasks.inside.values import first_layer
from core.tasks.prompts import Prompt, step_after
from core.text.tokenizer import Word, ids_of

if TYPE_CHECKING:
    from pandas import DataFrame


class Result:
    _model: Model

    def __init__(self, result: object, model: Model | None = None) -> None:
        vars(self).update(vars(result), _model=model)

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return asdict(self)  # type: ignore[call-overload, no-any-return]

    def _repr_html_(self) -> str:
        from demos.views.notebook import draw

        return draw(self)


class Reading(Result):
    """A result of a network. Its arrays have a row for each input word that was read."""

    @property
    def embeddings(self) -> Floats:
        """[words, embedding]. A word of several pieces has that of its last piece."""
        return self._inside()["embedding"]

    @property
    def gates(self) -> dict[str, Floats]:
        """Each gate of the first layer, and its `candidate`, as [words, units]."""
        inside = self._inside()
        return {name: inside[name] for name in inside if name.endswith(("gate", "candidate"))}

    @property
    def states(self) -> dict[str, Floats]:
        """The first layer's `hidden_state`, and an LSTM's `cell_state`, as [words, units]."""
        return {name: rows for name, rows in self._inside().items() if name.endswith("state")}

    def _lines(self) -> list[list[Word]]:
        """What the network read, from a blank state each time."""
        return [vars(self)["input"]]

    def _inside(self) -> dict[str, Floats]:
        lines = [first_layer(self._model, line) for line in self._lines()]
        return {name: np.concatenate([line[name] for line in lines]) for name in lines[0]}


class NextWords(Reading, results.NextWords):
    @property
    def probabilities(self) -> Floats:
        """Of every token [V], in the order of `Model.vocabulary`."""
        prompt = Prompt("", self.input, ids_of(self.input))
        return np.asarray(step_after(self._model, [prompt]).probabilities[0])

    def to_frame(self) -> "DataFrame":
        """A row for each candidate."""
        return table(self.candidates)


class OfTokens(Result):
    """A result with `tokens`: the words that were written, or scored."""

    @property
    def probabilities(self) -> Floats:
        """Of each token."""
        return np.array([token.probability for token in self._tokens()])

    def to_frame(self) -> "DataFrame":
        """A row for each token."""
        return table(self._tokens())

    def _tokens(self) -> list[results.Token]:
        return list(self.tokens)  # type: ignore[attr-defined]


class Generation(Reading, OfTokens, results.Generation):
    pass


class Scoring(OfTokens, results.Scoring):
    pass


class Rewriting(Reading, OfTokens, results.Rewriting):
    @property
    def tokens(self) -> list[results.Token]:
        return [token for passage in self.passages for token in passage.tokens]

    @property
    def attention(self) -> Floats | None:
        """[tokens, words], or None without attention. A sentence attends to its own words only."""
        maps = [np.array(passage.attention) for passage in self.passages if passage.attention]
        if not maps:
            return None
        whole, row, column = np.zeros(np.sum([part.shape for part in maps], axis=0)), 0, 0
        for part in maps:
            whole[row : row + len(part), column : column + part.shape[1]] = part
            row, column = row + len(part), column + part.shape[1]
        return whole

    def to_frame(self) -> "DataFrame":
        """A row for each token: its probability, then its attention on each word that was read."""
        from pandas import DataFrame, concat

        if self.attention is None:
            return table(self.tokens)
        read = [word.text for word in self.input if word.ids]
        return concat([table(self.tokens), DataFrame(self.attention, columns=read)], axis=1)

    def _lines(self) -> list[list[Word]]:
        return [passage.input for passage in self.passages if passage.tokens]


def table(rows: list[Any]) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(rows)
