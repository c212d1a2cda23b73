"""A text, Markdown, web, subtitle or lyrics file to the plain text that a reader would see."""

import re
from collections.abc import Iterable
from pathlib import Path

from core.errors import Refusal
from core.files.lyrics import read_lyrics
from core.files.reading import WEB_SUFFIXES, read_text, stream_lines, suffix_of
from core.files.subtitles import is_subtitles, read_cues, read_speech

MARKDOWN, SUBTITLES, LYRICS = {".md", ".markdown"}, {".srt", ".vtt", ".sbv", ".smi"}, {".lrc"}
DOCUMENT_SUFFIXES = {".txt", *MARKDOWN, *WEB_SUFFIXES, *SUBTITLES, *LYRICS}
OTHER_MARKUP = {".xml", ".ttml", ".ass", ".ssa", ".ipynb", ".eml"}  # it would pass for words
# Settings in YAML or TOML. Prose between two rules does not open with `name:` or `name =`.
FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+) *\r?\n(?:(?:#.*)?\r?\n)*+[\w\"'-]+(?: [\w\"'-]+)? *[:=](?s:.*?)"
    r"\n(?:\1|\.\.\.) *(?:\r?\n|\Z)"
)


def read_document(path: Path) -> str:
    suffix, text = _readable_suffix(path), read_text(path)
    if suffix in WEB_SUFFIXES:
        from core.files.web import read_web_page

        return read_web_page(text)
    if suffix in SUBTITLES:
        return read_speech(text)
    if suffix in LYRICS:
        return "\n\n".join(read_lyrics(text).lines)
    return _read_markdown(prose_of(text)) if suffix in MARKDOWN else prose_of(text)


def read_lines(path: Path) -> Iterable[str]:
    """For work that goes line by line. Only in plain text, which is streamed, are any blank."""
    if (suffix := _readable_suffix(path)) in SUBTITLES:
        return read_cues(read_text(path))
    if suffix in MARKDOWN | WEB_SUFFIXES | LYRICS:
        return filter(None, read_document(path).split("\n"))
    return (line.rstrip("\n") for line in stream_lines(path))


def prose_of(text: str) -> str:
    """Subtitles and front matter show what they are, so they are known even when pasted."""
    return read_speech(text) if is_subtitles(text) else FRONT_MATTER.sub("", text)


def _readable_suffix(path: Path) -> str:
    if (suffix := suffix_of(path)) in OTHER_MARKUP:
        raise Refusal(
            "SeqLab does not read the markup of {suffix} files. Save the text alone as .txt.",
            suffix=suffix,
        )
    return suffix


def _read_markdown(text: str) -> str:
    from bs4 import BeautifulSoup
    from markdown_it import MarkdownIt

    from core.files.web import drop_unseen, text_of

    page = BeautifulSoup(MarkdownIt().enable("table").render(text), "html.parser")
    drop_unseen(page)
    return text_of(page)
