"""From a translation or a title to each view of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from core.errors import Phrase
from core.models.model import Model
from core.models.spec import EncoderDecoderSpec
from core.tasks.inside.runs import sentences_read
from core.tasks.results import Passage, Rewriting
from demos.locales import Locale
from demos.views import python_code
from demos.views.figure import Figure, Panel
from demos.views.figures.alignment import Alignment
from demos.views.figures.attention_map import attention_map
from demos.views.figures.beam_tree import beam_tree
from demos.views.figures.influence import influence
from demos.views.figures.network import network
from demos.views.figures.ribbons import ribbons
from demos.views.figures.subject import Subject
from demos.views.figures.tokens import tokens
from demos.views.figures.word_map import word_map

if TYPE_CHECKING:
    from demos.tabs.rewriting import RewritingForm

VIEWS = {
    "ribbons": Phrase("Attention"),
    "attention": Phrase("Map"),
    "network": Phrase("Network"),
    "influence": Phrase("Influence"),
    "words": Phrase("Word map"),
    "tree": Phrase("Beam tree"),
    "saw": Phrase("Tokens"),
    "compare": Phrase("Compare"),
}


@dataclass(frozen=True)
class Rewritten:
    model: Model
    form: "RewritingForm"
    options: dict[str, Any]  # that gave the result
    result: Rewriting

    @cached_property
    def sentences(self) -> list[int]:
        return sentences_read(self.result)

    @property
    def sentence(self) -> int:
        return self.form.sentence if self.form.sentence in self.sentences else self.sentences[0]

    @property
    def passage(self) -> Passage:
        return self.result.passages[self.sentence]

    @property
    def layers_and_heads(self) -> tuple[int, int]:
        """How many there are to choose from."""
        heads = self.passage.heads
        return (len(heads[0]), len(heads[0][0])) if heads else (0, 0)

    @property
    def layer_and_head(self) -> tuple[int, int]:
        """Each from 1. A head of 0 is the mean of them all."""
        layers, heads = self.layers_and_heads
        return min(self.form.layer or layers, layers), min(self.form.head, heads)

    def figure(self, panel: Panel, _: Locale) -> Figure:
        form, view, passage = self.form, self.form.view, self.passage
        subject = Subject(self.model, self.result, form.text, self.sentence, self.options)
        if view == "network":
            return network(subject, form.layer, form.head, panel, _)
        if view == "influence":
            return influence(subject, [], panel, _)
        if view == "words":
            return word_map(subject, form.word, panel, _)
        if view == "saw":
            python = f"{self._python()}\nwords = passage.input"
            is_whole = len(self.result.passages) == 1
            typed = self.form.text if is_whole else " ".join(word.text for word in passage.input)
            return tokens(self.model, typed, passage.input, python, panel, _)
        if view == "tree":
            assert passage.explanation is not None
            python = f"{self._python()}\nexplanation = passage.explanation"
            by_consensus = self.model.spec.decoding.consensus and self.form.search != "beam"
            return beam_tree(
                self.model, passage.explanation, self.steer, python, panel, _, "", by_consensus
            )
        if view == "attention" and passage.attention:
            return attention_map(self._alignment(), panel, _)
        return ribbons(self._alignment(), self.result.verdict, panel, _)

    def steer(self, words: Sequence[str]) -> dict[str, object]:
        """`begin` has a line for each sentence. The others are left as they are."""
        lines = self._beginnings()
        lines[self.sentence] = " ".join(words)
        return {"begin": "\n".join(lines).rstrip("\n")}

    def _beginnings(self) -> list[str]:
        return self.form.begin.split("\n") + [""] * self.sentence

    def _alignment(self) -> Alignment:
        weights, python = self.passage.attention or [], "passage.attention"
        if self.passage.heads:  # [tokens, layers, heads, words]
            layer, head = self.layer_and_head
            of_layer = np.array(self.passage.heads)[:, layer - 1]
            weights = (of_layer[:, head - 1] if head else of_layer.mean(axis=1)).tolist()
            chosen = f", {head - 1}]" if head else "].mean(axis=1)"
            python = f"numpy.array(passage.heads)[:, {layer - 1}{chosen}"
        code = "import numpy\n" * bool(self.passage.heads) + self._python()
        code += f"\nattention = {python}" * bool(weights)
        forced = len(self._beginnings()[self.sentence].split())
        return Alignment(self.passage, weights, _state_size(self.model), self.steer, forced, code)

    def _python(self) -> str:
        options = self.options | {"explain": True}
        asking = python_code.asking(self.model.name, self.model.spec.task, self.form.text, options)
        return f"{asking}passage = result.passages[{self.sentence}]"


def _state_size(model: Model) -> int:
    """Of the state that a recurrent encoder hands on. An LSTM's has two parts."""
    network = model.spec.network
    if not isinstance(network, EncoderDecoderSpec):
        return 0
    return network.decoder[0] * (2 if network.cell == "lstm" else 1)
