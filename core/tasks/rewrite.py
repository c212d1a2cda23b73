"""The encoder-decoder's two tasks: a title for a review, and a translation."""

import numpy as np

from core import limits
from core.decoding.consensus import consensus
from core.decoding.search import Hypothesis, Rules, Step, decode
from core.decoding.strategies import Beam
from core.errors import Refusal
from core.model import Model
from core.tasks.checks import check_known, check_language, checked_text, has_known_word
from core.tasks.results import Passage, Rewriting, Token
from core.text.sentences import split_sentences
from core.text.tokenizer import Word, ids_of, lend_ids
from core.text.vocabulary import END, TONE_IDS, VERDICT_IDS, VERDICTS


def summarize(model: Model, text: str, beam: int | None = None) -> Rewriting:
    width = _beam_width(model, beam)
    text = checked_text(text, limits.REVIEW_CHARACTERS, "a product review in English")
    check_language(text, model)
    words = model.source.read(text)
    check_known(words, model)
    passage, verdict = _rewrite(model, words, width)
    return Rewriting(passage.output, model.name, [passage], verdict)


def translate(model: Model, text: str, beam: int | None = None) -> Rewriting:
    """The model learnt from single sentences, so it is given them one by one."""
    width = _beam_width(model, beam)
    text = checked_text(text, limits.TRANSLATION_CHARACTERS, "a Korean sentence")
    check_language(text, model)
    sentences = [
        line[start:end]
        for line in text.splitlines()
        for start, end, _ in split_sentences(line, "ko")
    ]
    if len(sentences) > limits.TRANSLATION_SENTENCES:
        raise Refusal(
            f"The text is too long: the limit is {limits.TRANSLATION_SENTENCES} sentences."
        )
    readings = [words for words in map(model.source.read, sentences) if words]
    check_known([word for words in readings for word in words], model)
    passages = [
        _rewrite(model, words, width)[0] if has_known_word(words) else Passage("", words, [], None)
        for words in readings
    ]
    return Rewriting(" ".join(p.output for p in passages if p.output), model.name, passages)


def _beam_width(model: Model, asked: int | None) -> int:
    return model.spec.decoding.beam if asked is None else limits.BEAM.whole(asked)


def _rewrite(model: Model, words: list[Word], width: int) -> tuple[Passage, Token | None]:
    settings, vocabulary = model.spec.decoding, model.vocabulary
    if model.spec.copies:
        lend_ids(words, len(vocabulary))
    step, verdict = _decide_verdict(model, model.stepper.start(ids_of(words)))
    rules = Rules(
        END, model.spec.target.max_words, settings.min_words, model.unspeakable, settings.no_repeat
    )
    found = decode(model.stepper.advance, step, Beam(width), rules, settings.length_penalty)
    best = consensus(found, {END, *vocabulary.encode(",")}) if settings.consensus else found[0]

    copied = {word.ids[0]: word.text for word in reversed(words) if word.ids}
    tokens = [
        Token(vocabulary.tokens[token] if token < len(vocabulary) else copied[token], probability)
        for token, probability in zip(best.tokens, best.probabilities, strict=True)
        if token != END
    ]
    output = model.target.join([token.token for token in tokens])
    return Passage(output, words, tokens, _attention_by_word(best, words, len(tokens))), verdict


def _decide_verdict(model: Model, step: Step) -> tuple[Step, Token | None]:
    """Settle good or bad first, or the few common ways to praise outscore the many to complain."""
    if not model.target.has_verdicts:
        return step, None
    negative, mixed, positive = chances = step.probabilities[0, list(VERDICT_IDS)].tolist()
    choice = 2 if positive > model.spec.decoding.sure_of_praise else int(mixed > negative)
    for marker in (VERDICT_IDS[choice], TONE_IDS[choice]):
        step = model.stepper.advance([marker], step.state)
    return step, Token(VERDICTS[choice], chances[choice])


def _attention_by_word(best: Hypothesis, words: list[Word], rows: int) -> list[list[float]] | None:
    """Add up the attention on the pieces of each word, so that the map has readable labels."""
    if not best.attention:
        return None
    first_pieces = np.cumsum([0, *(len(word.ids) for word in words if word.ids)])[:-1]
    by_word = np.add.reduceat(np.array(best.attention[:rows], float), first_pieces, axis=1)
    return list(by_word.round(4).tolist())
