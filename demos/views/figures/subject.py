"""What the figures that look inside a model are given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from core.models.model import Model
from core.tasks.inside.runs import Answer, Run
from demos.locales import Locale
from demos.views import python_code
from demos.views.drawing import wrapped
from demos.views.figure import Figure, Panel
from demos.views.render import render


@dataclass(frozen=True)
class Subject:
    """A model, and what it made of a text."""

    model: Model
    answer: Answer
    text: str
    sentence: int = 0
    options: Mapping[str, object] = field(default_factory=dict)  # those that gave the answer

    @cached_property
    def run(self) -> Run:
        return Run.of(self.model, self.answer, self.sentence)

    @property
    def python(self) -> str:
        """The lines that get `model` and `result`."""
        return python_code.asking(self.model.name, self.model.spec.task, self.text, self.options)

    @property
    def which(self) -> str:
        """The keyword that picks the sentence."""
        return f", sentence={self.sentence}" if self.sentence else ""

    def without(self, reason: str, panel: Panel, _: Locale) -> Figure:
        """In place of a figure that this model cannot give."""
        lines = wrapped(reason, min(panel.width, 560), 22)
        return Figure(
            render("figures/without", _, lines=lines, panel=panel),
            _("Choose a neural network to see this view."),
            [("model", "weights"), *((self.model.name, name) for name in self.model.weights)],
            f"{self.python}print(list(model.weights))",
        )
