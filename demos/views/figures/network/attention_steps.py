"""The steps that every kind of network shares: attention, and the softmax over the next word."""

import re
from dataclasses import dataclass

import numpy as np

from core.decoding.steps import Floats
from core.decoding.strategies import best
from core.tasks.inside.values import Inside
from demos.locales import Locale
from demos.views.figure import bold, sentence
from demos.views.figures.network.lens import Term, Working, worked
from demos.views.figures.network.walk import Line, Place
from demos.views.render import percent, signed_number


def by_word(attention: Floats, line: Line) -> Floats:
    """Adds up the pieces of each word, along the last axis."""
    return np.add.reduceat(attention, line.first_rows, axis=-1)


def scores_by_word(scores: Floats, line: Line) -> Floats:
    """Each word's score is such that its softmax is the attention on all its pieces."""
    return np.logaddexp.reduceat(scores, line.first_rows, axis=-1)


@dataclass(frozen=True)
class AttentionStep:
    """One word's attention on a line. The arrays have a row for each piece of that line."""

    place: Place
    line: Line
    scores: Floats
    attention: Floats
    query: Floats
    keys: Floats
    values: Floats
    formula: tuple[str, str, str]  # of a score: what stands before q, before k, and after it
    count: int  # of words that the lens has room for
    locale: Locale

    @property
    def is_masked(self) -> bool:
        return not self.line.is_source

    @property
    def weights(self) -> Floats:
        return by_word(self.attention, self.line)

    @property
    def favourite(self) -> int:
        return int(self.weights.argmax())

    def working(self) -> Working:
        stage = self.place.stage.removeprefix("cross_")
        return {"scores": self.scored, "attention": self.weighed, "context": self.gathered}[stage]()

    def _likeliest(self, count: int) -> list[int]:
        visible = self.weights[: self.place.column + 1] if self.is_masked else self.weights
        return sorted(np.argsort(-visible, kind="stable")[:count].tolist())

    def _said(self, words: str) -> str:
        favourite, share = self.line.words[self.favourite], f"{self.weights.max():.0%}"
        return sentence(words, word=bold(self.place.word), other=bold(favourite), share=share)

    def scored(self) -> Working:
        _ = self.locale
        first, last = self.line.first_rows[self.favourite], self.line.last_rows[self.favourite]
        piece = first + int(self.scores[first : last + 1].argmax())
        words = _("At {word}, a query is compared with each word's key. {other} fits best.")
        score, other = self.scores[piece : piece + 1], self.line.words[self.favourite]
        joins, by, closing = self.formula
        terms = [
            Term("", "e", score, number=signed_number(score[0])),
            Term(joins, "q", self.query, number=self.place.word),
            Term(by, "k", self.keys[piece], number=other),
        ]
        note = _("the highest score") if first == last else _("of its best piece")
        return Working(self._said(words), terms, closing=closing, note=note)

    def weighed(self) -> Working:
        _, scores = self.locale, scores_by_word(self.scores, self.line)
        if self.is_masked and self.place.column < len(self.line.words) - 1:
            words = _(
                "The mask hides all that follows {word}. Of the rest, softmax gives "
                "{other} {share}."
            )
        else:
            words = _("Softmax turns the scores into shares. After {word}, {other} gets {share}.")
        terms = [
            Term(
                "",
                self.line.words[place],
                kind="attention",
                number=f"e = {signed_number(scores[place])}",
                share=self.weights.item(place),
                is_word=True,
            )
            for place in self._likeliest(self.count)
        ]
        equation = "α = softmax(e + mask)" if self.is_masked else "α = softmax(e)"
        return Working(self._said(words), terms, equation, note=_("the largest shares"))

    def gathered(self) -> Working:
        _ = self.locale
        words = _("The context mixes the words' vectors by their shares: {share} of it is {other}.")
        parts = by_word(self.values.T * self.attention, self.line).T  # [words, units]
        context, shown = parts.sum(axis=0), self._likeliest(self.count - 2)
        terms = [Term("", "c_t", context)]
        for place in shown:
            label = f"{self.weights[place]:.0%} {self.line.words[place]}"
            terms.append(Term("+" if terms[1:] else "=", label, parts[place], is_word=True))
        terms.append(Term("+", _("the rest"), context - parts[shown].sum(axis=0), is_word=True))
        return worked(self._said(words), terms, _, equation="c = Σ α v")


def softmax(inside: Inside, place: Place, count: int, _: Locale) -> Working:
    rows = slice(place.row, place.row + 1)
    logits = inside.logits_of(rows)
    [probabilities], spelling = inside.probabilities_of(rows, logits), inside.run.spelling
    is_writing = place.row >= inside.run.first_word  # and not deciding its verdict
    likeliest = best(spelling.offered(probabilities, True) if is_writing else probabilities, count)
    terms = [
        Term(
            "",
            re.sub(r"^<\w+:", "<", spelling.word(token)),
            kind="probability",
            number=f"z = {signed_number(logits[0, token])}" if token < logits.size else "",
            share=probabilities.item(token),
            is_word=True,
        )
        for token in likeliest.tolist()
    ]
    if "copy_gate" in inside:
        words = _(
            "{next} gets {share}. The copy gate γ lets {gate} come from attention "
            "α, not from the logits z."
        )
        gate, equation = inside["copy_gate"].item(place.row), "p = (1−γ) softmax(z) + γ α"
    else:
        words = _(
            "After {word}, all {tokens:,} tokens get a logit z. Softmax gives {next} {share}."
        )
        gate, equation = 0, "p = softmax(Wh + b)"
    if not is_writing:
        words = _(
            "Before it writes, it predicts two hidden markers. "
            "The network alone gives {next} {share}."
        )
    caption = sentence(
        words,
        word=bold(place.word),
        next=bold(terms[0].symbol),
        share=percent(probabilities.item(likeliest[0])),
        gate=f"{gate:.0%}",
        tokens=logits.size,
    )
    return Working(caption, terms, equation, note=_("the likeliest next"))
