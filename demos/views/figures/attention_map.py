"""Attention as a table of shaded cells: the words written against the words read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from demos.locales import Locale
from demos.views.drawing import size_to_fit, text_width
from demos.views.figure import Figure, Panel
from demos.views.figures.alignment import Alignment
from demos.views.render import render

LEAST_ROW, LEAST_COLUMN = 20, 26  # px
SLANTED_HEAD, LEVEL_HEAD = 100, 58  # px above the cells
PHONE_HEIGHT = 520
FAINTEST = 0.02  # the least weight that is shaded


@dataclass(frozen=True)
class Side:
    """The rows, or the columns."""

    labels: Sequence[str]
    start: float  # px
    pitch: float
    room: float  # for a label
    size: int

    def edge(self, place: float) -> float:
        return self.start + self.pitch * place


def attention_map(alignment: Alignment, panel: Panel, _: Locale) -> Figure:
    """A row for each word written, unless the map fits better the other way round.

    Of an input too long for the panel, it shows the words that got the most attention.
    """
    step, weights = alignment.step_in(panel), np.array(alignment.weights)  # [written, read]
    written = [token.token for token in alignment.passage.tokens]
    read = [word.text for word in alignment.read]
    widest_margin = 0.3 * panel.width if panel.is_narrow else 190
    height = PHONE_HEIGHT if panel.is_narrow else panel.height - 2
    most_rows = max(1, int((height - SLANTED_HEAD) / LEAST_ROW))
    most_columns = int((panel.width - widest_margin - 16) / LEAST_COLUMN)
    is_crowded = len(written) > most_rows or len(read) > most_columns
    is_turned = (
        is_crowded and len(written) <= most_columns and most_rows >= min(len(read), most_columns)
    )
    strongest = np.argsort(-weights.max(axis=0), kind="stable")
    most = most_rows if is_turned else most_columns
    if len(read) > most:
        most = min(most, max(6, int((weights.max(axis=0) >= FAINTEST).sum())))
    kept = np.sort(strongest[:most])
    shown, grid = [read[place] for place in kept], weights[:, kept]
    down, across, grid = (shown, written, grid.T) if is_turned else (written, shown, grid)

    margin = min(widest_margin, max(64, *(text_width(w, panel.word_size) + 14 for w in down)))
    room = panel.width - margin
    is_level = max(map(text_width, across)) + 8 <= min(room / len(across), 150)
    width = min(150, room / len(across)) if is_level else min(76, (room - 16) / len(across))
    top, label_room = LEVEL_HEAD, width - 8
    if not is_level:  # slanting labels take the height that the rows can spare
        top = SLANTED_HEAD + (
            0 if panel.is_narrow else min(44, max(0, height - SLANTED_HEAD - 44 * len(down)))
        )
        label_room = top - 16
    pitch = max(LEAST_ROW, min(44 if panel.is_narrow else 68, (height - top) / len(down)))
    row_size = size_to_fit(down, margin - 12, min(panel.word_size, 0.8 * pitch))
    column_size = size_to_fit(across, label_room, min(panel.word_size, 0.7 * width))
    rows = Side(down, top, pitch, margin - 10, row_size)
    left = margin + max(0, room - 16 - width * len(across)) / 2
    read_title = _("read")
    if len(shown) < len(read):
        counts = {"shown": len(shown), "count": len(read)}
        read_title = _("read: the top {shown} of {count} words", **counts)
    drawing = render(
        "figures/attention_map",
        _,
        panel=panel,
        rows=rows,
        columns=Side(across, left, width, label_room, column_size),
        cells=[(r, c, grid.item(r, c)) for r, c in np.argwhere(grid >= FAINTEST).tolist()],
        read_title=read_title,
        is_turned=is_turned,
        is_level=is_level,
        step=step,
    )
    bottom = rows.edge(len(down)) + 2
    return alignment.figure(
        drawing, step, bottom if panel.is_narrow else max(bottom, panel.height), _
    )
