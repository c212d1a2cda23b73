"""Inputs for timing, in the order of the test files."""

import gzip
import json
from pathlib import Path

from core.files.tables import read_columns


def column(path: Path, name: str) -> list[str]:
    return read_columns(path, {name: [name]})[name]


def inputs_by_tab(data: Path) -> dict[str, list[str]]:
    headlines = column(data / "headlines/nyt_test.csv", "headline")
    with gzip.open(data / "textrank/news.jsonl.gz") as lines:
        articles = [json.loads(line)["text"] for line in lines]
    return {
        "summarize": column(data / "reviews/test.csv.gz", "Text"),
        "extract": articles,
        "next": [" ".join(line.split()[:3]) for line in headlines],
        "translate": column(data / "translation/test.csv.gz", "ko"),
    }


def verse(data: Path) -> list[str]:
    poems = column(data / "lyrics/test.csv", "text")
    return [line for poem in poems for line in poem.splitlines() if line.strip()]
