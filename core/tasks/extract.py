"""The extractive summary: the key sentences of a text, and why they were chosen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core import limits
from core.errors import Phrase, Refusal
from core.tasks.checks import checked_text
from core.tasks.options import ExtractOptions
from core.text.cleaning import normalize
from core.text.sentences import split_sentences
from core.textrank.classic import ClassicRanking
from core.textrank.keywords import Keyword, find_keywords
from core.textrank.pagerank import Vector, pagerank
from core.textrank.selection import Length
from core.textrank.terms import LANGUAGES, Terms, find_terms
from core.textrank.tuned import TunedRanking

Ranking = TunedRanking | ClassicRanking
RANKINGS: dict[str, type[Ranking]] = {"default": TunedRanking, "classic": ClassicRanking}
DEFAULT_RATIO = 0.2
KOREAN_SHARE = 0.15  # of words; English rules would miss every Korean particle
GRAPH_SENTENCES = 20
SHARED_WORDS = 50  # listed on one edge
WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    score: float
    rank: int | None  # None for a repeat of an earlier sentence
    chosen: bool
    starts_paragraph: bool


@dataclass(frozen=True)
class Edge:
    first: int
    second: int
    weight: float
    shared: list[str]


@dataclass(frozen=True)
class SentenceGraph:
    """The part of the graph that joins the best sentences. Numbers are places in the text."""

    nodes: list[int]
    edges: list[Edge]
    rounds: list[list[float]]  # the nodes' scores before the first round of voting and after each


@dataclass(frozen=True)
class Extract:
    output: str  # the chosen sentences in the order of the text, one on each line
    summary: list[str]
    language: str
    ranking: str
    keywords: list[Keyword]
    sentences: list[Sentence]
    graph: SentenceGraph


def extract(text: str, options: ExtractOptions) -> Extract:
    ranking, ratio = options.ranking, DEFAULT_RATIO if options.ratio is None else options.ratio
    length = Length(ratio, options.words, options.sentences)
    text = checked_text(text, limits.DOCUMENT_CHARACTERS, Phrase("a few sentences"))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    language = _language(text, options.language)
    texts, paragraph_starts = _sentences(text, language, RANKINGS[ranking].splits_after_quote)

    # A sentence that comes again is one node of the graph, at its first place.
    first_place: dict[str, int] = {}
    first_of = [first_place.setdefault(s.lower().rstrip(".!?"), i) for i, s in enumerate(texts)]
    places = np.array(list(first_place.values()))
    distinct = [texts[place] for place in places]

    terms = find_terms(distinct, language, WORD.findall(normalize(options.stop_words)))
    ranker = RANKINGS[ranking](distinct, terms.counts)
    rounds = pagerank(ranker, ranker.prior)
    order = ranker.order(rounds[-1])
    count = length.count([distinct[node] for node in order], len(texts))

    scores = dict(zip(places.tolist(), rounds[-1].round(6).tolist(), strict=True))
    ranks = {place: rank for rank, place in enumerate(places[order].tolist(), 1)}
    ranked = [
        Sentence(sentence, scores[first], ranks.get(i), ranks.get(i, count + 1) <= count, starts)
        for i, (sentence, first, starts) in enumerate(
            zip(texts, first_of, paragraph_starts, strict=True)
        )
    ]
    summary = [sentence.text for sentence in ranked if sentence.chosen]
    graph = _graph(np.sort(order[:GRAPH_SENTENCES]), places, ranker, terms, rounds)
    found = find_keywords(terms, options.keywords)
    return Extract("\n".join(summary), summary, language, ranking, found, ranked, graph)


def _language(text: str, asked: str) -> str:
    names = {code: name for name, code in LANGUAGES.items()} | {name: name for name in LANGUAGES}
    korean_words = 0 if text.isascii() else len(re.findall("[가-힣]+", text))
    is_korean = korean_words > 0 and korean_words >= KOREAN_SHARE * len(text.split())
    language = names.get(str(asked).lower())
    if asked == "auto":
        language = "korean" if is_korean else "english"
    elif language is None:
        raise Refusal(
            "There is no such language. Choose from: auto, {names}.", names=", ".join(LANGUAGES)
        )
    elif language == "korean" and not korean_words:
        raise Refusal("This text has no Korean. Set the language to auto, or to its own.")
    elif language != "korean" and korean_words > len(text.split()) / 2:
        raise Refusal("This looks like Korean. Set the language to auto or korean.")
    if language == "korean" and len(text) > limits.KOREAN_DOCUMENT_CHARACTERS:
        most = limits.KOREAN_DOCUMENT_CHARACTERS
        raise Refusal(
            "The text is too long: the limit for Korean is {most:,} characters.", most=most
        )
    return language


def _sentences(text: str, language: str, after_quote: bool) -> tuple[list[str], list[bool]]:
    """Each sentence on one line, and whether it begins a paragraph."""
    spans = [
        span
        for span in split_sentences(text, LANGUAGES[language], after_quote)
        if WORD.search(text, span.start, span.end)
    ]
    if len(spans) > (most := limits.DOCUMENT_SENTENCES):
        raise Refusal("The text is too long: the limit is {most:,} sentences.", most=most)
    texts = [" ".join(text[start:end].split()) for start, end, _ in spans]
    return texts, [span.starts_paragraph for span in spans]


def _graph(
    nodes: np.ndarray, places: np.ndarray, ranker: Ranking, terms: Terms, rounds: Sequence[Vector]
) -> SentenceGraph:
    weights, shown = ranker.similarity(nodes).round(4).tolist(), places[nodes].tolist()
    own_terms = [terms.of_sentence(node) for node in nodes]
    edges = [
        Edge(
            shown[i],
            shown[j],
            weights[i][j],
            [terms.labels[t] for t in sorted(own_terms[i] & own_terms[j])[:SHARED_WORDS]],
        )
        for i, j in combinations(range(len(nodes)), 2)
        if weights[i][j] > 0
    ]
    history = np.array([scores[nodes] for scores in rounds]).round(3)
    moving = np.flatnonzero((history != history[-1]).any(axis=1))
    return SentenceGraph(shown, edges, history[: moving.max(initial=0) + 2].tolist())
