"""What the figures that look inside a model are given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from core.models.model import Model
from core.tasks.inside.runs import Answer, Run
from core.tasks.results import Rewriting
from demos.locales import Locale
from demos.views.drawing import wrapped
from demos.views.figure import Figure, Panel
from demos.views.render import render


@dataclass(frozen=True)
class Subject:
    """A model, and what it made of a text."""

    model: Model
    answer: Answer
    text: str
    asked_sentence: int = 0
    options: Mapping[str, object] = field(default_factory=dict)  # those that gave the answer

    @property
    def sentences(self) -> list[int]:
        """The passages that the network read."""
        if not isinstance(self.answer, Rewriting):
            return [0]
        return [place for place, passage in enumerate(self.answer.passages) if passage.tokens]

    @property
    def sentence(self) -> int:
        return min(self.sentences, key=lambda place: abs(place - self.asked_sentence))

    @cached_property
    def run(self) -> Run:
        return Run.of(self.model, self.answer, self.sentence)

    @property
    def python(self) -> str:
        """The lines that get `model` and `result`."""
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return (
            f"import seqlab\n\nmodel = seqlab.load({self.model.name!r})\n"
            f"result = model.{self.model.spec.task}({self.text!r}{options})\n"
        )

    @property
    def which(self) -> str:
        """The keyword that picks the sentence."""
        return f", sentence={self.sentence}" if self.sentence else ""

    def controls(self, _: Locale, layer: int = 0, layers: int = 0) -> str:
        return render(
            "figures/network/controls", _, subject=self, layer=layer, layers=layers
        ).strip()

    def without(self, reason: str, panel: Panel, _: Locale) -> Figure:
        """In place of a figure that this model cannot give."""
        lines = wrapped(reason, min(panel.width, 560), 22)
        return Figure(
            render("figures/without", _, lines=lines, panel=panel),
            _("Choose a neural network to see this view."),
            [("model", "weights"), *((self.model.name, name) for name in self.model.weights)],
            f"{self.python}print(list(model.weights))",
        )
