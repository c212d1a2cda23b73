"""How a language model reads the first words of a line."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core import limits
from core.decoding.steps import Step
from core.errors import Phrase
from core.models.model import Model
from core.tasks.checks import check_known, check_language, checked_text, has_known_word
from core.text.tokenizer import Word, ids_of
from core.text.vocabulary import START

WANTED = {
    "English": Phrase("the first English words of a line"),
    "Korean": Phrase("the first Korean words of a line"),
}


class Prompt(NamedTuple):
    text: str
    words: list[Word]
    ids: list[int]

    @property
    def is_unknown(self) -> bool:
        return not has_known_word(self.words)


def read_prompt(model: Model, text: str | Prompt) -> Prompt:
    """The next word depends on the end of the last line, so anything before that is unread."""
    if isinstance(text, Prompt):
        return text
    text = checked_text(text, limits.PROMPT_CHARACTERS, WANTED[model.source.pipeline.language])
    check_language(text, model)
    typed = [" ".join(line.split()) for line in text.splitlines()]
    lines = [words for words in map(model.source.pipeline.words, typed) if words] or [[]]
    tail = lines[-1][-model.source.spec.max_words :]
    unread = [word for line in lines for word in line][: -len(tail)]
    words = [Word(word, "unread", []) for word in unread] + model.source.look_up(tail)
    # A model with stand-ins has learnt what follows an unknown word, and can make a guess.
    if not (model.source.spec.endings and tail):
        check_known(words, model)
    return Prompt("\n".join(typed), words, ids_of(words))


def step_after(model: Model, prompts: Sequence[Prompt]) -> Step:
    """The prompts must be equally long."""
    tokens = np.array([[START, *prompt.ids] for prompt in prompts], np.int32)
    return model.stepper.advance(tokens, model.stepper.start(tokens))
