"""Where the words of a beam's tree stand.

On a wide screen it grows to the right, a column for each word, and on a phone downwards. Each
column or line holds as many branches as fit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from core.decoding.search import RUNNERS_UP
from core.tasks.results import Branch
from demos.views.drawing import SMALL, text_width

SIZES = (28, 26, 24)  # px; the first at which the whole tree fits is taken, or else the last
PHONE_SIZE = 17
LONGEST = 8  # ems of a word
PADDING, LEAST_GAP, WIDEST_GAP = 14, 24, 90  # px, round a word and between columns
NUMBER, SCORE = 38, 58  # px that a log-probability takes, and a finished answer's score
ONE_LINE, TWO_LINES = 32, 48  # px that a node needs, with its number beside or below its word
PHONE_LINE, PHONE_GAP = 68, 4


@dataclass(eq=False)
class Node:
    branch: Branch
    words: list[str]  # from the root
    parent: "Node | None"
    was_kept: bool = True  # in the beam
    x: float = 0  # of its middle
    y: float = 0
    width: float = 0
    size: int = SMALL  # of its word

    def set_type(self, size: int, is_stacked: bool) -> None:
        self.size = size
        word = min(LONGEST * self.size, text_width(self.branch.token, self.size))
        number = NUMBER if self.branch.score is None else SCORE
        self.width = PADDING + (max(word, number) if is_stacked else word + 6 + number)


@dataclass(frozen=True)
class Layout:
    levels: list[list[Node]]  # those drawn
    root: tuple[float, float]
    node_height: float
    is_stacked: bool  # numbers stand below their words, and not beside them
    height: float


def levels_of(tree: Sequence[Branch]) -> list[list[Node]]:
    """Children stand in the order of their parents, so that no edges cross."""
    levels, level = [], [Node(branch, [branch.token], None) for branch in tree]
    while level:
        # The search notes a few runners-up at each step, unless its word was forced.
        for node in sorted(level, key=lambda node: node.branch.log_probability)[:-1][:RUNNERS_UP]:
            node.was_kept = bool(node.branch.branches) or node.branch.score is not None
        levels.append(level)
        level = [Node(b, [*n.words, b.token], n) for n in level for b in n.branch.branches]
    return levels


def rightwards(
    levels: Sequence[list[Node]], focus: int, root_x: float, width: float, height: float
) -> Layout:
    """If the tree is too long, it shows the columns that lead up to the one in focus."""
    levels = _pruned(levels, height, lambda node: ONE_LINE)
    pitch = min(76, height / max(map(len, levels)))
    is_stacked, start = pitch >= TWO_LINES, root_x + LEAST_GAP
    tallest = SIZES[-1] + pitch - (TWO_LINES if is_stacked else ONE_LINE)
    sizes = [size for size in SIZES if size <= tallest]

    def widths_at(size: int) -> list[float]:
        for node in (node for level in levels for node in level):
            node.set_type(size, is_stacked)
        return [max(node.width for node in level) for level in levels]

    room = width - start - 2
    fitting = (s for s in sizes if sum(widths_at(s)) + LEAST_GAP * (len(levels) - 1) <= room)
    size = next(fitting, SIZES[-1])
    widths = widths_at(size)
    depths = _window(widths, min(focus, len(levels) - 1), room)
    gaps = max(1, len(depths) - (depths.stop == len(levels)))
    gap, left = min(WIDEST_GAP, (room - sum(widths[depth] for depth in depths)) / gaps), start
    for depth, level in enumerate(levels):
        wanted = [node.parent.y if node.parent else height / 2 for node in level]
        for node, y in zip(level, _apart(wanted, [pitch] * len(level), height), strict=True):
            node.x, node.y, node.width = left + widths[depth] / 2, y, widths[depth]
        left += (widths[depth] + gap) * (depth in depths)
    node_height = min(pitch - 4, 1.2 * size + (21 if is_stacked else 8))
    return Layout(
        [levels[d] for d in depths], (root_x, height / 2), node_height, is_stacked, height
    )


def _window(widths: Sequence[float], focus: int, room: float) -> range:
    """As many columns as fit: the earlier ones are taken before the later ones."""

    def fits(first: int, stop: int) -> bool:
        return sum(widths[first:stop]) + LEAST_GAP * (stop - first - (stop == len(widths))) <= room

    first, stop = focus, focus + 1
    while first > 0 and fits(first - 1, stop):
        first -= 1
    while stop < len(widths) and fits(first, stop + 1):
        stop += 1
    return range(first, stop)


def downwards(levels: Sequence[list[Node]], root_y: float, width: float) -> Layout:
    for node in (node for level in levels for node in level):
        node.set_type(PHONE_SIZE, is_stacked=True)
    drawn = _pruned(levels, width, lambda node: node.width + PHONE_GAP)
    for depth, line in enumerate(drawn):
        wanted = [node.parent.x if node.parent else width / 2 for node in line]
        xs = _apart(wanted, [node.width + PHONE_GAP for node in line], width)
        for node, x in zip(line, xs, strict=True):
            node.x, node.y = x, root_y + PHONE_LINE * (depth + 0.7)
    return Layout(drawn, (width / 2, root_y), 42, True, root_y + PHONE_LINE * (len(drawn) + 0.1))


def _pruned(
    levels: Sequence[list[Node]], room: float, extent: Callable[[Node], float]
) -> list[list[Node]]:
    """As many of each level as fit: the chosen answer, the other finished ones, the likeliest."""
    fates, drawn = ("chosen", "finished", "dropped"), list[list[Node]]()
    for level in levels:
        left, kept = room, set()
        for node in sorted(
            level, key=lambda n: (fates.index(n.branch.fate), -n.branch.log_probability)
        ):
            if extent(node) <= left and (not drawn or node.parent in drawn[-1]):
                left -= extent(node)
                kept.add(node)
        if not kept:
            break
        drawn.append([node for node in level if node in kept])
    return drawn


def _apart(wanted: Sequence[float], extents: Sequence[float], room: float) -> list[float]:
    """The middles of boxes in a row, each as near to where it wants to be as the others let it."""
    ends = list(accumulate(extents))
    packed = [end - extent / 2 for end, extent in zip(ends, extents, strict=True)]
    # Boxes keep clear of one another as long as their shifts from there never decrease.
    shifts = [place - start for place, start in zip(wanted, packed, strict=True)]
    pushed_on, pushed_back = accumulate(shifts, max), list(accumulate(shifts[::-1], min))[::-1]
    return [
        start + max(0, min(room - ends[-1], (on + back) / 2))
        for start, on, back in zip(packed, pushed_on, pushed_back, strict=True)
    ]
