"""What sampling does to a language model's probabilities before it draws the next word."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.decoding.rules import Rules
from core.decoding.steps import Floats
from core.decoding.strategies import best, nucleus, with_temperature
from core.models.model import Model
from core.tasks.explain import Spelling
from core.tasks.next_word import COLDEST
from core.tasks.prompts import Prompt, step_after
from core.text.vocabulary import END


@dataclass(frozen=True)
class Odds:
    """The tokens that may follow a prompt, likeliest first."""

    spelling: Spelling
    tokens: np.ndarray
    own: Floats  # the model's probability of each
    forbidden: list[int]  # markers, and what would repeat the prompt

    @classmethod
    def after(cls, model: Model, prompt: Prompt) -> Self:
        probabilities = step_after(model, [prompt]).probabilities[0].copy()
        rules = Rules(END, 1, model.rules, prefix=tuple(prompt.ids))
        forbidden = sorted(set(rules.forbidden(())))
        probabilities[forbidden] = 0
        tokens = best(probabilities, len(probabilities))
        return cls(Spelling(model.vocabulary), tokens, probabilities[tokens], forbidden)

    def words(self, count: int) -> list[str]:
        return [self.spelling.word(token) for token in self.tokens[:count].tolist()]

    def reshaped(self, temperature: float, top_k: int | None = None, top_p: float = 1) -> Floats:
        """The chance that each is drawn. The list ends where it is cut."""
        kept = with_temperature(self.own[:top_k], max(temperature, COLDEST))
        if top_p < 1:
            kept = nucleus(kept, top_p)
        return kept / float(kept.sum())
