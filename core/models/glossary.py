"""Plain words for the names in a model's figures, on its card and on the page."""

from collections.abc import Sequence

from core.errors import Phrase
from core.models.folder import Figure

TEST_ROWS = {
    "nyt_test.csv": Phrase("New York Times headlines"),
    "nyt_valid.csv": Phrase("New York Times headlines"),
    "huffpost_news_category": Phrase("HuffPost headlines"),
    "test.csv": Phrase("Held-out lines"),
    "tatoeba": Phrase("Tatoeba sentences"),
    "fine_food": Phrase("Food reviews"),
    "musical_instruments": Phrase("Instrument reviews"),
    "mcauley": Phrase("Reviews of other goods"),
}
TRAINING_ROWS = {
    "nyt_train": "New York Times headlines",
    "uci_news_aggregator": "UCI News Aggregator headlines",
    "wikinews": "Wikinews headlines",
    "KPoEM": "verse from KPoEM",
    "thivien.net": "verse from thivien.net",
    "tablets": "tablet reviews",
    "multidomain": "multi-domain reviews",
    "machine_translated": "GoEmotions comments",
    "stylekqc": "StyleKQC questions",
    "xpersona": "XPersona chats",
    "massive": "MASSIVE commands",
    "korsts_captions": "KorSTS captions",
    "krdict_definitions": "dictionary definitions",
    "wiktionary_examples": "Wiktionary examples",
    "park_news": "news sentences",
    "talpco": "TALPCo sentences",
    "jhe": "JHE school sentences",
    "ntrex": "NTREX news",
    "cocoa_mt": "CoCoA-MT chats",
}
MEANINGS = {
    "top-3 accuracy": Phrase("How often the real next word is among three guesses."),
    "top-3, content words": Phrase("The same without particles, endings and punctuation."),
    "perplexity": Phrase(
        "As if it chose among this many equally likely words. Lower is better. "
        "It compares only models that share a vocabulary."
    ),
    "BLEU": Phrase("Runs of words shared with a person's translation."),
    "chrF": Phrase("Runs of letters shared with a person's translation."),
    "BLEU, 7+ words": Phrase("The length is that of the input, split at spaces."),
    "ROUGE-1": Phrase("Words shared with the reviewer's own title."),
    "ROUGE-2": Phrase("Pairs of words shared with that title."),
    "distinct titles": Phrase("A low share means that it says the same of every review."),
    "back-off trigram": Phrase(
        "Guesses what most often followed the last two words, with no smoothing. It counts this "
        "model's own training files, so it scores higher beside a model that had more text."
    ),
    "commonest words": Phrase("Always makes the same three guesses, from those files."),
    "first 8 words": Phrase("Takes the start of the review as its title."),
}


def plain_name(rows: str) -> str:
    return TEST_ROWS.get(rows) or TRAINING_ROWS.get(rows, rows)


def terms_in(figures: Sequence[Figure]) -> list[str]:
    """Their metrics and baselines that need a word of explanation."""
    used = {name for figure in figures for name in (figure.metric, figure.system)}
    return [term for term in MEANINGS if term in used]
