"""A loaded model, and the tasks that it answers."""

import os
from typing import TypeVar

from core.models import model as loaded
from core.models.library import find_folder, for_task
from core.tasks import next_word
from core.tasks.options import GenerateOptions, NextOptions, SummarizeOptions, TranslateOptions
from core.tasks.rewrite import rewrite_all
from seqlab.calls import Call

Result = TypeVar("Result")


class Model:
    """Get one from `seqlab.load`."""

    def __init__(self, model: loaded.Model) -> None:
        self._model = model
        self.name, self.task = model.name, model.spec.task
        self.summarize = Call(
            SummarizeOptions, lambda t, o: rewrite_all(for_task(model, "summarize"), t, o)
        )
        self.translate = Call(
            TranslateOptions, lambda t, o: rewrite_all(for_task(model, "translate"), t, o)
        )
        self.next = Call(
            NextOptions, lambda t, o: next_word.next_words_all(for_task(model, "next"), t, o)
        )
        self.generate = Call(
            GenerateOptions, lambda t, o: next_word.generate_all(for_task(model, "next"), t, o)
        )


def load(name: str | os.PathLike[str]) -> Model:
    """Open a shipped model by its name, or a model folder."""
    return Model(loaded.Model.load(find_folder(os.fspath(name))))
