"""Read a recipe's data as a table of `source` and `target` texts."""

import functools
import re
from pathlib import Path

import pandas as pd

from core.errors import Refusal
from core.files.inputs import USUAL_COLUMNS, USUAL_REFERENCES
from core.files.reading import lines_of, read_text
from core.files.tables import Columns, is_table, read_columns
from core.text.cleaning import normalize
from core.training.recipe import DataSpec, Recipe

VALIDATION_SHARE = 0.05  # of a single file, which brings no validation split
MOST_VALIDATION_ROWS = 2000
VERDICT_OF_STARS = {
    "1": "negative",
    "2": "negative",
    "3": "mixed",
    "4": "positive",
    "5": "positive",
}


def read_corpus(path: Path, recipe: Recipe) -> pd.DataFrame:
    """One row for each pair or line. `origin` is the table's own `source` column, or the file."""
    data, rows = recipe.data, pd.DataFrame(_columns(path, recipe), dtype=object)
    if "origin" not in rows:
        rows["origin"] = path.name.split(".")[0]
    elif data.origins and rows["origin"].isin(data.origins).any():
        rows = rows[rows["origin"].isin(data.origins)]
    rows["stars"] = [cell.strip()[:1] for cell in rows.get("stars", [""] * len(rows))]
    rows["verdict"] = [VERDICT_OF_STARS.get(stars, "unrated") for stars in rows["stars"]]
    if not data.source_columns:
        lines = [lines_of(text) for text in rows["target"]]
        rows = rows.assign(source="", target=lines).explode("target").dropna()
        rows = rows[rows["target"] != "Unknown"]  # the NYT file's word for a missing headline
    return rows.reset_index(drop=True)


def _columns(path: Path, recipe: Recipe) -> Columns:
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
        return read_columns(path, wanted, optional=("origin", "stars"))
    lines = lines_of(read_text(path))
    if not data.source_columns:
        return {"target": lines}
    pairs = [line.split("\t") for line in lines]  # as in kor.txt
    if not pairs or min(map(len, pairs)) < 2:
        raise Refusal(f"Each line of {path.name} must hold the answer, a tab, and then the input.")
    return {"target": [pair[0] for pair in pairs], "source": [pair[1] for pair in pairs]}


def training_files(path: Path, data: DataSpec) -> list[Path]:
    return [path / name for name in data.train] if path.is_dir() else [path]


def read_splits(path: Path, recipe: Recipe) -> tuple[pd.DataFrame, pd.DataFrame, dict[str, int]]:
    """Training rows, validation rows, and how many were left out for each reason."""
    data, seed = recipe.data, recipe.training.seed
    read = pd.concat([read_corpus(file, recipe) for file in training_files(path, data)])
    distinct = read if data.all_rows else read.drop_duplicates(["source", "target"])
    rows = distinct[: data.first_rows].reset_index(drop=True)
    dropped = {"repeated": len(read) - len(distinct), "past first_rows": len(distinct) - len(rows)}
    if len(rows) < 2:
        raise Refusal(f"{path.name} has too few rows to train on.")
    if not path.is_dir():
        count = min(max(1, round(len(rows) * VALIDATION_SHARE)), MOST_VALIDATION_ROWS)
        runs_on = recipe.target.lines_in_a_row > 1  # then the lines must stay together
        held_out = rows.tail(count) if runs_on else rows.sample(count, random_state=seed)
        return (rows if data.all_rows else rows.drop(held_out.index)), held_out, dropped
    slices = []
    for origin, count in data.hold_out.items():
        of_origin = rows[rows["origin"] == origin]
        slices.append(of_origin.sample(min(count, len(of_origin) // 2), random_state=seed))
    train = rows.drop([index for held in slices for index in held.index])
    return train, pd.concat([read_corpus(path / data.valid, recipe), *slices]), dropped


def is_blocked(text: str) -> bool:
    return _blocked().search(normalize(text).lower()) is not None


@functools.cache
def _blocked() -> re.Pattern[str]:
    lines = Path(__file__).with_name("blocked.txt").read_text("utf-8").splitlines()
    return re.compile(rf"\b(?=\w)(?:{'|'.join(line for line in lines if line and line[0] != '#')})")
