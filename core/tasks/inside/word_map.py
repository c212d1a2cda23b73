"""Words as points: which embeddings lie near each other, and a flat map of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from core.decoding.steps import Floats
from core.errors import Refusal
from core.models.model import Model

ROUNDS = 30
MOST_WORDS = 1_000  # on a map, which compares every pair of them


@dataclass(frozen=True)
class Neighbour:
    word: str
    similarity: float  # the cosine of the angle between the two embeddings


def embeddings(model: Model) -> Floats:
    """[V, width]. A translator's are those of its English."""
    if "embedding.embeddings" not in model.weights:
        raise Refusal(
            "The model '{model}' only counts words: it has no embeddings.", model=model.name
        )
    return np.asarray(model.weights["embedding.embeddings"])


def id_of(model: Model, word: str) -> int:
    if not (isinstance(word, str) and model.vocabulary.knows(word)):
        raise Refusal("The model has no embedding for '{word}'. Choose another word.", word=word)
    return model.vocabulary.word_ids[word.lower()]


def neighbours(model: Model, words: Sequence[str], top: int) -> list[list[Neighbour]]:
    """For each word the nearest others, nearest first. Markers are left out."""
    table, ids = embeddings(model), [id_of(model, word) for word in words]
    lengths = np.sqrt(np.einsum("vi,vi->v", table, table)) + 1e-12
    first, found = len(model.vocabulary.markers), []
    for own in ids:
        cosines = np.einsum("vi,i->v", table, table[own]) / (lengths * lengths[own])
        nearest = first + np.argsort(-cosines[first:], kind="stable")[: top + 1]
        others = [i for i in nearest.tolist() if i != own][:top]
        found.append([Neighbour(model.vocabulary.tokens[i], cosines.item(i)) for i in others])
    return found


def word_map(model: Model, words: Iterable[str]) -> Floats:
    """[words, 2]: points whose distances come as near as they can to 1 - cosine.

    This is multidimensional scaling by stress majorization (de Leeuw 1977). It starts from the
    first two principal components, which alone would pile each word's neighbours on top of it.
    """
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise Refusal("Give a list of words.")
    if len(ids := [id_of(model, word) for word in islice(words, MOST_WORDS + 1)]) > MOST_WORDS:
        raise Refusal("A map takes up to {most:,} words.", most=MOST_WORDS)
    vectors = embeddings(model)[ids].astype(float)
    if len(vectors) < 2:
        return np.zeros((len(vectors), 2))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12
    wanted, centred = 1 - vectors @ vectors.T, vectors - vectors.mean(axis=0)
    variances, directions = np.linalg.eigh(centred @ centred.T)  # the smallest first
    points = directions[:, :-3:-1] * np.sqrt(variances[:-3:-1].clip(min=0))
    points *= np.where(points[0] > 0, -1, 1)  # either sign would do; fix one
    for _ in range(ROUNDS):
        apart = points[:, None] - points  # [words, words, 2]
        distances = np.linalg.norm(apart, axis=2).clip(min=1e-9)
        points = (apart * (wanted / distances)[:, :, None]).mean(axis=1)
    return np.asarray(points)
