"""Each title opens with two hidden markers: the verdict on the review, and the title's tone."""

from core.text.vocabulary import WordVocabulary

VERDICTS = ("negative", "mixed", "positive")
UNRATED = "unrated"
VERDICT_IDS, UNRATED_ID, TONE_IDS = (4, 5, 6), 7, (8, 9, 10)
MARKERS = (
    *(f"<verdict:{verdict}>" for verdict in (*VERDICTS, UNRATED)),
    *(f"<tone:{tone}>" for tone in VERDICTS),
)
OF_STARS = {"1": "negative", "2": "negative", "3": "mixed", "4": "positive", "5": "positive"}


def verdict_of(stars: str) -> str:
    return OF_STARS.get(stars.strip()[:1], UNRATED)


def opening(verdict: str, tone: str) -> list[str]:
    return [f"<verdict:{verdict}>", f"<tone:{tone}>"]


def has_verdicts(vocabulary: object) -> bool:
    return isinstance(vocabulary, WordVocabulary) and MARKERS[0] in vocabulary.marker_ids
