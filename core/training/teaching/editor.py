"""A lesson is edited before the student sees it, since it learns whatever the guesses say."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.decoding.steps import Floats
from core.text.vocabulary import PAD, START, WordVocabulary
from core.training.examples import Examples
from core.training.recipe import ModelsSpec, Recipe
from core.training.tact.kinds import Kinds, kinds_of
from core.training.tact.lessons import swap_groups, tactful_weights
from core.training.teaching.lessons import Teacher, draw_from
from core.training.teaching.stock_phrases import StockPhrases, find_stock_phrases
from core.training.teaching.topics import join_lines, lead_on, topic_weights

FEWEST_GUESSES = 6  # with less weight left than this, a place teaches nothing


@dataclass(frozen=True)
class Editor:
    """Each part that is None is left undone."""

    kinds: Kinds | None = None
    stock_phrases: StockPhrases | None = None
    topics: Floats | None = None

    @classmethod
    def for_recipe(
        cls, recipe: Recipe, teacher: Teacher, vocabulary: WordVocabulary, joins: bool
    ) -> Self:
        most = recipe.teacher.stock_phrases if isinstance(recipe.teacher, ModelsSpec) else 0
        return cls(
            kinds_of(vocabulary) if recipe.data.tactful else None,
            find_stock_phrases(teacher, vocabulary, most) if most else None,
            topic_weights(teacher.start(np.array([START], np.int32))[0]) if joins else None,
        )

    def edit(self, lesson: Examples, rng: np.random.Generator) -> Examples:
        if self.stock_phrases is not None:
            lesson = redraw(lesson, self.stock_phrases.weights(lesson), rng)
        if self.kinds is not None:
            lesson = swap_groups(lesson, self.kinds, rng)
        if self.topics is not None:
            lesson = join_lines(lead_on(lesson, self.topics, rng), rng)
        if self.kinds is not None:
            lesson = redraw(lesson, tactful_weights(lesson, self.kinds), rng)
        return lesson


def redraw(lesson: Examples, weights: Floats, rng: np.random.Generator) -> Examples:
    """Draw each place's guesses from among themselves, by their weights [lines, T, many]."""
    guesses = lesson.arrays["guesses"].copy()
    changed = (weights < 1).any(axis=2) & (guesses[:, :, 0] != PAD)
    left = weights[changed].sum(axis=1, keepdims=True)
    drawn = draw_from(guesses[changed], weights[changed], rng)
    guesses[changed] = np.where(left < FEWEST_GUESSES, PAD, drawn)
    return replace(lesson, guesses=guesses)
