"""A Transformer: one head's attention as a table, beside a small picture of every head."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from core.decoding.steps import Floats
from core.models.spec import TransformerSpec
from core.tasks.inside.values import Inside
from demos.locales import Locale
from demos.views.drawing import size_to_fit
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.network import attention_steps
from demos.views.figures.network.attention_steps import AttentionStep, by_word, scores_by_word
from demos.views.figures.network.lens import (
    Term,
    Working,
    lens,
    lens_height,
    terms_that_fit,
    worked,
)
from demos.views.figures.network.walk import Column, Line, Place, Walk, columns, window
from demos.views.figures.subject import Subject
from demos.views.render import render, signed_number

SELF = ["embedding", "scores", "attention", "context"]
CROSS = ["cross_scores", "cross_attention", "cross_context"]
LOWEST_ROW, HIGHEST_ROW = 25, 46
HEADS_SHARE = 0.28  # of the width, for the small pictures and their labels
PHONE_ROWS, PHONE_ROW = 7, 28


@dataclass(frozen=True)
class Head:
    """One head of one block, as the words of one line look at those of another, or at their own."""

    inside: Inside
    looking: Line
    looked_at: Line
    block: int
    number: int

    @property
    def stack(self) -> str:
        return f"{'encoder' if self.looking.is_source else 'decoder'}.{self.block}"

    @property
    def name(self) -> str:
        return f"{self.stack}.{'self' if self.looking is self.looked_at else 'cross'}_attention"

    @property
    def is_masked(self) -> bool:
        return not self.looked_at.is_source

    def __getitem__(self, name: str) -> Floats:
        return self.inside[f"{self.name}.{name}"][self.number]  # type: ignore[no-any-return]

    @cached_property
    def attention(self) -> Floats:
        """[words looking, words looked at]"""
        return by_word(self["attention"][self.looking.last_rows], self.looked_at)

    @cached_property
    def scores(self) -> Floats:
        return scores_by_word(self["scores"][self.looking.last_rows], self.looked_at)

    def step(self, place: Place, count: int, _: Locale) -> AttentionStep:
        scores, attention, query = (self[n][place.row] for n in ("scores", "attention", "queries"))
        arrays = scores, attention, query, self["keys"], self["values"]
        return AttentionStep(place, self.looked_at, *arrays, ("=", "·", "/ √d"), count, _)


def transformer(
    subject: Subject, spec: TransformerSpec, block: int, number: int, panel: Panel, _: Locale
) -> Figure:
    inside = Inside(run := subject.run)
    target = Line.of_target(run, [*SELF, *(CROSS if run.source else []), "feed_forward", "softmax"])
    lines, opening = [target], Place(target, len(target.words) - 1, "attention")
    if run.source:
        lines.insert(0, Line.of_source(run, [*SELF, "feed_forward"]))
        opening = Place(target, run.first_word, "cross_attention")
    walk = Walk(lines, opening, panel)
    here, count = walk.here, terms_that_fit(panel)

    looked_at = here.line if here.stage in SELF else lines[0]
    blocks = spec.encoder_blocks if here.line.is_source else spec.blocks
    heads = [
        [Head(inside, here.line, looked_at, b, h) for h in range(spec.heads)] for b in range(blocks)
    ]
    head = heads[min(block, blocks - 1)][min(number, spec.heads - 1)]
    attending = head.step(here, count, _)
    if here.stage == "embedding":
        working = _embedding(inside, here, spec, _)
    elif here.stage == "feed_forward":
        working = _feed_forward(inside, here, head, _)
    elif here.stage == "softmax":
        working = attention_steps.softmax(inside, here, count, _)
    else:
        working = attending.working()

    heads_width, table_top = int(HEADS_SHARE * panel.width), 62 if panel.is_narrow else 34
    if panel.is_narrow:
        left, room, size, least = 74, panel.width - 74, 15, 44
        height = PHONE_ROW * min(PHONE_ROWS, max(len(line.words) for line in lines))
        top = table_top + height + 36 + 44 * max(spec.blocks, spec.encoder_blocks)
    else:
        left, room, size, least = 124, panel.width - 124 - heads_width, 24, 52
        top = panel.height - lens_height(panel)
        height = top - table_top - 8
    rows = window([LOWEST_ROW] * len(here.line.words), here.column, height)
    focus = here.column if looked_at is here.line else attending.favourite
    shown = columns(looked_at.words, focus, left, room, size, least)
    shows_scores = here.stage.endswith("scores")
    drawing = render(
        "figures/network/transformer",
        _,
        head=head,
        heads=heads,
        rows=rows,
        columns=shown,
        left=left,
        top=table_top,
        height=height,
        row_height=min(HIGHEST_ROW, height / len(rows)),
        heads_width=heads_width,
        size=size,
        size_to_fit=size_to_fit,
        shows_scores=shows_scores,
        number=signed_number,
        lines=lines,
        walk=walk,
        panel=panel,
    )
    printed = "".join(
        f"print(inside['{head.name}.{name}'][{head.number}])\n" for name in ("scores", "attention")
    )
    return Figure(
        drawing + lens(working, walk, top, panel, _),
        working.caption,
        [("word", "looks at", "score", "attention"), *_rows(head, rows, shown)],
        f"{subject.python}inside = model.inside(result{subject.which})\n"
        f"print(inside.source, inside.tokens)\n{printed}",
        working.equation,
        walk.step,
        len(walk.places),
        top + lens_height(panel),
    )


def _rows(head: Head, rows: range, shown: list[Column]) -> Iterator[tuple[str, str, float, float]]:
    for row in rows:
        for column in shown:
            words = head.looking.words[row], head.looked_at.words[column.place]
            yield (
                *words,
                head.scores.item(row, column.place),
                head.attention.item(row, column.place),
            )


def _embedding(inside: Inside, place: Place, spec: TransformerSpec, _: Locale) -> Working:
    side = "source_" if place.line.is_source else ""
    word = spec.embedding_scale * inside[f"{side}embedding"][place.row]
    position = inside[f"{side}position"][place.row]
    words = _("Attention knows no order, so the waves for position {position} are added to {word}.")
    terms = [
        Term("", "x_t", word + position),
        Term("=", place.word, word, is_word=True),
        Term("+", _("position"), position, is_word=True),
    ]
    caption = sentence(words, word=bold(place.word), position=place.row)
    return worked(caption, terms, _, equation=f"x = {spec.embedding_scale:g} E[word] + PE(t)")


def _feed_forward(inside: Inside, place: Place, head: Head, _: Locale) -> Working:
    widened, added, output = (
        inside[f"{head.stack}.{name}"][place.row]
        for name in ("widened", "narrowed", "hidden_state")
    )
    words = _("Two dense layers then work on {word} alone. Of their {units} units, {on} fire.")
    terms = [Term("", "h_t", output), Term("=", "x_t", output - added), Term("+", "FFN(x)", added)]
    caption = sentence(words, word=bold(place.word), units=len(widened), on=(widened > 0).sum())
    return worked(caption, terms, _, equation="FFN(x) = W₂ relu(W₁x)")
