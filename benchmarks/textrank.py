"""TextRank's checks, ROUGE and speed beside summa and sumy.

python -m benchmarks.textrank DATA/textrank [checks] [quality] [sentences] [speed]
"""

import gzip
import json
import re
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path

import numpy as np
import pandas as pd
import summa
from nltk.tokenize import PunktSentenceTokenizer
from sumy.nlp.stemmers import Stemmer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

from benchmarks.timing import median_seconds, print_table
from core.files.reading import read_text
from core.tasks.metrics import rouge
from core.text.cleaning import normalize
from core.text.sentences import split_sentences
from core.textrank.peer import summa_summary
from seqlab import extract

MATRIX_BEST = [
    "Morpheus, Trinity, Neo, Apoc, Switch, Mouse and Cypher are jacked into the Matrix.",
    "Trinity brings the helicopter down to the floor that Morpheus is on and Neo opens fire on the "
    "three Agents.",
]
MATRIX_THIRD = "Trinity takes Neo to Morpheus."


class SumyTokenizer:
    """sumy's own tokenizer needs an NLTK download. This lighter one only helps its time."""

    language = "english"
    to_sentences = staticmethod(PunktSentenceTokenizer().tokenize)
    to_words = staticmethod(re.compile(r"[^\W\d_]+").findall)


def sumy_summary(text: str, count: int) -> list[str]:
    summarizer = TextRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    return list(map(str, summarizer(PlaintextParser(text, SumyTokenizer()).document, count)))


def checks(data: Path) -> None:
    print_table("Checks of the classic ranking", ["Check", "Result"], _checks(data))


def _checks(data: Path) -> Iterator[tuple[str, object]]:
    classic = partial(extract, ranking="classic")
    matrix = read_text(data / "the_matrix_synopsis.txt")
    yield (
        "Matrix, ratio 0.005: the two sentences",
        classic(matrix, ratio=0.005).summary == MATRIX_BEST,
    )
    three = classic(matrix, words=50).summary
    yield "Matrix, 50 words: those and one more", three == [MATRIX_THIRD, *MATRIX_BEST]

    def case(name: str) -> str:
        return read_text(data / "summa_cases" / f"{name}.txt").strip()

    paper = case("mihalcea_tarau")
    yield "mihalcea_tarau: summa's summary", classic(paper).output == case("mihalcea_tarau.summ")
    ours = {sentence.text: sentence.score for sentence in classic(paper).sentences}
    ratios = [
        ours[text] / score
        for text, score in summa.summarizer.summarize(paper, 1, scores=True)
        if score
    ]
    yield "mihalcea_tarau: summa's scores, up to scale", bool(np.ptp(ratios) < 1e-3 * ratios[0])
    for expected, stop_words in {"kw": "", "swkw": case("mihalcea_tarau.sw")}.items():
        wanted = set(case(f"mihalcea_tarau.{expected}").split())
        found = {
            w
            for k in classic(paper, stop_words=stop_words, keywords=20).keywords
            for w in k.text.split()
        }
        yield (
            f"mihalcea_tarau.{expected}: keywords found",
            f"{len(wanted & found)} of {len(wanted)}",
        )
    for name in (
        "few_distinct_words",
        "unrelated",
        "repeated_keywords",
        "spanish",
        "polish",
        "arabic",
    ):
        language = name if name in ("spanish", "polish", "arabic") else "english"
        result = classic(case(name), language=language)
        peer = summa_summary(case(name), language, "")
        same = len(set(result.summary) & {" ".join(sentence.split()) for sentence in peer})
        yield f"{name}: sentences, summa's, in both", f"{len(result.summary)}, {len(peer)}, {same}"


def quality(data: Path) -> None:
    systems: dict[str, Callable[[str, int], list[str]]] = {
        "default": lambda text, n: extract(text, sentences=n).summary,
        "classic": lambda text, n: extract(text, sentences=n, ranking="classic").summary,
        "first sentences": lambda text, n: [s.text for s in extract(text).sentences[:n]],
        "summa": _summa_best,
        "sumy": sumy_summary,
    }
    rows = []
    for name, count in {"news": 3, "papers": 4, "korean_wiki": 3}.items():
        with gzip.open(data / f"{name}.jsonl.gz") as lines:
            documents = [json.loads(line) for line in lines]
        references = [document["summary"] for document in documents]
        for system, summarize in list(systems.items())[: 3 if name == "korean_wiki" else None]:
            outputs = [" ".join(summarize(document["text"], count)) for document in documents]
            halves = (slice(0, None, 2), slice(1, None, 2), slice(None))
            scores = [rouge(1, outputs[half], references[half]) for half in halves]
            rows.append(
                [name, system, *(f"{value} ({low} to {high})" for value, (low, high) in scores)]
            )
    print_table("ROUGE-1 F", ["Texts", "System", "Choosing half", "Other half", "All"], rows)


def _summa_best(text: str, count: int) -> list[str]:
    scored = summa.summarizer.summarize(text, 1, scores=True)
    return [sentence for sentence, _ in sorted(scored, key=lambda pair: -pair[1])[:count]]


def sentences(data: Path) -> None:
    lines = read_text(data / "korean_sentences.jsonl").splitlines()
    passages = [list(map(normalize, json.loads(line)["sentences"])) for line in lines]
    pairs = [(_ends(passage), _ends(_korean_sentences(" ".join(passage)))) for passage in passages]
    right = sum(len(true & found) for true, found in pairs)
    true, found = (sum(map(len, side)) for side in zip(*pairs, strict=True))
    rows = [
        [name, *(f"{(right + free) / (total + free):.3f}" for total in totals)]
        for name, free in {"within passages": 0, "with each passage's last": len(pairs)}.items()
        for totals in [(found, true, (found + true) / 2)]
    ]
    print_table("Korean sentence ends", ["Ends", "Precision", "Recall", "F1"], rows)

    texts = map(normalize, pd.read_csv(data.parent / "translation" / "valid.csv.gz").ko)
    single = [text.rstrip(".!?") for text in texts if not re.search("[.!?] ", text)]
    cut = sum(len(_korean_sentences(text)) > 1 for text in single)
    print_table("Single sentences with no stop", ["Sentences", "Cut"], [[len(single), cut]])


def _korean_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end, _ in split_sentences(text, "ko")]


def _ends(passage: list[str]) -> set[int]:
    """After how many letters and digits each sentence but the last ends."""
    *ends, last = accumulate(sum(map(str.isalnum, sentence)) for sentence in passage)
    return set(ends) - {0, last}


def speed(data: Path) -> None:
    matrix, novel, book = (
        read_text(data / f"{name}.txt")
        for name in ("the_matrix_synopsis", "pride_and_prejudice", "moby_dick")
    )
    # summa and sumy are given the novel unwrapped, as they would otherwise split it at line ends.
    novel = re.sub(r"(?<!\n)\n(?!\n)", " ", novel[:150_000])
    peers: dict[str, Callable[[str], object]] = {
        "summa": summa.summarizer.summarize,
        "sumy": lambda text: sumy_summary(text, 10),
    }
    extract(matrix)
    rows = []
    for name, text in {
        "Matrix synopsis, 36 KB": matrix,
        "Pride and Prejudice, 150 KB": novel,
    }.items():
        theirs = [median_seconds(peer, [text] * 3) for peer in peers.values()]
        for ranking in ("default", "classic"):
            ours = median_seconds(partial(extract, ranking=ranking), [text] * 9)
            ratios = [f"{seconds * 1000:,.0f} ms, {seconds / ours:.0f}x" for seconds in theirs]
            rows.append([name, ranking, f"{ours * 1000:.1f} ms", *ratios])
    print_table("Speed", ["Text", "Ranking", "SeqLab", *peers], rows)

    rows = []
    for name, text in {"first tenth": book[: len(book) // 10], "whole": book}.items():
        seconds = median_seconds(extract, [text] * 5)
        tracemalloc.start()
        extract(text)
        rows.append(
            [name, f"{seconds * 1000:.0f} ms", f"{tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"]
        )
        tracemalloc.stop()
    print_table("Moby-Dick", ["Part", "Time", "Peak memory added"], rows)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {"checks": checks, "quality": quality, "sentences": sentences, "speed": speed}
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]))
