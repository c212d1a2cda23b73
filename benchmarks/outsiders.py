"""The outside models, put to the benchmarks' tasks. They run on the code behind `--pretrained`."""

from collections.abc import Sequence

from transformers import pipeline

from core import limits
from core.pretrained import answering
from core.pretrained.catalog import MODELS, Question
from core.pretrained.networks import Gpt2
from core.text.cleaning import strip_markup

FLAN_T5 = MODELS["summarize"].name


def flan_t5_title(review: str) -> str:
    text = strip_markup(review)[: limits.PRETRAINED_CHARACTERS]
    return answering.answer(Question(task="summarize", text=text)).output.text


class DistilGpt2(Gpt2):
    name = "distilgpt2"

    def __init__(self) -> None:
        super().__init__(f"distilbert/{self.name}")

    def guess(self, line: Sequence[str]) -> list[list[str]]:
        """Its three likeliest single-token words before each word after the first."""
        ids, places = list[int](), []
        for place, word in enumerate(line):
            places.append(len(ids))
            ids += self.tokenizer.encode(" " * bool(place) + word)
        guesses = []
        for row in self.logits(ids, places)[1:].topk(100).indices.tolist():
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
