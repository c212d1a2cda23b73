"""One line, one word at a time: the step protocol for someone who writes a search of their own."""

from dataclasses import dataclass, field, replace
from typing import Self

from core.decoding import steps
from core.decoding.steps import Floats, column
from core.errors import Refusal
from core.tasks.inside.runs import Run, place_among
from core.tasks.options import InsideOptions
from core.tasks.results import Token
from core.text.tokenizer import ids_of
from core.text.vocabulary import END, padded


@dataclass(frozen=True)
class Step:
    """What a model expects next. Going on leaves it as it is, so that a search can branch."""

    model: str
    vocabulary: tuple[str, ...] = field(repr=False)  # with the words that this source lends
    written: tuple[str, ...]
    _stepper: steps.Stepper = field(repr=False)
    _step: steps.Step = field(repr=False)

    @classmethod
    def first(cls, run: Run) -> Self:
        """After a prompt; or after a source, and a summarizer's verdict on it."""
        stepper, spelling = run.model.stepper, run.spelling
        opening = run.ids[: run.first_word + 1] if run.source else run.ids
        step = stepper.advance(padded([opening]), stepper.start(padded([ids_of(run.source)])))
        words = list(map(spelling.word, range(step.probabilities.shape[1])))
        words[END] = run.model.vocabulary.tokens[END]
        return cls(run.model.name, tuple(words), (), stepper, step)

    @property
    def probabilities(self) -> Floats:
        """[V], in the order of `vocabulary`."""
        return self._step.probabilities[0]  # type: ignore[no-any-return]

    @property
    def attention(self) -> Floats | None:
        """On each piece of the source, if the model has attention."""
        return None if self._step.attention is None else self._step.attention[0]

    def top(self, count: int = 5) -> list[Token]:
        """The likeliest tokens, markers such as `<end>` among them."""
        best = (-self.probabilities).argsort(kind="stable")[: InsideOptions(count=count).count]
        return [
            Token(self.vocabulary[token], self.probabilities.item(token)) for token in best.tolist()
        ]

    def after(self, token: str | int) -> Self:
        if (place := place_among(self.vocabulary, token)) is None:
            raise Refusal("The model cannot write '{word}'. Choose another word.", word=token)
        step = self._stepper.advance(column([place]), self._step.state)
        return replace(self, written=(*self.written, self.vocabulary[place]), _step=step)
