"""Beam search as a tree that grows from left to right, with a column for each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from markupsafe import Markup

from core.models.model import Model
from core.tasks.results import LINE_END, Branch, Explanation
from demos.locales import Locale
from demos.views.drawing import SMALL, shortened, text_width
from demos.views.figure import Figure, Panel, bold, sentence
from demos.views.figures.alignment import Steer
from demos.views.render import render

SIZES = (26, 24, 22, 20, 18, 16)  # px; the first at which the whole tree fits is taken
DROPPED_SIZE = 16
PADDING, LEAST_GAP, WIDEST_GAP = 14, 28, 90  # px, round a word and between columns
NUMBER = 42  # px that a log-probability takes
TWO_LINES = 48  # px that a node needs to have its number below its word
FOOT = 24  # px for the key
PYTHON = """
def show(branches, before=""):
    for branch in branches:
        words = f"{before} {branch.token}".strip()
        print(words, branch.probability, branch.log_probability, branch.score, branch.fate)
        show(branch.branches, words)

show(explanation.tree)"""


@dataclass
class Node:
    branch: Branch
    words: list[str]  # from the root
    parent: "Node | None"
    y: float = 0

    @property
    def was_kept(self) -> bool:
        return bool(self.branch.branches) or self.branch.score is not None

    def size(self, usual: int) -> int:
        return usual if self.was_kept else min(usual, DROPPED_SIZE)


@dataclass(frozen=True)
class Column:
    depth: int
    nodes: list[Node]
    left: float
    width: float


def beam_tree(
    model: Model,
    explanation: Explanation,
    steer: Steer,
    python: str,
    panel: Panel,
    _: Locale,
    prompt: str = "",
    by_consensus: bool = False,
) -> Figure:
    """`python` leaves `explanation`. The last step, which is the default, is the finished search.

    A tree too long for the panel shows the columns round the step, and else its first ones.
    """
    levels = _levels(explanation.tree)
    step = panel.step_among(len(levels) + 1, default=len(levels))
    is_over, most = step == len(levels), max(map(len, levels))
    height = (
        max(220, most * (TWO_LINES if most <= 8 else 42))
        if panel.is_narrow
        else panel.height - FOOT
    )
    pitch = min(76, height / most)
    is_stacked = panel.is_narrow or pitch >= TWO_LINES
    _place(levels, height, pitch)

    root = _last_words(prompt, 140) if not panel.is_narrow else ""
    start = (text_width(root, 20) + 12 if root else 12) + (18 if panel.is_narrow else 30)
    tallest = (pitch - 26 if is_stacked else pitch - 8) / 1.1
    sizes = [size for size in SIZES if size <= min(tallest, 17 if panel.is_narrow else 26)] or [
        SMALL
    ]
    room = panel.width - start - 2

    def widths_at(size: int) -> list[float]:
        return [_width(level, size, is_stacked) for level in levels]

    fitting = (
        size for size in sizes if sum(widths_at(size)) + LEAST_GAP * (len(levels) - 1) <= room
    )
    size = next(fitting, sizes[min(1, len(sizes) - 1)] if is_stacked else sizes[-1])
    columns = _columns(levels, widths_at(size), 0 if is_over else step, start, room)
    drawing = render(
        "figures/beam_tree",
        _,
        panel=panel,
        columns=columns,
        depth=len(levels),
        step=step,
        root=root,
        middle=height / 2,
        foot=height + FOOT / 2,
        size=size,
        node_height=min(pitch - 4, 1.2 * size + (21 if is_stacked else 8)),
        is_stacked=is_stacked,
        steer=steer,
        signed_number=_signed,
    )
    rows: list[Sequence[object]] = [("words", "probability", "log_probability", "score", "fate")]
    rows += [
        (" ".join(node.words), b.probability, b.log_probability, b.score, b.fate)
        for column in columns
        for node, b in ((node, node.branch) for node in column.nodes)
    ]
    return Figure(
        drawing,
        _outcome(model, levels, by_consensus, _) if is_over else _progress(levels[step], _),
        rows,
        f"{python}\n{PYTHON}",
        equation=Markup(_("score = log P ÷ length<sup>α</sup>")) if is_over else "",
        step=step,
        steps=len(levels) + 1,
        height=height + FOOT,
    )


def _levels(tree: Sequence[Branch]) -> list[list[Node]]:
    """Children stand in the order of their parents, so that no edges cross."""
    levels, level = [], [Node(branch, [branch.token], None) for branch in tree]
    while level:
        levels.append(level)
        level = [Node(b, [*n.words, b.token], n) for n in level for b in n.branch.branches]
    return levels


def _place(levels: Sequence[Sequence[Node]], height: float, pitch: float) -> None:
    """Each node comes as near to its parent's height as its neighbours let it."""
    for level in levels:
        wanted = [node.parent.y if node.parent else height / 2 for node in level]
        pushed_down = accumulate(wanted, lambda above, y: max(y, above + pitch))
        pushed_up = list(accumulate(reversed(wanted), lambda below, y: min(y, below - pitch)))
        for place, (node, y) in enumerate(zip(level, pushed_down, strict=True)):
            highest, lowest = pitch * (place + 0.5), height - pitch * (len(level) - place - 0.5)
            node.y = min(lowest, max(highest, (y + pushed_up[-1 - place]) / 2))


def _width(level: Sequence[Node], size: int, is_stacked: bool) -> float:
    word = min(8 * size, max(text_width(node.branch.token, node.size(size)) for node in level))
    number = NUMBER + 18 * any(node.branch.score is not None for node in level)
    return PADDING + (max(word, number) if is_stacked else word + number)


def _columns(
    levels: Sequence[list[Node]], widths: Sequence[float], step: int, start: float, room: float
) -> list[Column]:
    """As many as fit: this step's, and then the earlier ones before the later ones."""
    first, last = step, step + 1

    def fits(first: int, last: int) -> bool:
        needed = sum(widths[first:last]) + LEAST_GAP * (last - first - (last == len(levels)))
        return needed <= room

    while first > 0 and fits(first - 1, last):
        first -= 1
    while last < len(levels) and fits(first, last + 1):
        last += 1
    gaps = max(1, last - first - (last == len(levels)))
    gap = min(WIDEST_GAP, (room - sum(widths[first:last])) / gaps)
    lefts = accumulate((width + gap for width in widths[first : last - 1]), initial=start)
    return [Column(d, levels[d], left, widths[d]) for d, left in enumerate(lefts, first)]


def _progress(level: Sequence[Node], _: Locale) -> Markup:
    best = max(level, key=lambda node: node.branch.log_probability)
    return sentence(
        _(
            "At word {place} it keeps {kept} of these {tried}. "
            "The likeliest so far is {words}, with log-probability {value}."
        ),
        place=len(best.words),
        kept=sum(node.was_kept for node in level),
        tried=len(level),
        words=bold(_last_words(" ".join(best.words), 260)),
        value=_signed(best.branch.log_probability, 1),
    )


def _outcome(
    model: Model, levels: Sequence[Sequence[Node]], by_consensus: bool, _: Locale
) -> Markup:
    finished = [node for level in levels for node in level if node.branch.score is not None]
    chosen = next(node for node in finished if node.branch.fate == "chosen")
    if len(finished) == 1:
        words = _("It followed one path, to {words}, with score {score}.")
    elif by_consensus:
        words = _(
            "Of {count} finished answers it takes {words} (score {score}), "
            "which shares most words with the others."
        )
    else:
        words = _("Of {count} finished answers, {words} has the best score, {score}.")
    answer = shortened(model.target.join([word for word in chosen.words if word != LINE_END]), 380)
    score = _signed(chosen.branch.score or 0, 2)
    return sentence(words, count=len(finished), words=bold(answer), score=score)


def _last_words(text: str, width: float) -> str:
    return shortened(" ".join(text.split())[::-1], width)[::-1]


def _signed(value: float, places: int) -> str:
    return f"{value:.{places}f}".replace("-", "−")
