"""Where the words of two sentences stand, so that ribbons can run between them.

Short sentences face each other: as two rows, or on a phone as two columns. A longer input is set
as a paragraph, with its answer below.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from core.text.tokenizer import Word
from demos.views.drawing import SMALL, flow, shortened, text_width
from demos.views.figure import Panel
from demos.views.figures.marks import ICON

ROW_SIZES = (34, 30, 27, 24, 22)  # px; the first that fits is taken
TIGHT_SIZES = (20, 18)  # for an answer that would take two lines
PARAGRAPH_SIZES = (26, 24, 22, 20, 18, 16)
MOST_IN_A_COLUMN = 13
GLOSS_LINE = 22  # px above a word
BAR_AND_NUMBER = 34  # px below a written word
NARROWEST_SLOT = 42  # px, of a written word with its probability
BAR_BESIDE_NUMBER = 100  # px, in a column
WIDEST_GAP = 130


class Place(NamedTuple):
    text: str  # as much of the word as fits
    x: float  # of its middle
    y: float
    room: float  # the width that is its own
    port: tuple[float, float]  # where ribbons meet it


@dataclass(frozen=True)
class Layout:
    kind: Literal["rows", "columns", "paragraph"]
    read: list[Place]
    written: list[Place]
    read_size: int
    written_size: int
    height: float


def lay_out(read: Sequence[Word], written: Sequence[str], panel: Panel) -> Layout:
    if not panel.is_narrow:
        return _rows(read, written, panel) or _paragraph(read, written, panel)
    if max(len(read), len(written)) <= MOST_IN_A_COLUMN:
        return _columns(read, written, panel)
    return _paragraph(read, written, panel)


def _rows(read: Sequence[Word], written: Sequence[str], panel: Panel) -> Layout | None:
    def fits(row: Sequence[float], size: int) -> bool:
        return sum(row) + 0.45 * size * len(row) <= panel.width

    is_long = not fits(_written_widths(written, panel.word_size), panel.word_size)
    for size in ROW_SIZES + TIGHT_SIZES * is_long:
        above, below = _read_widths(read, size), _written_widths(written, size)
        if fits(above, size) and fits(below, size):
            top = 0.7 * size + GLOSS_LINE * any(word.glosses for word in read)
            bottom = panel.height - BAR_AND_NUMBER - 0.7 * size
            return Layout(
                "rows",
                _spread([word.text for word in read], above, panel.width, top, 0.8 * size),
                _spread(written, below, panel.width, bottom, -0.8 * size),
                size,
                size,
                panel.height,
            )
    return None


def _spread(
    texts: Sequence[str], widths: Sequence[float], room: float, y: float, to_port: float
) -> list[Place]:
    """One row, with equal gaps."""
    gap = min(WIDEST_GAP, (room - sum(widths)) / len(widths))
    left, places = (room - sum(widths) - gap * len(widths)) / 2, []
    for text, width in zip(texts, widths, strict=True):
        x = left + (width + gap) / 2
        places.append(Place(text, x, y, width + gap, (x, y + to_port)))
        left += width + gap
    return places


def _columns(read: Sequence[Word], written: Sequence[str], panel: Panel) -> Layout:
    size, has_glosses = panel.word_size, any(word.glosses for word in read)
    height = max(200, 44 * len(written), (48 if has_glosses else 32) * len(read))
    glossed = min(0.3 * panel.width, max(_read_widths(read, size)))
    left = min(0.36 * panel.width, max(glossed, *(text_width(w.text, size) for w in read)) + 8)
    right = min(0.38 * panel.width, max(BAR_BESIDE_NUMBER, *_written_widths(written, size)) + 6)
    answer = panel.width - right

    def column(texts: Sequence[str], edge: float, room: float, side: int) -> list[Place]:
        texts = [shortened(text, room - 4, size) for text in texts]
        ys = [height * (row + 0.5) / len(texts) for row in range(len(texts))]
        return [
            Place(text, edge + side * text_width(text, size) / 2, y, room, (edge - 8 * side, y))
            for text, y in zip(texts, ys, strict=True)
        ]

    sources = column([word.text for word in read], left, left, -1)
    return Layout("columns", sources, column(written, answer, right, 1), size, size, height)


def _paragraph(read: Sequence[Word], written: Sequence[str], panel: Panel) -> Layout:
    """In the largest type that leaves the ribbons some room."""
    gloss, least_gap = GLOSS_LINE * any(word.glosses for word in read), 76
    answer_size = panel.word_size
    answer_line = 1.4 * answer_size + BAR_AND_NUMBER
    widths = _written_widths(written, answer_size)
    spare = (panel.width - 8 - sum(widths)) / len(widths) / answer_size
    answer = _flowed(written, widths, answer_size, panel, min(3, max(0.6, spare)))
    answer_height = answer_line * (answer[-1].y + 1)
    for size in PARAGRAPH_SIZES:
        line = 1.55 * size + gloss
        text = _flowed([word.text for word in read], _read_widths(read, size), size, panel, 0.36)
        needed = line * (text[-1].y + 1) + least_gap + answer_height
        if needed <= panel.height and size <= answer_size:
            break
    height = needed if panel.is_narrow else max(needed, panel.height)

    def lowered(places: list[Place], top: float, line: float, to_port: float) -> list[Place]:
        ys = [top + line * place.y for place in places]
        return [p._replace(y=y, port=(p.x, y + to_port)) for p, y in zip(places, ys, strict=True)]

    answer_top = height - answer_height + 0.7 * answer_size
    return Layout(
        "paragraph",
        lowered(text, gloss + 0.78 * size, line, 0.68 * size),
        lowered(answer, answer_top, answer_line, -0.8 * answer_size),
        size,
        answer_size,
        height,
    )


def _flowed(
    texts: Sequence[str], widths: Sequence[float], size: int, panel: Panel, space: float
) -> list[Place]:
    """Words in lines, `space` ems apart. So far, `y` only counts the lines."""
    gap = space * size
    room = panel.width - gap - 4
    widths = [min(width, room) for width in widths]
    places = flow(widths, room, gap)
    is_one_line = places[-1][1] == 0  # which is centred
    margin = (panel.width - places[-1][0] - widths[-1]) / 2 if is_one_line else gap / 2 + 2
    return [
        Place(shortened(text, room, size), margin + left + width / 2, line, width + gap, (0, 0))
        for text, width, (left, line) in zip(texts, widths, places, strict=True)
    ]


def _read_widths(read: Sequence[Word], size: int) -> list[float]:
    """Each has room for its first gloss."""
    return [
        max(text_width(word.text, size), *(_gloss_width(gloss) for gloss in word.glosses[:1]), 0)
        for word in read
    ]


def _gloss_width(gloss: str) -> float:
    return min(8 * SMALL, ICON + text_width(gloss))


def _written_widths(written: Sequence[str], size: int) -> list[float]:
    return [max(NARROWEST_SLOT, text_width(word, size)) for word in written]
