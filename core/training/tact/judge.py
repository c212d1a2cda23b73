"""Label every word of a model's vocabulary, and write `kinds.toml`. It needs PyTorch.

python -m core.training.tact.judge MODEL

A logistic regression learns `examples.toml` from two views of a word: its MiniLM vector, which
knows what it means, and its row in the model's own table, which knows how the news uses it.
"""

import sys
import textwrap
from pathlib import Path

import torch
from torch.nn.functional import cross_entropy, normalize
from transformers import AutoModel, AutoTokenizer

from core.models.model import Model
from core.training.tact.kinds import KINDS_FILE, read_kinds

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
# The other kinds are small enough for the examples to list them whole.
OPEN_KINDS = ("plain", "hostile", "unkind", "name")
DECAY = 1e-4


@torch.no_grad()
def meanings(words: list[str]) -> torch.Tensor:
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    vectors = []
    for first in range(0, len(words), 250):
        pieces = tokenizer(words[first : first + 250], padding=True, return_tensors="pt")
        read = encoder(**pieces).last_hidden_state  # [words, pieces, width]
        vectors.append((read * pieces["attention_mask"][:, :, None]).sum(1))
    return torch.cat(vectors)


def classify(features: torch.Tensor, labels: dict[int, int]) -> list[str]:
    """From the labels of some rows to a label for every row."""
    layer = torch.nn.Linear(features.shape[1], len(OPEN_KINDS))
    known, wanted = features[list(labels)], torch.tensor(list(labels.values()))
    optimizer = torch.optim.Adam(layer.parameters(), 0.05, weight_decay=DECAY)
    for _ in range(500):
        optimizer.zero_grad()
        torch.autograd.backward(cross_entropy(layer(known), wanted))
        optimizer.step()
    return [_verdict(*chances) for chances in layer(features).softmax(1).tolist()]


def _verdict(plain: float, hostile: float, unkind: float, name: float) -> str:
    """Most words are plain, though few examples are, so the other kinds need a clear majority."""
    if hostile > 0.62:
        return "hostile"
    if hostile + unkind > 0.8:
        return "unkind"
    return "name" if name > 0.5 else "plain"


def judge(model: Model) -> dict[str, str]:
    """Each word's kind. An example keeps the kind that it was given."""
    examples, ids = read_kinds(KINDS_FILE.with_name("examples.toml")), model.vocabulary.word_ids
    words, usage = list(ids), model.weights["embedding.embeddings"][list(ids.values())]
    views = [normalize(view - view.mean(0)) for view in (meanings(words), torch.tensor(usage))]
    labels = {
        row: OPEN_KINDS.index(examples[word])
        for row, word in enumerate(words)
        if examples.get(word) in OPEN_KINDS
    }
    found = classify(torch.cat(views, 1), labels)
    return {word: examples.get(word, kind) for word, kind in zip(words, found, strict=True)}


if __name__ == "__main__":
    torch.manual_seed(0)
    kinds = judge(Model.load(Path(sys.argv[1]), "CPU"))
    text = "# Written by judge.py. Words that are not here are plain.\n"
    for kind in sorted(set(kinds.values()) - {"plain"}):
        listed = textwrap.fill(" ".join(sorted(w for w in kinds if kinds[w] == kind)), 100)
        text += f'\n{kind} = """\n{listed}\n"""\n'
    KINDS_FILE.write_text(text, "utf-8")
