"""The outside models, as they come from huggingface.co, with no fine-tuning."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline

from core.text.cleaning import strip_markup


class FlanT5:
    name = "flan-t5-small"

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(f"google/{self.name}")
        self.model = AutoModelForSeq2SeqLM.from_pretrained(f"google/{self.name}")

    def title(self, review: str) -> str:
        prompt = f"Write a short title for this review: {strip_markup(review)}"
        tokens = self.tokenizer(prompt, return_tensors="pt", truncation=True, max_length=512)
        written = self.model.generate(**tokens, max_new_tokens=20)
        return str(self.tokenizer.decode(written[0], skip_special_tokens=True))


class DistilGpt2:
    name = "distilgpt2"

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(f"distilbert/{self.name}")
        self.model = AutoModelForCausalLM.from_pretrained(f"distilbert/{self.name}")

    def guess(self, line: Sequence[str]) -> list[list[str]]:
        """Its three likeliest single-token words before each word after the first."""
        tokens, asked = [self.tokenizer.bos_token_id], []
        for place, word in enumerate(line):
            asked.append(len(tokens) - 1)
            tokens += self.tokenizer.encode(" " * bool(place) + word)
        with torch.no_grad():
            likeliest = self.model(torch.tensor([tokens])).logits[0, asked[1:]].topk(100).indices
        guesses = []
        for row in likeliest.tolist():
            pieces = self.tokenizer.convert_ids_to_tokens(row)  # Ġ marks the start of a word
            words = (
                p[1:].lower() for p in pieces if p[0] == "Ġ" and p[1:].isascii() and p[1:].isalnum()
            )
            guesses.append(list(dict.fromkeys(words))[:3])
        return guesses

    def write(self, prompt: str, count: int) -> str:
        tokens = self.tokenizer(prompt, return_tensors="pt")
        end = self.tokenizer.eos_token_id
        written = self.model.generate(
            **tokens, min_new_tokens=count, max_new_tokens=count, pad_token_id=end
        )
        return str(self.tokenizer.decode(written[0]))


def reads_as_positive(titles: Sequence[str]) -> list[bool]:
    judge = pipeline(
        "text-classification", "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
    )
    distinct = sorted(set(titles), key=len)
    verdicts = dict(zip(distinct, judge(distinct, batch_size=64), strict=True))
    return [verdicts[title]["label"] == "POSITIVE" for title in titles]
