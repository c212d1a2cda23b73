"""A task's texts in a file of any kind, as a table."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from core.errors import Phrase, Refusal
from core.files.documents import DOCUMENT_SUFFIXES, read_document, read_lines
from core.files.notes import Note
from core.files.reading import suffix_of
from core.files.rows import Table
from core.files.tables import TABLE_SUFFIXES, has_tab_columns, is_table, read_table

ACCEPTED_SUFFIXES = sorted({*DOCUMENT_SUFFIXES, *TABLE_SUFFIXES, ".gz"})
REVIEWS = ("reviewText", "review", "review_body", "리뷰", "후기")
ANY_TEXT = ("text", "텍스트", "내용", "본문")
LAST_RESORT = ("content", "body", "comment", "message", "sentence", "document", "댓글", "문장")
OTHER_TEXT = (*LAST_RESORT, *REVIEWS)
USUAL_COLUMNS = {
    "summarize": ("Text", *REVIEWS, *ANY_TEXT[1:], *LAST_RESORT),
    "translate": ("ko", "korean", "kor", "한국어", "한글", "원문", "문장", *ANY_TEXT, *OTHER_TEXT),
    "next": (*ANY_TEXT, "prompt", "headline", "line", "lyrics", "가사", *OTHER_TEXT),
    "extract": (*ANY_TEXT, "document", "article", "body", "문서", "기사", *REVIEWS, *LAST_RESORT),
}
USUAL_REFERENCES = {
    "summarize": ("reference", "Summary", "title", "요약", "제목"),
    "translate": ("reference", "en", "english", "eng", "translation", "영어", "번역"),
    "next": (),
    "extract": ("reference", "summary", "highlights", "abstract", "요약"),
}
READ_AS_ONE = Phrase(
    "Its lines have tabs, but it was read as one text. If it is a table, give the column's number."
)


def read_inputs(
    task: str, file: Path, column: str | None = None, reference: str | None = None
) -> Table:
    """One text for each row or line, except that `extract` takes a document as one."""
    wanted = {"text": [column] if column else USUAL_COLUMNS[task]}
    if column or reference or is_table(file, wanted) or (task != "extract" and _has_columns(file)):
        wanted["reference"] = [reference] if reference else USUAL_REFERENCES[task]
        table = read_table(file, wanted, optional=() if reference else ["reference"])
    elif task == "extract":  # a transcript or a numbered list has a tab in each line too
        table = Table.of_one_text(file.name, read_document(file))
        table = replace(table, first_notes=[Note(READ_AS_ONE)] * _has_columns(file))
    else:
        table = Table.of_texts(file.name, partial(read_lines, file))
    if not any(table):
        raise Refusal("{name} is empty.", name=file.name)
    return table


def _has_columns(file: Path) -> bool:
    return suffix_of(file) not in DOCUMENT_SUFFIXES - {".txt"} and has_tab_columns(file)
