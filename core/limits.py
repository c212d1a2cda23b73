"""How much one request may ask for. The page, the API and the command share these checks."""

REVIEW_CHARACTERS = 50_000
PROMPT_CHARACTERS = 2_000
BEGIN_CHARACTERS = 10_000
EXPLAINED_WORDS = 50
TRANSLATION_CHARACTERS = 2_000
TRANSLATION_SENTENCES = 50
DOCUMENT_CHARACTERS = 5_000_000
DOCUMENT_SENTENCES = 100_000
KOREAN_DOCUMENT_CHARACTERS = 1_000_000
STOP_WORD_CHARACTERS = 100_000
SUMMA_CHARACTERS = 10_000
SUMMA_SENTENCES = 200
PRETRAINED_CHARACTERS = 8_000  # of a text, more than the 1,024 tokens that a large model reads
UPLOAD_BYTES = 20_000_000
UNPACKED_BYTES = 200_000_000  # of an upload that is compressed
REQUEST_BYTES = 32_000_000
TABLE_ROWS = 100_000  # on the page; the command takes any number
TRAINING_CHARACTERS = 100_000  # on the page, as are the next two
TRAINING_SECONDS = 90
KEPT_MINUTES = 120  # a visitor's model, or the table of results
