"""The measures, in percent, with a 95% interval, by the field's own libraries."""

import functools
import json
from collections.abc import Sequence

import numpy as np
from nltk.stem.porter import PorterStemmer
from rouge_score import rouge_scorer, tokenize
from sacrebleu.metrics import BLEU, CHRF

from core.text import okt
from core.text.cleaning import normalize
from core.text.languages import HANGUL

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
        report = json.loads(score.format(signature=metric.get_signature().format(), is_json=True))
        margin = report.get("confidence_var", 0)  # it gives none for a score of zero
        low, high = round(score.score - margin, 1), round(score.score + margin, 1)
        measures[name] = round(score.score, 1), (low, high)
    return measures
