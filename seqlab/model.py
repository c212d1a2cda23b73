"""A loaded model, and the tasks that it answers."""

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from core.decoding.steps import Floats
from core.errors import Refusal
from core.models import model as loaded
from core.models.library import find_folder, for_task
from core.models.spec import Task
from core.models.weights_file import Named
from core.tasks.batches import only
from core.tasks.inside import word_map
from core.tasks.inside.counts import Counts, counts
from core.tasks.inside.influence import Influence, influence
from core.tasks.inside.runs import Answer, Run
from core.tasks.inside.stepping import Step
from core.tasks.inside.values import Inside
from core.tasks.inside.word_map import Neighbour
from core.tasks.next_word import generate_all, next_words_all
from core.tasks.options import (
    GenerateOptions,
    InsideOptions,
    NextOptions,
    ScoreOptions,
    SummarizeOptions,
    TranslateOptions,
)
from core.tasks.rewrite import rewrite_all
from core.tasks.score import score_all
from seqlab import results
from seqlab.calls import Call
from seqlab.results import Generation, NextWords, Rewriting, Scoring

Result = TypeVar("Result", bound=results.Result)


class Model:
    """Get one from `seqlab.load`. A task that it was not trained for raises a `Refusal`."""

    def __init__(self, model: loaded.Model) -> None:
        self._model, self.name, self.task = model, model.name, model.spec.task
        self.summarize = Call(SummarizeOptions, self._task("summarize", rewrite_all, Rewriting))
        self.translate = Call(TranslateOptions, self._task("translate", rewrite_all, Rewriting))
        self.next = Call(NextOptions, self._task("next", next_words_all, NextWords))
        self.generate = Call(GenerateOptions, self._task("next", generate_all, Generation))
        self.score = Call(ScoreOptions, self._task("next", score_all, Scoring))

    def __repr__(self) -> str:
        return f"<seqlab.Model {self.name}: {self._model.spec.description}>"

    @property
    def vocabulary(self) -> tuple[str, ...]:
        """The tokens that it can write, in the order of their ids."""
        return self._model.vocabulary.tokens

    @property
    def embeddings(self) -> Floats:
        """A row for each token of the vocabulary."""
        return word_map.embeddings(self._model).copy()

    @property
    def weights(self) -> Named:
        """A copy of every weight, by its name."""
        return {name: weight.copy() for name, weight in self._model.weights.items()}

    def inside(self, text: str | Answer, sentence: int = 0) -> Inside:
        """Every value that the network computes for a text, or for a result that it gave."""
        return Inside(self._run(text, sentence))

    def influence(
        self, text: str | Answer, word: str | int | None = None, sentence: int = 0
    ) -> Influence:
        """How much each word that was read matters to one prediction, by gradient.

        A language model's `word` is any next word, by default the likeliest. An encoder-decoder's
        is a word of its answer, or that word's place; by default the first.
        """
        return influence(self._run(text, sentence), word)

    def counts(self, text: str | Answer, words: int | None = None) -> list[Counts]:
        """What an n-gram model looks up after a text, or its first words. Longest context first."""
        run, words = self._run(text, 0), InsideOptions(words=words).words
        return counts(run if words is None else run.after(words))

    def neighbours(self, word: str, top: int = 10) -> list[Neighbour]:
        """The words whose embeddings are nearest to this word's, by cosine."""
        return word_map.neighbours(self._model, [word], NextOptions(top=top).top)[0]

    def word_map(self, words: Sequence[str]) -> Floats:
        """[words, 2]: their embeddings, laid flat so that similar words lie near each other."""
        return word_map.word_map(self._model, words)

    def start(self, text: str | Answer, sentence: int = 0) -> Step:
        """Read a prompt, a sentence or a review, and predict the first word."""
        return Step.first(self._run(text, sentence))

    def step(self, step: Step, token: str | int) -> Step:
        """Read one more token, given as a word or an id, and predict the next."""
        if not isinstance(step, Step) or step.model != self.name:
            raise Refusal("Give a step that came from this model's start() or step().")
        return step.after(token)

    def _answer(self, text: str | Answer) -> Answer:
        if not isinstance(text, Answer):
            calls = {"next": self.next, "summarize": self.summarize, "translate": self.translate}
            return only(calls[self.task].each([text]))  # type: ignore[attr-defined, no-any-return]
        if text.model != self.name:
            raise Refusal("That result came from the model '{model}'.", model=text.model)
        return text

    def _run(self, text: str | Answer, sentence: int) -> Run:
        return Run.of(self._model, self._answer(text), InsideOptions(sentence=sentence).sentence)

    def _task(
        self, task: Task, answer_all: Callable[..., Sequence[object]], result: type[Result]
    ) -> Callable[[Sequence[str], Any], list[Result | Refusal]]:
        def run(texts: Sequence[str], options: Any) -> list[Result | Refusal]:
            answers = answer_all(for_task(self._model, task), texts, options)
            return [a if isinstance(a, Refusal) else result(a, self._model) for a in answers]

        return run


def load(name: str | os.PathLike[str]) -> Model:
    """Open a shipped model by its name, or a model folder by its path."""
    return Model(loaded.Model.load(find_folder(name)))
