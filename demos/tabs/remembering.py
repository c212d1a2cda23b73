"""Each tap on a figure asks again, and a long text is slow to answer. So answers are remembered."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from core.models.model import Model
from core.tasks import rewrite as rewriting
from core.tasks import score as scoring

Result = TypeVar("Result")
KEPT = 8  # answers of each model


def remembering(answer: Callable[..., Result]) -> Callable[..., Result]:
    """Only the very same question finds an answer. Unlike `lru_cache`, it holds on to no model."""
    of_models: WeakKeyDictionary[Model, dict[Any, Result]] = WeakKeyDictionary()

    def remembered(model: Model, *question: Hashable) -> Result:
        known = of_models.get(model, {})
        result = known[question] if question in known else answer(model, *question)
        of_models[model] = dict([*(known | {question: result}).items()][-KEPT:])
        return result

    return remembered


rewrite, score = remembering(rewriting.rewrite), remembering(scoring.score)
