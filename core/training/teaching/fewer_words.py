"""Scoring every word takes half of training's time, so a batch may leave out most rare ones.

A softmax over some of the words keeps their odds. The guesses that fall among those words
therefore teach the same logits as all the guesses would (compare Jean et al. 2015).
"""

from dataclasses import replace

import numpy as np

from core.text.vocabulary import PAD
from core.training.examples import Examples, Ids

COMMON = 1000  # ids, which every batch scores. A vocabulary has its commonest words first.


def with_fewer_words(
    batches: list[Examples], share: float, rng: np.random.Generator
) -> list[Examples]:
    """Each batch keeps the common words, and its own random share of the others."""
    size = 1 + max(int(np.max(batch.arrays["guesses"])) for batch in batches)
    common, rare = np.split(np.arange(size, dtype=np.int32), [COMMON])
    chosen = (np.sort(rng.permutation(rare)[: round(share * len(rare))]) for _ in batches)
    return [
        _among(batch, np.concatenate([common, words]), size, rng)
        for batch, words in zip(batches, chosen, strict=True)
    ]


def _among(batch: Examples, words: Ids, size: int, rng: np.random.Generator) -> Examples:
    guesses = batch.arrays["guesses"]  # [B, T, many]
    place_of = np.full(size, PAD, guesses.dtype)
    place_of[words] = np.arange(len(words))
    places = np.sort(place_of.take(guesses))[:, :, ::-1]  # those that were left out come last
    many, kept = places.shape[2], np.count_nonzero(places, axis=2, keepdims=True)
    stretched = (np.arange(many) * kept + rng.integers(kept.clip(1))) // many
    return replace(batch, guesses=np.take_along_axis(places, stretched, 2), among=words)
