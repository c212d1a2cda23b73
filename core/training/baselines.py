"""What can be done without a network."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from core.training.counting import count_ngrams

# A line of words in; for each word after the first, the three guesses made before seeing it.
Guesser = Callable[[Sequence[str]], list[list[str]]]


def ngram_guesser(lines: Sequence[Sequence[str]], order: int) -> Guesser:
    """The commonest followers of the last words, filled up from ever shorter contexts."""
    followers: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for length in range(1, order + 1):
        for ngram, count in count_ngrams(lines, length).items():
            followers[ngram[:-1]][ngram[-1]] = count
    top_three: dict[tuple[str, ...], list[str]] = {}

    def guess(before: Sequence[str]) -> list[str]:
        guesses: list[str] = []
        for length in range(min(order - 1, len(before)), -1, -1):
            context = tuple(before[len(before) - length :])
            if context not in top_three:
                top_three[context] = [word for word, _ in followers[context].most_common(3)]
            guesses += top_three[context]
        return list(dict.fromkeys(guesses))[:3]

    return lambda line: [guess(line[:place]) for place in range(1, len(line))]


TITLE_BASELINES: dict[str, Callable[[str], str]] = {
    'always "great product"': lambda _: "great product",
    "first 8 words": lambda review: " ".join(review.split()[:8]),
}
