"""Influence: a bar for each earlier word, and a row of them for each network."""

from collections.abc import Sequence
from typing import NamedTuple

from core.errors import Refusal, attempt
from core.models.model import Model
from core.models.spec import RecurrentSpec
from core.tasks.inside import influence as gradients
from core.tasks.inside.influence import Influence
from core.tasks.inside.runs import Run
from core.tasks.prompts import read_prompt
from core.tasks.results import LINE_END, NextWords
from core.text.cleaning import is_word
from demos.locales import Locale
from demos.views.drawing import SMALL, flow, shortened, text_width
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.network.walk import Column, columns, widths_of
from demos.views.figures.subject import Subject
from demos.views.render import percent, render

CHOICES_HEIGHT, NAMES_WIDTH = 44, 128
NARROWEST_BAR, PHONE_ROW, PHONE_WORDS = 21, 28, 30


class Row(NamedTuple):
    model: Model
    found: Influence

    @property
    def name(self) -> str:
        network = self.model.spec.network
        return network.cell.upper() if isinstance(network, RecurrentSpec) else "Transformer"


def influence(subject: Subject, twins: Sequence[Model], panel: Panel, _: Locale) -> Figure:
    """A language model is set beside its twins, which are all asked about the same next word."""
    run = subject.run
    if isinstance(subject.answer, NextWords):
        choices = [candidate.token for candidate in subject.answer.candidates]
    else:
        choices = [*run.tokens[run.first_word + 1 :], LINE_END]
    last_word = max((n for n, choice in enumerate(choices) if is_word(choice)), default=0)
    step = panel.step_among(len(choices), last_word if run.source else 0)
    asked = step if run.source else choices[step]
    is_a_twin = any(twin.name == subject.model.name for twin in twins)
    models = twins if is_a_twin else [subject.model, *twins]

    def of(model: Model) -> Influence:
        read = run if run.source else Run.of_prompt(model, read_prompt(model, subject.text).words)
        return gradients.influence(read, asked)

    attempts = [(model, attempt(of, model)) for model in models]
    rows = [Row(model, found) for model, found in attempts if not isinstance(found, Refusal)]
    if not rows:
        return subject.without(
            _("An n-gram model only counts words, so it has no gradient."), panel, _
        )

    own = next((row for row in rows if row.model.name == subject.model.name), rows[0])
    heading = _("Why") if run.source else _("Next")
    left = text_width(heading, 16) + 14
    size = 18 if panel.is_narrow else 24
    tabs = columns(choices, step, left, panel.width - left, size, size)
    drawing = render(
        "figures/influence/choices", _, heading=heading, tabs=tabs, step=step, size=size
    )
    layout = _as_list if panel.is_narrow else _as_table
    if run.source and not _fit_upright([w.text for w in run.source] + choices[:-1], panel):
        layout = _as_text
    bars, height = layout(rows, own, panel, _)
    return Figure(
        drawing + bars,
        _caption(own, _),
        [
            ("model", "word", "gradient", "share"),
            *(
                (model.name, *cells)
                for model, found in rows
                for cells in zip(found.words, found.gradients, found.shares, strict=True)
            ),
        ],
        _python(subject, rows, asked),
        "‖∂ log p / ∂x‖",
        step,
        len(choices),
        height,
    )


def _caption(own: Row, _: Locale) -> str:
    found = own.found
    share, word = max(zip(found.shares, found.words, strict=True))
    return sentence(
        _(
            "The {name} gives {next} {probability}. That depends most on {word}, "
            "with {share} of the gradient."
        ),
        name=own.name,
        next=bold(found.word),
        probability=percent(found.probability),
        word=bold(word),
        share=f"{share:.0%}",
    )


def _python(subject: Subject, rows: list[Row], asked: str | int) -> str:
    shown = "print(found.word, found.probability, *zip(found.words, found.shares), sep='\\n')"
    if subject.run.source:
        return f"{subject.python}found = model.influence(result, {asked}{subject.which})\n{shown}"
    return (
        f"import seqlab\n\nfor name in {[row.model.name for row in rows]}:\n"
        f"    found = seqlab.load(name).influence({subject.text!r}, {asked!r})\n    {shown}"
    )


def _latest(rows: list[Row], most: int) -> tuple[list[str], list[list[float]]]:
    """The last words, and each row's shares of them. Any before those are added up, as `…`."""
    words = max((row.found.words for row in rows), key=len)
    shares = [[0.0] * (len(words) - len(r.found.words)) + r.found.shares for r in rows]
    if len(words) <= most:
        return words, shares
    return ["…", *words[1 - most :]], [[sum(s[: 1 - most]), *s[1 - most :]] for s in shares]


def _fit_upright(words: list[str], panel: Panel) -> bool:
    return not panel.is_narrow and sum(widths_of(words, 24, 56)) <= panel.width - NAMES_WIDTH


def _as_table(rows: list[Row], own: Row, panel: Panel, _: Locale) -> tuple[str, float]:
    """Words along the foot, slanting if there are many."""
    room = panel.width - NAMES_WIDTH
    words, shares = _latest(rows, room // NARROWEST_BAR)
    slants = not _fit_upright(words, panel)
    top = CHOICES_HEIGHT + 30 * bool(own.found.source_words)
    size, foot, placed = 24, 40, columns(words, 0, NAMES_WIDTH, room, 24, 56)
    if slants:
        pitch = room / len(words)
        size, foot = max(SMALL, min(20, int(0.6 * pitch))), min(84, panel.height // 5)
        placed = [Column(n, word, NAMES_WIDTH + n * pitch, pitch) for n, word in enumerate(words)]
    drawn = render(
        "figures/influence/table",
        _,
        rows=list(zip(rows, shares, strict=True)),
        own=own,
        words=[shortened(word, 1.4 * foot if slants else room, size) for word in words],
        columns=placed,
        slants=slants,
        size=size,
        top=top,
        row_height=(panel.height - top - foot) / len(rows),
        largest=max(map(max, shares)) or 1,
    )
    return drawn, panel.height


def _as_list(rows: list[Row], own: Row, panel: Panel, _: Locale) -> tuple[str, float]:
    """On a phone, the words run down and the networks across."""
    words, shares = _latest(rows, PHONE_WORDS)
    top = CHOICES_HEIGHT + 46
    drawn = render(
        "figures/influence/list",
        _,
        rows=list(zip(rows, shares, strict=True)),
        own=own,
        words=words,
        top=top,
        row_height=PHONE_ROW,
        largest=max(map(max, shares)) or 1,
        panel=panel,
    )
    return drawn, top + PHONE_ROW * len(words) + 4


def _as_text(rows: list[Row], own: Row, panel: Panel, _: Locale) -> tuple[str, float]:
    """The source as running text, and then the answer so far: under bars, or if long, shaded."""
    found, room = own.found, panel.height - CHOICES_HEIGHT - 50
    for size, has_bars in [(panel.word_size, True), (24, False), (20, False), (17, False)]:
        labels = [shortened(word, panel.width / 2, size) for word in found.words]
        widths = [max(42 * has_bars, text_width(label, size) + 0.3 * size) for label in labels]
        source = flow(widths[: found.source_words], panel.width, 8 if has_bars else 2)
        written = flow(widths[found.source_words :], panel.width, 8 if has_bars else 2)
        source_lines = source[-1][1] + 1
        places = source + [(x, source_lines + line) for x, line in written]
        lines = max(source_lines, places[-1][1]) + 1  # the answer's line is kept, even if empty
        least = 1.4 * size + 50 * has_bars
        if lines * least <= room:
            break
    line_height = max(least, min(room / lines, 150 if has_bars else 2 * size))
    drawn = render(
        "figures/influence/text",
        _,
        placed=list(zip(labels, found.shares, widths, places, strict=True)),
        source_lines=source_lines,
        has_bars=has_bars,
        size=size,
        top=CHOICES_HEIGHT,
        line_height=line_height,
        largest=max(found.shares) or 1,
        panel=panel,
    )
    return drawn, max(panel.height, CHOICES_HEIGHT + 50 + lines * line_height)
