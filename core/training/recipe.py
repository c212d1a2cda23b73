"""A recipe is a TOML file that says how to make a model: its description, data and training."""

import tomllib
from itertools import takewhile
from pathlib import Path
from typing import Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from core.errors import Refusal
from core.files.reading import read_text
from core.models.folder import Manifest
from core.models.spec import (
    Cell,
    EncoderDecoderSpec,
    LanguageModelSpec,
    ModelSpec,
    Rate,
    Section,
    TransformerSpec,
)

RECIPES = Path(__file__).parent / "recipes"
SMALLEST_VOCABULARY = 20
MixColumn = Literal["origin", "verdict", "specific", "held_out", "amount"]


class DataSpec(Section):
    # When --data is a folder, these files are read from it.
    train: tuple[str, ...]
    valid: str
    test: str
    source_columns: tuple[str, ...] = ()  # the first of these that the table has
    target_columns: tuple[str, ...]
    origins: tuple[str, ...] = ()  # keep only these values of a table's `source` column
    style: tuple[str, ...] = ()  # write like these sources; the rest only teach the language
    first_rows: PositiveInt | None = None  # keep only the start of the training data
    all_rows: bool = False  # train on the held-out, repeated and unseemly rows too
    stars_columns: tuple[str, ...] = ()  # with these, each target opens with a hidden verdict
    hold_out: dict[str, PositiveInt] = {}  # training rows of each source moved to validation
    skip_long: bool = False  # drop a source that is too long, in place of reading its start
    variants: PositiveInt = 1  # differently augmented copies, which the epochs take in turn
    subword_dropout: Rate = 0
    rare_word_dropout: NonNegativeFloat = 0
    vary_politeness: bool = False
    lexicon: str | None = None  # the table that a network with glosses gets its dictionary from
    gloss_dropout: Rate = 0  # the share of pairs that it reads without glosses
    # Kept out of its vocabulary, so it never guesses one: it can only copy them from a gloss.
    copied_only: tuple[str, ...] = ()
    # These sources lose each row that names a group or has a hostile word. With any named, the
    # others lose each row that does both.
    abusive: tuple[str, ...] = ()
    tactful: bool = False  # a language model learns nothing hostile: see `core.training.tact`
    vocabulary_of: str | None = None  # a model whose target words to take, by name or folder


class Stage(Section):
    epochs: PositiveInt
    # column -> value -> how often such a row comes in an epoch; a row's rates multiply
    mix: dict[MixColumn, dict[str, NonNegativeFloat]] = {}
    lessons: NonNegativeFloat = 1  # the same for the lines that a teacher wrote, if there is one
    rare_words: float = Field(1, gt=0, le=1)  # the share of them that a batch of lessons scores


class TrainingSpec(Section):
    stages: tuple[Stage, ...] = Field(min_length=1)
    optimizer: Literal["adam", "adamw", "muon", "rmsprop"]
    learning_rate: PositiveFloat = 0.001
    decay: bool = False  # warm up, then fall linearly to zero
    weight_decay: NonNegativeFloat = 0
    clip_norm: PositiveFloat | None = None
    label_smoothing: Rate = 0
    verdict_weight: PositiveFloat = 1  # how many words the verdict counts for
    word_vectors: bool = False  # start the target embeddings from co-occurrence counts
    # A model that lends each weight of the same name and shape. Its embeddings are never changed.
    start_from: str | None = None
    kept: Rate = 0  # the share of those weights that is mixed back in (Wortsman et al. 2022)
    batch_size: PositiveInt
    patience: PositiveInt | None = None  # stop early and keep the best epoch
    seed: int = Field(0, ge=0, lt=2**31)


class TeacherSpec(Section):
    lines: PositiveInt  # how many it writes
    background: Rate = 0  # the share of them in the manner of the rows outside `data.style`
    counts: Rate = 0  # the largest share that n-gram counts get in its probabilities


class PretrainedSpec(TeacherSpec):
    kind: Literal["pretrained"]
    name: str  # a GPT-2 model on huggingface.co, or its folder
    training: TrainingSpec  # on the student's data


class EnsembleSpec(TeacherSpec):
    kind: Literal["ensemble"]
    network: LanguageModelSpec
    cells: tuple[Cell, ...] = Field(min_length=1)  # one member for each, with a seed of its own
    training: TrainingSpec


class ModelsSpec(TeacherSpec):
    kind: Literal["models"]
    folders: tuple[str, ...] = Field(min_length=1)  # trained, and with the student's vocabulary
    stock_phrases: Rate = 0  # above 0, thin each phrase that more than this share of lines have


class CardSpec(Section):
    credit: str = ""
    licence: str = ""
    method: str = ""
    failures: str = ""


class Recipe(ModelSpec):
    data: DataSpec
    training: TrainingSpec
    teacher: PretrainedSpec | EnsembleSpec | ModelsSpec | None = Field(None, discriminator="kind")
    card: CardSpec = CardSpec()

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        network, has_encoder = self.network, self.has_encoder
        if not has_encoder == (self.source is not None) == (self.task != "next"):
            raise ValueError("task 'next' takes a language model; the others, a [source] too")
        if has_encoder and not self.data.source_columns:
            raise ValueError("data.source_columns must name the column of the inputs")
        if has_encoder and self.target.lines_in_a_row > 1:
            raise ValueError("only a language model can have lines_in_a_row")
        if self.teacher and has_encoder:
            raise ValueError("only a language model can have a teacher")
        if network.kind == "n-gram" and self.target.lines_in_a_row > 1:
            raise ValueError("an n-gram model counts each line alone, so lines_in_a_row must be 1")
        if has_encoder and (self.data.tactful or self.data.vocabulary_of):
            raise ValueError("only a language model can be tactful, or take another's vocabulary")
        if self.training.kept and not self.training.start_from:
            raise ValueError("training.kept needs a model to start_from")
        for side in filter(None, (self.source, self.target)):
            if side.vocabulary and side.vocabulary < side.endings + SMALLEST_VOCABULARY:
                raise ValueError(f"a vocabulary needs {SMALLEST_VOCABULARY} ids beyond its endings")
        if self.target.subwords:
            raise ValueError("the target is written in whole words, so it cannot have subwords")
        if isinstance(network, EncoderDecoderSpec):
            if network.encoder[-1] * (1 + network.bidirectional) != network.decoder[0]:
                raise ValueError("the first decoder layer must be as wide as the encoder's output")
            if network.pointer and network.attention == "none":
                raise ValueError("a pointer needs attention")
        if isinstance(network, TransformerSpec):
            if network.embedding % network.heads or network.embedding % 2:
                raise ValueError("the embedding must be even, and divide among the heads")
            if network.pointer and not has_encoder:
                raise ValueError("a pointer needs an encoder")
        if self.has_dictionary and not (self.source and self.source.subwords):
            raise ValueError("glosses stand among subwords, so the source needs those")
        return self

    @property
    def first_training(self) -> TrainingSpec:
        """The teacher's, if it has to learn too."""
        if isinstance(self.teacher, PretrainedSpec | EnsembleSpec):
            return self.teacher.training
        return self.training

    @property
    def epochs(self) -> int:
        return sum(stage.epochs for stage in self.training.stages)

    @property
    def held_out_epochs(self) -> int:
        """With `all_rows`, the validation rows are unseen only while the mix leaves them out."""
        if not self.data.all_rows:
            return self.epochs
        unseen = takewhile(lambda s: s.mix.get("held_out") == {"yes": 0}, self.training.stages)
        return sum(stage.epochs for stage in unseen)

    def adjusted(
        self,
        epochs: int | None,
        seed: int | None,
        all_rows: bool,
        source_column: str | None,
        target_column: str | None,
    ) -> "Recipe":
        """With the command's options in place of the file's."""
        if source_column and self.source is None:
            raise Refusal("A language model reads one column. Name it with --target-column.")
        tables = self.model_dump()
        tables["data"]["all_rows"] |= all_rows
        for key, column in {"source": source_column, "target": target_column}.items():
            tables["data"] |= {f"{key}_columns": [column]} if column else {}
        if seed is not None:
            tables["training"]["seed"] = seed
        for stage in tables["training"]["stages"]:
            stage["epochs"] = stage["epochs"] if epochs is None else epochs
        return _checked(tables, "The training request")

    def for_other_data(self) -> "Recipe":
        """What a shipped card says of its data and its failures would be untrue of this model."""
        shipped = {text for name in _shipped() for _, text in load_recipe(name).card}
        own = {key: text for key, text in self.card if text not in shipped}
        return self.model_copy(update={"card": CardSpec(**own)})


def load_recipe(name_or_file: str) -> Recipe:
    shipped = _shipped()
    path = shipped.get(name_or_file, Path(name_or_file))
    if not path.is_file():
        raise Refusal(
            f"There is no recipe '{name_or_file}'. "
            f"Give a TOML file or one of: {', '.join(shipped)}."
        )
    return _checked(_read_toml(path), path.name)


def _checked(tables: dict[str, object], name: str) -> Recipe:
    try:
        return Recipe.model_validate(tables)
    except ValidationError as error:
        mistakes = (
            f"{'.'.join(map(str, e['loc'])) or 'recipe'}: {e['msg']}" for e in error.errors()
        )
        raise Refusal(f"{name} has a mistake. {'; '.join(mistakes)}.") from error


def recipe_of(manifest: Manifest) -> Recipe:
    return Recipe.model_validate(manifest.model.model_dump() | manifest.recipe)


def _shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}


def _read_toml(path: Path) -> dict[str, object]:
    """`extends = "name"` starts from a shipped recipe and replaces single keys of its tables."""
    try:
        tables = tomllib.loads(
            path.read_text("utf-8") if path.parent == RECIPES else read_text(path)
        )
    except ValueError as error:
        raise Refusal(f"{path.name} is not valid TOML: {error}.") from error
    if "extends" not in tables:
        return tables
    if (base := str(tables.pop("extends"))) not in _shipped():
        raise Refusal(f"{path.name} can only extend one of: {', '.join(_shipped())}.")
    merged = load_recipe(base).model_dump()
    for key, value in tables.items():
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        # Another kind of network or teacher has other keys, so its table starts afresh.
        adds = both_tables and value.get("kind") in (None, merged[key].get("kind"))
        merged[key] = merged[key] | value if adds else value
    return merged
