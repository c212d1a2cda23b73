"""Several answers to one text, one below another."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean
from typing import NamedTuple

from markupsafe import Markup

from core.tasks.results import Token
from demos.locales import Locale
from demos.views.drawing import size_to_fit, wrapped
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.marks import whole_percent
from demos.views.render import render

SIZES = (32, 28, 24, 21, 18)  # px; the first at which all the answers fit is taken
LABELS, GAUGE = 210, 130  # px for the columns before and after the answers
NOTE_LINE, HEAD, PADDING = 19, 22, 8
MOST_ON_A_PHONE = 8  # lines of one answer


@dataclass(frozen=True)
class Answer:
    """A text, or the likeliest next words, or a message in place of either."""

    label: str
    note: str
    output: str = ""
    tokens: Sequence[Token] = field(default_factory=list)  # of the output, if they are known
    candidates: Sequence[Token] = field(default_factory=list)
    message: str = ""

    @property
    def typical(self) -> float | None:
        """The geometric mean of its words' probabilities."""
        return geometric_mean(token.probability for token in self.tokens) if self.tokens else None


class Row(NamedTuple):
    answer: Answer
    notes: list[str]
    lines: list[str]  # of its output or message
    height: float


def compare(answers: Sequence[Answer], python: str, panel: Panel, _: Locale) -> Figure:
    has_gauges = any(answer.tokens for answer in answers)
    left = 0 if panel.is_narrow else LABELS
    room = panel.width - left - GAUGE * (has_gauges and not panel.is_narrow)
    top = HEAD * has_gauges
    most = max(len(answer.candidates) for answer in answers)
    cell = room / max(1, most)
    share = (panel.height - top) / len(answers)

    def rows_at(size: int, most_lines: int) -> list[Row]:
        return [_row(answer, size, room, most_lines, panel) for answer in answers]

    size = panel.word_size
    if not panel.is_narrow:
        heights = ((size, sum(row.height for row in rows_at(size, 99))) for size in SIZES)
        size = next((size for size, height in heights if height <= panel.height - top), 0)
    rows = rows_at(size or SIZES[-1], MOST_ON_A_PHONE if panel.is_narrow else 99)
    if not size:  # even in the smallest type, each answer gets only its share of the lines
        size = SIZES[-1]
        rows = rows_at(size, max(1, int((share - PADDING) / (1.3 * size))))
    spare = 0 if panel.is_narrow else max(0, panel.height - top - sum(row.height for row in rows))
    rows = [row._replace(height=row.height + min(70, spare / len(rows))) for row in rows]
    height = top + sum(row.height for row in rows)
    drawing = render(
        "figures/compare",
        _,
        panel=panel,
        rows=rows,
        shared=_shared_words(answers),
        size=size,
        left=left,
        top=top,
        cell=cell,
        word_size=size_to_fit([c.token for a in answers for c in a.candidates], cell - 10, size),
        likeliest=max((c.probability for a in answers for c in a.candidates), default=1),
        percent=whole_percent,
    )
    height = height if panel.is_narrow else max(height, panel.height)
    return Figure(drawing, _caption(answers, _), _numbers(answers), python, height=height)


def _row(answer: Answer, size: int, room: float, most_lines: int, panel: Panel) -> Row:
    notes = wrapped(answer.note, panel.width if panel.is_narrow else LABELS - 16)
    text = answer.message or (
        "" if answer.candidates else answer.output[:2000].replace("\n", " ⏎ ")
    )
    size_of_text = 17 if answer.message else size
    lines = wrapped(text, 0.94 * room, size_of_text)  # bold words are wider
    if len(lines) > most_lines:
        lines = [*lines[: most_lines - 1], f"{lines[most_lines - 1]} …"]
    body = 1.3 * size + 14 if answer.candidates else 1.3 * size_of_text * len(lines)
    name = 22 + NOTE_LINE * len(notes)
    padding = 2 if answer.candidates else PADDING  # their bars keep the rows apart
    height = name + body + 2 * PADDING + 4 if panel.is_narrow else max(name, body) + padding
    return Row(answer, notes, lines, height)


def _shared_words(answers: Sequence[Answer]) -> set[str] | None:
    """Those that every answer has, so that the others can stand out. None if that says nothing."""
    outputs = [set(answer.output.split()) for answer in answers if answer.tokens]
    shared = set.intersection(*outputs) if len(outputs) > 1 else set()
    return shared or None


def _caption(answers: Sequence[Answer], _: Locale) -> Markup:
    if listed := [answer for answer in answers if answer.candidates]:
        surest = max(listed, key=lambda answer: answer.candidates[0].probability)
        best = surest.candidates[0]
        return sentence(
            _("{label} is surest of its next word: {word}, at {probability}."),
            label=bold(surest.label),
            word=bold(best.token),
            probability=whole_percent(best.probability),
        )
    said = [answer for answer in answers if not answer.message]
    if len(scored := [answer for answer in said if answer.tokens]) < 2:
        lengths = (f"{answer.label} {len(answer.output.split())}" for answer in said)
        return sentence(_("Words in each answer: {lengths}."), lengths=", ".join(lengths) or "–")
    surest = max(scored, key=lambda answer: answer.typical or 0)
    values = {"label": bold(surest.label), "probability": whole_percent(surest.typical or 0)}
    if len({answer.output for answer in said}) == 1:
        return sentence(_("They agree, at up to {probability} a word."), **values)
    words = _("{label} is surest, at {probability} a word. Sure is not the same as right.")
    return sentence(words, **values)


def _numbers(answers: Sequence[Answer]) -> list[Sequence[object]]:
    rows: list[Sequence[object]] = [("label", "answer", "probability")]
    for answer in answers:
        listed = [(answer.label, word.token, word.probability) for word in answer.candidates]
        rows += listed or [(answer.label, answer.message or answer.output, answer.typical)]
    return rows
