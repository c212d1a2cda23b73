"""`seqlab.extract`, the one task that needs no model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.errors import Refusal, attempt
from core.tasks import extract as task
from core.tasks.options import ExtractOptions
from seqlab.calls import Call
from seqlab.results import Result, table

if TYPE_CHECKING:
    from pandas import DataFrame


class Extract(Result, task.Extract):
    def to_frame(self) -> "DataFrame":
        """A row for each sentence, with its score and rank."""
        return table(self.sentences)


def _extract_all(texts: Sequence[str], options: ExtractOptions) -> list[Extract | Refusal]:
    def one(text: str) -> Extract:
        return Extract(task.extract(text, options))

    return [attempt(one, text) for text in texts]


extract = Call(ExtractOptions, _extract_all)
