import math
import subprocess
import sys
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.errors import Refusal
from core.tasks.extract import RANKINGS
from core.text.languages import LANGUAGES, stop_words
from core.textrank.classic import ClassicRanking
from core.textrank.pagerank import pagerank
from core.textrank.terms import find_terms
from core.textrank.tuned import FORWARD_VOTE, TunedRanking
from seqlab import extract

TEA = "The tea is strong. The tea smells sweet. I brew the tea daily. My sister likes the tea."
SHOP = "The shop sells cake and coffee. Green tea suits cake. The shop brews green tea."
NOUNS = ["tea", "cake", "shop", "milk", "cup", "pot", "leaf", "rain", "dog", "moon"]
documents = st.lists(
    st.lists(st.sampled_from(NOUNS), min_size=1, max_size=25),
    min_size=1,
    max_size=15,
    unique_by=lambda words: tuple(sorted(words)),
)
every_ranking = pytest.mark.parametrize("ranking", RANKINGS)


def written(document):
    return [" ".join(words).capitalize() + "." for words in document]


@given(documents)
def test_classic_scores_match_an_independent_pagerank(document):
    graph = nx.Graph()
    graph.add_nodes_from(range(len(document)))
    for (i, first), (j, second) in combinations(enumerate(document), 2):
        shared, lengths = len({*first} & {*second}), math.log10(len(first) * len(second))
        if shared and lengths:
            graph.add_edge(i, j, weight=shared / lengths)
    scores = np.array(
        [s.score for s in extract(" ".join(written(document)), ranking="classic").sentences]
    )
    expected = nx.pagerank(graph, tol=1e-12, max_iter=999)
    assert scores / scores.sum() == pytest.approx(list(expected.values()), abs=1e-5)


@given(documents)
def test_default_scores_match_pagerank_on_the_written_out_graph(document):
    sentences = written(document)
    ranking = TunedRanking(sentences, find_terms(sentences, "english", []).counts)
    cosines = ranking.similarity(np.arange(len(sentences)))
    weights = (np.tril(cosines, -1) + FORWARD_VOTE * np.triu(cosines, 1)) * ranking.appeal
    graph = nx.from_numpy_array(weights, create_using=nx.DiGraph)
    start = dict(enumerate(ranking.prior))
    expected = nx.pagerank(graph, personalization=start, tol=1e-12, max_iter=999)
    scores = pagerank(ranking, ranking.prior)[-1]
    assert scores / scores.sum() == pytest.approx(list(expected.values()), abs=1e-5)


@every_ranking
@given(document=documents, count=st.integers(1, 20))
def test_a_summary_is_the_best_ranked_sentences_in_their_order(ranking, document, count):
    sentences = written(document)
    result = extract(" ".join(sentences * 2), sentences=count, ranking=ranking)
    assert len(result.summary) == min(count, len(sentences))
    assert result.summary == [s.text for s in result.sentences if s.rank and s.rank <= count]
    assert result.summary == sorted(set(result.summary), key=sentences.index)
    assert result.graph.rounds[-1] == pytest.approx(
        [result.sentences[node].score for node in result.graph.nodes], abs=0.002
    )


@every_ranking
@pytest.mark.parametrize(
    "text",
    [TEA, "Tea is hot. " * 10, "Dogs bark. Rain falls. Stars shine.", "Tea.", "It is. So am I."],
)
def test_a_short_or_odd_text_gives_one_sentence(ranking, text):
    summary = extract(text, ratio=0.2, ranking=ranking).summary
    assert len(summary) == 1 and summary[0] in text


def test_the_tie_that_summa_gets_wrong():
    first, second, third = extract(SHOP, ranking="classic").sentences
    assert second.score == third.score > first.score
    assert second.chosen


def test_classic_counts_sentences_with_the_same_terms_as_one_node():
    alone = [sentence.score for sentence in extract(SHOP, ranking="classic").sentences]
    with_twin = extract(SHOP + " Cake suits the green tea.", ranking="classic").sentences
    assert [sentence.score for sentence in with_twin] == pytest.approx([*alone, alone[1]], abs=1e-5)


def test_only_classic_reads_on_past_a_closing_quote():
    text = 'He said "Go." She left.'
    assert [len(extract(text, ranking=name).sentences) for name in ("default", "classic")] == [2, 1]


def test_sentences_win_over_words_and_words_over_ratio():
    assert len(extract(TEA, ratio=1).summary) == 4
    assert len(extract(TEA, ratio=1, words=9).summary) == 2
    assert len(extract(TEA, ratio=1, words=9, sentences=3).summary) == 3


def test_the_default_ranking_avoids_near_repeats():
    text = (
        "The green tea shop sells sweet cake every day. The green tea shop sells sweet cake every "
        "single day. Heavy rain closed the tea shop for a whole week. "
        "The cake came back after rain."
    )
    assert "Heavy rain" in extract(text, sentences=2).output


def test_edges_name_their_shared_words_and_stop_words_remove_them():
    assert [edge.shared for edge in extract(SHOP).graph.edges] == [
        ["cake"],
        ["shop"],
        ["green", "tea"],
    ]
    result = extract(SHOP, stop_words="Cake, shop")
    assert [edge.shared for edge in result.graph.edges] == [["green", "tea"]]
    assert result.keywords[0].text == "green tea"


def test_korean_particles_do_not_hide_a_noun():
    result = extract("배송이 빨라요. 배송은 무료예요. 배송도 친절해요.")
    assert result.language == "korean"
    assert [edge.shared for edge in result.graph.edges] == [["배송"]] * 3
    assert result.keywords[0].text == "배송"


@pytest.mark.parametrize("language", sorted(LANGUAGES.keys() - {"korean"}))
def test_each_of_summas_languages_runs(language):
    assert len(extract(SHOP, language=language).sentences) == 3


def test_other_languages_are_stemmed():
    result = extract("Los gatos duermen mucho. El gato come pescado.", language="spanish")
    assert [edge.shared for edge in result.graph.edges] == [["gatos"]]


def test_a_wrapped_sentence_comes_out_on_one_line():
    result = extract("The kettle boils water\r\nin two minutes. It is quiet.", ratio=1)
    assert result.summary == ["The kettle boils water in two minutes.", "It is quiet."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": "x" * (limits.DOCUMENT_CHARACTERS + 1)}, "too long"),
        ({"text": "!!! ..."}, "no words"),
        ({"ratio": 1.5}, "ratio must be"),
        ({"ratio": math.nan}, "ratio must be"),
        ({"words": 0}, "words must be"),
        ({"sentences": math.inf}, "sentences must be"),
        ({"ranking": "best"}, "default, classic"),
        ({"language": "elvish"}, "english, korean"),
        ({"language": "korean"}, "no Korean"),
        ({"text": "배송이 빨라요.", "language": "english"}, "looks like Korean"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(Refusal, match=message):
        extract(**{"text": TEA} | arguments)


@given(documents)
def test_the_classic_shortcut_equals_the_published_formula(document):
    sentences = written(document * 2)
    ranking = ClassicRanking(sentences, find_terms(sentences, "english", []).counts)
    sent = np.random.default_rng(0).random(len(sentences))[ranking.node]
    plain = ranking.similarity(np.arange(len(sentences))) @ (sent / ranking.twins)
    assert ranking.received(sent) == pytest.approx(plain, abs=1e-8)


@every_ranking
@given(documents)
def test_final_scores_follow_the_ranks_and_a_fall_names_its_cause(ranking, document):
    found = extract(" ".join(written(document + document[:1])), ranking=ranking).sentences
    *distinct, copy = found
    assert (copy.rank, copy.repeats) == (None, 0)
    finals = [s.final_score for s in sorted(distinct, key=lambda s: s.rank)]
    assert finals == pytest.approx(sorted(finals, reverse=True), abs=2e-6)
    for place, sentence in enumerate(distinct):
        assert (sentence.repeats is not None) == (sentence.rank > sentence.rank_by_score)
        if sentence.repeats is not None:
            assert found[sentence.repeats].rank < sentence.rank
            assert set(document[sentence.repeats]) & set(document[place])


@every_ranking
def test_contractions_and_footnotes_are_no_keywords(ranking):
    text = "We'll brew tea.[citation needed] I've won't. They'd say it isn't tea o'clock.[1]"
    keywords = {keyword.text for keyword in extract(text, ranking=ranking).keywords}
    assert keywords == {"brew", "tea", "say", "clock"} - stop_words("en")


@every_ranking
def test_auto_finds_the_language_and_its_stop_words(ranking):
    text = "Der Zug fährt über die Brücke. Die Brücke wurde für den Zug gebaut."
    result = extract(text, ranking=ranking)
    assert result.language == "german"
    assert {keyword.text for keyword in result.keywords} == {"zug", "fährt", "brücke", "gebaut"}


def test_a_line_of_the_contents_does_not_come_first():
    text = (
        "The Keeper Lights the Lamp and Then Climbs the Tower.\n\n"
        "The keeper came to the island in a small boat. "
        "Every night the old lamp burned at the top of the tower. "
        "The keeper cleaned the lamp when the sun came up."
    )
    assert "Lights" not in extract(text, sentences=1).output


def test_pasted_subtitles_are_read_as_speech():
    cue = "1\n00:00:01,000 --> 00:00:02,000\n"
    assert extract(f"{cue}Tea is hot.\n").summary == ["Tea is hot."]


def test_ranking_needs_no_compiled_package_but_numpy():
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['scipy', 'Stemmer', 'summa']));"
        f"import seqlab; print(repr(seqlab.extract({TEA!r}).keywords))"
    )
    pure = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert pure.stdout.strip() == repr(extract(TEA).keywords), pure.stderr
