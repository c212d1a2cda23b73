"""Lyrics as they are copied from the web or saved as .lrc, without what nobody sings."""

import re
from dataclasses import dataclass

from core.errors import Phrase
from core.files.notes import Note

TIME = r"[\[<]\d{1,3}:\d\d(?:[.:,]\d{1,3}){0,2}[\]>]"  # of a line, or of one word in it
PART = (
    r"(?:(?:repeat|final|last|pre|post)[- ]?)?"
    r"(?:verse|chorus|refrain|hook|bridge|intro|outro|interlude|instrumental|rap)(?: ?\d+)?"
    r"|\d ?절|(?:후렴구?|간주|전주|후주|브릿지|코러스|랩|인트로|아웃트로)(?: ?(?:\d|중|반복))?"
)
REPEAT = r"[x×] ?\d+|\d+ ?[x×]|repeat|(?:\d ?[번회] ?)?반복"
BRACKETED = rf"[\[(<{{] ?(?:{PART}|{REPEAT})(?: ?(?:{REPEAT})| ?[:–-][^\[\]()<>{{}}]*)? ?[\])>}}]"
ORNAMENT = r"[-*#※~=:.() ]*"
CREDIT = r"(?:작사|작곡|편곡|(?:lyrics|composed|arranged|written|produced) by)[/·, 가-힣]{0,8}:.*"
# Round brackets also hold backing vocals, so they make a tag only round the name of a part.
MARK = re.compile(rf"{TIME}|{BRACKETED}|^(?:{PART}) ?[:)]", re.IGNORECASE)
TAG_LINE = re.compile(
    rf"(?:\[[^\[\]]*\] ?)+|\[[a-z]+:.*\]|【[^【】]*】"
    rf"|{ORNAMENT}(?:(?:{PART})(?: ?(?:{REPEAT}))?|{REPEAT}){ORNAMENT}|{CREDIT}",
    re.IGNORECASE,
)
SHOWN = 5


@dataclass(frozen=True)
class Lyrics:
    lines: list[str]
    left_out: list[str]  # each tag and time, as it was written

    @property
    def notes(self) -> list[Note]:
        marks = [mark[:40] for mark in dict.fromkeys(self.left_out)]
        note = Note(
            Phrase("Left out {count:,} tags and times, which are not sung: {marks}"),
            count=len(self.left_out),
            marks=" ".join(marks[:SHOWN]) + " …" * (len(marks) > SHOWN),
        )
        return [note] if marks else []


def read_lyrics(text: str) -> Lyrics:
    """The sung lines. Any other text comes back as its lines that are not blank."""
    lines, left_out = [], []
    for line in map(str.strip, text.splitlines()):
        if marks := MARK.findall(line):
            left_out += marks
            line = " ".join(MARK.sub("", line).split())
        if TAG_LINE.fullmatch(line):
            left_out.append(line)
        elif line:
            lines.append(line)
    return Lyrics(lines, left_out)
