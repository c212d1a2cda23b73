"""Surprise: each word shaded by the probability that each language model gave it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from markupsafe import Markup

from core.tasks.results import Scoring
from demos.locales import Locale
from demos.views.drawing import SMALL, flow, shortened, text_width
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.render import render

RAREST = 1e-5  # this probability, or less, gets no shade
LONGEST_BAR = 8  # times the shortest, or one lost model would flatten the others' perplexities
HEAD, NAMES, BARS, GAP, PADDING = 30, 118, 150, 5, 8  # px
EQUATION = Markup("PP = (∏ p<sub>i</sub>)<sup>−1/n</sup>")
PYTHON = """
import seqlab

for name in {names!r}:
    scored = seqlab.load(name).score({text!r})
    print(name, "perplexity", scored.perplexity)
    for word in scored.tokens:
        print(" ", word.token, word.probability)
"""


@dataclass(frozen=True)
class Scored:
    word: str
    probability: float | None  # None if the model skips a word that it does not know
    is_unknown: bool
    start: int  # letters before it. Models split a text differently, and this lines them up.

    @property
    def shade(self) -> float:
        """From 0 to 1. Each factor of ten is an equal step."""
        return max(0, 1 - math.log(self.probability or RAREST) / math.log(RAREST))

    @property
    def share(self) -> str:
        if self.probability is None:
            return "–"
        if self.probability < RAREST:
            return "≈0%"
        return (
            f"{self.probability:.0%}"
            if self.probability >= 0.01
            else f"{100 * self.probability:.1g}%"
        )

    def width(self, size: int) -> float:
        return max(text_width(self.word, size), text_width("0.00%")) + 2 * PADDING


@dataclass(frozen=True)
class Box:
    scored: Scored
    text: str
    x: float
    line: int
    width: float


def surprise(
    scorings: Sequence[tuple[str, Scoring]], chosen: str, text: str, panel: Panel, _: Locale
) -> Figure:
    """`scorings` has a label for each. The steps are the words, as the chosen model splits them."""
    rows = [_scored(scoring) for label, scoring in scorings]
    place = [scoring.model for label, scoring in scorings].index(chosen)
    words = rows[place]
    step = panel.step_among(
        len(words), min(range(len(words)), key=lambda n: words[n].probability or 1)
    )

    room = panel.width - 2 if panel.is_narrow else panel.width - NAMES - BARS
    high = (panel.height - HEAD) / len(rows)  # px for each model
    lines = 2 if panel.is_narrow else max(1, int(high / 62))
    sizes = [20] if panel.is_narrow else [*range(min(34, int(high / lines / 2.5)), 24, -1), 24]
    size = next(
        (s for s in sizes if all(_boxes(r, room, s)[-1].line < lines for r in rows)), sizes[-1]
    )
    first, last = next(
        p for p in _pages(rows, words, room, size, lines) if p[1] > words[step].start
    )
    shown = [_boxes([w for w in row if first <= w.start < last], room, size) for row in rows]

    stretch = min(1.7, room / max(box.x + box.width for boxes in shown for box in boxes))
    used = max(box.line for boxes in shown for box in boxes) + 1
    line = 56 if panel.is_narrow else min(3.2 * size, high / used)
    line = max(line, size + SMALL + 9)
    block = used * line + 32 if panel.is_narrow else max(used * line, min(high, used * line + 30))
    perplexities = [scoring.perplexity for label, scoring in scorings]
    drawing = render(
        "figures/surprise",
        _,
        panel=panel,
        rows=list(zip(scorings, shown, strict=True)),
        chosen=chosen,
        current=words[step],
        steps={word: number for number, word in enumerate(words)},
        part=(
            sum(w.start < first for w in words) + 1,
            sum(w.start < last for w in words),
            len(words),
        ),
        highest=min(max(perplexities), LONGEST_BAR * min(perplexities)),
        size=size,
        stretch=stretch,
        line=line,
        block=block,
        top=HEAD,
        left=1 if panel.is_narrow else NAMES,
        bars=BARS - 16,
    )
    numbers = [
        (scoring.model, word.word, word.probability, int(word.is_unknown), scoring.perplexity)
        for (label, scoring), row in zip(scorings, rows, strict=True)
        for word in row
    ]
    height = HEAD + block * len(rows)
    return Figure(
        drawing,
        _caption(*scorings[place], words[step], _),
        [("model", "word", "probability", "unknown", "perplexity"), *numbers],
        PYTHON.format(names=[scoring.model for label, scoring in scorings], text=text),
        EQUATION,
        step,
        len(words),
        height=height if panel.is_narrow else max(height, panel.height),
    )


def _scored(scoring: Scoring) -> list[Scored]:
    # A mark counts as part of the word after it, since some models drop the marks.
    starts = accumulate((sum(map(str.isalnum, word.text)) for word in scoring.input), initial=0)
    probabilities = (token.probability for token in scoring.tokens)
    return [
        Scored(word.text, next(probabilities) if word.ids else None, word.status != "known", start)
        for word, start in zip(scoring.input, starts, strict=False)
    ]


def _boxes(words: Sequence[Scored], room: float, size: int) -> list[Box]:
    widths = [min(room, word.width(size)) for word in words]
    return [
        Box(word, shortened(word.word, room - 2 * PADDING, size), x, line, width)
        for word, width, (x, line) in zip(words, widths, flow(widths, room, GAP), strict=True)
    ]


def _pages(
    rows: Sequence[list[Scored]], words: list[Scored], room: float, size: int, lines: int
) -> Iterator[tuple[int, float]]:
    """The stretches of a long text, in letters, of which every model's words fit at once."""

    def fits(first: int, last: float) -> bool:
        parts = ([word for word in row if first <= word.start < last] for row in rows)
        return all(_boxes(part, room, size)[-1].line < lines for part in parts if part)

    first, *starts = sorted({0, *(word.start for word in words)})
    for start, end in zip(starts, [*starts[1:], math.inf], strict=False):
        if not fits(first, end):
            yield first, start
            first = start
    yield first, math.inf


def _caption(label: str, scoring: Scoring, word: Scored, _: Locale) -> str:
    if word.probability is None:
        said = _("{model} does not know {word}, and skips it.")
    elif word.is_unknown:
        said = _("{model} does not know {word}, so {share} is for any unknown word of its kind.")
    else:
        said = _("{model} gave {word} a chance of {share}.")
    whole = _("Its perplexity is {perplexity}: as unsure as a choice among that many words.")
    perplexity = bold(f"{scoring.perplexity:,.0f}" if scoring.perplexity >= 10 else scoring.output)
    return sentence(
        f"{said} {whole}",
        model=label,
        word=bold(word.word),
        share=word.share,
        perplexity=perplexity,
    )
