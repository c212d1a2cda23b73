"""The third stage: measure a model through the same tasks that serve it, beside baselines."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from core.errors import Refusal
from core.models.folder import BLEU_BY_LENGTH, THIS_MODEL, Figure
from core.models.model import Model
from core.tasks import metrics
from core.tasks.explain import Spelling
from core.tasks.rewrite import rewrite_all
from core.tasks.score import before_each, read_whole
from core.text import okt
from core.text.cleaning import normalize, strip_markup
from core.training.baselines import TITLE_BASELINES, Guesser, ngram_guesser
from core.training.corpus import Row, read_corpus, read_splits
from core.training.recipe import Recipe

Split = Literal["test", "valid"]
FEWEST_IN_A_BAND = 20  # sentences; BLEU says nothing of fewer
FUNCTION_PARTS = {"Josa", "Eomi", "PreEomi", "Suffix", "Punctuation", "Foreign"}  # Okt's tags


def evaluate(model: Model, recipe: Recipe, data: Path, split: Split = "test") -> list[Figure]:
    """`data` is a folder with the recipe's files, or one file that is measured whole."""
    rows = held_out_rows(recipe, data, split)
    if recipe.task == "next":
        whole = getattr(recipe.data, split) if data.is_dir() else data.name
        for row in rows:
            row.origin = row.origin if row.origin in recipe.data.hold_out else whole
        guessers = {THIS_MODEL: model_guesser(model)}
        if data.is_dir():
            # Text borrowed from another task's folder would only weaken the counts.
            own = [data / name for name in recipe.data.train if not name.startswith("..")]
            texts = {row.target for file in own for row in read_corpus(file, recipe)}
            texts -= {row.target for row in rows}
            lines = [_lower_words(model, text) for text in sorted(texts)]
            guessers["back-off trigram"] = ngram_guesser(lines, 3)
            guessers["commonest words"] = ngram_guesser(lines, 1)
        figures = [
            f for name, g in guessers.items() for f in next_word_figures(name, g, model, rows)
        ]
        return [*figures, *perplexities(model, rows)]
    if recipe.task == "translate":
        return list(translation_figures(answers(model, rows), rows))
    systems = {THIS_MODEL: answers(model, rows)}
    for name, title in TITLE_BASELINES.items():
        systems[name] = [title(strip_markup(row.source)) for row in rows]
    return [f for name, titles in systems.items() for f in title_figures(name, titles, rows)]


def held_out_rows(recipe: Recipe, data: Path, split: Split = "test") -> list[Row]:
    if data.is_dir() and split == "valid":
        return read_splits(data, recipe).valid
    rows = read_corpus(data / recipe.data.test if data.is_dir() else data, recipe)
    if not rows:
        raise Refusal(f"{data.name} has no rows to measure on.")
    return rows


def answers(model: Model, rows: Sequence[Row]) -> list[str]:
    """A refusal counts as an empty answer."""
    results = rewrite_all(model, [row.source for row in rows])
    return ["" if isinstance(result, Refusal) else result.output for result in results]


def _by_origin(
    rows: Sequence[Row], outputs: Sequence[str]
) -> dict[str, tuple[list[str], list[str]]]:
    """The outputs and the real targets of each source's rows."""
    groups: dict[str, tuple[list[str], list[str]]] = {row.origin: ([], []) for row in rows}
    for row, output in zip(rows, outputs, strict=True):
        groups[row.origin][0].append(output)
        groups[row.origin][1].append(row.target)
    return groups


def translation_figures(outputs: Sequence[str], rows: Sequence[Row]) -> Iterator[Figure]:
    """BLEU and chrF, and then BLEU again for short, middling and long inputs."""
    for origin, (written, real) in _by_origin(rows, outputs).items():
        real = list(map(normalize, real))
        for metric, measure in metrics.translation_scores(written, real).items():
            yield figure(origin, metric, THIS_MODEL, measure)
        lengths = [len(row.source.split()) for row in rows if row.origin == origin]
        for metric, (least, most) in BLEU_BY_LENGTH.items():
            band = [place for place, words in enumerate(lengths) if least <= words <= most]
            if len(band) >= FEWEST_IN_A_BAND:
                pairs = [written[place] for place in band], [real[place] for place in band]
                yield figure(origin, metric, THIS_MODEL, metrics.translation_scores(*pairs)["BLEU"])


def title_figures(system: str, titles: Sequence[str], rows: Sequence[Row]) -> Iterator[Figure]:
    for origin, (written, real) in _by_origin(rows, titles).items():
        for order in (1, 2):
            yield figure(origin, f"ROUGE-{order}", system, metrics.rouge(order, written, real))
        distinct = round(100 * len(set(map(str.lower, written))) / len(written), 1)
        yield Figure(rows=origin, metric="distinct titles", system=system, value=distinct)


def model_guesser(model: Model) -> Guesser:
    def guess(line: Sequence[str]) -> list[list[str]]:
        spelling, steps = Spelling(model.vocabulary), before_each(model, read_whole(model, line))
        return [[word.token.lower() for word in spelling.likeliest(p, 3)] for p in steps][1:]

    return guess


def next_word_figures(
    system: str, guesser: Guesser, model: Model, rows: Sequence[Row]
) -> Iterator[Figure]:
    """Every word after the first of a line counts. An unknown word is a miss."""
    has_morphemes = model.source.pipeline.split is okt.split_morphemes
    for origin in dict.fromkeys(row.origin for row in rows):
        tallies = []
        for text in (row.target for row in rows if row.origin == origin):
            line = _lower_words(model, text)
            asked = list(zip(line[1:], guesser(line), strict=True))
            hits = [word in guesses for word, guesses in asked]
            tally = {"top-3 accuracy": hits, "top-1 accuracy": [w in g[:1] for w, g in asked]}
            if has_morphemes:
                parts = [part for _, part in okt.tag(normalize(text))[1:]]
                content = zip(hits, parts, strict=True)
                tally["top-3, content words"] = [h for h, p in content if p not in FUNCTION_PARTS]
            tallies.append(tally)
        for metric in tallies[0]:
            by_line = [tally[metric] for tally in tallies]
            measure = metrics.share(list(map(sum, by_line)), list(map(len, by_line)))
            yield figure(origin, metric, system, measure)


def perplexities(model: Model, rows: Sequence[Row]) -> Iterator[Figure]:
    """Over every word of each line. It compares only models that share a vocabulary."""
    for origin in dict.fromkeys(row.origin for row in rows):
        lines = [
            read_whole(model, _lower_words(model, r.target)) for r in rows if r.origin == origin
        ]
        surprises = [
            [
                -math.log(p[w.ids[0]])
                for w, p in zip(line, before_each(model, line), strict=True)
                if w.ids
            ]
            for line in lines
        ]
        percent, (low, high) = metrics.share(list(map(sum, surprises)), list(map(len, surprises)))
        value, low, high = (round(math.exp(mean / 100), 1) for mean in (percent, low, high))
        yield figure(origin, "perplexity", THIS_MODEL, (value, (low, high)))


def _lower_words(model: Model, text: str) -> list[str]:
    return [word.lower() for word in model.source.pipeline.words(text)]


def figure(rows: str, metric: str, system: str, measure: metrics.Measure) -> Figure:
    return Figure(rows=rows, metric=metric, system=system, value=measure[0], interval=measure[1])
