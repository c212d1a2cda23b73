"""Greedy text falls into a few phrases, such as "the new face of". Find them, and thin them.

The teacher writes greedily, each phrase that comes too often has its last word made less likely,
and it writes again. A word that is all but certain, as in "new york times", loses little: a phrase
is thinned where there was a choice.
"""

from collections import defaultdict

import numpy as np

from core.decoding.steps import Floats
from core.text.vocabulary import END, START, WordVocabulary
from core.training.examples import Examples
from core.training.tact.kinds import Kind, ids_of_kind
from core.training.teaching.lessons import Teacher

ROUNDS, LINES, WORDS = 30, 400, 10
THINNING = 0.1  # in each round, a word of probability p is left with p to this power of it
STUTTER = 0.1  # what is left of a word straight after itself, which tied embeddings favour
Phrase = tuple[int, int, int]


class StockPhrases:
    def __init__(self) -> None:
        self.left: dict[tuple[int, int], dict[int, float]] = {}  # after two words, of a third

    def thin(self, phrase: Phrase, factor: float) -> None:
        after = self.left.setdefault(phrase[:2], {})
        after[phrase[2]] = after.get(phrase[2], 1) * factor

    def weights(self, lesson: Examples) -> Floats:
        """For each of the lesson's guesses."""
        read, guesses = lesson.target[:, :-1], lesson.arrays["guesses"]
        weights = np.where(guesses == read[:, :, None], np.float32(STUTTER), np.float32(1))
        for (first, second), after in self.left.items():
            rows, places = np.nonzero((read[:, :-1] == first) & (read[:, 1:] == second))
            at = rows, places + 1
            for word, share in after.items():
                weights[at] *= np.where(guesses[at] == word, share, 1)
        return weights


def find_stock_phrases(teacher: Teacher, vocabulary: WordVocabulary, most: float) -> StockPhrases:
    """Until no three words in a row are in much more than this share of its lines."""
    stock, rng = StockPhrases(), np.random.default_rng(0)
    unwritten = [*range(END), *range(END + 1, len(vocabulary.markers))]
    unwritten += ids_of_kind(Kind.HOSTILE, vocabulary)
    for _ in range(ROUNDS):
        chances = _greedy_phrases(teacher, stock, unwritten, rng)
        for phrase, found in chances.items():
            if len(found) > most * LINES:
                stock.thin(phrase, float(np.mean(found)) ** THINNING)
    return stock


def _greedy_phrases(
    teacher: Teacher, stock: StockPhrases, unwritten: list[int], rng: np.random.Generator
) -> dict[Phrase, list[float]]:
    """With the probability of the phrase's last word, each time that it came."""
    first = teacher.start(np.array([START], np.int32))[0]
    spread = np.sqrt(first, dtype=np.float64)  # topics and prompts are rarer than its own starts
    spread[[*unwritten, END]] = 0
    words = rng.choice(len(first), LINES, p=spread / spread.sum()).astype(np.int32)
    lines, rows = [[START, word] for word in words.tolist()], np.zeros(LINES, np.int64)
    chances: dict[Phrase, list[float]] = defaultdict(list)
    for _ in range(WORDS):
        probabilities = teacher.read(rows, np.array([line[-1] for line in lines], np.int32))
        probabilities[:, unwritten] = 0
        for line, of_line in zip(lines, probabilities, strict=True):
            for word, share in stock.left.get((line[-2], line[-1]), {}).items():
                of_line[word] *= share
            line.append(word := int(of_line.argmax()))
            if word != END:
                chances[line[-3], line[-2], word].append(of_line.item(word))
        rows = np.flatnonzero([line[-1] != END for line in lines])
        if not (lines := [lines[row] for row in rows]):
            break
    return chances
