"""What the neural tasks answer. `dataclasses.asdict` of a result is its JSON."""

from dataclasses import dataclass

from core.text.tokenizer import Word


@dataclass(frozen=True)
class Token:
    token: str
    probability: float  # the model's own, never renormalized


@dataclass(frozen=True)
class NextWords:
    output: str  # the likeliest word
    model: str
    input: list[Word]
    candidates: list[Token]
    end_probability: float  # that the line ends here


@dataclass(frozen=True)
class Generation:
    output: str  # the prompt and what follows it
    model: str
    input: list[Word]
    tokens: list[Token]
    line_starts: list[int]  # the tokens that begin a new line
    seed: int | None  # draws the same text again; None when nothing was drawn


@dataclass(frozen=True)
class Passage:
    """One run of an encoder-decoder: a review, or one sentence of a translation."""

    output: str
    input: list[Word]
    tokens: list[Token]
    attention: list[list[float]] | None  # for each token, a weight for each input word with ids


@dataclass(frozen=True)
class Rewriting:
    output: str
    model: str
    passages: list[Passage]
    verdict: Token | None = None  # what the summarizer decides before it writes

    @property
    def input(self) -> list[Word]:
        return [word for passage in self.passages for word in passage.input]


def notes_on(words: list[Word]) -> list[str]:
    """What a reader should know of how the input was read."""
    unknown = list(dict.fromkeys(word.text for word in words if word.status == "unknown"))
    unread = sum(word.status == "unread" for word in words)
    notes = [f"Unknown to the model: {', '.join(unknown[:20])}"] if unknown else []
    return notes + [f"The model did not read {unread:,} of {len(words):,} words."] * bool(unread)
