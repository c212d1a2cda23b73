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
from core.tasks.next_word import generate_all, next_words_all
from core.tasks.options import (
    GenerateOptions,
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
        return self.weights["embedding.embeddings"]

    @property
    def weights(self) -> Named:
        """A copy of every weight, by its name."""
        return {name: weight.copy() for name, weight in self._model.weights.items()}

    def _task(
        self, task: Task, answer_all: Callable[..., Sequence[object]], result: type[Result]
    ) -> Callable[[Sequence[str], Any], list[Result | Refusal]]:
        def run(texts: Sequence[str], options: Any) -> list[Result | Refusal]:
            answers = answer_all(for_task(self._model, task), texts, options)
            return [a if isinstance(a, Refusal) else result(a, self._model) for a in answers]

        return run


def load(name: str | os.PathLike[str]) -> Model:
    """Open a shipped model by its name, or a model folder by its path."""
    if not isinstance(name, str | os.PathLike):
        raise Refusal("Give a model's name, or the path of its folder.")
    return Model(loaded.Model.load(find_folder(name)))
