"""Roughly how many milliseconds a call will take, so that cheap ones never wait behind dear ones.

It reads what was sent before anything has checked it, and errs on the dear side.
"""

from collections.abc import Mapping
from math import inf

PER_BYTE = {"summarize": 0.004, "translate": 0.15, "next": 0.02, "generate": 0.02, "extract": 0.01}
PER_CALL = {"summarize": 25.0, "translate": 10.0}
PER_WORD = 0.6  # that a language model writes or is made to begin with
PER_FOLD = {"compare": 8, "tree": 2}  # times the answer alone
COMPARED_LIBRARY, CODE = 200, 0.05  # summa, at least; a QR code, for each byte


def of_task(task: str, given: Mapping[str, object]) -> float:
    """`given` holds a task's text and options, from the API or from a form."""
    size = sum(_size(given.get(name)) for name in ("text", "stop_words"))
    cost = PER_CALL.get(task, 1) + PER_BYTE.get(task, 0) * size + 0.2 * _size(given.get("begin"))
    width = _number(given.get("beam"), 1)
    if task in ("next", "generate"):
        return cost + PER_WORD * _number(given.get("words"), 10) * width
    return cost * max(1, width / 4)


def of_call(part: str, call: str, sent: object) -> float:
    """One of the page's calls."""
    if not isinstance(sent, dict) or not isinstance(values := sent.get("values", {}), dict):
        return 0
    size = sum(map(_size, values.values()))
    if sent.get("file"):
        return inf
    if call != "answer":
        return size / 10_000
    folds = str(values.get("open", ""))
    uses_beam = "beam" in (values.get("strategy"), values.get("search")) or "tree" in folds
    cost = of_task(part, values if uses_beam or "compare" in folds else values | {"beam": 1})
    cost *= 1 + sum(times for fold, times in PER_FOLD.items() if fold in folds)
    cost += COMPARED_LIBRARY * (part == "extract" and "compare" in folds)
    return cost + size * (CODE if "share" in folds else 1 / 10_000)


def _size(text: object) -> int:
    """In bytes of UTF-8, which weighs a Hangul syllable as about a short word."""
    return len(text) * (1 if text.isascii() else 3) if isinstance(text, str) else 0


def _number(value: object, default: float) -> float:
    try:
        return max(1.0, float(value))  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return default
