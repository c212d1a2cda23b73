"""What a model's folder remembers of its training text: its lengths, and hashes of its runs."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from core.models.folder import Histogram
from core.text.seen import RUN, SeenText, line_key, run_keys
from core.text.tokenizer import Tokenizer

BARS, BAR_WIDTH = 16, 40


def length_histogram(lines: Iterable[Sequence[str]]) -> Histogram:
    """Rows by their number of words, in bins of `width`. The last also holds the longest 1%."""
    lengths = np.array([len(line) for line in lines])
    longest = int(np.percentile(lengths, 99))
    width = math.ceil((longest + 1) / BARS)
    return {"width": width, "counts": np.bincount(np.minimum(lengths, longest) // width).tolist()}


def as_bars(histogram: Histogram) -> str:
    counts = histogram["counts"]
    return "\n".join(
        f"{bar * histogram['width']:5} {'█' * math.ceil(BAR_WIDTH * count / max(counts))} {count:,}"
        for bar, count in enumerate(counts)
    )


def seen_text(lines: Iterable[Sequence[str]], target: Tokenizer, copies: bool) -> SeenText:
    """Words that the model could never write are left out, which keeps the record small."""
    keys: set[str] = set()
    for line in lines:
        if target.spec.drop_unknown:
            line = list(filter(target.vocabulary.knows, line))
        writable = [copies or target.vocabulary.knows(word) for word in line]
        keys.update(
            key for start, key in enumerate(run_keys(line)) if all(writable[start : start + RUN])
        )
        if all(writable):
            keys.add(line_key(line))
    return SeenText.of(keys)
