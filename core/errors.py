"""The one error that is meant for people."""

from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Phrase(str):
    """Our own English words, which the page translates. Other values in a message stay as is."""


class Refusal(Exception):
    """A request that cannot be met. The page, the API and the command show the message.

    The English and its values are kept apart, so that the page can say it in Korean.
    """

    def __init__(self, english: str, /, **values: object) -> None:
        super().__init__(english)
        self.english, self.values = english, values

    def __str__(self) -> str:
        return self.english.format(**self.values) if self.values else self.english


def attempt(task: Callable[..., Result], *arguments: Any, **options: Any) -> Result | Refusal:
    """For work in which one row, or one side of a comparison, may fail while the rest go on."""
    try:
        return task(*arguments, **options)
    except Refusal as refusal:
        return refusal
