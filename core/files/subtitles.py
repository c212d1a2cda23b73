"""The speech in SubRip (.srt) and WebVTT (.vtt) subtitles."""

import html
import re

TIME = r"(?:\d+:)?\d\d?:\d\d(?:[.,]\d{1,3})?"
TIMING = rf"^ *{TIME} *--> *{TIME}.*"
OPENING = re.compile(rf"\A\s*(?:WEBVTT\b|(?:\d+ *\r?\n)?{TIMING})", re.MULTILINE)
CUE_START = re.compile(rf"(?:^\d+ *\n)?{TIMING}\n?", re.MULTILINE)
STYLE = re.compile(r"<rt>[^<]*|</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}")  # <i>, <v Ann>, {\an8}
NOT_SPEECH = re.compile(r"\[[^\[\]]*\]|^\([^()]*\)$|[♪♫]|^(?:-(?!\d)|>>)")  # sounds and turns
SENTENCE_END = re.compile(r"[.!?。…](?!\w)")
CUES_A_SENTENCE = 6  # with more, the captions were written without stops


def is_subtitles(text: str) -> bool:
    return OPENING.match(text) is not None


def read_cues(text: str) -> list[str]:
    """What is said in each cue, on one line."""
    cues, shown = [], list[str]()
    for block in CUE_START.split(text.replace("\r\n", "\n"))[1:]:
        body = block.split("\n\n")[0]  # a comment or the next cue's name may follow
        lines = [html.unescape(STYLE.sub("", line)).strip() for line in body.split("\n")]
        lines = [said for line in lines if (said := " ".join(NOT_SPEECH.sub("", line).split()))]
        # Automatic captions roll up: each cue opens with the last line of the one before.
        new, shown = lines[1:] if lines[:1] == shown[-1:] else lines, lines
        if new:
            cues.append(" ".join(new))
    return cues


def read_speech(text: str) -> str:
    """Sentences run on from cue to cue. Where there are no stops, each cue stands alone."""
    cues = read_cues(text)
    stops = sum(len(SENTENCE_END.findall(cue)) for cue in cues)
    return (" " if stops * CUES_A_SENTENCE >= len(cues) else "\n\n").join(cues)
