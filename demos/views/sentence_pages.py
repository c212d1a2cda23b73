"""All the sentences of a text, a page at a time, for a book has thousands."""

import math
from dataclasses import dataclass

from core.tasks.extract import Extract

PAGE_SIZE = 100


@dataclass(frozen=True)
class SentencePage:
    number: int  # from 0
    count: int
    first: int
    places: list[int]  # of its sentences in the text
    next_with_a_choice: int  # the next page on which a sentence of the summary stands


def page_of(result: Extract, number: int, by_rank: bool) -> SentencePage:
    sentences, places = result.sentences, list(range(len(result.sentences)))
    if by_rank:
        places.sort(key=lambda place: sentences[place].rank or math.inf)
    count = math.ceil(len(places) / PAGE_SIZE)
    number = min(number, count - 1)
    chosen = [n // PAGE_SIZE for n, place in enumerate(places) if sentences[place].chosen]
    later = min(chosen, key=lambda page: (page - number - 1) % count, default=number)
    first = number * PAGE_SIZE
    return SentencePage(number, count, first, places[first : first + PAGE_SIZE], later)
