"""Which row of a sheet is its header, and which column holds what is wanted."""

import re
from collections.abc import Mapping, Sequence
from statistics import fmean

from core.files.delimited import MOST_COLUMNS, usual_width
from core.files.sheets import Cells, Header, Sheet, cell_at
from core.text.cleaning import normalize

TITLE_ROWS = 20  # how far down the header may be
NAME_WORDS = 4  # a longer cell that mentions a usual name is a sentence, and no column's name
NUMBER = re.compile(r"\s*[-+]?\d[\d.,:/ -]*")
SENTENCE = re.compile(r"[.!?]\W*$")
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\dA-Za-z_]+")

# For each role, the names that its column may have, the likeliest first.
# One name alone is the user's own word, and nothing but that will do.
Wanted = Mapping[str, Sequence[str]]


def find_header(sheet: Sheet, wanted: Wanted, required: Sequence[str]) -> Header | None:
    """The best row that names the required columns, with nothing but titles above it."""
    rows, found = list(sheet.top.values()), []
    is_told = any(len(wanted[role]) == 1 and not wanted[role][0].isdigit() for role in required)
    for index, number in enumerate(list(sheet.top)[:TITLE_ROWS]):
        cells, above, below = rows[index], rows[:index], rows[index + 1 :]
        header = _as_header(number, cells, below, wanted, required)
        if header is None or _is_title_of(cells, below):
            continue
        if sheet.is_delimited and above and len(cells) > 1 and usual_width(below) == 1:
            continue  # a line of prose, cut at its commas
        if above and _filled(cells) == [0]:  # one column
            prose_begins = _mostly_sentences(below) and not _mostly_sentences(above)
            follows_titles = header.is_exact and (prose_begins or number - 1 not in sheet.top)
        else:
            follows_titles = _are_titles(above, cells)
        is_likely = (follows_titles or is_told) and not _is_data(header, below)
        if is_likely or (is_told and not above):
            found.append(header)
    return max(found, key=lambda h: (len(_filled(h.cells)) > 1, h.is_exact), default=None)


def no_header(sheet: Sheet, wanted: Wanted, required: Sequence[str]) -> Header | None:
    """Every row is data, if the columns were given by number or there is only one."""
    used = {place for cells in sheet.top.values() for place in _filled(cells)}
    numbers = {role: wanted[role][0] for role in required}
    if all(re.fullmatch("[0-9]{1,5}", number) for number in numbers.values()):
        places = {role: int(number) - 1 for role, number in numbers.items()}
    elif len(used) == len(required) == 1 and len(wanted[required[0]]) > 1:
        places = {required[0]: min(used)}
    else:
        return None
    if not used.issuperset(places.values()):
        return None
    roles = {place: role for role, place in places.items()}
    return Header(0, [roles.get(place, "") for place in range(max(used) + 1)], places)


def named_places(cells: Cells, names: Sequence[str]) -> list[int]:
    """`Review Text` is `reviewText`, and `Lyric` is `lyrics`. The very same spelling is first."""
    titles = [normalize(cell[:200]) for cell in cells[:MOST_COLUMNS]]
    keys = [(title.casefold(), "".join(_words(title))) for title in titles]
    return [
        place
        for name in map(normalize, names)
        for kind, key in enumerate([name.casefold(), "".join(_words(name))])
        for place in range(len(titles))
        if key and keys[place][kind] == key and not (kind and SENTENCE.search(titles[place]))
    ]


def _as_header(
    number: int, cells: Cells, below: list[Cells], wanted: Wanted, required: Sequence[str]
) -> Header | None:
    def wordiness(place: int) -> float:
        words = (cell_at(row, place)[:2000].split() for row in below)
        return fmean([sum(any(map(str.isalpha, w)) for w in cell) for cell in words] or [0])

    places: dict[str, int] = {}
    is_exact = True
    for role in sorted(wanted, key=lambda role: role not in required):
        free = [p for p in named_places(cells, wanted[role]) if p not in places.values()]
        if role in required and len(wanted[role]) > 1:
            free.sort(key=lambda place: not wordiness(place))  # `line` may be a line's number
            if not free and (alike := _resembling(cells, wanted[role])):
                # `Review Date` and `Review Title` are told from `Review Notes` by their cells.
                most, is_exact = max(map(wordiness, range(len(cells[:100])))), False
                ranked = sorted(alike, key=lambda place: (alike[place], -wordiness(place)))
                free = [p for p in ranked if 3 * wordiness(p) > most and p not in places.values()]
        if free:
            places[role] = free[0]
        elif role in required:
            return None
    return Header(number, cells, places, is_exact)


def _resembling(cells: Cells, names: Sequence[str]) -> dict[int, int]:
    """The columns with a usual name among their words, and how likely a name it is."""
    found: dict[int, int] = {}
    for place, cell in enumerate(cells[:MOST_COLUMNS]):
        words = _words(normalize(cell[:200]))
        if len(words) <= NAME_WORDS and "," not in cell and not SENTENCE.search(cell[:200]):
            for rank, name in enumerate(names):
                # Korean compounds are written without a space: 리뷰내용, 고객후기.
                ends = not name.isascii() and any(
                    name in (w[: len(name)], w[-len(name) :]) for w in words
                )
                if ends or "".join(_words(name)) in words:
                    found.setdefault(place, rank)
    return found


def _words(title: str) -> list[str]:
    return [word.casefold().removesuffix("s") for word in WORD.findall(title)]


def _filled(cells: Cells) -> list[int]:
    return [place for place, cell in enumerate(cells) if cell.strip()]


def _is_title_of(cells: Cells, below: list[Cells]) -> bool:
    """`Reviews`, alone above the first column of a wider table."""
    under = _filled(below[0]) if below else []
    return len(under) > 1 and _filled(cells) == under[:1]


def _mostly_sentences(rows: list[Cells]) -> bool:
    """In one column, only this or a blank row tells the titles from the texts."""
    return 2 * sum(bool(SENTENCE.search(row[0][-9:])) for row in rows) > len(rows)


def _are_titles(above: list[Cells], header: Cells) -> bool:
    """Titles and `Date:` lines are narrower than the header. Rows of data are not."""
    width = _filled(header)[-1] + 1
    return all(
        len(filled := _filled(row)) == 1
        or (not NUMBER.fullmatch(row[0]) and (filled[-1] + 1 < width or row[0].endswith(":")))
        for row in above
    )


def _is_data(header: Header, below: list[Cells]) -> bool:
    """A row in which `review` is only a value, as in `3,Milk is cold.,review`."""
    cells, place = header.cells, next(iter(header.places.values()))
    values = [cell_at(row, place) for row in below if row != cells]
    has_id = bool(NUMBER.fullmatch(cells[0])) and not all(map(NUMBER.fullmatch, cells))
    has_statement = any(" " in cell and cell.endswith((".", "!")) for cell in cells)
    is_label = not any(" " in value for value in values)
    recurs = values.count(cells[place]) > max(1, len(below) // 10)
    return has_id or recurs or (has_statement and is_label)
