"""What a model gets in place of a text: its words, their pieces, and the ids of those."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup

from core.models.model import Model
from core.tasks.inside.runs import Run
from core.text.subwords import SubwordVocabulary
from core.text.tokenizer import Word
from core.text.vocabulary import UNKNOWN
from demos.locales import Locale
from demos.views.drawing import SMALL, flow, shortened, text_width
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.marks import abridged, legend_of
from demos.views.render import render

SIZES = (40, 34, 28, 24, 21, 18, 16)  # px, of a word; the first that fits is taken
ONE_LINE_SIZE = 34  # with which the pieces are at 24 px
FEW_WORDS = 24  # more whole words than these are shown with their ids alone
MARGIN = 76  # px for the names of the rows
TYPED_LINE = 40
PYTHON = """
for word in words:
    print(word.text, word.status, word.ids, word.glosses)"""


class Piece(NamedTuple):
    text: str
    id: int
    is_gloss: bool = False


class Tile(NamedTuple):
    piece: Piece
    x: float
    y: float
    width: float


class Card(NamedTuple):
    word: Word
    x: float
    y: float
    width: float
    tiles: list[Tile]


class Type(NamedTuple):
    """Font sizes and heights, in px."""

    word: int
    piece: int  # 0 where only ids are shown

    @property
    def tile(self) -> float:
        return 1.3 * self.piece + 26 if self.piece else 20

    @property
    def head(self) -> float:
        return 1.45 * self.word


def tokens(
    model: Model, text: str, words: Sequence[Word], python: str, panel: Panel, _: Locale
) -> Figure:
    """`python` leaves `words`."""
    shown = abridged(words, _)
    pieces = _pieces(model, shown)
    in_use = {word.status for word in shown} | {"glossed" for word in shown if word.glosses}
    legend = legend_of(in_use, panel.width, _)
    left = 0 if panel.is_narrow else MARGIN
    room = panel.height - TYPED_LINE - legend.height
    with_pieces = model.source.spec.subwords or len(shown) <= FEW_WORDS
    kinds = [
        Type(size, max(SMALL, round(0.7 * size)) if with_pieces else 0)
        for size in SIZES
        if size <= 24 or not panel.is_narrow
    ]
    # One line in large type reads best. Failing that, the largest type that fits.
    tries = [(kind, kind.head + kind.tile) for kind in kinds if kind.word >= ONE_LINE_SIZE]
    for kind, most in tries + [(kind, room) for kind in kinds]:
        cards, height = _cards(shown, pieces, kind, panel.width - left)
        if height <= most:
            break
    room = height + 8 if panel.is_narrow else max(room, height)
    drawing = render(
        "figures/tokens",
        _,
        typed=shortened(" ".join(text[:300].split()), panel.width - left - 8, 18),
        cards=cards,
        type=kind,
        left=left,
        top=TYPED_LINE + (room - height) / 3,
        legend=legend,
        foot=TYPED_LINE + room,
    )
    rows: list[Sequence[object]] = [("word", "status", "piece", "id")]
    for word, parts in zip(shown, pieces, strict=True):
        rows += [(word.text, word.status, p.text, p.id) for p in parts] or [
            (word.text, word.status)
        ]
    caption = _caption(words, sum(piece.is_gloss for parts in pieces for piece in parts), _)
    return Figure(drawing, caption, rows, python + PYTHON, height=TYPED_LINE + room + legend.height)


def _pieces(model: Model, words: Sequence[Word]) -> list[list[Piece]]:
    vocabulary = model.source.vocabulary
    if isinstance(vocabulary, SubwordVocabulary):
        run, english = Run.of_words(model, words), len(model.vocabulary) if model.glosser else 0
        return [
            [Piece(_readable(p), i, i < english) for p, i in zip(run.pieces(w), w.ids, strict=True)]
            for w in words
        ]
    # An id past the vocabulary is lent for copying, and is read as the unknown word.
    return [
        [
            Piece(_readable(vocabulary.tokens[i if i < len(vocabulary) else UNKNOWN]), i)
            for i in word.ids
        ]
        for word in words
    ]


def _readable(piece: str) -> str:
    """Letters that make no whole syllable are spelt as a keyboard has them."""

    def alone(letter: str) -> str:
        script, *rest = unicodedata.name(letter, "?").split(" ", 2)
        is_loose = script == "HANGUL" and rest[0].endswith("SEONG")
        with suppress(KeyError):  # many archaic letters are on no keyboard
            return unicodedata.lookup(f"HANGUL LETTER {rest[1]}") if is_loose else letter
        return letter

    return "".join(map(alone, piece))


def _cards(
    words: Sequence[Word], pieces: Sequence[Sequence[Piece]], kind: Type, room: float
) -> tuple[list[Card], float]:
    """Each word above its tiles, set in lines; and the height of them all."""
    blocks = [_tiles(parts, kind, room) for parts in pieces]
    spans = [max((tile.x + tile.width for tile in tiles), default=0) for tiles in blocks]
    widths = [
        min(room, max(span, text_width(word.text, kind.word) + 8))
        for word, span in zip(words, spans, strict=True)
    ]
    cards, top, bottom = list[Card](), 0.0, 0.0
    places = flow(widths, room, gap=0.7 * kind.word if kind.piece else 3)
    for word, tiles, span, width, (x, _) in zip(words, blocks, spans, widths, places, strict=True):
        if x == 0 and cards:
            top = bottom + 0.4 * kind.word
        centred = [tile._replace(x=tile.x + (width - span) / 2) for tile in tiles]
        cards.append(Card(word, x, top, width, centred))
        bottom = max(bottom, top + kind.head + (tiles[-1].y if tiles else 0) + kind.tile)
    return cards, bottom


def _tiles(pieces: Sequence[Piece], kind: Type, room: float) -> list[Tile]:
    """A word of very many pieces takes several lines."""
    padding = 0.6 * kind.piece + 4
    widths = [
        min(room, max(text_width(piece.text, kind.piece), text_width(str(piece.id))) + padding)
        for piece in pieces
    ]
    return [
        Tile(piece, x, line * (kind.tile + 3), width)
        for piece, width, (x, line) in zip(pieces, widths, flow(widths, room, 3), strict=True)
    ]


def _caption(words: Sequence[Word], glosses: int, _: Locale) -> Markup:
    counts = {
        "words": bold(f"{len(words):,}"),
        "ids": bold(sum(len(word.ids) for word in words)),
        "glosses": bold(glosses),
        "unknown": bold(sum(word.status == "unknown" for word in words)),
    }
    said = [_("The network gets only numbers. Words and marks: {words}. Ids: {ids}.")]
    if glosses:
        said.append(_("The dictionary added {glosses} of those."))
    if any(word.status == "unknown" for word in words):
        said.append(_("Unknown words, which get a stand-in or nothing: {unknown}."))
    return sentence(" ".join(said), **counts)
