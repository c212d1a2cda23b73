"""GPT-2, flan-t5 and BART, with no fine-tuning. This needs the `pretrained` extra."""

import threading
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from core.pretrained.catalog import Output, Question, Task
from core.tasks.results import LINE_END, Token

tqdm.set_lock(threading.RLock())  # its own is a semaphore, which an ended process would leak


class Network:
    architecture: Any
    most_tokens: int  # that it reads
    cuts = "right"  # the side of a longer text that goes unread

    def __init__(self, source: str | Path) -> None:
        is_folder = isinstance(source, Path)
        self.tokenizer = AutoTokenizer.from_pretrained(
            source, local_files_only=is_folder, truncation_side=self.cuts, split_special_tokens=True
        )
        self.model, loading = self.architecture.from_pretrained(
            source, local_files_only=is_folder, use_safetensors=True, output_loading_info=True
        )
        if loading["missing_keys"]:  # they would be filled in at random
            raise ValueError(f"{source} lacks the weights {sorted(loading['missing_keys'])}")
        if len(self.tokenizer) < self.model.config.vocab_size / 2:  # it would be an empty one
            raise ValueError(f"{source} lacks the model's tokenizer")
        self.parameters: int = self.model.num_parameters()
        for weight in self.model.parameters():  # read from disk now, not in a timed answer
            weight.detach().sum()

    def answer(self, question: Question) -> Output:
        raise NotImplementedError

    def _encode(self, text: str, prompt: str = "") -> tuple[list[int], int]:
        """The ids that fit, and how many of the text's characters they cover."""
        encoded = self.tokenizer(
            prompt + text, truncation=True, max_length=self.most_tokens, return_offsets_mapping=True
        )
        if len(encoded.input_ids) < self.most_tokens:
            return encoded.input_ids, len(text)
        starts, ends = zip(*encoded.offset_mapping, strict=True)
        return encoded.input_ids, max(ends) - min(starts) - len(prompt)


class Gpt2(Network):
    architecture, most_tokens, cuts = AutoModelForCausalLM, 1023, "left"  # and the start marker

    def answer(self, question: Question) -> Output:
        ids, read = self._encode(question.text)
        likeliest = self.logits(ids, places=[len(ids)])[0].softmax(-1).topk(question.top)
        candidates = [
            Token(self._spelling(piece), probability)
            for probability, piece in zip(*(part.tolist() for part in likeliest), strict=True)
        ]
        return Output(candidates[0].token, candidates, read)

    @torch.no_grad()
    def logits(self, ids: list[int], places: list[int]) -> torch.Tensor:
        """[places, V]: for the piece that follows the first `place` ids."""
        line = torch.tensor([[self.tokenizer.bos_token_id, *ids]])
        logits: torch.Tensor = self.model(line, logits_to_keep=torch.tensor(places)).logits[0]
        return logits

    def _spelling(self, piece: int) -> str:
        """GPT-2 writes pieces of words. One that starts a word starts with a space."""
        text = str(self.tokenizer.decode([piece]))
        if piece == self.tokenizer.eos_token_id or "\n" in text:
            return LINE_END
        return f"…{text}" if text[:1].isalnum() else text.strip() or "␣"


class EncoderDecoder(Network):
    architecture, prompt = AutoModelForSeq2SeqLM, ""
    most_written: int

    def answer(self, question: Question) -> Output:
        ids, read = self._encode(question.text, self.prompt)
        # BART's own least length would make it pad the summary of a short text with inventions.
        [written] = self.model.generate(
            torch.tensor([ids]), min_length=0, max_length=1 + self.most_written
        )
        text = str(self.tokenizer.decode(written, skip_special_tokens=True))
        return Output(text.strip(), [], read)


class FlanT5(EncoderDecoder):
    prompt, most_tokens, most_written = "Write a short title for this review: ", 512, 20


class Bart(EncoderDecoder):
    most_tokens, most_written = 1024, 141


NETWORKS: dict[Task, type[Network]] = {"next": Gpt2, "summarize": FlanT5, "extract": Bart}
