"""Trained models that a recipe names: as its teachers, or to start from."""

import numpy as np

from core.errors import Refusal
from core.models.library import find_folder, for_task
from core.models.model import Model
from core.models.weights_file import Named
from core.text.tokenizer import Tokenizer
from core.text.vocabulary import WordVocabulary
from core.training.tact.kinds import Kind, ids_of_kind
from core.training.tact.lessons import UNWANTED

TABLE, WORD_BIAS = "embedding.embeddings", "scorer.bias"


def load_alike(name_or_folder: str, own: Tokenizer, device: str = "CPU") -> Model:
    """A language model in which every id means what it does in `own`."""
    model = for_task(Model.load(find_folder(name_or_folder), device), "next")
    assert isinstance(own.vocabulary, WordVocabulary)
    if model.vocabulary.tokens != own.vocabulary.tokens:
        raise Refusal(f"'{name_or_folder}' has other words. Name it in `data.vocabulary_of` too.")
    return model


def first_weights(name_or_folder: str, wanted: Named, own: Tokenizer, tactful: bool) -> Named:
    """Those of the model's weights that fit. Its embeddings must."""
    model = load_alike(name_or_folder, own)
    shapes = {name: weight.shape for name, weight in wanted.items()}
    lent = {name: w.copy() for name, w in model.weights.items() if w.shape == shapes.get(name)}
    if TABLE not in lent:
        raise Refusal(f"'{name_or_folder}' has no embeddings of this recipe's width.")
    if tactful and WORD_BIAS in lent:  # start as the lessons will have it, which saves many steps
        lent[WORD_BIAS][ids_of_kind(Kind.HOSTILE, model.vocabulary)] += np.log(UNWANTED)
    return lent
