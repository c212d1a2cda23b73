"""A lesson file: steps that each open the page somewhere, ask a question, and answer it."""

import tomllib
from itertools import accumulate
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from core.errors import Refusal
from demos.locales import Language

LESSONS = Path(__file__).parent / "lessons"
NOT_THE_TABS = ("lang", "lesson", "at")  # a copied link may have these too


class Table(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, defer_build=True
    )


class Wording(Table):
    """One text in the page's two languages. Either stands in where the other is missing."""

    en: str = ""
    ko: str = ""

    @model_validator(mode="before")
    @classmethod
    def _plain_text_serves_both(cls, given: object) -> object:
        return given if isinstance(given, dict) else {"en": given}

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.en or self.ko):
            raise ValueError("it is empty")
        return self

    def said_in(self, language: Language) -> str:
        return (self.ko or self.en) if language == "ko" else (self.en or self.ko)


class Step(Table):
    title: Wording
    minutes: int = Field(default=5, ge=1)
    page: dict[str, str]  # the parameters of a link
    ask: Wording
    reveal: Wording
    task: Wording | None = None
    notes: Wording | None = None
    claims: list[dict[str, Any]] = []  # what the page must show; tests/test_lessons.py checks them

    @field_validator("page", mode="before")
    @classmethod
    def _from_a_link_or_a_table(cls, page: object) -> object:
        if isinstance(page, str):
            link = urlsplit(page)
            pairs = parse_qsl(f"{link.query}&{link.fragment}", keep_blank_values=True)
            return {name: value for name, value in pairs if name not in NOT_THE_TABS}
        if isinstance(page, dict):
            return {name: as_in_a_link(value) for name, value in page.items()}
        return page


class Lesson(Table):
    title: Wording
    about: Wording | None = None
    steps: list[Step] = Field(alias="step", min_length=1)

    @property
    def minutes(self) -> int:
        return sum(step.minutes for step in self.steps)

    @property
    def starts(self) -> list[int]:
        """The minute at which each step begins."""
        return list(accumulate((step.minutes for step in self.steps[:-1]), initial=0))


def as_in_a_link(value: object) -> object:
    if isinstance(value, bool):
        return str(int(value))
    return str(value) if isinstance(value, int | float) else value


def read_lesson(path: Path) -> Lesson:
    try:
        written = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise Refusal(
            "{place} cannot be read as TOML in UTF-8: {reason}", place=path.name, reason=str(error)
        ) from error
    if isinstance(steps := written.get("step"), list):  # one by one, so that a mistake has a place
        written["step"] = [
            _checked(Step, step, place_of(path, number)) for number, step in enumerate(steps, 1)
        ]
    return _checked(Lesson, written, path.name)


def place_of(path: Path, number: int) -> str:
    return f"{path.name}, step {number}"


Kind = TypeVar("Kind", bound=Table)


def _checked(kind: type[Kind], written: object, place: str) -> Kind:
    try:
        return kind.model_validate(written)
    except ValidationError as error:
        # A misspelt key is both unknown and missing. The first says more.
        mistake = min(error.errors(), key=lambda mistake: mistake["type"] != "extra_forbidden")
    key = ".".join(map(str, mistake["loc"]))
    if mistake["type"] == "extra_forbidden":
        raise Refusal("{place}: '{key}' is not a key of a lesson file.", place=place, key=key)
    if mistake["type"] == "missing":
        raise Refusal("{place}: '{key}' is missing.", place=place, key=key)
    reason = mistake["msg"].removeprefix("Value error, ")
    raise Refusal("{place}: '{key}' is wrong: {reason}.", place=place, key=key, reason=reason)
