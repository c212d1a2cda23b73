"""Where a task's texts come from: an argument, standard input, or a file. Each gives a table."""

import sys
from pathlib import Path

from core.errors import Refusal
from core.files.documents import read_document
from core.files.reading import decode_text, lines_of, stream_lines
from core.files.tables import Table, is_table, read_table

REVIEWS = ("reviewText", "review", "reviews", "review_text", "review_body", "리뷰", "후기")
ANY_TEXT = ("text", "텍스트", "내용", "본문")
USUAL_COLUMNS = {
    "summarize": ("Text", *REVIEWS, *ANY_TEXT[1:]),
    "translate": ("ko", "korean", "kor", "한국어", "원문", "문장", *ANY_TEXT, "sentence"),
    "next": (*ANY_TEXT, "prompt", "headline", "line", "lyrics", "가사"),
    "extract": (*ANY_TEXT, "document", "article", "body", "문서", "기사", *REVIEWS),
}
USUAL_REFERENCES = {
    "summarize": ("reference", "Summary", "title", "요약", "제목"),
    "translate": ("reference", "en", "english", "eng", "translation", "영어", "번역"),
    "next": (),
    "extract": ("reference", "summary", "highlights", "abstract", "요약"),
}


def gather(
    task: str, text: str | None, file: Path | None, column: str | None, reference: str | None = None
) -> Table:
    if text is not None and file:
        raise Refusal("Give a text or --file, not both.")
    if (column or reference) and not file:
        raise Refusal("--column and --reference name columns of the table given with --file.")
    if file:
        return read_inputs(task, file, column, reference)
    if text is not None:
        return Table.of_texts("The text", lambda: [text])
    if sys.stdin.isatty():
        raise Refusal("Give a text, a file with --file, or lines on standard input.")
    piped = decode_text(sys.stdin.buffer.read(), "Standard input")
    texts = [piped] if task == "extract" else lines_of(piped) or [""]  # every task refuses ""
    return Table.of_texts("Standard input", lambda: texts)


def read_inputs(task: str, file: Path, column: str | None, reference: str | None) -> Table:
    """One text for each row or line, except that `extract` takes plain text as one document."""
    wanted = {"text": [column] if column else USUAL_COLUMNS[task]}
    if column or reference or is_table(file, wanted):
        wanted["reference"] = [reference] if reference else USUAL_REFERENCES[task]
        table = read_table(file, wanted, optional=() if reference else ["reference"])
        if table.places.get("reference") == table.places["text"]:
            del table.places["reference"]
    elif task == "extract":
        document = read_document(file)
        table = Table.of_texts(file.name, lambda: [document])
    else:
        table = Table.of_texts(
            file.name, lambda: (line.rstrip("\n") for line in stream_lines(file) if line.strip())
        )
    if not table.shape[0]:
        raise Refusal("{name} is empty.", name=file.name)
    return table
