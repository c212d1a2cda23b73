"""Which large model stands beside which task, what it is asked, and what it answers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from core import limits
from core.tasks.results import Token

Task = Literal["next", "summarize", "extract"]


@dataclass(frozen=True)
class Published:
    label: str
    address: str  # on huggingface.co

    @property
    def name(self) -> str:
        return self.address.partition("/")[2]

    def source(self, folder: Path | None) -> str | Path:
        """With a folder, nothing is downloaded."""
        return folder / self.name if folder else self.address


MODELS: dict[Task, Published] = {
    "next": Published("GPT-2", "openai-community/gpt2"),
    "summarize": Published("flan-t5", "google/flan-t5-small"),
    "extract": Published("BART", "facebook/bart-large-cnn"),
}


class Question(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    task: Task
    text: str = Field(min_length=1, max_length=limits.PRETRAINED_CHARACTERS)
    top: int = Field(default=3, ge=1, le=10)


@dataclass(frozen=True)
class Output:
    text: str
    candidates: list[Token]  # of the next piece
    characters_read: int


@dataclass(frozen=True)
class Answer:
    output: Output
    parameters: int
    seconds: float  # without the wait for its turn, or for the model to load
