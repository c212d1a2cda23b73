"""The word map: one word among its nearest neighbours, with the text's other words for scale."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.decoding.steps import Floats
from core.tasks.inside import word_map as embedded
from core.text.cleaning import is_word
from demos.locales import Locale
from demos.views.drawing import shortened, text_width
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.subject import Subject
from demos.views.render import render

LIST_WIDTH, LIST_ROW, PHONE_MAP_HEIGHT = 210, 32, 360
DOT = 5  # its radius
# Where a label's middle may lie from its dot, nearest first: in its own half widths and heights.
OFFSETS = np.array(
    [(0, -1), (0, 1), (1, 0), (-1, 0)]
    + [(x, y * away) for away in (1, 2.6, 4.2) for y in (-1, 1) for x in (0, 0.8, -0.8)]
)


class Point(NamedTuple):
    word: str
    role: str  # chosen, near, other, or far: a neighbour of another word
    anchor: int  # the point that it is a neighbour of, or itself


class Label(NamedTuple):
    text: str
    size: int
    x: float
    y: float
    width: float


def word_map(subject: Subject, word: str, panel: Panel, _: Locale) -> Figure:
    model, asked = subject.model, word.strip()
    if model.ngram:
        return subject.without(
            _(
                "An n-gram model only counts words, so it has no embeddings: to it, no "
                "two words are alike."
            ),
            panel,
            _,
        )
    own = _own_words(subject)
    is_known = model.vocabulary.knows(asked)
    chosen = model.vocabulary.tokens[embedded.id_of(model, asked)] if is_known else own[0]
    others = [other for other in own if other != chosen][: 2 if panel.is_narrow else 4]
    count = 6 if panel.is_narrow else min(10, panel.height // LIST_ROW)
    nearest, *around = embedded.neighbours(model, [chosen, *others], count)

    points = {chosen: Point(chosen, "chosen", 0)}
    points |= {near.word: Point(near.word, "near", 0) for near in nearest}
    far: dict[str, Point] = {}
    for other, neighbours in zip(others, around, strict=True):
        if other not in points:
            points[other] = Point(other, "other", anchor := len(points))
            far |= {near.word: Point(near.word, "far", anchor) for near in neighbours[:3]}
    points |= {word: point for word, point in far.items() if word not in points}  # labelled last
    flat = embedded.word_map(model, list(points))

    width = panel.width - (0 if panel.is_narrow else LIST_WIDTH + 16)
    height = PHONE_MAP_HEIGHT if panel.is_narrow else panel.height
    sizes = {"chosen": 20, "near": 17, "other": 17, "far": 15}
    if not panel.is_narrow:
        sizes = {"chosen": 28, "near": 24, "other": 24, "far": 18}
    dots = _spread(flat, width, height)
    labels = placed_labels(
        list(points), [sizes[p.role] for p in points.values()], dots, width, height
    )
    list_row = LIST_ROW if panel.is_narrow else min(44, (height - 30) / max(1, len(nearest)))
    drawing = render(
        "figures/word_map",
        _,
        points=list(zip(points.values(), dots.tolist(), labels, strict=True)),
        nearest=nearest,
        width=width,
        height=height,
        list_width=panel.width if panel.is_narrow else LIST_WIDTH,
        list_row=list_row,
        panel=panel,
    )
    if asked and not is_known:
        words = _("The model has no embedding for {asked}, so the map shows {word}.")
    elif nearest:
        words = _(
            "Of {count:,} words, {near} is nearest to {word}: their cosine is "
            "{cosine:.2f}. Tap any word."
        )
    else:
        words = _("The model knows only {word}.")
    first = {"near": bold(nearest[0].word), "cosine": nearest[0].similarity} if nearest else {}
    cosines = {near.word: near.similarity for near in nearest}
    return Figure(
        drawing,
        sentence(
            words,
            asked=bold(shortened(asked, 200)),
            word=bold(chosen),
            count=len(model.vocabulary.words),
            **first,
        ),
        [("word", "x", "y", "cosine")]
        + [(w, *xy, cosines.get(w, "")) for w, xy in zip(points, flat.tolist(), strict=True)],
        f"import seqlab\n\nmodel = seqlab.load({model.name!r})\n"
        f"print(*model.neighbours({chosen!r}, top={max(1, len(nearest))}), sep='\\n')\n"
        f"print(model.word_map({list(points)}))",
        height=height + 34 + list_row * len(nearest) if panel.is_narrow else 0,
    )


def _own_words(subject: Subject) -> list[str]:
    """Those of the text and its answer that have an embedding, led by the answer's rarest."""
    vocabulary, answer = subject.model.vocabulary, subject.answer

    def rarest_first(words: list[str]) -> list[str]:
        ids = {vocabulary.word_ids[w.lower()] for w in words if vocabulary.knows(w) and is_word(w)}
        return [vocabulary.tokens[i] for i in sorted(ids, reverse=True)]

    written = subject.run.tokens + [token.token for token in getattr(answer, "candidates", [])]
    read = [word.text for word in answer.input if word.ids]
    found = rarest_first(written)[:1] + rarest_first(written + read)
    return list(dict.fromkeys(found)) or [vocabulary.words[0]]


def _spread(flat: Floats, width: float, height: float) -> Floats:
    """Into the panel, the longer way along its longer side, with a margin for the labels."""
    flat = flat if width > height else flat[:, ::-1]
    margin = np.array([min(70, width / 8), 34])
    centred = (flat - (flat.max(0) + flat.min(0)) / 2) / np.ptp(flat, axis=0).clip(min=1e-9)
    return np.asarray([width / 2, height / 2] + centred * ([width, height] - 2 * margin))


def placed_labels(
    words: Sequence[str], sizes: Sequence[int], dots: Floats, width: float, height: float
) -> list[Label | None]:
    """Each in turn takes the nearest place that covers no dot and no label, if there is one."""
    middles, halves = dots, np.full_like(dots, DOT)  # of everything that is in the way
    labels: list[Label | None] = []
    for word, size, dot in zip(words, sizes, dots, strict=True):
        text = shortened(word, width / 2, size)
        half = np.array([0.53 * text_width(text, size) + 2, 0.62 * size])
        tried = (dot + OFFSETS * (half + DOT + 0.5)).clip(half, [width, height] - half)
        collides = (abs(tried[:, None] - middles) < half + halves).all(axis=2).any(axis=1)
        if collides.all():
            labels.append(None)
            continue
        middle = tried[collides.argmin()]
        middles, halves = np.vstack([middles, middle]), np.vstack([halves, half])
        labels.append(Label(text, size, middle.item(0), middle.item(1), 2 * half.item(0)))
    return labels
