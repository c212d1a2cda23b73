"""From a search's ids to words: the alternatives at each step, and the tree of what it tried."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from core.decoding.search import Hypothesis, Search
from core.decoding.steps import Floats, Tokens
from core.decoding.strategies import best
from core.errors import Refusal
from core.tasks.results import LINE_END, Branch, Explanation, Token
from core.text.vocabulary import END, WordVocabulary

ALTERNATIVES = 5


@dataclass(frozen=True)
class Spelling:
    """The words that one answer can use: the vocabulary's, then those lent ids for copying."""

    vocabulary: WordVocabulary
    lent: Sequence[str] = ()
    slots: Mapping[int, str] = field(default_factory=dict)  # markers that stand for glosses

    def word(self, token: int) -> str:
        if token in self.slots:
            return self.slots[token]
        if token >= len(self.vocabulary):
            return self.lent[token - len(self.vocabulary)]
        return LINE_END if token == END else self.vocabulary.tokens[token]

    def ids(self, text: str) -> Tokens:
        """The ids of words that are spelt as in a result's tokens, with spaces between them."""
        known = {word.lower(): i for i, word in enumerate(self.lent, len(self.vocabulary))}
        known |= {word.lower(): slot for slot, word in self.slots.items()} | {LINE_END: END}
        ids = []
        for word in text.split():
            own = self.vocabulary.word_ids.get(word.lower(), 0)
            is_as_spelt = self.vocabulary.tokens[own] == word and word not in self.slots.values()
            ids.append(own if is_as_spelt else known.get(word.lower(), own))  # park is not Park
            if not ids[-1]:
                raise Refusal("The model cannot write '{word}'. Choose another word.", word=word)
        return tuple(ids)

    def likeliest(self, probabilities: Floats, count: int, may_end: bool = False) -> list[Token]:
        words = self.offered(probabilities, may_end)
        return [Token(self.word(t), words.item(t)) for t in best(words, count).tolist()]

    def offered(self, probabilities: Floats, may_end: bool) -> Floats:
        """Markers are never offered."""
        words = probabilities.copy()
        words[: len(self.vocabulary.markers)] = 0
        words[list(self.slots)] = probabilities[list(self.slots)]
        words[END] = probabilities[END] * may_end
        return words


def explain(
    search: Search, answer: Hypothesis, spelling: Spelling, length_penalty: float
) -> Explanation | None:
    if search.trace is None:
        return None
    path = list(map(Token, map(spelling.word, answer.tokens), answer.probabilities))
    alternatives = []
    for place in range(len(path)):
        before = answer.tokens[:place]
        may_end = (search.rules.prefix + before)[-1:] not in ((), (END,))  # no line is empty
        options = search.trace.options[before]
        alternatives.append(spelling.likeliest(options, ALTERNATIVES, may_end))

    finished = {h.tokens: h.score(length_penalty) for h in search.finished}
    survivors = {tokens[: n + 1] for tokens in finished for n in range(len(tokens))}
    branches: dict[Tokens, list[Branch]] = {(): []}
    for tried in search.trace.tried:
        tokens = tried.tokens
        is_chosen = tokens == answer.tokens[: len(tokens)]
        branch = Branch(
            spelling.word(tokens[-1]),
            tried.probabilities[-1],
            tried.log_probability,
            finished.get(tokens),
            "chosen" if is_chosen else "finished" if tokens in survivors else "dropped",
            branches.setdefault(tokens, []),
        )
        branches[tokens[:-1]].append(branch)
    return Explanation(path, alternatives, branches[()])
