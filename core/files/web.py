"""The article of a web page, as a reader sees it."""

import itertools
import re
import warnings
from collections import Counter
from collections.abc import Callable
from importlib.util import find_spec

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, Tag

NOT_TEXT = {"title", "script", "style", "noscript", "template", "svg", "iframe", "select", "rt"}
FURNITURE = {"nav", "footer", "aside", "dialog", "button"}
FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "dialog", "alertdialog"}
BLOCKS = {
    "p", "div", "li", "dt", "dd", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "pre",
    "blockquote", "section", "article", "main", "header", "aside", "caption", "figcaption",
}  # fmt: skip
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)", re.I)
SHOWING_STYLE = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible", re.I)
# Classes and ids.
HIDING_NAMES = {"hidden", "d-none", "sr-only", "visually-hidden", "screen-reader-text"}
NOTICE_NAME = re.compile(
    r"cookies?|copyright|.*(?:cookies?[-_]*(?:banner|notice|bar|law|popup|message)|consent|gdpr).*",
    re.IGNORECASE,
)
SIDE_NAME = re.compile(  # trafilatura knows many more, and when not to trust them
    r"(?:.*[-_])?(?:ads?|advert\w*|breadcrumbs?|comments?|footer|menu|newsletter|promo|related"
    r"|share|sidebar|social|subscribe|ticker)(?:[-_].*)?",
    re.IGNORECASE,
)
BODY_NAME = re.compile(r"(?:article|story|post|entry)[-_]*(?:body|content|text)", re.IGNORECASE)
LAST_STOP = re.compile(r"""[.!?]["'”’)]*\s*$""")
LINKED_HEADING = ":is(h1, h2, h3, h4) a[href], a[href] :is(h1, h2, h3, h4)"
TEASER_SHARE = 0.3  # of the longest <article>
SHORT_PAGE = 500  # characters. Finding so few, trafilatura would add whatever else there is.


def read_web_page(html: str) -> str:
    """trafilatura needs lxml, so in a browser the page's own marks must find the article."""
    has_trafilatura = find_spec("lxml") is not None and find_spec("trafilatura") is not None
    with warnings.catch_warnings(action="ignore"):  # that XHTML looks like XML
        page = BeautifulSoup(html, "lxml" if has_trafilatura else "html.parser")
    drop_unseen(page)
    _drop_anchors(page)
    holders = _holders(page)
    _drop(page, lambda tag: _is_furniture(tag, holders))
    _join_parts(page)
    _join_articles(page)
    _mark_paragraphs(page)
    whole, sizes = str(page), _sizes(page)
    most = max(SHORT_PAGE, sizes[id(page)] // 2)
    _drop(page, lambda tag: _is_beside_the_article(tag, holders, sizes, most))
    sizes = _sizes(page)
    marked = text_of(_marked_article(page, sizes))
    if not has_trafilatura or (len(marked) < SHORT_PAGE and sizes[id(page)] < 4 * SHORT_PAGE):
        return marked
    with warnings.catch_warnings(action="ignore"):  # about downloads, which we never make
        import trafilatura

    article = trafilatura.extract(whole, output_format="html", include_comments=False)
    return text_of(BeautifulSoup(article, "lxml")) if article else marked


def drop_unseen(page: BeautifulSoup) -> None:
    """Hidden elements and listings of code go. The prose in a <pre> becomes paragraphs."""
    hidden, holders = _hidden_by_style_sheets(page), _holders(page)

    def is_unseen(tag: Tag) -> bool:
        if tag.name in NOT_TEXT or (tag.name == "pre" and tag.find("code")):
            return True
        if tag.get("hidden") not in (None, "until-found") or HIDING_STYLE.search(_style(tag)):
            return True
        return not hidden.isdisjoint(_names(tag)) and id(tag) not in holders

    _drop(page, is_unseen)
    for code in page.find_all("code"):  # what is left of it is part of a sentence
        code.name = "span"
    for block in page.find_all("pre"):
        paragraphs = re.split(r"\n\s*\n", text_of(block, keeps_lines=True).strip())
        block.name, block.attrs = "div", {}
        block.clear()
        for lines in paragraphs:
            block.append(paragraph := page.new_tag("p"))
            for line in re.split("(\n)", lines):
                paragraph.append(page.new_tag("br") if line == "\n" else line)


def text_of(root: Tag, keeps_lines: bool = False) -> str:
    """Blocks become paragraphs. The line ends of the markup itself mean nothing."""
    parts: list[str] = []
    to_visit: list[PageElement | str] = [root]
    while to_visit:
        node = to_visit.pop()
        if isinstance(node, Tag):
            edge = "\n\n" if node.name in BLOCKS else ""
            to_visit += [edge, *reversed(node.contents), "\n" if node.name == "br" else edge]
        elif type(node) is NavigableString:  # comments and doctypes are subclasses
            parts.append(node if keeps_lines else re.sub(r"\s+", " ", node))
        elif type(node) is str:
            parts.append(node)
    lines = (" ".join(line.split()) for line in "".join(parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _drop(page: Tag, is_unwanted: Callable[[Tag], bool]) -> None:
    to_visit = [page]
    while to_visit:
        tag = to_visit.pop()
        if tag.name not in ("html", "body") and is_unwanted(tag):
            tag.clear()  # far quicker than taking it out from among its siblings
            tag.name, tag.attrs = "span", {}
        else:
            to_visit += [child for child in tag.contents if isinstance(child, Tag)]


def _hidden_by_style_sheets(page: Tag) -> set[str]:
    """The classes and ids that a plain rule hides, on any screen, and that no other rule shows."""
    hidden, shown = set[str](), set[str]()
    for sheet in page.find_all("style"):
        depth, selectors = int(sheet.get("media", "all") not in ("all", "screen")), ""
        pieces = re.split(r"([{}])", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", sheet.string or ""))
        for text, brace in zip(pieces[::2], pieces[1::2], strict=False):
            depth += 1 if brace == "{" else -1
            if depth == 0 and HIDING_STYLE.search(text):
                hidden.update(re.findall(r"(?:^|,)\s*\w*[.#]([\w-]+)\s*(?=,|$)", selectors))
            elif SHOWING_STYLE.search(text):
                shown.update(re.findall(r"[.#]([\w-]+)", selectors))
            selectors = text
    return hidden - shown


def _is_furniture(tag: Tag, holders: set[int]) -> bool:
    if tag.name in FURNITURE:
        return True
    names = _names(tag)
    is_shown_when_wide = any(name.endswith(("block", "flex")) for name in names)  # md:block
    return id(tag) not in holders and (
        tag.get("role") in FURNITURE_ROLES
        or tag.get("aria-hidden") == "true"
        or any(map(NOTICE_NAME.fullmatch, names))
        or (not HIDING_NAMES.isdisjoint(names) and not is_shown_when_wide)
    )


def _drop_anchors(page: Tag) -> None:
    """An id that is made from a heading, as `related-work` is, says nothing of the layout."""
    for heading in page.find_all(["h1", "h2", "h3", "h4"]):
        words = re.findall(r"[^\W\d_]+", heading.get_text().lower())
        for tag in (heading, heading.parent or heading):
            if len(words) > 1 and re.split("[-_]", str(tag.get("id")).lower()) == words:
                del tag["id"]


def _join_parts(page: Tag) -> None:
    """Of an article that is cut in parts, to make room for adverts, trafilatura takes the first."""
    firsts: dict[tuple[int, str], Tag] = {}
    for part in page.find_all(class_=BODY_NAME):
        first = firsts.setdefault((id(part.parent), str(part["class"])), part)
        if first is not part and part.name in ("div", "section"):
            first.append(part)
            part.attrs = {}


def _join_articles(page: Tag) -> None:
    """So it does of articles side by side. Short ones with a link for a heading are teasers."""
    sizes, articles = _sizes(page), _outer_articles(page)
    least = TEASER_SHARE * max((sizes[id(tag)] for tag in articles), default=0)
    teasers = {
        id(tag) for tag in articles if sizes[id(tag)] < least and tag.select_one(LINKED_HEADING)
    }
    _drop(page, lambda tag: id(tag) in teasers)
    siblings = Counter(id(tag.parent) for tag in articles if id(tag) not in teasers)
    for tag in articles:
        if tag.parent and siblings[id(tag.parent)] > 1:
            tag.name, tag.attrs = "div", {}
            if tag.parent.name in ("div", "section"):
                tag.parent.name = "article"


def _outer_articles(root: Tag) -> list[Tag]:
    return [tag for tag in root.find_all("article") if not tag.find_parent("article")]


def _mark_paragraphs(page: Tag) -> None:
    """trafilatura passes over a <div> of bare prose that stands among paragraphs."""
    parents = {id(paragraph.parent) for paragraph in page.find_all("p")}
    for tag in page.find_all("div"):
        if id(tag.parent) in parents and not tag.find(BLOCKS) and LAST_STOP.search(tag.text):
            tag.name = "p"


def _is_beside_the_article(tag: Tag, holders: set[int], sizes: Counter[int], most: int) -> bool:
    """A box at its side, or a link that stands alone, as in a menu."""
    if id(tag) not in holders and any(map(SIDE_NAME.fullmatch, _names(tag))):
        return sizes[id(tag)] < most  # `with-sidebar` may be the class of the whole page
    return tag.name in ("li", "div", "td", "p") and all(
        isinstance(part, Tag) and part.name == "a" and part.has_attr("href")
        for part in tag.contents
        if isinstance(part, Tag) or any(map(str.isalnum, part.text))
    )


def _holders(page: Tag) -> set[int]:
    """The tags round the article, which only a sure sign may drop.

    A class may be overruled, and an open dialog marks the whole page behind it as hidden.
    """
    holders: set[int] = set()
    for landmark in page.find_all(["main", "article", "h1"]):
        for tag in itertools.chain([landmark], landmark.parents):
            if id(tag) in holders:
                break
            holders.add(id(tag))
    return holders


def _sizes(page: Tag) -> Counter[int]:
    """How many characters each tag holds."""
    sizes = Counter[int]()
    for node in reversed(list(page.descendants)):  # so children come before their parents
        is_text = type(node) is NavigableString
        sizes[id(node.parent)] += len(str(node).strip()) if is_text else sizes[id(node)]
    return sizes


def _marked_article(page: Tag, sizes: Counter[int]) -> Tag:
    """The <main>, and in it the <article> that is far longer than the others."""
    main = page.find("main") or page.find(role="main")
    main = main if main and sizes[id(main)] else page
    articles = _outer_articles(main)
    lengths = [sizes[id(tag)] for tag in articles]
    if lengths and max(lengths) > max(0.7 * sum(lengths), 0.2 * sizes[id(main)]):
        return articles[lengths.index(max(lengths))]
    return main


def _names(tag: Tag) -> list[str]:
    return [*tag.get_attribute_list("class"), *tag.get_attribute_list("id")]


def _style(tag: Tag) -> str:
    return str(tag.get("style", ""))
