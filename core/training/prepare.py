"""The first stage: rows of text in; vocabularies and token arrays out."""

import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.errors import Refusal
from core.models.folder import DICTIONARY, SEEN, VOTES, Run
from core.text.pipelines import PIPELINES
from core.text.vocabulary import BACKGROUND_MARKER, BASE_MARKERS, START
from core.training.corpus import Row, Splits, is_blocked, is_hostile
from core.training.encoding import RowEncoder, learn_encoder
from core.training.glossing.encoding import GlossedEncoder
from core.training.recipe import Recipe, TrainingSpec
from core.training.survey import length_histogram, seen_text
from core.training.tact.kinds import is_tactless
from core.training.timetable import RATES, TEACHER_RATES
from core.verdicts import markers
from core.verdicts.tones import learn_tone

COMMON_TITLE_WORDS = 150  # "great", "love", "the": sharing these says nothing about a review


def prepare(recipe: Recipe, splits: Splits, work: Path, is_one_file: bool) -> Run:
    """Write the files that `Fit` reads into `work`, and begin the run's record."""
    stop_words = _stop_words() if recipe.source and recipe.source.drop_stop_words else frozenset()
    for row in {*splits.train, *splits.valid}:
        _split_words(row, recipe, stop_words)
    lengths = {
        side: length_histogram(getattr(row, f"{side}_words") for row in splits.train)
        for side in recipe.sides
    }
    dropped, is_split_off = +splits.dropped, is_one_file and not recipe.data.all_rows
    train = _usable(splits.train, recipe, dropped)
    valid = _usable(splits.valid, recipe, dropped if is_split_off else Counter())
    if not valid and is_one_file:  # a short file's few held-out rows may all be unusable
        train, valid = (train if recipe.data.all_rows else train[:-1]), train[-1:]
    _check_rows(recipe, train, valid)

    _add_openings(train, valid, recipe.data.style)
    _mark_specific(train)
    _mark_held_out(train, valid, recipe.target.lines_in_a_row)
    first = recipe.first_training  # a student takes its teacher's vocabulary
    rates, epochs = _rates(train, first), [stage.epochs for stage in first.stages]
    drawn = rates.max(axis=0) if recipe.data.all_rows else np.average(rates, 0, weights=epochs)
    encoder: RowEncoder | GlossedEncoder
    if recipe.has_dictionary:
        encoder = GlossedEncoder(recipe, train, drawn.tolist(), splits.lexicon)
        encoder.glosser.dictionary.entries.save(work / DICTIONARY)
    else:
        encoder = learn_encoder(recipe, train, drawn.tolist())
    encoder.target.save(work, "target")
    if encoder.source and not recipe.copies:
        replace(encoder.source, stop_words=stop_words).save(work, "source")

    dropped["rare words only"] = sum(not encoder.has_ids(row) for row in train)
    train, valid = (list(filter(encoder.has_ids, rows)) for rows in (train, valid))
    _check_rows(recipe, train, valid)

    np.save(work / RATES, _rates(train, recipe.training))
    if recipe.teacher:
        np.save(work / TEACHER_RATES, _rates(train, first))
    seen = seen_text((row.target_words for row in train), encoder.target, recipe.copies)
    np.save(work / SEEN, seen.bits)
    if markers.has_verdicts(encoder.target.vocabulary):
        from core.verdicts.learn_votes import learn_votes  # needs SciPy

        rated = [row for row in train if row.verdict != markers.UNRATED]
        votes = learn_votes([row.source_words for row in rated], [row.verdict for row in rated])
        np.save(work / VOTES, votes.table)
    encoder.encode(valid).save(work / "valid.npz")
    rng = random.Random(recipe.training.seed)
    for variant in range(recipe.data.variants):
        encoder.encode(train, rng).save(work / f"train-{variant}.npz")
    origins = Counter(row.origin for row in train)
    return Run(rows=dict(origins.most_common()), dropped=+dropped, lengths=lengths)


def _check_rows(recipe: Recipe, train: list[Row], valid: list[Row]) -> None:
    if not (train and valid):
        raise Refusal(
            "The text has too few usable rows. Is it the right language and task, "
            "with lines of up to {most} words?",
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


def _split_words(row: Row, recipe: Recipe, stop_words: frozenset[str]) -> None:
    row.target_words = PIPELINES[recipe.target.pipeline].words(row.target)
    if recipe.source:
        words = PIPELINES[recipe.source.pipeline].words(row.source)
        row.source_words = [word for word in words if word not in stop_words]


def _usable(rows: list[Row], recipe: Recipe, dropped: Counter[str]) -> list[Row]:
    """Counts the others in `dropped`."""
    source, data, met = recipe.source, recipe.data, set[str]()

    def fault(row: Row) -> str | None:
        if not row.target_words or (source and not row.source_words):
            return "no words"
        is_long = source and data.skip_long and len(row.source_words) > source.max_words
        if is_long or len(row.target_words) > recipe.target.max_words:
            return "too long"
        if data.all_rows:
            return None
        read = row.source[: 8 * source.max_words] if source and not data.skip_long else row.source
        if is_blocked(f"{row.target}\n{read}"):
            return "obscenity, slurs or personal details"
        if data.abusive and is_hostile(row, data.abusive):
            return "may be hostile to a group of people"
        if data.tactful and is_tactless(row.target_words):
            return "violence, crime or contempt"
        # A sentence may have several translations, but a review comes once.
        key = row.source + ("" if recipe.task == "summarize" else " ".join(row.target_words))
        is_repeat = key in met
        met.add(key)
        return "repeated" if is_repeat else None

    faults = list(map(fault, rows))
    dropped.update(filter(None, faults))
    return [row for row, reason in zip(rows, faults, strict=True) if reason is None]


def _add_openings(train: list[Row], valid: list[Row], style: tuple[str, ...]) -> None:
    origins, verdicts = {row.origin for row in train}, [row.verdict for row in train]
    background = origins - set(style) if origins & set(style) else set()
    tone = learn_tone((row.target_words for row in train), verdicts)
    has_stars = {"negative", "positive"} <= set(verdicts)
    for row in train + valid:
        row.opening = [BACKGROUND_MARKER if row.origin in background else BASE_MARKERS[START]]
        row.opening += markers.opening(row.verdict, tone(row.target_words)) if has_stars else []


def _mark_specific(rows: list[Row]) -> None:
    """Whether each target repeats an uncommon word of its source, such as a product's name."""
    counts = Counter(word.lower() for row in rows for word in row.target_words)
    common = {word for word, _ in counts.most_common(COMMON_TITLE_WORDS)}
    for row in rows:
        uncommon = set(map(str.lower, row.target_words)) - common
        row.specific = "no" if uncommon.isdisjoint(map(str.lower, row.source_words)) else "yes"


def _mark_held_out(train: list[Row], valid: list[Row], lines_in_a_row: int) -> None:
    """Whether a row, or a line that it runs on into, is also a validation row."""
    texts = {(row.source, row.target) for row in valid}
    held = [(row.source, row.target) in texts for row in train]
    for place, row in enumerate(train):
        row.held_out = "yes" if any(held[place : place + lines_in_a_row]) else "no"


def _rates(rows: list[Row], training: TrainingSpec) -> NDArray[np.float64]:
    """How often each row comes in an epoch of each stage [stages, rows]."""
    rates = np.ones((len(training.stages), len(rows)))
    for of_stage, stage in zip(rates, training.stages, strict=True):
        for column, rate_of in stage.mix.items():
            of_stage *= [rate_of.get(getattr(row, column), 1) for row in rows]
    return np.where(rates.any(axis=1, keepdims=True), rates, 1)
