"""The page's two languages. The English stands where it is used; ko/ gives its Korean."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from core.errors import Phrase, Refusal

Language = Literal["en", "ko"]


@functools.cache
def catalog(name: str) -> dict[str, Any]:
    """All the files of one folder, together."""
    files = sorted((Path(__file__).parent / name).glob("*.toml"))
    return {k: v for file in files for k, v in tomllib.loads(file.read_text("utf-8")).items()}


@dataclass(frozen=True)
class Locale:
    language: Language

    def __call__(self, english: str, /, **values: object) -> str:
        text = str(english if self.language == "en" else catalog("ko").get(english, english))
        return text.format(**{k: self._value(v) for k, v in values.items()}) if values else text

    def message(self, refusal: Refusal) -> str:
        return self(refusal.english, **refusal.values)

    def card(self, name: str) -> dict[str, str]:
        """The Korean for a shipped model's description and card. `like` names one to start from."""
        own: dict[str, str] = catalog("ko-cards").get(name, {}) if self.language == "ko" else {}
        return (self.card(own["like"]) if "like" in own else {}) | own

    def _value(self, value: object) -> object:
        if isinstance(value, Refusal):
            return self.message(value)
        return self(value) if isinstance(value, Phrase) else value
