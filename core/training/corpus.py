"""Read a recipe's data as rows of `source` and `target` texts."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from core.errors import Refusal
from core.files.documents import read_lines
from core.files.inputs import USUAL_COLUMNS, USUAL_REFERENCES
from core.files.lyrics import Lyrics, read_lyrics
from core.files.reading import lines_of
from core.files.tables import Columns, is_table, read_table
from core.text.cleaning import normalize
from core.training.recipe import DataSpec, Recipe
from core.training.tact.patterns import GROUP, HOSTILE
from core.verdicts.markers import verdict_of

VALIDATION_SHARE = 0.05  # of a single file, which brings no validation split
MOST_VALIDATION_ROWS = 2000
AMOUNT = re.compile(r"[0-9한두세네섯곱덟홉열무십백천만] ?(?:살|시(?!간)|원|달러|엔)")
LEXICON_COLUMNS = ("ko", "en", "source", "pos", "level")


@dataclass(eq=False, slots=True)
class Row:
    """One pair, or one line of a language model. `prepare` fills in what follows the stars."""

    source: str
    target: str
    origin: str  # the table's own `source` column, or else the file
    stars: str = ""
    source_words: list[str] = field(default_factory=list)  # all, though the model reads fewer
    target_words: list[str] = field(default_factory=list)
    opening: list[str] = field(default_factory=list)  # the markers before the target's first word
    specific: str = "no"
    held_out: str = "no"

    @property
    def verdict(self) -> str:
        return verdict_of(self.stars)

    @property
    def amount(self) -> str:
        """Whether the source gives an age, a price or a time, as too few pairs do."""
        return "yes" if AMOUNT.search(self.source) else "no"


@dataclass
class Splits:
    train: list[Row]
    valid: list[Row]
    dropped: Counter[str]  # for each reason
    lexicon: Sequence[Sequence[str]] = ()


def read_corpus(path: Path, recipe: Recipe, say: Callable[[str], None] | None = None) -> list[Row]:
    """A user's own file may be a song with tags. Give `say` to drop them and hear of it."""
    data, (columns, notes) = recipe.data, _columns(path, recipe)
    if say and not data.source_columns and recipe.target.pipeline != "headline":
        songs = list(map(read_lyrics, columns["target"]))
        columns["target"] = ["\n".join(song.lines) for song in songs]
        notes += map(str, Lyrics([], [tag for song in songs for tag in song.left_out]).notes)
    if say and notes:
        say("\n".join(notes))
    count, file = len(columns["target"]), path.name.split(".")[0]
    sources, stars = (columns.get(role, [""] * count) for role in ("source", "stars"))
    origins = columns.get("origin", [file] * count)
    rows = list(map(Row, sources, columns["target"], origins, stars))
    rows = [row for row in rows if row.origin in data.origins] or rows
    if data.source_columns:
        return rows
    lines = [Row("", line, row.origin) for row in rows for line in lines_of(row.target)]
    return [row for row in lines if row.target != "Unknown"]  # the NYT file's missing headlines


def _columns(path: Path, recipe: Recipe) -> tuple[Columns, list[str]]:
    data = recipe.data
    wanted = {"target": data.target_columns}
    wanted |= {"source": data.source_columns} if data.source_columns else {}
    usual = [USUAL_REFERENCES, USUAL_COLUMNS] if data.source_columns else [USUAL_COLUMNS]
    for (role, names), more in zip(wanted.items(), usual, strict=True):
        if len(names) > 1:  # one name alone is the user's own word, and nothing else will do
            wanted[role] = tuple(dict.fromkeys(names + more[recipe.task]))
    if is_table(path, wanted):
        wanted |= {"origin": ("source",), "stars": data.stars_columns}
        if "source" in map(str.lower, data.source_columns + data.target_columns):
            del wanted["origin"]
        table = read_table(path, wanted, optional=("origin", "stars"))
        return table.columns(), list(map(str, table.notes))
    lines = lines_of("\n".join(read_lines(path)))
    if not data.source_columns:
        return {"target": ["\n".join(lines)]}, []
    pairs = [line.split("\t") for line in lines]  # as in kor.txt
    if not pairs or min(map(len, pairs)) < 2:
        raise Refusal(f"Each line of {path.name} must hold the answer, a tab, and then the input.")
    return {"target": [pair[0] for pair in pairs], "source": [pair[1] for pair in pairs]}, []


def training_files(path: Path, data: DataSpec) -> list[Path]:
    return [path / name for name in data.train] if path.is_dir() else [path]


def read_splits(path: Path, recipe: Recipe, say: Callable[[str], None] | None = None) -> Splits:
    data, seed = recipe.data, recipe.training.seed
    say = say if path.is_file() else None
    read = [row for file in training_files(path, data) for row in read_corpus(file, recipe, say)]
    firsts: dict[tuple[str, str], Row] = {}
    distinct = [r for r in read if data.all_rows or firsts.setdefault((r.source, r.target), r) is r]
    rows = distinct[: data.first_rows]
    dropped = Counter(
        {"repeated": len(read) - len(distinct), "past first_rows": len(distinct) - len(rows)}
    )
    if len(rows) < 2:
        raise Refusal(f"{path.name} has too few rows to train on.")
    if not path.is_dir():
        return split_off(rows, recipe, dropped)
    held: list[Row] = []
    for origin, count in data.hold_out.items():
        of_origin = [row for row in rows if row.origin == origin]
        held += _sample(of_origin, min(count, len(of_origin) // 2), seed)
    valid = read_corpus(path / data.valid, recipe) + held
    return Splits(_without(rows, held), valid, dropped, _read_lexicon(path, data))


def _read_lexicon(folder: Path, data: DataSpec) -> list[tuple[str, ...]]:
    if data.lexicon is None:
        return []
    columns = read_table(folder / data.lexicon, {n: (n,) for n in LEXICON_COLUMNS}).columns()
    return list(zip(*(columns[name] for name in LEXICON_COLUMNS), strict=True))


def split_off(rows: list[Row], recipe: Recipe, dropped: Counter[str]) -> Splits:
    """Hold some rows out for validation. With `all_rows` they are trained on as well."""
    count = min(max(1, round(len(rows) * VALIDATION_SHARE)), MOST_VALIDATION_ROWS)
    runs_on = recipe.target.lines_in_a_row > 1  # then the lines must stay together
    held = rows[-count:] if runs_on else _sample(rows, count, recipe.training.seed)
    return Splits(rows if recipe.data.all_rows else _without(rows, held), held, dropped)


def _sample(rows: Sequence[Row], count: int, seed: int) -> list[Row]:
    """RandomState's draws never change, so a saved model's held-out rows can be found again."""
    return [rows[place] for place in np.random.RandomState(seed).permutation(len(rows))[:count]]


def _without(rows: Sequence[Row], held: Sequence[Row]) -> list[Row]:
    gone = set(held)
    return [row for row in rows if row not in gone]


def is_hostile(row: Row, abusive: Sequence[str]) -> bool:
    signs = (any(map(listed.fullmatch, row.target_words)) for listed in (GROUP, HOSTILE))
    return any(signs) if row.origin in abusive else all(signs)


def is_blocked(text: str) -> bool:
    return _blocked().search(normalize(text).lower()) is not None


@functools.cache
def _blocked() -> re.Pattern[str]:
    lines = Path(__file__).with_name("blocked.txt").read_text("utf-8").splitlines()
    return re.compile(rf"\b(?=\w)(?:{'|'.join(line for line in lines if line and line[0] != '#')})")
