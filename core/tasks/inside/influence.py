"""How much each word mattered to a prediction: the length of ∂ log P(word) / ∂ embedding.

After Li et al. 2016. Only the embeddings get a gradient, which is far cheaper than training.
"""

from dataclasses import dataclass

import numpy as np

from core.decoding.steps import Floats
from core.errors import Refusal
from core.networks.arrays import Array, Namespace
from core.tasks.inside.runs import Run, place_among
from core.tasks.inside.stepping import Step
from core.tasks.results import LINE_END
from core.text.tokenizer import first_pieces, ids_of


@dataclass(frozen=True)
class Influence:
    word: str  # the prediction
    probability: float
    words: list[str]  # the source's, and then those of the line so far
    gradients: list[float]  # a length for each of them
    source_words: int  # how many of them the encoder read

    @property
    def shares(self) -> list[float]:
        total = sum(self.gradients)
        return [gradient / total if total else 0.0 for gradient in self.gradients]


def influence(run: Run, word: str | int | None = None) -> Influence:
    """On a word after the prompt; or on a word of a decoder's answer, or the one at that place."""
    from autograd import value_and_grad

    from core.engines.autograd_engine import Autograd

    row, token = _written(run, word) if run.source else _predicted(run, word)
    pieces, width = len(ids_of(run.source)), run.model.blueprint.spec.embedding
    no_nudge = np.zeros((pieces + row + 1, width), np.float32)
    value, slope = value_and_grad(log_probability)(no_nudge, Autograd(), run, token)
    squares: Floats = (slope.astype(float) ** 2).sum(axis=1)
    of_source = [part.sum() for part in np.split(squares[:pieces], first_pieces(run.source))[1:]]
    opening = 1 + run.first_word  # markers are the same in every line
    return Influence(
        run.spelling.word(token),
        float(np.exp(value)),
        [word.text for word in run.source] + run.tokens[opening : row + 1],
        np.sqrt([*of_source, *squares[pieces + opening :]]).tolist(),
        len(run.source),
    )


def _predicted(run: Run, word: str | int | None) -> tuple[int, int]:
    """The row that makes the prediction, and the predicted id."""
    if word is None:
        word = run.spelling.likeliest(Step.first(run).probabilities, 1)[0].token
    if not isinstance(word, str) or len(ids := run.spelling.ids(word)) != 1:
        raise Refusal("The model cannot write '{word}'. Choose another word.", word=word)
    return len(run.ids) - 1, ids[0]


def _written(run: Run, word: str | int | None) -> tuple[int, int]:
    answer = [*run.tokens[run.first_word + 1 :], LINE_END]
    if (place := place_among(answer, 0 if word is None else word)) is None:
        raise Refusal("The answer has no word '{word}'. Choose another word.", word=word)
    return run.first_word + place, run.written_after(run.first_word + place)


def log_probability(nudge: Array, xp: Namespace, run: Run, token: int) -> Array:
    """With `nudge` added to the embeddings: a row for each source piece, then for each token."""
    pieces = len(ids_of(run.source))
    nudges = {"source_embedding": nudge[:pieces], "embedding": nudge[pieces:]}

    def nudged(name: str, value: Array) -> Array:
        return value + nudges[name] if name in nudges else value

    network, reading = run.through(xp, nudged, rows=len(nudge) - pieces)
    written = xp.softmax(network.scorer(reading.features[:, -1:]))[0, 0]
    probability = written[token] if token < len(written) else 0
    if reading.copy_gate is not None and reading.attention is not None:
        gate, is_token = reading.copy_gate[0, -1, 0], reading.state.context[0][0] == token
        probability = (1 - gate) * probability + gate * xp.sum(reading.attention[0, -1] * is_token)
    return xp.log(probability + np.float32(1e-30))
