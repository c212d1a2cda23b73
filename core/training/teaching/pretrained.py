"""GPT-2 as a teacher: given the student's words in place of its own pieces, then fine-tuned.

It needs PyTorch.
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy, embedding, linear
from transformers import DynamicCache, GPT2Model, GPT2Tokenizer

from core.decoding.steps import Floats
from core.models.folder import replacing
from core.text.vocabulary import BASE_MARKERS, END, PAD, WordVocabulary
from core.training.examples import Examples, Ids
from core.training.timetable import OnBatch, Timetable

# The tables of words are new to their job, so they learn this much faster than the body.
TABLE_PACE, BIAS_PACE = 7.5, 50
CALIBRATION_BATCHES, CALIBRATION_ROUNDS = 8, 6
# It reads most lines only once.
NO_DROPOUT: dict[str, Any] = {"attn_pdrop": 0, "embd_pdrop": 0, "resid_pdrop": 0}


class PretrainedTeacher(torch.nn.Module):
    def __init__(self, name: str, vocabulary: WordVocabulary, bfloat16: bool) -> None:
        super().__init__()
        self.in_16_bits = bfloat16
        self.body: Any = GPT2Model.from_pretrained(
            name, activation_function="gelu_pytorch_tanh", attn_implementation="eager", **NO_DROPOUT
        )
        table = _word_table(vocabulary, GPT2Tokenizer.from_pretrained(name), self.body.wte.weight)
        del self.body.wte
        self.reads = torch.nn.Parameter(table)  # [V, width]
        self.writes = torch.nn.Parameter(table - table.mean(0))
        self.bias = torch.nn.Parameter(torch.zeros(len(table)))
        self.past = DynamicCache()

    def forward(self, words: Ids, past: DynamicCache | None = None) -> torch.Tensor:
        """Words [B, T] to logits [B, T, V]."""
        with torch.autocast("cpu", torch.bfloat16, self.in_16_bits):
            inputs = embedding(torch.tensor(words), self.reads)
            read = self.body(inputs_embeds=inputs, cache=past, use_cache=past is not None)
            return linear(read.last_hidden_state, self.writes).float() + self.bias

    def learn(self, timetable: Timetable, saved: Path, on_batch: OnBatch) -> None:
        """Fine-tune, unless that is done."""
        if saved.exists():
            self.load_state_dict(torch.load(saved, weights_only=True))
            return
        spec = timetable.spec
        plan = [batch for epoch in range(len(timetable)) for batch in timetable.batches(epoch)]
        self._calibrate([batch for batch, _ in plan])
        parts = [self.body.parameters(), [self.reads, self.writes], [self.bias]]
        optimizer = torch.optim.AdamW(
            [{"params": part} for part in parts],
            betas=(0.9, 0.98),
            weight_decay=spec.weight_decay,
            fused=True,
        )
        usual_words = sum(batch.predictions for batch, _ in plan) / len(plan)
        for batch, done in plan:
            for group, pace in zip(optimizer.param_groups, (1, TABLE_PACE, BIAS_PACE), strict=True):
                group["lr"] = spec.learning_rate * pace * timetable.pace(done)
            logits, wanted = self(batch.target[:, :-1]), torch.tensor(batch.target[:, 1:]).long()
            loss = cross_entropy(
                logits.flatten(0, 1), wanted.flatten(), ignore_index=PAD, reduction="sum"
            )
            torch.autograd.backward(loss / usual_words)
            if spec.clip_norm:
                torch.nn.utils.clip_grad_norm_(self.parameters(), spec.clip_norm)
            optimizer.step()
            optimizer.zero_grad()
            on_batch(done, loss.item() / batch.predictions)
        with replacing(saved) as partial:
            torch.save(self.state_dict(), partial)

    @torch.no_grad()
    def _calibrate(self, batches: list[Examples]) -> None:
        """Set the bias so that, on the whole, each word is written as often as the text has it."""
        words = np.concatenate([batch.target[:, 1:].ravel() for batch in batches])
        counts = torch.tensor(np.bincount(words[words != PAD], minlength=len(self.bias)) + 0.5)
        sample = [batch.target for batch in batches[:CALIBRATION_BATCHES]]
        logits = torch.cat([self(lines[:, :-1])[lines[:, 1:] != PAD] for lines in sample])
        for _ in range(CALIBRATION_ROUNDS):
            written = (logits + self.bias).softmax(-1).mean(0).clamp_min(1e-30)
            self.bias.add_((counts / counts.sum() / written).log())

    def start(self, markers: Ids) -> Floats:
        if self.in_16_bits:  # learning is over, so round the weights once and not at every step
            for weights in (self.writes, *(w for w in self.body.h.parameters() if w.ndim == 2)):
                weights.data = weights.data.bfloat16()
        self.past = DynamicCache()
        return self._next(markers)

    def read(self, rows: NDArray[np.int64], words: Ids) -> Floats:
        self.past.batch_select_indices(torch.tensor(rows))
        return self._next(words)

    @torch.no_grad()
    def _next(self, words: Ids) -> Floats:
        probabilities: Floats = self(words[:, None], self.past)[:, 0].softmax(-1).numpy()
        return probabilities


def _word_table(vocabulary: WordVocabulary, tokenizer: Any, pieces: torch.Tensor) -> torch.Tensor:
    """Each word starts as the mean of its pieces, in the spelling that GPT-2 knows best."""

    def pieces_of(word: str) -> list[int]:
        cases = (
            tokenizer.encode(f" {case}") for case in (word.lower(), word.title(), word.upper())
        )
        return list(min(cases, key=lambda ids: (len(ids), sum(ids))))  # common pieces come first

    def pieces_of_marker(marker: str) -> list[int]:
        if marker.startswith("<start"):
            return [tokenizer.eos_token_id]
        rare_pieces = range(len(pieces) // 2, len(pieces))
        return list(tokenizer.encode("\n") if marker == BASE_MARKERS[END] else rare_pieces)

    spelt = [*map(pieces_of_marker, vocabulary.markers), *map(pieces_of, vocabulary.words)]
    return torch.stack([pieces.detach()[ids].mean(0) for ids in spelt])
