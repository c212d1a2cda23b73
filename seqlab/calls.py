"""A task as Python calls it: one text or a list of them, and the task's options as keywords."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, ParamSpec, TypeVar, overload

from core.errors import Refusal

Keywords = ParamSpec("Keywords")
Asked = TypeVar("Asked")
Result = TypeVar("Result")


class Call(Generic[Keywords, Result]):
    def __init__(
        self,
        options: Callable[Keywords, Asked],
        answer_all: Callable[[Sequence[str], Asked], Sequence[Result | Refusal]],
    ) -> None:
        self._options = options
        self._answer_all: Callable[[Sequence[str], Any], Sequence[Result | Refusal]] = answer_all
        self.__doc__ = options.__doc__

    @property
    def __signature__(self) -> inspect.Signature:
        """What `help` and a notebook's tooltips show."""
        text = inspect.Parameter("text", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=field.default)
            for name, field in getattr(self._options, "model_fields", {}).items()
        ]
        return inspect.Signature([text, *keywords])

    @overload
    def __call__(self, text: str, *_: Keywords.args, **options: Keywords.kwargs) -> Result: ...

    @overload
    def __call__(
        self, text: list[str] | tuple[str, ...], *_: Keywords.args, **options: Keywords.kwargs
    ) -> list[Result]: ...

    def __call__(self, text: Any, *_: Keywords.args, **options: Keywords.kwargs) -> Any:
        is_many = isinstance(text, Iterable) and not isinstance(text, str | bytes)
        answers = self.each(text if is_many else [text], *_, **options)
        for number, answer in enumerate(answers, 1):
            if isinstance(answer, Refusal):
                raise Refusal(f"Text {number}: {answer}") if is_many else answer
        return answers if is_many else answers[0]

    def each(
        self, texts: Iterable[str], *_: Keywords.args, **options: Keywords.kwargs
    ) -> list[Result | Refusal]:
        """Like a call with a list, but a text that is refused has its `Refusal` in its place."""
        if _ or isinstance(texts, str):
            raise Refusal("Give the text or the list of texts first, and each option by its name.")
        return list(self._answer_all(list(texts), self._options(*_, **options)))
