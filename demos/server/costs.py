"""Roughly how many milliseconds a call will take, so that cheap ones never wait behind dear ones.

It reads what was sent before anything has checked it, and errs on the dear side.
"""

import re
from collections.abc import Mapping
from math import inf

from core import limits

PER_CALL = {"summarize": 15, "translate": 5}
PER_BYTE = {
    "summarize": 0.002,
    "translate": 0.1,
    "score": 0.3,
    "next": 0.02,
    "generate": 0.02,
    "extract": 0.004,
}
PER_WORD = 1  # that a language model writes
PER_SENTENCE = 3  # of a translation, however short
SENTENCE_END = re.compile(r"[.?!…。\n]")
PER_FILE = 500  # a web page's reader is slow to start
MORE_ANSWERS = {"tree": 1, "network": 1, "influence": 4, "compare": 6}  # that a view works out
SURPRISED_MODELS = 6
SUMMA, PER_BYTE_OF_A_LINK = 200, 0.015


def of_task(task: str, given: Mapping[str, object]) -> float:
    """`given` holds a task's text and options, from the API or from a form."""
    text, width = given.get("text"), _number(given.get("beam"), 1)
    cost = PER_CALL.get(task, 2) + _size(given.get("begin")) * PER_WORD / 2
    cost += PER_BYTE.get(task, 0) * (_size(text) + _size(given.get("stop_words")))
    if task in ("next", "generate"):
        return cost + PER_WORD * _number(given.get("words"), 10) * max(1, width / 3)
    if task == "translate" and isinstance(text, str):
        cost += PER_SENTENCE * len(SENTENCE_END.findall(text[: limits.TRANSLATION_CHARACTERS]))
    return cost * max(1, width / 4)


def of_call(part: str, call: str, sent: object) -> float:
    """One of the page's calls."""
    if not isinstance(sent, dict) or not isinstance(values := sent.get("values", {}), dict):
        return 0
    if isinstance(file := sent.get("file"), dict):
        is_packed = str(file.get("name")).lower().endswith(".gz")
        length = _size(file.get("base64")) + _number(file.get("withheld"), 0)
        return inf if is_packed else PER_FILE + length * PER_BYTE["extract"]
    size = sum(map(_size, values.values()))
    cost, folds = size / 10_000, f"{values.get('view')} {values.get('open')}"
    if call == "answer":
        answers = 1 + sum(more for view, more in MORE_ANSWERS.items() if view in folds)
        uses_beam = "beam" in (values.get("strategy"), values.get("search"))
        uses_beam |= "tree" in folds or "compare" in folds
        cost += SURPRISED_MODELS * of_task("score", values | {"beam": 1}) * ("surprise" in folds)
        cost += answers * of_task(part, values if uses_beam else values | {"beam": 1})
        cost += SUMMA * (part == "extract" and "compare" in folds)
        cost += PER_BYTE_OF_A_LINK * size * ("share" in folds)
    return cost


def _size(text: object) -> int:
    return len(text.encode(errors="ignore")) if isinstance(text, str) else 0


def _number(value: object, default: float) -> float:
    try:
        return max(1.0, float(value))  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return default
