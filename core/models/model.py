"""A model in memory: its description, its tokenizers and its network."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from core.decoding.rules import Rule, never, no_repeat, no_short_line, once_in_a_line
from core.decoding.steps import Stepper
from core.engines import runtime
from core.engines.numpy_engine import NUMPY
from core.errors import Phrase, Refusal
from core.models import folder as files
from core.models.spec import ModelSpec, TransformerSpec
from core.models.weights_file import Named, dequantized, read_stored
from core.networks.build import AnyNetwork, Blueprint
from core.networks.ngram import NGram
from core.networks.stepper import NetworkStepper
from core.networks.window import Windowed
from core.text.seen import SeenText
from core.text.tokenizer import Tokenizer
from core.text.vocabulary import END, WordVocabulary
from core.verdicts.markers import has_verdicts
from core.verdicts.votes import WordVotes

if TYPE_CHECKING:
    from core.text.dictionary.glosser import Glosser


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    spec: ModelSpec
    source: Tokenizer  # reads the input; for a language model, the same as `target`
    target: Tokenizer
    weights: Named
    seen: SeenText | None = None
    votes: WordVotes | None = None
    device: str | None = "CPU"  # NumPy's. Others, such as GPU:0, are TensorFlow's; None is the best
    glosser: "Glosser | None" = None  # a translator's dictionary

    @classmethod
    def load(cls, folder: Path, device: str | None = None) -> Self:
        manifest = files.read_manifest(folder)
        spec = manifest.model
        with files.reading(folder, Phrase("vocabulary")):
            source, target = load_tokenizers(folder, spec)
        with files.reading(folder, files.SEEN):  # without it, nothing is marked as memorized
            seen = SeenText(np.load(path)) if (path := folder / files.SEEN).exists() else None
        with files.reading(folder, files.VOTES):
            has_votes = spec.decoding.word_votes and has_verdicts(target.vocabulary)
            votes = WordVotes(np.load(folder / files.VOTES)) if has_votes else None
        with files.reading(folder, files.DICTIONARY):
            glosser = _load_glosser(folder, source, target) if spec.has_dictionary else None
        with files.reading(folder, manifest.weights_file):
            weights = dequantized(read_stored(folder, manifest))
            model = cls(folder.name, spec, source, target, weights, seen, votes, device, glosser)
            model.ngram or model.network  # noqa: B018  (checks every shape)
        model.stepper  # noqa: B018  (goes to its device now, and not at the first request)
        return model

    @cached_property
    def blueprint(self) -> Blueprint:
        return blueprint_of(self.spec, self.source, self.target)

    @cached_property
    def network(self) -> AnyNetwork:
        """On NumPy, wherever the model answers."""
        return self.blueprint.build(NUMPY, self.weights)

    @cached_property
    def ngram(self) -> NGram | None:
        """The counts of a model that has no network."""
        spec = self.spec.network
        return NGram(self.weights, spec, len(self.vocabulary)) if spec.kind == "n-gram" else None

    @cached_property
    def stepper(self) -> Stepper:
        if self.ngram:
            return self.ngram
        if isinstance(self.spec.network, TransformerSpec) and not self.spec.has_encoder:
            return Windowed(self._on_its_device(), self.spec.network.window)
        return self._on_its_device()

    def _on_its_device(self) -> Stepper:
        if device := None if self.device == "CPU" else self.device or _first_gpu():
            from core.engines.tensorflow_devices import stepper_on

            return stepper_on(device, self.blueprint, self.weights)
        return NetworkStepper(self.network)

    @property
    def vocabulary(self) -> WordVocabulary:
        """The words that the model can write."""
        assert isinstance(self.target.vocabulary, WordVocabulary)
        return self.target.vocabulary

    @cached_property
    def rules(self) -> list[Rule]:
        return self.rules_with(slots=())

    def rules_with(self, slots: Collection[int]) -> list[Rule]:
        """What no answer may do. Markers are never written, but for slots that stand for words."""
        own, markers = self.spec.decoding, set(self.vocabulary.marker_ids.values()) - {END, *slots}
        repeats = [no_repeat(own.no_repeat, len(self.vocabulary.words))] if own.no_repeat else []
        repeats += [once_in_a_line(own.once_from, END)] if own.once_from else []
        return [never(markers), no_short_line(END, own.min_words), *repeats]


def load_tokenizers(folder: Path, spec: ModelSpec) -> tuple[Tokenizer, Tokenizer]:
    target = Tokenizer.load(folder, "target", spec.target)
    if spec.source is None:
        return target, target
    return Tokenizer.load(folder, "target" if spec.copies else "source", spec.source), target


def _load_glosser(folder: Path, source: Tokenizer, target: Tokenizer) -> "Glosser":
    from core.text.dictionary.glosser import Glosser

    return Glosser.load(folder / files.DICTIONARY, source, target)


def blueprint_of(spec: ModelSpec, source: Tokenizer, target: Tokenizer) -> Blueprint:
    if spec.network.kind == "n-gram":
        raise Refusal("An n-gram model has counts, and no network to look inside.")
    return Blueprint(spec.network, len(source.vocabulary), len(target.vocabulary))


def _first_gpu() -> str | None:
    if not runtime.may_have_gpu():
        return None
    from core.engines.tensorflow_devices import devices

    return next((device for device in devices() if device.startswith("GPU")), None)
