"""A model in memory: its description, its tokenizers and its compiled network."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from safetensors.numpy import load_file

from core.engines import runtime
from core.errors import Phrase
from core.models import folder as files
from core.models.spec import ModelSpec
from core.text.seen import SeenText
from core.text.tact import GROUP, HOSTILE
from core.text.tokenizer import Tokenizer
from core.text.vocabulary import END, WordVocabulary
from core.text.votes import WordVotes

if TYPE_CHECKING:
    from core.networks.stepper import Stepper


@dataclass(frozen=True)
class Model:
    name: str
    spec: ModelSpec
    source: Tokenizer  # reads the input; for a language model, the same as `target`
    target: Tokenizer
    stepper: "Stepper"
    seen: SeenText | None = None
    votes: WordVotes | None = None

    @classmethod
    def load(cls, folder: Path, device: str | None = None, is_lasting: bool = True) -> Self:
        """The weights go to `device`, or else to the best one that there is.

        A lasting model answers faster, but some of its memory is held until the process ends.
        """
        spec = files.read_manifest(folder).model
        with files.reading(folder, Phrase("vocabulary")):
            source, target = load_tokenizers(folder, spec)
        with files.reading(folder, files.SEEN):
            seen = _load_seen(folder / files.SEEN)
        has_votes = spec.decoding.word_votes > 0 and target.has_verdicts
        with files.reading(folder, files.VOTES):
            votes = WordVotes(np.load(folder / files.VOTES)) if has_votes else None
        with files.reading(folder, files.WEIGHTS):
            stored = load_file(folder / files.WEIGHTS)
        from core.networks.build import build_network, named_weights  # loads TensorFlow
        from core.networks.stepper import Stepper

        with runtime.on(device or runtime.devices()[0]):
            network = build_network(spec, len(source.vocabulary), len(target.vocabulary))
            with files.reading(folder, files.WEIGHTS):
                for name, weight in named_weights(network).items():
                    weight.assign(stored[name].astype("float32"))
            network.scorer.fix(network.embedding)
        return cls(folder.name, spec, source, target, Stepper(network, is_lasting), seen, votes)

    @property
    def vocabulary(self) -> WordVocabulary:
        """The words that the model can write."""
        assert isinstance(self.target.vocabulary, WordVocabulary)
        return self.target.vocabulary

    @cached_property
    def unspeakable(self) -> list[int]:
        """The ids of markers, which are never offered as words."""
        return [marker for marker in self.vocabulary.marker_ids.values() if marker != END]

    @cached_property
    def groups_and_hostile(self) -> tuple[frozenset[int], list[int]]:
        """The ids that a tactful model keeps apart."""
        words = self.vocabulary.word_ids if self.spec.decoding.tact else {}
        groups = frozenset(token for word, token in words.items() if GROUP.fullmatch(word))
        return groups, [token for word, token in words.items() if HOSTILE.fullmatch(word)]


def load_tokenizers(folder: Path, spec: ModelSpec) -> tuple[Tokenizer, Tokenizer]:
    target = Tokenizer.load(folder, "target", spec.target)
    if spec.source is None:
        return target, target
    return Tokenizer.load(folder, "target" if spec.copies else "source", spec.source), target


def _load_seen(path: Path) -> SeenText | None:
    """Without the file, nothing is marked. It is stored as an array, so a cut shows."""
    return SeenText(np.load(path)) if path.exists() else None
