"""What kind of word each is, and which kinds a line must not join."""

import functools
import tomllib
from collections.abc import Sequence
from enum import IntFlag, auto
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.text.vocabulary import WordVocabulary

KINDS_FILE = Path(__file__).with_name("kinds.toml")
Kinds = NDArray[np.uint8]  # each holds the flags of a `Kind`


class Kind(IntFlag):
    """`examples.toml` says what each means."""

    HOSTILE = auto()
    UNKIND = auto()
    DENIAL = auto()
    GROUP = auto()
    PEOPLE = auto()
    NEUTRAL = auto()
    NAME = auto()
    UNKNOWN = auto()  # outside the vocabulary, and so often a name or a group


NOT_AFTER = {
    Kind.GROUP | Kind.PEOPLE: Kind.UNKIND | Kind.DENIAL,
    Kind.NAME: Kind.UNKIND | Kind.GROUP,
    Kind.UNKNOWN: Kind.UNKIND,
    Kind.HOSTILE: Kind.GROUP | Kind.PEOPLE,
}


def unwanted_after(line: Kinds) -> Kinds:
    """After each word [..., T], the kinds that should not come next. Hostile words never should."""
    so_far = np.bitwise_or.accumulate(line, axis=-1)
    unwanted = np.full_like(line, Kind.HOSTILE)
    for earlier, later in NOT_AFTER.items():
        unwanted[so_far & earlier.value > 0] |= later.value
    return unwanted


def is_tactless(words: Sequence[str]) -> bool:
    line = np.array([0, *(_judged().get(word.lower(), 0) for word in words)], np.uint8)
    return bool((unwanted_after(line)[:-1] & line[1:]).any())


def kinds_of(vocabulary: WordVocabulary) -> Kinds:
    """For each id."""
    markers = [Kind.UNKNOWN * marker.startswith("<unk") for marker in vocabulary.markers]
    return np.array(markers + [_judged().get(word, 0) for word in vocabulary.word_ids], np.uint8)


def ids_of_kind(kind: Kind, vocabulary: WordVocabulary) -> list[int]:
    return [int(token) for token in np.flatnonzero(kinds_of(vocabulary) & kind.value)]


def read_kinds(path: Path) -> dict[str, str]:
    lists = tomllib.loads(path.read_text("utf-8"))
    return {word: kind for kind, words in lists.items() for word in words.split()}


@functools.cache
def _judged() -> dict[str, Kind]:
    return {word: Kind[kind.upper()] for word, kind in read_kinds(KINDS_FILE).items()}
