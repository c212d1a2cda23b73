"""What serving needs to know about a model: its text pipelines, network and decoding defaults."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt

Task = Literal["summarize", "translate", "next"]
PipelineName = Literal[
    "review", "title", "english-sentence", "english-line", "headline",
    "korean-sentence", "korean-morphemes", "korean-typed", "english-with-endings",
    "classic-review", "classic-words", "classic-korean", "classic-english",
]  # fmt: skip
Cell = Literal["lstm", "gru", "rnn"]
Rate = Annotated[float, Field(ge=0, lt=1)]
Layers = Annotated[tuple[PositiveInt, ...], Field(min_length=1)]  # units in each layer


class Section(BaseModel):
    """One table of a recipe or of model.json. A misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class TextSpec(Section):
    pipeline: PipelineName
    max_words: PositiveInt
    vocabulary: PositiveInt | None = None  # most ids, markers included; None keeps every word
    min_count: PositiveInt = 1
    subwords: bool = False
    endings: NonNegativeInt = 0  # stand-ins that tell the network how an unknown word ends
    stand_ins: Literal["ending", "word-class"] = "ending"
    drop_unknown: bool = False
    drop_stop_words: bool = False
    lines_in_a_row: PositiveInt = 1  # above 1, a language model learns which line follows which


class NGramSpec(Section):
    """Counts in place of a network."""

    kind: Literal["n-gram"]
    order: int = Field(default=3, ge=1, le=6)  # the most words in a row that it counts
    discount: float = Field(default=0.75, gt=0, lt=1)  # taken off each count, for the unseen words
    min_count: PositiveInt = 1  # a rarer n-gram of two or more words is forgotten, to save room


class NetworkSpec(Section):
    embedding: PositiveInt
    hidden: PositiveInt | None = None  # a dense layer before the softmax
    activation: Literal["tanh", "relu", "swish", "gelu", "sigmoid"] | None = None
    tied: bool = False  # the softmax reuses the embedding matrix
    dropout: Rate = 0
    output_dropout: Rate = 0


class RecurrentSpec(NetworkSpec):
    cell: Cell
    recurrent_dropout: Rate = 0


class LanguageModelSpec(RecurrentSpec):
    kind: Literal["language-model"]
    layers: Layers


class EncoderDecoderSpec(RecurrentSpec):
    kind: Literal["encoder-decoder"]
    encoder: Layers
    decoder: Layers
    bidirectional: bool = False
    attention: Literal["none", "additive", "dot"] = "none"
    pointer: bool = False  # may copy from the source; both sides then share one vocabulary
    glosses: bool = False  # the source is Korean pieces, with a dictionary's English among them


class TransformerSpec(NetworkSpec):
    """Its blocks are as wide as its embedding."""

    kind: Literal["transformer"]
    blocks: PositiveInt  # in the decoder
    encoder_blocks: NonNegativeInt = 0  # a language model has none
    heads: PositiveInt
    feed_forward: PositiveInt
    embedding_scale: PositiveFloat = 1  # makes the words about as loud as their positions
    window: int = Field(default=32, ge=2)  # the most tokens that a language model looks back over
    pointer: bool = False  # these two are as in an encoder-decoder
    glosses: bool = False


class DecodingSpec(Section):
    beam: PositiveInt = 1
    length_penalty: float = 1.0
    consensus: bool = False  # return the beam's most typical answer, not its likeliest
    word_votes: Rate = 0  # their share in a verdict; the network has the rest
    # Together these weigh the verdicts: see `core.verdicts.decide`.
    sure_of_praise: Rate = 0.5  # positive and negative tie when positive has this share of the two
    sure_of_mixed: Rate = 0.5  # the same for mixed and negative
    verdict_temperature: float = Field(default=1, gt=0)  # above 1, it is less sure of them all
    unsure_below: Rate | None = None  # None leaves it to the task
    min_words: PositiveInt = 1
    tact: bool = Field(default=False, exclude=True)  # does nothing, but older folders have it
    no_repeat: NonNegativeInt = 0  # no run of this many tokens comes twice; 0 allows any loop
    once_from: PositiveInt | None = None  # a word with this id or a higher comes once in a line


class ModelSpec(Section):
    task: Task
    description: str
    source: TextSpec | None = None  # a language model has a target only
    target: TextSpec
    network: LanguageModelSpec | EncoderDecoderSpec | TransformerSpec | NGramSpec = Field(
        discriminator="kind"
    )
    decoding: DecodingSpec = DecodingSpec()

    @property
    def sides(self) -> list[str]:
        return ["source", "target"] if self.source else ["target"]

    @property
    def unsure_below(self) -> float:
        """Of the likeliest next word's probability, or of the geometric mean of an answer's.

        On validation text, the usual values mark a tenth of titles and a quarter of translations.
        """
        usual = {"summarize": 0.25, "translate": 0.45, "next": 0.05}[self.task]
        return usual if self.decoding.unsure_below is None else self.decoding.unsure_below

    @property
    def copies(self) -> bool:
        """Whether it can write the very words that it reads."""
        network = self.network
        has_pointer = isinstance(network, EncoderDecoderSpec | TransformerSpec) and network.pointer
        return has_pointer and not self.has_dictionary

    @property
    def has_dictionary(self) -> bool:
        network = self.network
        return isinstance(network, EncoderDecoderSpec | TransformerSpec) and network.glosses

    @property
    def has_encoder(self) -> bool:
        if isinstance(self.network, TransformerSpec):
            return self.network.encoder_blocks > 0
        return isinstance(self.network, EncoderDecoderSpec)
