"""A .txt, .md or .html file to the plain text that a reader would see."""

import re
from pathlib import Path

from core.files.reading import read_text, suffix_of

MARKDOWN, HTML = {".md", ".markdown"}, {".html", ".htm"}
NOT_PROSE = {"head", "script", "style", "noscript", "template", "svg", "nav", "footer", "pre"}
BLOCKS = {
    "p", "div", "li", "dt", "dd", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6", "hr",
    "blockquote", "section", "article", "header", "aside", "caption", "figcaption",
}  # fmt: skip


def read_document(path: Path) -> str:
    text = read_text(path)
    if suffix_of(path) in MARKDOWN:
        from markdown_it import MarkdownIt

        return _html_to_text(MarkdownIt().enable("table").render(text))
    return _html_to_text(text) if suffix_of(path) in HTML else text


def _html_to_text(html: str) -> str:
    """Blocks become paragraphs. The line ends of the markup itself mean nothing."""
    from bs4 import BeautifulSoup
    from bs4.element import NavigableString, PageElement, Tag

    parts: list[str] = []
    to_visit: list[PageElement | str] = [BeautifulSoup(re.sub(r"\s+", " ", html), "lxml")]
    while to_visit:
        node = to_visit.pop()
        if type(node) in (str, NavigableString):  # comments and doctypes are subclasses
            parts.append(str(node))
        elif isinstance(node, Tag) and node.name not in NOT_PROSE:
            edge = "\n\n" if node.name in BLOCKS else ""
            to_visit += [edge, *reversed(node.contents), "\n" if node.name == "br" else edge]
    return re.sub(r" *\n *", "\n", "".join(parts))
