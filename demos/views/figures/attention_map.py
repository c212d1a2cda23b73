"""Attention as a table of shaded cells, with the words that were read along one side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from demos.locales import Locale
from demos.views.drawing import SMALL, shortened, size_to_fit, text_width
from demos.views.figure import Figure, Panel
from demos.views.figures.alignment import Alignment
from demos.views.render import render

LINE = 19  # px; the least that a label needs beside the next
SLANTED_HEAD, LEVEL_HEAD, TITLE = 76, 36, 22  # px above the cells
PHONE_GRID = 440  # px; the most that the cells take from top to bottom
FAINTEST = 0.02  # the least weight that is shaded


@dataclass(frozen=True)
class Side:
    """The rows, or the columns."""

    labels: dict[int, str]  # by place; where there is no room for all, those that matter
    count: int
    start: float  # px
    pitch: float
    size: int

    def edge(self, place: float) -> float:
        return self.start + self.pitch * place


def attention_map(alignment: Alignment, panel: Panel, _: Locale) -> Figure:
    """A row for each word written, unless the map fits better the other way round."""
    step, weights = alignment.step_in(panel), np.array(alignment.weights)
    written = [token.token for token in alignment.passage.tokens]
    read = [word.text for word in alignment.read]
    # A label's claim to the little room that there may be.
    claims = [[float(row == step) for row in range(len(written))], weights.max(axis=0).tolist()]
    claims[1] = (claims[1] + np.array(alignment.weights_at(step))).tolist()
    if panel.is_narrow:
        is_turned = len(read) > max(len(written), 8)
    else:
        is_turned = len(written) > max(len(read), (panel.height - SLANTED_HEAD) / 28)
    down, across = (read, written) if is_turned else (written, read)
    down_claims, across_claims = claims[::-1] if is_turned else claims

    widest = max(text_width(word, panel.word_size) for word in down)
    margin = min(widest + 14, 0.3 * panel.width if panel.is_narrow else 190)
    room = panel.width - margin
    is_level = max(map(text_width, across)) + 8 <= min(room / len(across), 150)
    width = min(150, room / len(across)) if is_level else min(64, (room - 30) / len(across))
    top = TITLE + (LEVEL_HEAD if is_level else SLANTED_HEAD)
    height = min(56, (PHONE_GRID if panel.is_narrow else panel.height - top - 2) / len(down))
    left = margin + (room - width * len(across)) / 2 * (is_level or not panel.is_narrow)

    down_size = size_to_fit(down, margin - 12, min(panel.word_size, 0.8 * height))
    across_size = size_to_fit(
        across, width - 8 if is_level else 90, min(panel.word_size, 0.7 * width)
    )
    row_labels = _labels(down, down_claims, LINE / height, margin - 10, down_size)
    slanted_room = LINE * 1.1 / width, 90
    column_labels = _labels(
        across, across_claims, *((1, width) if is_level else slanted_room), across_size
    )
    rows = Side(row_labels, len(down), top, height, down_size)
    columns = Side(column_labels, len(across), left, width, across_size)
    grid = weights.T if is_turned else weights
    drawing = render(
        "figures/attention_map",
        _,
        rows=rows,
        columns=columns,
        cells=[(r, c, grid.item(r, c)) for r, c in np.argwhere(grid >= FAINTEST).tolist()],
        written=written,
        is_turned=is_turned,
        is_level=is_level,
        step=step,
    )
    return alignment.figure(drawing, step, rows.edge(len(down)) + 2 if panel.is_narrow else 0, _)


def _labels(
    words: Sequence[str], claims: Sequence[float], apart: float, width: float, size: int = SMALL
) -> dict[int, str]:
    """The strongest claims are met first, by labels that are at least so many places apart."""
    kept: list[int] = []
    for place in sorted(range(len(words)), key=lambda place: -claims[place]):
        if all(abs(place - other) >= apart for other in kept):
            kept.append(place)
    return {place: shortened(words[place], width, size) for place in sorted(kept)}
