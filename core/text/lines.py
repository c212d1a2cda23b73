"""Which line breaks end something, and which only wrap a sentence that goes on."""

import re
from itertools import groupby, pairwise
from statistics import median

from core.text.korean_ends import korean_ends
from core.text.languages import HANGUL

LIST_ITEM = re.compile(
    r"[ \t]*(?:[-*+•·‣–>|※ㅇㆍ■-◿①-⑳\ue000-\uf8ff]|#{1,6}|\d{1,2}[.)]|\(?[a-z]\))[ \t]"
)
OWN_LINE = re.compile(r"\s*(?:#{1,6}\s|[-=*_]{3,}\s*$)")  # a Markdown heading or rule
# What a messenger's export puts before each message: the time, and who wrote it.
CLOCK = r"(?:오[전후] )?\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp]\.?[Mm]\.?)?"
DATE = r"(?:\d{1,4}[-./년월일,] ?|\d{1,4} |[A-Z][a-z]{2,8} ){2,3}(?:at )?"
MESSAGE = re.compile(
    rf"\[[^\]\n]{{1,40}}\] \[{CLOCK}\] "
    rf"|\[(?:{DATE})?{CLOCK}\] (?:[^:\n]{{1,30}}: )?"
    rf"|(?:{DATE})?{CLOCK}(?:,| -)? (?:[^:.\n]|\.\w){{1,30}}: "
)
# The day, on a line of its own between the messages.
DAY_LINE = re.compile(
    rf"[- ]*+(?:\w+day, |(?:저장한 날짜|Date Saved) ?: |(?=\d))"
    rf"(?=.{{0,15}}\d{{4}}){DATE}(?:\d{{1,4}}|\w요일|{CLOCK})?[- ]*"
)
CUT_WORD = re.compile(r"[^\W\d_]{2}-\s*\n[a-zß-ÿа-я]")
SPEAKER = re.compile(r"(?:\w+ ){0,2}\w+ ?: ")
# No sentence or heading ends in these, so the line after must go on with it.
LOOSE_ENDS = (
    *(f" {word}" for word in ("the", "a", "an", "of", "to", "and", "or", "with", "my", "his")),
    *("은", "는", "을", "를", "에", "에서", "에게", "으로", "하고", "하며", "지만", "면서"),
    *(",", ";", "Mr.", "Mrs.", "Dr.", "Prof."),
)
STOP = re.compile(r"""[.!?]["')\]]*(?!\S)""")
LAST_MARK = re.compile(r"""[.!?:;,—]["')\]_]*\s*$""")
FULL_LINE = 0.85  # of the usual width of wrapped lines
NARROWEST = 20  # characters; no page wraps its lines sooner
FEWEST_ITEMS = 3  # lines, to be taken for a list
LINES_PER_STOP = 4  # with fewer stops than this, the writer does not use them
LINES_PER_CUT = 10  # with words cut this often, it is a margin that ends the lines


def unwrap(text: str) -> str:
    """The text with a space for each line break that only wraps, so every place stays the same."""
    lines = text.split("\n")
    has_stops = not _is_list([line for line in lines if line.strip()])
    wraps: list[bool | None] = []  # of the break after each line
    for has_words, group in groupby(lines, lambda line: bool(line.strip())):
        paragraph = list(group)
        if has_words and has_stops and not _is_list(paragraph):
            wraps += [*_wraps(paragraph), False]
        else:
            wraps += [False] * len(paragraph)

    # Where the words cannot tell, a full line wraps and a short one ends.
    widths = [len(line) for line, wrap in zip(lines, wraps, strict=True) if wrap]
    widths = [width for width in widths if width >= NARROWEST]
    width = median(widths) if widths else 0
    for index, line in enumerate(lines):
        if wraps[index] is None and width and len(line) <= width / FULL_LINE + 8:
            wraps[index] = _is_full(line, lines[index + 1], width)
    breaks = (" " if wrap else "\n" for wrap in wraps)
    return "".join(line + end for line, end in zip(lines, breaks, strict=True))[:-1]


def _is_list(lines: list[str]) -> bool:
    """Captions, lyrics and reviews one to a line: it is the lines that end things, not stops."""
    if len(lines) < FEWEST_ITEMS:
        return False
    text = "\n".join(lines)
    if len(CUT_WORD.findall(text)) * LINES_PER_CUT >= len(lines):
        return False
    if LAST_MARK.search(text[-20:]):  # perhaps one long sentence, which would have commas
        marks = sum(map(text.count, ".!?,;"))
        return marks * LINES_PER_STOP < len(lines) and not _is_filled(lines)
    stops = len(STOP.findall(text))
    if _is_filled(lines) and (stops or "," in text):  # perhaps prose, cut off by the end of a page
        return (2 * stops + 1) * LINES_PER_STOP < len(lines)
    return stops * LINES_PER_STOP <= len(lines)


def _is_filled(lines: list[str]) -> bool:
    """Whether nearly every line runs up to the same margin."""
    width = max(map(len, lines))
    short = sum(not _is_full(line, following, width) for line, following in pairwise(lines))
    return short <= len(lines) // 5


def _is_full(line: str, following: str, width: float) -> bool:
    return len(line) + len(following.split(maxsplit=1)[0]) >= FULL_LINE * width


def _wraps(paragraph: list[str]) -> list[bool | None]:
    """Whether each break within a paragraph only wraps. None when the words cannot tell."""
    # Where lines are ragged and sentences begin with a small letter, such a letter shows nothing.
    openers = [line for before, line in pairwise([".", *paragraph]) if before.endswith(".")]
    small = sum(line.lstrip()[0].islower() for line in openers)
    case_tells = 2 * small < len(openers) or _is_filled(paragraph)
    is_full_korean = HANGUL.search(paragraph[0]) and _is_filled(paragraph)
    is_korean_prose = is_full_korean and _has_inner_stops(paragraph)
    endings_tell = is_full_korean and paragraph[-1].rstrip().endswith(".")
    wraps: list[bool | None] = []
    for line, following in pairwise(paragraph):
        line = line.rstrip()
        is_small = following.lstrip()[0].islower() and line[-1] not in ".!?"
        goes_on = (is_small and case_tells) or (endings_tell and _is_open(line, following))
        if _stand_apart(line, following):
            wraps.append(False)
        elif line.endswith(LOOSE_ENDS) or goes_on or is_korean_prose:
            wraps.append(True)
        else:
            wraps.append(None)
    return wraps


def _is_open(line: str, following: str) -> bool:
    """Korean has no capitals to show that a long line goes on, but its last word's ending does."""
    if len(line) < NARROWEST or not HANGUL.match(line[-1]):
        return False
    return len(line) not in korean_ends(f"{line} {following}", [])


def _has_inner_stops(paragraph: list[str]) -> bool:
    """Whether sentences mostly end in the middle of lines."""
    within = sum(". " in line.rstrip() for line in paragraph)
    at_ends = sum(line.rstrip().endswith(".") for line in paragraph)
    return len(paragraph) >= FEWEST_ITEMS and within >= at_ends > 0


def _stand_apart(line: str, following: str) -> bool:
    if ":" in following and (
        MESSAGE.match(following) or (SPEAKER.match(line) and SPEAKER.match(following))
    ):
        return True
    return bool(OWN_LINE.match(line) or OWN_LINE.match(following) or LIST_ITEM.match(following))
