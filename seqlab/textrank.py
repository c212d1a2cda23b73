"""`seqlab.extract`, the one task that needs no model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.errors import Refusal, attempt
from core.tasks.options import ExtractOptions
from seqlab.calls import Call

if TYPE_CHECKING:
    from core.tasks.extract import Extract


def _extract_all(texts: Sequence[str], options: ExtractOptions) -> list["Extract | Refusal"]:
    from core.tasks.extract import extract

    return [attempt(extract, text, options) for text in texts]


extract = Call(ExtractOptions, _extract_all)
