"""The measures, in percent, with a 95% interval, or kept up row by row for a long file."""

import functools
import json
from collections.abc import Sequence

import numpy as np
from nltk.stem.porter import PorterStemmer
from rouge_score import rouge_scorer, tokenize
from sacrebleu.metrics import BLEU, CHRF

from core.text import okt
from core.text.cleaning import normalize
from core.text.korean import HANGUL

Measure = tuple[float, tuple[float, float]]  # the value and its interval
RESAMPLES = 1000


def share(hits: Sequence[float], totals: Sequence[float] | None = None) -> Measure:
    """Sum of hits over sum of totals. The bootstrap resamples whole rows."""
    above = np.array(hits, float)
    below = np.ones(len(above)) if totals is None else np.array(totals, float)
    chance = np.random.default_rng(0)
    draws = (chance.integers(len(above), size=len(above)) for _ in range(RESAMPLES))
    shares = [100 * above[rows].sum() / max(below[rows].sum(), 1) for rows in draws]
    low, high = np.percentile(shares, [2.5, 97.5]).round(1).tolist()
    return round(float(100 * above.sum() / max(below.sum(), 1)), 1), (low, high)


class _Tokenizer:
    """rouge-score's own stemmed tokens. It drops Hangul, so Korean goes by Okt's morphemes."""

    stem = staticmethod(functools.lru_cache(50_000)(PorterStemmer().stem))

    def tokenize(self, text: str) -> list[str]:
        if not HANGUL.search(text := normalize(text)):
            return list(tokenize.tokenize(text, self))
        return [word.lower() for word, part in okt.tag(text, stem=True) if part != "Punctuation"]


def rouge(order: int, outputs: Sequence[str], references: Sequence[str]) -> Measure:
    """The mean F score of ROUGE-1 or ROUGE-2."""
    name = f"rouge{order}"
    scorer = rouge_scorer.RougeScorer([name], tokenizer=_Tokenizer())
    pairs = zip(references, outputs, strict=True)
    return share([scorer.score(*pair)[name].fmeasure for pair in pairs])


def translation_scores(outputs: Sequence[str], references: Sequence[str]) -> dict[str, Measure]:
    """sacreBLEU's BLEU and chrF, lower-cased."""
    measures = {}
    for name, metric in {"BLEU": BLEU(lowercase=True), "chrF": CHRF(lowercase=True)}.items():
        score = metric.corpus_score(outputs, [references], n_bootstrap=RESAMPLES)
        margin = json.loads(score.format(signature=metric.get_signature().format(), is_json=True))[
            "confidence_var"
        ]
        low, high = round(score.score - margin, 1), round(score.score + margin, 1)
        measures[name] = round(score.score, 1), (low, high)
    return measures


class RunningRouge:
    def __init__(self) -> None:
        self._scorer = rouge_scorer.RougeScorer(["rouge1", "rouge2"], tokenizer=_Tokenizer())
        self._sums, self._rows = np.zeros(2), 0

    def add(self, output: str, reference: str) -> None:
        self._sums += [score.fmeasure for score in self._scorer.score(reference, output).values()]
        self._rows += 1

    def scores(self) -> dict[str, float]:
        first, second = (100 * self._sums / max(self._rows, 1)).round(1).tolist()
        return {"ROUGE-1": first, "ROUGE-2": second} if self._rows else {}


class RunningBleu:
    """BLEU is made of sums over the rows, so the rows themselves need not be kept."""

    def __init__(self) -> None:
        self._metric = BLEU(lowercase=True, force=True)
        self._sums = np.zeros(10, int)

    def add(self, output: str, reference: str) -> None:
        row = self._metric.corpus_score([output], [[normalize(reference)]])
        self._sums += [row.sys_len, row.ref_len, *row.counts, *row.totals]

    def scores(self) -> dict[str, float]:
        length, reference_length, *grams = self._sums.tolist()
        bleu = BLEU.compute_bleu(grams[:4], grams[4:], length, reference_length, "exp")
        return {"BLEU": round(bleu.score, 1)} if reference_length else {}
