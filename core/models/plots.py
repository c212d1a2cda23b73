"""Two small SVG plots, for a model's card and for the page."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

from core.errors import Phrase
from core.models.folder import Epoch, Histogram

Say = Callable[[Phrase], str]
WIDTH, HEIGHT = 380, 190
LEFT, RIGHT, TOP, BOTTOM = 44, 368, 26, 158
BLUE, ORANGE, GREY = "#6366f1", "#d97706", "#888"  # they show on white and on black
SIDES = {"source": Phrase("Words in an input"), "target": Phrase("Words in a line or an answer")}


def loss_plot(history: Sequence[Epoch], held_out_epochs: int, say: Say = str) -> str:
    """The held-out curve ends where its rows join the training."""
    curves = [
        (Phrase("training loss"), BLUE, "none", [epoch["loss"] for epoch in history]),
        (Phrase("held-out loss"), ORANGE, "5 3", [e["valid_loss"] for e in history]),
    ]
    del curves[1][3][held_out_epochs:]
    highest = max(loss for *_, losses in curves for loss in losses) or 1
    parts = [_axes(f"{highest:.1f}", "1", str(len(history)), say(Phrase("epoch")))]
    for place, (name, colour, dashes, losses) in enumerate(curves):
        if not losses:
            continue
        points = " ".join(
            f"{_x(epoch / max(len(history) - 1, 1))},{_y(loss / highest)}"
            for epoch, loss in [(0, losses[0]), *enumerate(losses)]
        )
        line = f'fill="none" stroke="{colour}" stroke-width="2.5" stroke-dasharray="{dashes}"'
        left = LEFT + 160 * place
        parts += [
            f'<polyline points="{points}" {line} stroke-linejoin="round"/>',
            f'<path d="M{left} 10h16" {line}/>',
            _text(left + 22, 14, f"{say(name)} {losses[-1]:.2f}", "start"),
        ]
    return _svg(say(Phrase("Loss by epoch")), parts)


def length_plot(lengths: Mapping[str, Histogram], say: Say = str) -> str:
    """A histogram for each side. The last bar also holds all the longer rows."""
    parts = []
    for place, (side, histogram) in enumerate(lengths.items()):
        counts, longest = histogram["counts"], histogram["width"] * len(histogram["counts"])
        bars = "".join(
            f'<path d="M{_x((bar + 0.5) / len(counts))} {BOTTOM}V{_y(count / max(counts))}"/>'
            for bar, count in enumerate(counts)
        )
        thickness = 0.85 * (RIGHT - LEFT) / len(counts)
        parts.append(
            f'<g transform="translate(0 {place * HEIGHT})">'
            + _axes(f"{max(counts):,}", "0", f"{longest - 1}+", say(SIDES[side]))
            + f'<g stroke="{BLUE}" stroke-width="{thickness:.1f}">{bars}</g></g>'
        )
    return _svg(say(Phrase("Lengths of the training rows")), parts, len(lengths))


def _x(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def _y(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _axes(highest: str, first: str, last: str, name: str) -> str:
    return "".join(
        [
            f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="{GREY}"/>',
            _text(LEFT - 4, TOP + 8, highest, "end"),
            _text(LEFT - 4, BOTTOM, "0", "end"),
            _text(LEFT, BOTTOM + 16, first, "start"),
            _text(RIGHT, BOTTOM + 16, last, "end"),
            _text(_x(0.5), BOTTOM + 16, name, "middle"),
        ]
    )


def _svg(title: str, parts: Sequence[str], panels: int = 1) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {panels * HEIGHT}" '
        f'width="{WIDTH}" class="plot" role="img" aria-label="{escape(title)}" fill="{GREY}" '
        f'font-family="sans-serif" font-size="12">{"".join(parts)}</svg>'
    )
