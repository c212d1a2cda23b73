"""The Next word tab's controls, and the families of models that it offers."""

from dataclasses import dataclass
from typing import Any, Literal

from core import limits
from core.errors import Phrase
from core.models.library import DEFAULTS
from core.tasks.options import GenerateOptions, NextOptions
from demos.tabs.request import Form, control, look


@dataclass(frozen=True)
class Family:
    name: str  # its models are called <name>-<kind>
    title: Phrase
    examples: tuple[str, ...]


FAMILIES = {
    "English": Family(
        "headlines",
        Phrase("Headlines"),
        ("how to make a cup of", "how to", "the secret to", "happy new"),
    ),
    "Korean": Family(
        "lyrics", Phrase("Korean verse"), ("푸른 하늘에 흰", "나는 너를", "나", "나 추억")
    ),
}
KINDS = {
    "ngram": Phrase("Counts"),
    "rnn": "RNN",
    "lstm": "LSTM",
    "gru": "GRU",
    "transformer": "Transformer",
    "classic": Phrase("Textbook"),
}
USUAL_KIND = "lstm"


class NextWordForm(Form):
    text: str = FAMILIES["English"].examples[0]
    model: str = DEFAULTS["next"]
    top: int = control(NextOptions, "top", 5, le=10)
    words: int = control(GenerateOptions, "words", 12, le=limits.EXPLAINED_WORDS)
    lines: int = control(GenerateOptions, "lines", 1)  # of headlines; a verse runs on
    strategy: Literal["greedy", "temperature", "top_k", "top_p", "beam"] = "greedy"
    temperature: float = control(GenerateOptions, "temperature", 1, le=2)
    top_k: int = control(GenerateOptions, "top_k", 10, ge=1, le=100)
    top_p: float = control(GenerateOptions, "top_p", 0.9)
    beam: int = control(GenerateOptions, "beam", 4, ge=2)
    seed: int = control(GenerateOptions, "seed", 1, le=10**15)  # JavaScript rounds larger ones
    begin: str = control(GenerateOptions, "begin", "")
    picked: str = look("")  # the word that was tapped
    word: str = ""  # that the word map finds
    layer: int = look(0, ge=0)
    head: int = look(0, ge=0)

    def settings(self) -> dict[str, Any]:
        """Those of the chosen strategy alone, by the names that `generate` gives them."""
        drawing = {"temperature", "seed", self.strategy}
        wanted = {"greedy": set(), "beam": {"beam"}}.get(self.strategy, drawing)
        return self.model_dump(include={"begin", *wanted})

    def hidden(self) -> set[str]:
        return {"seed"} - self.settings().keys()
