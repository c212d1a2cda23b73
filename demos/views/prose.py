"""A visitor's text, which may be long, as it stands in a figure and in the figure's Python."""

from demos.views.drawing import SMALL, wrapped

LONGEST_LITERAL = 5_000  # characters


def first_lines(text: str, width: float, most: int, size: float = SMALL) -> list[str]:
    """As many lines as there is room for. If more would follow, the last ends in an ellipsis."""
    lines = wrapped(text[: int(most * width)], width, size)  # no letter is as thin as a px
    if len(lines) <= most:
        return lines
    last = wrapped(lines[most - 1], width - size, size)[0]  # with room for the ellipsis
    return [*lines[: most - 1], last.removesuffix("…") + "…"]


def text_literal(text: str | None) -> str:
    """A long text, or one that is not at hand, is read from a file."""
    if text is None or len(text) > LONGEST_LITERAL:
        return 'open("text.txt", encoding="utf-8").read()  # your text, saved as plain text'
    return repr(text)
