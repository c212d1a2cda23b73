"""The large models' rows in Compare.

No answer waits for one. It comes with a question in place of the row, the browser takes that to
the server's queue, and asks again with what it was told. So the server keeps nothing.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict

from core import limits
from core.errors import Phrase
from core.pretrained.catalog import MODELS, Answer, Question, Task
from core.tasks.results import Token
from core.text.cleaning import normalize, strip_markup
from demos.locales import Locale

if TYPE_CHECKING:
    from demos.tabs.request import Request

WORKING = Phrase("Working… Its first answer is slow, as the model has to load.")
ENGLISH_ONLY = Phrase("It reads English only.")
SIZE_AND_TIME = Phrase("{millions:,.0f}M parameters · {seconds:.2f} s")
CUT = Phrase("read only {read:,} of {length:,} characters")


class Exchange(BaseModel):
    """A browser's latest question to a large model, and what came of it."""

    model_config = ConfigDict(defer_build=True)

    question: Question | None = None
    answer: Answer | None = None
    refusal: str = ""

    def unanswered(self) -> dict[str, object]:
        """For the reply, where the tab's script finds it."""
        is_open = self.question and not (self.answer or self.refusal)
        return self.model_dump(include={"question"}) if is_open else {}


@dataclass(frozen=True)
class LargeRow:
    label: str
    name: str
    output: str = ""
    candidates: list[Token] = field(default_factory=list)
    note: str = ""  # its size and time
    message: str = ""  # in place of an answer


def large_rows(request: "Request", task: Task, text: str, top: int = 3) -> list[LargeRow]:
    """One row, or none on a host without the large models."""
    if (exchange := request.pretrained) is None:
        return []
    _, label, name = request.locale, MODELS[task].label, MODELS[task].name
    text = normalize(strip_markup(text) if task == "summarize" else text)
    question_text = text[: limits.PRETRAINED_CHARACTERS]
    if not _may_be_english(question_text):
        return [LargeRow(label, name, message=_(ENGLISH_ONLY))]
    if exchange.question != (question := Question(task=task, text=question_text, top=top)):
        exchange.question, exchange.answer, exchange.refusal = question, None, ""
    if (answer := exchange.answer) is None:
        return [LargeRow(label, name, message=exchange.refusal or _(WORKING))]
    note = _note(answer, len(text), request.locale)
    return [LargeRow(label, name, answer.output.text, answer.output.candidates, note)]


def _may_be_english(text: str) -> bool:
    letters = [character for character in text if character.isalnum()]
    return sum(map(str.isascii, letters)) > len(letters) / 2


def _note(answer: Answer, length: int, _: Locale) -> str:
    note = _(SIZE_AND_TIME, millions=answer.parameters / 1e6, seconds=answer.seconds)
    if (read := answer.output.characters_read) < length:
        return f"{note} · {_(CUT, read=read, length=length)}"
    return note
