"""Two small SVG plots for a model's card."""

import math
from collections.abc import Callable, Mapping, Sequence
from html import escape

from core.errors import Phrase
from core.models.folder import Epoch, Histogram

Say = Callable[[Phrase], str]
WIDTH, HEIGHT = 320, 220
LEFT, RIGHT, TOP, BOTTOM = 62, 312, 48, 192
BLUE, ORANGE, GREY = "#6366f1", "#d97706", "#888"  # they show on white and on black
SIDES = {"source": Phrase("Words in an input"), "target": Phrase("Words in a line or an answer")}


def loss_curves(history: Sequence[Epoch], held_out_epochs: int) -> dict[Phrase, list[float]]:
    """The held-out curve ends where its rows join the training."""
    curves = {
        Phrase("training loss"): [epoch["loss"] for epoch in history],
        Phrase("held-out loss"): [epoch["valid_loss"] for epoch in history[:held_out_epochs]],
    }
    return {name: losses for name, losses in curves.items() if losses}


def loss_plot(history: Sequence[Epoch], held_out_epochs: int) -> str:
    curves = loss_curves(history, held_out_epochs)
    every = [loss for losses in curves.values() for loss in losses]
    # From zero, a fall from 4.9 to 4.7 would look flat.
    low, high = math.floor(10 * min(every)) / 10, math.floor(10 * max(every) + 1) / 10
    parts = [_axes((f"{low:g}", f"{high:g}"), ("1", str(len(history))), "epoch")]
    for place, (name, losses) in enumerate(curves.items()):
        points = " ".join(
            f"{_x(epoch / max(len(history) - 1, 1))},{_y((loss - low) / (high - low))}"
            for epoch, loss in [(0, losses[0]), *enumerate(losses)]
        )
        colour, dashes = (ORANGE, "5 3") if place else (BLUE, "none")
        line = f'fill="none" stroke="{colour}" stroke-width="2.5" stroke-dasharray="{dashes}"'
        parts += [
            f'<polyline points="{points}" {line} stroke-linejoin="round"/>',
            f'<path d="M{LEFT} {10 + 20 * place}h16" {line}/>',
            _text(LEFT + 22, 15 + 20 * place, f"{name} {losses[-1]:.2f}", "start"),
        ]
    return _svg("Loss by epoch", parts)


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
            + _text(LEFT, TOP - 14, say(SIDES[side]), "start")
            + _axes(("0", f"{max(counts):,}"), ("0", f"{longest - 1}+"))
            + f'<g stroke="{BLUE}" stroke-width="{thickness:.1f}">{bars}</g></g>'
        )
    return _svg(say(Phrase("Lengths of the training rows")), parts, len(lengths))


def _x(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def _y(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _axes(upward: tuple[str, str], across: tuple[str, str], name: str = "") -> str:
    return "".join(
        [
            f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="{GREY}"/>',
            _text(LEFT - 4, BOTTOM, upward[0], "end"),
            _text(LEFT - 4, TOP + 8, upward[1], "end"),
            _text(LEFT, BOTTOM + 19, across[0], "start"),
            _text(RIGHT, BOTTOM + 19, across[1], "end"),
            _text(_x(0.5), BOTTOM + 19, name, "middle"),
        ]
    )


def _svg(title: str, parts: Sequence[str], panels: int = 1) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {panels * HEIGHT}" '
        f'width="{WIDTH}" class="plot" role="img" aria-label="{escape(title)}" fill="{GREY}" '
        f'font-family="sans-serif" font-size="15">{"".join(parts)}</svg>'
    )
