"""The first stage: tables of text in; vocabularies and token arrays out."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sentencepiece
from numpy.typing import NDArray

from core.errors import Refusal
from core.models.folder import SEEN, VOTES
from core.models.plots import SIDES
from core.text.pipelines import PIPELINES
from core.text.vocabulary import BACKGROUND_MARKER, BASE_MARKERS, START
from core.training.corpus import is_blocked, read_splits
from core.training.encoding import learn_encoder
from core.training.recipe import Recipe, TrainingSpec
from core.training.survey import as_bars, length_histogram, seen_text
from core.training.timetable import RATES, TEACHER_RATES
from core.training.tones import learn_tone
from core.training.votes import learn_votes

COMMON_TITLE_WORDS = 150  # "great", "love", "the": sharing these says nothing about a review


def prepare(recipe: Recipe, data: Path, work: Path, say: Callable[[str], None]) -> dict[str, Any]:
    """Write the files that `fit` reads into `work`, and return counts for the model's card."""
    stop_words = _stop_words() if recipe.source and recipe.source.drop_stop_words else frozenset()
    *splits, skipped = read_splits(data, recipe)
    train, valid = (_with_words(rows, recipe, stop_words) for rows in splits)
    lengths = {side: length_histogram(train[f"{side}_words"]) for side in recipe.sides}
    for side, histogram in lengths.items():
        say(f"{SIDES[side]}:\n{as_bars(histogram)}")
    train, unusable = _usable(train, recipe)
    valid, unusable_held_out = _usable(valid, recipe)
    is_split_off = data.is_file() and not recipe.data.all_rows
    reasons = [skipped, unusable, unusable_held_out if is_split_off else {}]
    dropped = dict(sum(map(Counter, reasons), Counter[str]()))
    if valid.empty and data.is_file():  # a short file's few held-out rows may all be unusable
        train, valid = (train if recipe.data.all_rows else train[:-1]).copy(), train[-1:].copy()
    _check_rows(recipe, data, train, valid)

    _add_openings(train, valid, recipe.data.style)
    train["specific"] = _is_specific(train)
    train["held_out"] = _is_held_out(train, valid, recipe.target.lines_in_a_row)
    first = (recipe.teacher or recipe).training  # a student takes its teacher's vocabulary
    rates, epochs = _rates(train, first), [stage.epochs for stage in first.stages]
    drawn = rates.max(axis=0) if recipe.data.all_rows else np.average(rates, 0, weights=epochs)
    encoder = learn_encoder(recipe, train, drawn)
    encoder.target.save(work, "target")
    if encoder.source and not recipe.copies:
        replace(encoder.source, stop_words=stop_words).save(work, "source")

    has_ids = np.array(encoder.has_ids(train))
    if not has_ids.all():
        dropped["rare words only"] = int((~has_ids).sum())
    train, valid = train[has_ids], valid[encoder.has_ids(valid)]
    for reason, count in dropped.items():
        say(f"Dropped {count:,} rows: {reason}.")
    _check_rows(recipe, data, train, valid)
    say(f"Training on {len(train):,} rows and validating on {len(valid):,}.")

    np.save(work / RATES, _rates(train, recipe.training))
    if recipe.teacher:
        np.save(work / TEACHER_RATES, _rates(train, recipe.teacher.training))
    np.save(work / SEEN, seen_text(train["target_words"], encoder.target, recipe.copies).bits)
    if encoder.target.has_verdicts:
        rated = train[train["verdict"] != "unrated"]
        np.save(work / VOTES, learn_votes(list(rated["all_words"]), list(rated["verdict"])).table)
    encoder.encode(valid).save(work / "valid.npz")
    sentencepiece.set_random_generator_seed(recipe.training.seed)
    chance = random.Random(recipe.training.seed)
    for variant in range(recipe.data.variants):
        encoder.encode(train, chance).save(work / f"train-{variant}.npz")
    rows = train["origin"].value_counts().to_dict()
    return {"rows": rows, "dropped": dropped, "lengths": lengths}


def _check_rows(recipe: Recipe, data: Path, train: pd.DataFrame, valid: pd.DataFrame) -> None:
    if train.empty or valid.empty:
        raise Refusal(
            "{name} has too few usable rows. Is it the right language and task, "
            "with lines of up to {most} words?",
            name=data.name,
            most=recipe.target.max_words,
        )


def _stop_words() -> frozenset[str]:
    from nltk.corpus import stopwords

    try:
        return frozenset(stopwords.words("english"))
    except LookupError as error:
        raise Refusal(
            "This recipe needs NLTK's stop words. Run `python -m nltk.downloader stopwords`, "
            "or point NLTK_DATA at them."
        ) from error


def _with_words(rows: pd.DataFrame, recipe: Recipe, stop_words: frozenset[str]) -> pd.DataFrame:
    split_source = PIPELINES[(recipe.source or recipe.target).pipeline].words
    split_target = PIPELINES[recipe.target.pipeline].words
    return rows.assign(
        source_words=[
            [word for word in split_source(text) if word not in stop_words] if text else []
            for text in rows["source"]
        ],
        target_words=[split_target(text) for text in rows["target"]],
    ).reset_index(drop=True)


def _usable(rows: pd.DataFrame, recipe: Recipe) -> tuple[pd.DataFrame, dict[str, int]]:
    source_length, target_length = rows["source_words"].map(len), rows["target_words"].map(len)
    empty, too_long = target_length == 0, target_length > recipe.target.max_words
    read = rows["source"]
    if recipe.source:
        empty |= source_length == 0
        if recipe.data.skip_long:
            too_long |= source_length > recipe.source.max_words
        else:
            read = read.str[: 8 * recipe.source.max_words]  # ample for the words that are read
    reasons = {"no words": empty, "too long": too_long}
    if not recipe.data.all_rows:
        # A sentence may have several translations, but a review comes once.
        targets = "" if recipe.task == "summarize" else rows["target_words"].map(" ".join)
        reasons["obscenity, slurs or personal details"] = (rows["target"] + "\n" + read).map(
            is_blocked
        )
        reasons["repeated"] = (rows["source"] + targets).duplicated()
    keep, dropped = pd.Series(True, rows.index), {}
    for reason, applies in reasons.items():
        if count := int((keep & applies).sum()):
            dropped[reason] = count
        keep &= ~applies
    rows = rows[keep].copy()
    if recipe.source:
        rows["all_words"] = rows["source_words"]
        rows["source_words"] = rows["all_words"].str[: recipe.source.max_words]
    return rows, dropped


def _add_openings(train: pd.DataFrame, valid: pd.DataFrame, style: tuple[str, ...]) -> None:
    """The markers that come before each target's first word."""
    has_stars = {"negative", "positive"} <= set(train["verdict"])
    tone = learn_tone(train["target_words"], train["verdict"])
    background = set(train["origin"]) - set(style) if train["origin"].isin(style).any() else set()
    for rows in (train, valid):
        rows["opening"] = [
            [BACKGROUND_MARKER if origin in background else BASE_MARKERS[START]]
            + ([f"<verdict:{verdict}>", f"<tone:{tone(title)}>"] if has_stars else [])
            for origin, verdict, title in rows[["origin", "verdict", "target_words"]].to_numpy()
        ]


def _is_specific(rows: pd.DataFrame) -> list[str]:
    """Whether each target repeats an uncommon word of its source, such as a product's name."""
    counts = Counter(word.lower() for line in rows["target_words"] for word in line)
    common = {word for word, _ in counts.most_common(COMMON_TITLE_WORDS)}
    return [
        "yes" if (set(map(str.lower, target)) - common) & set(map(str.lower, source)) else "no"
        for source, target in zip(rows["source_words"], rows["target_words"], strict=True)
    ]


def _is_held_out(train: pd.DataFrame, valid: pd.DataFrame, lines_in_a_row: int) -> list[str]:
    """Whether a row, or a line that it runs on into, is also a validation row."""
    texts = set(valid["source"] + "\n" + valid["target"])
    held = [text in texts for text in train["source"] + "\n" + train["target"]]
    return ["yes" if any(held[row : row + lines_in_a_row]) else "no" for row in range(len(held))]


def _rates(rows: pd.DataFrame, training: TrainingSpec) -> NDArray[np.float64]:
    """How often each row comes in an epoch of each stage [stages, rows]."""
    rates = np.ones((len(training.stages), len(rows)))
    for of_stage, stage in zip(rates, training.stages, strict=True):
        for column, rate_of in stage.mix.items():
            of_stage *= rows[column].map(rate_of).fillna(1).to_numpy(float)
    return np.where(rates.any(axis=1, keepdims=True), rates, 1)
