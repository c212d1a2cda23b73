"""What the neural tasks answer. `dataclasses.asdict` of a result is its JSON."""

from dataclasses import dataclass
from typing import Any, Literal

from core.decoding.steps import Floats
from core.text.tokenizer import Word
from core.verdicts.decide import Verdict

LINE_END = "⏎"  # how the end of a line is spelt among words
Heads = list[list[list[float]]]  # a Transformer's attention for one prediction: [block][head][word]


@dataclass(frozen=True)
class Token:
    token: str
    probability: float  # the model's own, never renormalized


@dataclass(frozen=True)
class Branch:
    """One word that a search tried, and those that it tried after it."""

    token: str
    probability: float
    log_probability: float  # of all the words so far
    score: float | None  # of a finished answer, after the length penalty
    fate: Literal["chosen", "finished", "dropped"]  # of the best answer that passes through it
    branches: list["Branch"]


@dataclass(frozen=True)
class Explanation:
    path: list[Token]  # the answer, with its line ends
    alternatives: list[list[Token]]  # the likeliest words at each place of the path
    tree: list[Branch]


@dataclass(frozen=True)
class NextWords:
    output: str  # the likeliest word
    model: str
    input: list[Word]
    candidates: list[Token]
    end_probability: float  # that the line ends here
    unsure: bool
    heads: Heads | None = None  # on `<start>` and each word in its window


@dataclass(frozen=True)
class Generation:
    output: str  # the prompt and what follows it
    model: str
    input: list[Word]
    tokens: list[Token]
    line_starts: list[int]  # the tokens that begin a new line
    seed: int | None  # draws the same text again; None when nothing was drawn
    memorized: list[bool] | None  # for each token; None when the model has no record
    explanation: Explanation | None
    unsure: bool = False  # it knows no word of the prompt
    heads: list[Heads] | None = None  # for each token, on all before it in the window


@dataclass(frozen=True)
class Scoring:
    output: str  # the perplexity, rounded
    model: str
    input: list[Word]
    tokens: list[Token]  # each word, with its probability given those before it in its line
    perplexity: float


@dataclass(frozen=True)
class Passage:
    """One run of an encoder-decoder: a review, or one sentence of a translation."""

    output: str
    input: list[Word]
    tokens: list[Token]
    # For each token, a weight for each input word with ids.
    attention: list[list[float]] | None = None
    memorized: list[bool] | None = None
    unsure: bool = False
    explanation: Explanation | None = None
    heads: list[Heads] | None = None  # for each token, on each input word with ids


@dataclass(frozen=True)
class Rewriting:
    output: str
    model: str
    passages: list[Passage]
    verdict: Verdict | None = None  # what the summarizer decides before it writes

    @property
    def input(self) -> list[Word]:
        return [word for passage in self.passages for word in passage.input]

    @property
    def unsure(self) -> bool:
        return any(passage.unsure for passage in self.passages)


def listed(attention: Floats) -> Any:
    """As JSON holds it."""
    return attention.astype(float).round(4).tolist()


def notes_on(result: object) -> list[str]:
    """What a reader should know of how the input was read, and of how sure the model is."""
    words: list[Word] = getattr(result, "input", [])
    unknown = list(dict.fromkeys(word.text for word in words if word.status == "unknown"))
    unread = sum(word.status == "unread" for word in words)
    kept = sum(not passage.tokens for passage in getattr(result, "passages", []))
    notes = {
        f"Sentences carried over untranslated: {kept}.": kept,
        f"Unknown to the model: {', '.join(unknown[:20])}": unknown,
        f"The model did not read {unread:,} of {len(words):,} words.": unread,
        "The model is unsure: its words have low probabilities.": getattr(result, "unsure", False),
    }
    return [note for note, applies in notes.items() if applies]
