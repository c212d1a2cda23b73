"""Each task's options, declared once, for Python, the command, the HTTP API and the forms."""

from typing import TYPE_CHECKING, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic.fields import FieldInfo

from core import limits
from core.errors import Phrase, Refusal
from core.models.spec import Task

VerdictName = Literal["negative", "mixed", "positive"]

BEAM = Field(
    default=None,
    ge=1,
    le=10,
    title=Phrase("The beam width"),
    description="The beam width; 1 is greedy.",
)
LENGTH_PENALTY = Field(
    default=None,
    ge=0,
    le=3,
    title=Phrase("The length penalty"),
    description="Above 0, a beam favours longer answers.",
)
BEGIN = Field(
    default="",
    max_length=limits.BEGIN_CHARACTERS,
    title=Phrase("The first words"),
    description="Make the answer begin with these words.",
)
EXPLAIN = Field(
    default=False, description="Add the alternatives and the search tree to the result."
)


class Options(BaseModel):
    """An option that is left at None is the model's own choice. A bad value raises a `Refusal`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    if not TYPE_CHECKING:  # which then sees each subclass's own keywords

        def __init__(self, **values: Any) -> None:
            try:
                super().__init__(**values)
            except ValidationError as error:
                raise refusal_for(type(self), str(error.errors()[0]["loc"][0])) from None

    @field_validator("*", mode="wrap")
    @classmethod
    def _no_number_from_a_flag(cls, value: object, validate: Any) -> object:
        if isinstance(value, bool) and not isinstance(validate(value), bool):
            raise ValueError(value)
        return validate(value)


class SummarizeOptions(Options):
    """Write a short title for an English review."""

    beam: int | None = BEAM
    length_penalty: float | None = LENGTH_PENALTY
    begin: str = BEGIN
    verdict: VerdictName | None = Field(
        default=None,
        title=Phrase("The verdict"),
        description="Overrule the model's verdict: negative, mixed or positive.",
    )
    explain: bool = EXPLAIN


class TranslateOptions(Options):
    """Translate Korean into English."""

    beam: int | None = BEAM
    length_penalty: float | None = LENGTH_PENALTY
    begin: str = BEGIN
    explain: bool = EXPLAIN
    dictionary: bool = Field(
        default=True, description="Show the model each word's glosses, if it has a dictionary."
    )


class NextOptions(Options):
    """List the likeliest next words, with their probabilities."""

    top: int = Field(
        default=3,
        ge=1,
        le=100,
        title=Phrase("The number of candidates"),
        description="How many words to list.",
    )


class GenerateOptions(Options):
    """Write on from the first words of a line. Greedy unless told otherwise."""

    words: int = Field(
        default=10,
        ge=1,
        le=500,
        title=Phrase("The number of words"),
        description="How many words, or Korean morphemes, to add.",
    )
    temperature: float | None = Field(
        default=None,
        ge=0,
        le=100,
        title=Phrase("The temperature"),
        description="Above 0, words are drawn at random.",
    )
    seed: int | None = Field(
        default=None,
        ge=0,
        le=2**64 - 1,  # the most that JSON libraries write
        title=Phrase("The seed"),
        description="The same seed draws the same text.",
    )
    top_k: int | None = Field(
        default=None, ge=0, title=Phrase("Top-k"), description="Draw from the likeliest K words."
    )
    top_p: float | None = Field(
        default=None,
        ge=0,
        le=1,
        title=Phrase("Top-p"),
        description="Draw from the words that add up to P.",
    )
    beam: int | None = BEAM
    begin: str = BEGIN
    explain: bool = EXPLAIN
    # A new option comes last, since callers of the HTTP API may give them by position.
    lines: int | None = Field(
        default=None,
        ge=1,
        le=500,
        title=Phrase("The number of lines"),
        description="Stop sooner, once this many lines have ended.",
    )


class ScoreOptions(Options):
    """Give the probability of each word of a text, and the perplexity of them all."""


class InsideOptions(Options):
    """The numbers that the calls which look inside a model take."""

    sentence: int = Field(default=0, ge=0)
    words: int | None = Field(default=None, ge=0)
    count: int = Field(default=1, ge=1)


class ExtractOptions(Options):
    """Pick the key sentences of a text with TextRank."""

    ratio: float | None = Field(
        default=None,
        ge=0,
        le=1,
        title=Phrase("The ratio"),
        description="The share of sentences to keep; else 0.2.",
    )
    words: int | None = Field(
        default=None,
        ge=1,
        title=Phrase("The number of words"),
        description="About this many words. Wins over the ratio.",
    )
    sentences: int | None = Field(
        default=None,
        ge=1,
        title=Phrase("The number of sentences"),
        description="This many sentences. Wins over both.",
    )
    ranking: Literal["default", "classic"] = Field(
        default="default",
        title=Phrase("The ranking"),
        description="default, or classic: the published TextRank.",
    )
    language: str = Field(
        default="auto",
        max_length=100,
        title=Phrase("The language"),
        description="The text's language; auto finds it.",
    )
    stop_words: str = Field(
        default="",
        max_length=limits.STOP_WORD_CHARACTERS,
        title=Phrase("The stop words"),
        description="More stop words, separated by commas.",
    )
    keywords: int = Field(
        default=10,
        ge=0,
        le=1000,
        title=Phrase("The number of keywords"),
        description="List this many keywords too.",
    )


# Each command and endpoint: its options, and the kind of model that it needs, if any.
CALLS: dict[str, tuple[type[Options], Task | None]] = {
    "summarize": (SummarizeOptions, "summarize"),
    "translate": (TranslateOptions, "translate"),
    "next": (NextOptions, "next"),
    "generate": (GenerateOptions, "next"),
    "score": (ScoreOptions, "next"),
    "extract": (ExtractOptions, None),
}


def kind_of(field: FieldInfo) -> Any:
    """The type of an option that is given: `int` for `int | None`."""
    kinds = get_args(field.annotation)
    return kinds[0] if type(None) in kinds else field.annotation


def bound(field: FieldInfo, name: str) -> Any:
    """The option's `ge`, `le` or `max_length`, if it has one."""
    return next((getattr(rule, name) for rule in field.metadata if hasattr(rule, name)), None)


def refusal_for(options: type[BaseModel], name: str) -> Refusal:
    """Say what the option may be."""
    if name not in options.model_fields:
        names = ", ".join(options.model_fields)
        return Refusal("There is no option '{name}'. Choose from: {names}.", name=name, names=names)
    field = options.model_fields[name]
    kind, title = kind_of(field), field.title or name
    if kind is str and bound(field, "max_length") is None:
        return Refusal("{name} is not one of those that are offered.", name=title)
    if kind is str:
        most = bound(field, "max_length")
        return Refusal("{name} must be text of up to {most:,} characters.", name=title, most=most)
    if kind not in (int, float):
        names = ", ".join(get_args(kind) or ["true", "false"])
        return Refusal("{name} must be one of: {names}.", name=title, names=names)
    values = {
        "name": title,
        "kind": Phrase("a whole number") if kind is int else Phrase("a number"),
        "low": bound(field, "ge"),
        "high": bound(field, "le"),
    }
    if values["high"] is None:
        return Refusal("{name} must be {kind} of {low} or more.", **values)
    return Refusal("{name} must be {kind} from {low} to {high:,}.", **values)
