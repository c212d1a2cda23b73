"""The speech in subtitles (.srt, .vtt, .sbv, .smi), and in a video's copied transcript."""

import html
import re
from itertools import pairwise

from core.errors import Refusal

TIME = r"(?:\d+:)?\d\d?:\d\d(?:[.,]\d{1,3})?"
TIMING = rf"^ *{TIME}(?: *--> *{TIME}.*|,{TIME}\r?$)"
TIME_LINE = re.compile(rf"^ *{TIME} *\r?$", re.MULTILINE)
OPENING = re.compile(rf"\A\s*(?:WEBVTT\b|(?:\d+ *\r?\n)?{TIMING})", re.MULTILINE)
CUE_START = re.compile(rf"(?:^\d+ *\n)?{TIMING}\n?", re.MULTILINE)
SAMI = re.compile(r"\s*<SAMI\b", re.IGNORECASE)  # .smi, which most Korean subtitles are
SAMI_CUE = re.compile(r"<SYNC\b[^<>]*>", re.IGNORECASE)
SAMI_LANGUAGE = re.compile(r"<P\s[^<>]{0,100}?Class\s*=\s*[\"']?(\w+)", re.IGNORECASE)
STYLE = re.compile(r"<rt>[^<]*|</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}")  # <i>, <v Ann>, {\an8}
NOT_SPEECH = re.compile(r"(?<!\w)\[[^\[\]]*\]|^\([^()]*\)$|[♪♫]|^(?:-(?!\d)|>>)")  # sounds, turns
SPEAKER = re.compile(r"(?:[^\s:]+ ){0,3}[^\s:]+: ")
SENTENCE_END = re.compile(r"[.!?。…](?!\w)")
CUES_A_SENTENCE = 6  # with more, the captions were written without stops
FEWEST_TIMES, LINES_A_TIME = 3, 4  # for a text to be taken for a transcript


def is_subtitles(text: str) -> bool:
    if OPENING.match(text) or SAMI.match(text):
        return True
    times = len(TIME_LINE.findall(text))
    return times >= FEWEST_TIMES and times * LINES_A_TIME > text.count("\n")


def read_cues(text: str) -> list[str]:
    """What is said in each cue, on one line."""
    text = text.replace("\r\n", "\n")
    # After a cue's blank line may come a comment, or the next cue's name.
    bodies = _sami_bodies(text) or [block.split("\n\n")[0] for block in CUE_START.split(text)[1:]]
    if not bodies and not OPENING.match(text):
        bodies = TIME_LINE.split(text)
    cues = [lines for body in bodies if (lines := _said(body))]
    # Automatic captions roll up: each cue opens with the last line of the one before.
    repeats = [cue[:1] == before[-1:] for before, cue in pairwise([[], *cues])]
    if any(repeat and len(cue) > 1 for cue, repeat in zip(cues, repeats, strict=True)):
        cues = [cue[repeat:] for cue, repeat in zip(cues, repeats, strict=True)]
    return [" ".join(cue) for cue in cues if cue]


def read_speech(text: str) -> str:
    """Sentences run on from cue to cue. Where there are no stops, each cue stands alone."""
    cues, speaker = read_cues(text), None
    for index, cue in enumerate(cues):  # a meeting's captions name the speaker in every cue
        if (named := SPEAKER.match(cue)) and named[0] == speaker:
            cues[index] = cue[named.end() :]
        speaker = named[0] if named else None
    stops = sum(len(SENTENCE_END.findall(cue)) for cue in cues)
    return (" " if stops * CUES_A_SENTENCE >= len(cues) else "\n\n").join(cues)


def _sami_bodies(text: str) -> list[str]:
    """As in a web page, only <br> breaks a line."""
    uncommented = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text)
    cues = [" ".join(cue.split()) for cue in SAMI_CUE.split(uncommented)[1:]]
    spoken = (cue for cue in cues if _said(cue))
    languages = sorted({name.upper() for cue in spoken for name in SAMI_LANGUAGE.findall(cue)})
    if len(languages) > 1:
        raise Refusal(
            "These subtitles are in several languages ({names}). Save one of them as .srt.",
            names=", ".join(languages)[:200],
        )
    return [re.sub(r"(?i)<br ?/?>", "\n", cue) for cue in cues]


def _said(body: str) -> list[str]:
    lines = (html.unescape(STYLE.sub("", line)).strip() for line in body.split("\n"))
    return [said for line in lines if (said := " ".join(NOT_SPEECH.sub("", line).split()))]
