"""The shipped models beside outside models many times their size.

python -m benchmarks.quality DATA [test|valid]
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from benchmarks.outsiders import FLAN_T5, DistilGpt2, flan_t5_title, reads_as_positive
from core.models.card import figure_tables
from core.models.folder import Figure
from core.models.library import Library
from core.tasks import metrics
from core.text.cleaning import strip_markup
from core.text.languages import stop_words
from core.textrank.terms import find_terms
from core.training import evaluate
from core.training.corpus import Row
from core.training.recipe import load_recipe

COMPARED_ROWS = 500  # flan-t5-small is slow
OPINIONS = (
    "great good best better love loves loved like likes nice excellent perfect awesome amazing "
    "wonderful delicious tasty yummy bad poor worst disappointed favorite product price value "
    "quality taste tastes flavor works work easy fun cute ok little buy money cheap recommend"
)


def reviews(library: Library, data: Path, split: evaluate.Split) -> Iterator[list[Figure]]:
    rows = evaluate.held_out_rows(load_recipe("reviews"), data / "reviews", split)
    titles = {
        name: evaluate.answers(library.load(name, "summarize"), rows)
        for name in ("reviews", "reviews-classic")
    }
    first = [place for place, row in enumerate(rows) if row.origin == "fine_food"][:COMPARED_ROWS]
    compared = {name: [written[row] for row in first] for name, written in titles.items()}
    compared[FLAN_T5] = [flan_t5_title(rows[place].source) for place in first]
    yield [
        f
        for name, written in compared.items()
        for f in evaluate.title_figures(name, written, [rows[place] for place in first])
    ]
    titles["real titles"] = [row.target for row in rows]
    yield [
        f for name, written in titles.items() for f in _verdicts_and_products(name, written, rows)
    ]


def _verdicts_and_products(
    system: str, titles: Sequence[str], read: Sequence[Row]
) -> Iterator[Figure]:
    rows = pd.DataFrame(read).assign(title=titles, positive=reads_as_positive(titles))
    for origin, part in [("all", rows), *rows.groupby("origin")]:
        # The product is what the real title takes from the review, other than opinions.
        products = [
            _things(review) & _things(real)
            for review, real in zip(part["source"], part["target"], strict=True)
        ]
        measured = {
            "positive for 1 or 2 stars": list(
                part["positive"][part["stars"].str[:1].isin(["1", "2"])]
            ),
            "negative for 5 stars": list(~part["positive"][part["stars"].str[:1] == "5"]),
            "names the product": [
                bool(p & _things(t)) for p, t in zip(products, part["title"], strict=True) if p
            ],
        }
        for metric, hits in measured.items():
            yield evaluate.figure(str(origin), metric, system, metrics.share(hits))


def _things(text: str) -> set[str]:
    labels = find_terms(
        [strip_markup(text)], "english", {*stop_words("en"), *OPINIONS.split()}
    ).labels
    return {label.removesuffix("s") for label in labels if len(label) > 2}


def headlines(library: Library, data: Path, split: evaluate.Split) -> list[Figure]:
    rows = evaluate.held_out_rows(load_recipe("headlines-lstm"), data / "headlines", split)
    models = {
        kind: library.load(f"headlines-{kind}", "next") for kind in ("lstm", "gru", "classic")
    }
    guessers = {model.name: evaluate.model_guesser(model) for model in models.values()}
    guessers[DistilGpt2.name] = DistilGpt2().guess
    return [
        f
        for name, guess in guessers.items()
        for f in evaluate.next_word_figures(name, guess, models["lstm"], rows)
    ]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder, shipped = Path(sys.argv[1]), Library()
    chosen: evaluate.Split = "valid" if sys.argv[2:] == ["valid"] else "test"
    print(figure_tables(headlines(shipped, folder, chosen)), end="\n\n", flush=True)
    for figures in reviews(shipped, folder, chosen):
        print(figure_tables(figures), end="\n\n", flush=True)
