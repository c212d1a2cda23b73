"""Trained models that a recipe names: as its teachers, or for their table of words."""

from core.errors import Refusal
from core.models.library import find_folder, for_task
from core.models.model import Model
from core.text.tokenizer import Tokenizer
from core.text.vocabulary import WordVocabulary


def load_alike(name_or_folder: str, own: Tokenizer, device: str = "CPU") -> Model:
    """A language model in which every id means what it does in `own`."""
    model = for_task(Model.load(find_folder(name_or_folder), device), "next")
    assert isinstance(own.vocabulary, WordVocabulary)
    if model.vocabulary.tokens != own.vocabulary.tokens:
        raise Refusal(f"'{name_or_folder}' has other words. Name it in `data.vocabulary_of` too.")
    return model
