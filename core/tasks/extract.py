"""The extractive summary: the key sentences of a text, and why they were chosen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core import limits
from core.errors import Phrase, Refusal
from core.files.documents import prose_of
from core.tasks.checks import checked_text
from core.tasks.options import ExtractOptions
from core.text.broken_words import unwrap_words
from core.text.cleaning import normalize
from core.text.languages import LANGUAGES, find_language, korean_share, stop_words
from core.text.sentences import split_unwrapped, wording
from core.textrank.classic import ClassicRanking
from core.textrank.keywords import Keyword, find_keywords
from core.textrank.pagerank import Order, Vector, order_by, pagerank
from core.textrank.selection import Length
from core.textrank.terms import Terms, find_terms
from core.textrank.tuned import TunedRanking

Ranking = TunedRanking | ClassicRanking
RANKINGS: dict[str, type[Ranking]] = {"default": TunedRanking, "classic": ClassicRanking}
DEFAULT_RATIO = 0.2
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
    rank_by_score: int | None  # before any sentence moved down
    final_score: float  # less what it lost for resembling a better sentence
    repeats: int | None  # the place of the better sentence for which it moved down, or was left out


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
    text = prose_of(text.replace("\r\n", "\n").replace("\r", "\n"))
    language = _language(text, options.language)
    code = LANGUAGES[language]
    texts, paragraph_starts = _sentences(text, code, RANKINGS[ranking].splits_after_quote)

    # A sentence that comes again is one node of the graph, at its first place.
    first_place: dict[str, int] = {}
    wordings = [wording(sentence) for sentence in texts]
    first_of = [first_place.setdefault(w.lower().rstrip(".!?"), i) for i, w in enumerate(wordings)]
    places = np.array(list(first_place.values()))
    distinct = [wordings[place] for place in places]

    added = WORD.findall(normalize(options.stop_words).lower())
    terms = find_terms(distinct, language, RANKINGS[ranking].stop_words(code).union(added))
    ranker = RANKINGS[ranking](distinct, terms.counts)
    rounds = pagerank(ranker, ranker.prior)
    order = ranker.order(rounds[-1])
    count = length.count([texts[place] for place in places[order.nodes]], len(texts))

    ranked = _ranked(texts, paragraph_starts, first_of, rounds[-1], order, count)
    summary = [sentence.text for sentence in ranked if sentence.chosen]
    graph = _graph(np.sort(order.nodes[:GRAPH_SENTENCES]), places, ranker, terms, rounds)
    found = find_keywords(terms, options.keywords, stop_words(code))
    return Extract("\n".join(summary), summary, language, ranking, found, ranked, graph)


def _language(text: str, asked: str) -> str:
    names = {code: name for name, code in LANGUAGES.items()} | {name: name for name in LANGUAGES}
    language = find_language(text) if asked == "auto" else names.get(asked.lower())
    if language is None:
        raise Refusal(
            "There is no such language. Choose from: auto, {names}.", names=", ".join(LANGUAGES)
        )
    if language == "korean" and not korean_share(text):
        raise Refusal("This text has no Korean. Set the language to auto, or to its own.")
    if language != "korean" and korean_share(text) > 0.5:
        raise Refusal("This looks like Korean. Set the language to auto or korean.")
    if language == "korean" and len(text) > limits.KOREAN_DOCUMENT_CHARACTERS:
        most = limits.KOREAN_DOCUMENT_CHARACTERS
        raise Refusal(
            "The text is too long: the limit for Korean is {most:,} characters.", most=most
        )
    return language


def _sentences(text: str, code: str, after_quote: bool) -> tuple[list[str], list[bool]]:
    """Each sentence on one line, and whether it begins a paragraph."""
    text = unwrap_words(text, code)
    spans = [
        span
        for span in split_unwrapped(text, code, after_quote)
        if WORD.search(text, span.start, span.end)
    ]
    if not spans:
        raise Refusal("The text has no sentences. Type a few.")
    if len(spans) > (most := limits.DOCUMENT_SENTENCES):
        raise Refusal("The text is too long: the limit is {most:,} sentences.", most=most)
    texts = [" ".join(text[start:end].split()) for start, end, _ in spans]
    return texts, [span.starts_paragraph for span in spans]


def _ranked(
    texts: list[str],
    paragraph_starts: list[bool],
    first_of: list[int],
    scores: Vector,
    order: Order,
    count: int,
) -> list[Sentence]:
    """From the nodes of the graph back to the sentences of the text."""
    places = list(dict.fromkeys(first_of))
    node_at = {place: node for node, place in enumerate(places)}
    ranks, ranks_by_score = ((np.argsort(o) + 1).tolist() for o in (order.nodes, order_by(scores)))
    votes, finals = scores.round(6).tolist(), order.scores.round(6).tolist()
    ranked = []
    for place, (text, starts) in enumerate(zip(texts, paragraph_starts, strict=True)):
        node = node_at[first_of[place]]
        if place == first_of[place]:
            rank, by_score, final = ranks[node], ranks_by_score[node], finals[node]
            repeats = places[order.repeats[node]] if rank > by_score else None
        else:
            rank, by_score, final, repeats = None, None, 0.0, first_of[place]
        chosen = rank is not None and rank <= count
        ranked.append(Sentence(text, votes[node], rank, chosen, starts, by_score, final, repeats))
    return ranked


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
