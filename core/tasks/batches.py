"""Answer many inputs together. One that was refused keeps its place."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, Protocol, TypeVar

from core.errors import Refusal

BATCH_ROWS = 160  # hypotheses; the probabilities of more would not stay in the processor's cache


class HasIds(Protocol):
    @property
    def ids(self) -> list[int]: ...


Input = TypeVar("Input", bound=HasIds)
Result = TypeVar("Result")


def in_batches(
    inputs: Sequence[Input | Refusal],
    answer: Callable[[list[Input]], Sequence[Result]],
    beam: int = 1,
    same_length: bool = False,
) -> list[Result | Refusal]:
    """Inputs of about the same length share a batch, or only those of the very same length."""
    results: list[Any] = list(inputs)
    read = {place: given for place, given in enumerate(inputs) if not isinstance(given, Refusal)}
    by_length, size = sorted(read, key=lambda p: len(read[p].ids)), max(1, BATCH_ROWS // beam)
    for _, group in groupby(by_length, lambda place: same_length and len(read[place].ids)):
        places = list(group)
        for start in range(0, len(places), size):
            batch = places[start : start + size]
            for place, result in zip(batch, answer([read[p] for p in batch]), strict=True):
                results[place] = result
    return results


def only(results: Sequence[Result | Refusal]) -> Result:
    [result] = results
    if isinstance(result, Refusal):
        raise result
    return result
