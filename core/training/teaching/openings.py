"""First words that a teacher seldom writes, but that people type."""

import numpy as np

from core.text.vocabulary import PAD, WordVocabulary
from core.training.examples import Ids
from core.training.tact.kinds import Kind, ids_of_kind

ANY_WORD, PEOPLE, GROUP_OF_PEOPLE = 0.12, 0.04, 0.03  # shares of the lines


def draw_openings(lines: int, vocabulary: WordVocabulary, rng: np.random.Generator) -> Ids:
    """[lines, 2], such as "tulips", "teachers" or "deaf artists". The rest is padding."""
    openings = np.full((lines, 2), PAD, np.int32)
    people = ids_of_kind(Kind.PEOPLE | Kind.NEUTRAL, vocabulary)
    ways = [
        (ANY_WORD, [list(vocabulary.word_ids.values())]),
        (PEOPLE, [ids_of_kind(Kind.NEUTRAL, vocabulary)]),
        (GROUP_OF_PEOPLE, [ids_of_kind(Kind.GROUP, vocabulary), people]),
    ]
    first = 0
    for share, choices in ways:
        count = int(share * lines) if all(choices) else 0
        for place, ids in enumerate(choices):
            openings[first : first + count, place] = rng.choice(ids, count)
        first += count
    return openings
