"""One sentence and its answer, as the ribbons and the map show them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from core.tasks.results import LINE_END, Passage, Token
from core.text.cleaning import is_word
from core.text.tokenizer import Word
from demos.locales import Locale
from demos.views.drawing import shortened
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.marks import whole_percent
from demos.views.render import render

# From the words that an answer is to begin with, to the fields of the form that make it so.
Steer = Callable[[Sequence[str]], dict[str, object]]
WORTH_NAMING = 0.15  # of the attention
QUOTED = 220  # px of a caption, at most, for one word


@dataclass(frozen=True)
class Alignment:
    passage: Passage  # with its explanation
    weights: list[list[float]]  # [tokens, words read]; empty without attention
    state_size: int  # without attention, all that the decoder gets of the input
    steer: Steer
    forced: int  # how many of the first words the visitor chose
    python: str  # leaves `passage`, and `attention` if there is any

    @property
    def read(self) -> list[Word]:
        return [word for word in self.passage.input if word.ids]

    @property
    def path(self) -> list[Token]:
        """The answer's tokens, and its end."""
        assert self.passage.explanation is not None
        return self.passage.explanation.path

    def weights_at(self, step: int) -> list[float]:
        """There are none for the end of the answer."""
        return self.weights[step] if step < len(self.weights) else [0.0] * len(self.read)

    def step_in(self, panel: Panel) -> int:
        """Unless one is asked for, a word with sharp attention and, if possible, real rivals."""
        interest = {
            step: max(self.weights_at(step)) - 0.2 * token.probability
            for step, token in enumerate(self.path)
            if is_word(token.token)
        }
        return panel.step_among(len(self.path), max(interest, key=interest.__getitem__, default=0))

    def figure(self, drawing: str, step: int, height: float, _: Locale) -> Figure:
        """With all that does not depend on how the attention is drawn."""
        assert self.passage.explanation is not None
        before = [token.token for token in self.path[:step]]
        others = [
            (other, self.steer([*before, other.token]) | {"step": step})
            for other in self.passage.explanation.alternatives[step]
            if other.token != self.path[step].token
        ]
        controls = render("figures/alternatives", _, others=others[:4], percent=whole_percent)
        caption = self._caption(step, _)
        return Figure(
            drawing,
            caption,
            self._rows(),
            self._python(),
            step=step,
            steps=len(self.path),
            height=height,
            controls=controls,
        )

    def _caption(self, step: int, _: Locale) -> Markup:
        token = self.path[step]
        values = {"word": quoted(token.token), "probability": whole_percent(token.probability)}
        if token.token == LINE_END:
            return sentence(_("Here it ends the answer, with probability {probability}."), **values)
        if not self.weights:
            words = _(
                "With no attention, it wrote {word} ({probability}) from one state, "
                "and never looked back at the input."
            )
            return sentence(words, **values)
        ranked = sorted(zip(self.weights[step], self.read, strict=True), key=lambda pair: -pair[0])
        values |= {"share": whole_percent(ranked[0][0]), "source": quoted(ranked[0][1].text)}
        if len(ranked) == 1 or ranked[1][0] < WORTH_NAMING:
            return sentence(
                _("To write {word}, it gave {share} of its attention to {source}."), **values
            )
        values |= {"next_share": whole_percent(ranked[1][0]), "next": quoted(ranked[1][1].text)}
        words = _(
            "To write {word}, it gave {share} of its attention to {source} "
            "and {next_share} to {next}."
        )
        return sentence(words, **values)

    def _rows(self) -> list[Sequence[object]]:
        read = [word.text for word in self.read] if self.weights else []
        weights = self.weights + [[]] * len(self.path)
        return [("token", "probability", *read)] + [
            (token.token, token.probability, *row)
            for token, row in zip(self.path, weights, strict=False)
        ]

    def _python(self) -> str:
        lines = [
            self.python,
            "for token in passage.explanation.path:",
            "    print(token.token, token.probability)",
        ]
        if self.weights:
            lines += [
                "print([word.text for word in passage.input if word.ids])",
                "for token, weights in zip(passage.tokens, attention):",
                "    print(token.token, weights)",
            ]
        return "\n".join(lines)


def quoted(word: str) -> Markup:
    return bold(shortened(word, QUOTED))
