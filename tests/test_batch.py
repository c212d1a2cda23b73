"""Whole files through the command."""

import tracemalloc
from types import SimpleNamespace

import pytest
from conftest import read_csv, write_csv

from core.errors import attempt
from core.files.batch import Answerer, Run
from core.files.inputs import read_inputs
from core.files.results import writing_results
from core.tasks import metrics, scores
from core.tasks.rewrite import rewrite, rewrite_all

THINGS = ["tea", "Zorblax kettle", "dog food that my old dog gets twice a day", "guitar"]
REVIEWS = [f"The {x} is {y}." for x in THINGS for y in ("great", "awful, stale and dear", "ok")]
KOREAN = [f"{x} {y}" for x in ("나는", "톰은 어제 학교에") for y in ("갔다.", "안 갔어요. 왜요?")]


@pytest.mark.parametrize("name", ["reviews", "reviews-classic", "ko-en", "ko-en-classic"])
def test_a_batch_gives_what_single_calls_give(library, name):
    model, texts = library.load(name, None), [*(KOREAN if "ko" in name else REVIEWS * 2), "!!!"]
    together, alone = rewrite_all(model, texts), [attempt(rewrite, model, text) for text in texts]
    assert [r.output for r in together[:-1]] == [r.output for r in alone[:-1]]
    assert str(together[-1]) == str(alone[-1])


def test_the_same_rows_come_out_in_order_and_a_bad_one_gets_its_reason(seqlab, library, tmp_path):
    lines = [
        "번호;문장;영어",
        "=1+1;고마워요;Thank you.",
        "-5;;Hi.",
        "@a;하나;둘;셋",
        "+82;나는 간다;",
    ]
    (tmp_path / "a.csv").write_bytes("\r\n".join(lines).encode("cp949"))
    command = ["translate", "--file", tmp_path / "a.csv", "--out", tmp_path / "b.csv"]
    code, out, told = seqlab(*command)
    header, thanks, empty, split, last = read_csv(tmp_path / "b.csv")
    assert (code, out) == (1, "") and "2 have a problem" in told and "'영어': BLEU" in told
    assert header == ["번호", "문장", "영어", "", "result", "problem", "unsure", "note"]
    expected = rewrite(library.load("ko-en", None), "고마워요").output
    assert thanks == ["'=1+1", "고마워요", "Thank you.", "", expected, "", "", ""]
    assert empty[0] == "-5" and "is empty" in empty[5]
    assert split[:4] == ["'@a", "하나", "둘", "셋"] and "more cells" in split[5]
    assert last[0] == "'+82" and last[4] and not last[5]
    assert "--overwrite" in seqlab(*command)[2]


def test_a_result_file_can_be_run_again(seqlab, tmp_path):
    rows = [["Text", "Result", "Gold"], ["Tea is hot. Tea is good.", "old", "Tea is hot."]]
    options = ["--out", tmp_path / "b.csv", "--sentences", 1, "--reference", "gold"]
    told = seqlab("extract", "--file", write_csv(tmp_path / "a.csv", rows), *options)[2]
    assert "ROUGE-1 100.0, ROUGE-2 100.0" in told
    assert read_csv(tmp_path / "b.csv") == [
        [*rows[0], "new result", "new problem", "new note"],
        [*rows[1], "Tea is hot.", "", ""],
    ]


def test_running_scores_equal_those_of_the_whole():
    outputs, references = REVIEWS, REVIEWS[1:] + REVIEWS[:1]
    rouge, bleu = scores.RunningRouge(), scores.RunningBleu()
    for pair in zip(outputs, references, strict=True):
        rouge.add(*pair), bleu.add(*pair)
    assert rouge.scores()["ROUGE-2"] == metrics.rouge(2, outputs, references)[0] > 0
    assert bleu.scores()["BLEU"] == metrics.translation_scores(outputs, references)["BLEU"][0] > 0
    assert metrics.rouge(1, ["배송이 왔다"], ["배송은 온다"])[0] == 66.7


def test_memory_does_not_grow_with_the_rows(tmp_path):
    def peak(count):
        path = write_csv(tmp_path / "a.csv", [["Text"], *([f"{n} 차" * 50] for n in range(count))])
        echo = Answerer("summarize", lambda texts: [SimpleNamespace(output=t) for t in texts])
        tracemalloc.start()
        table = read_inputs("summarize", path, None, None)
        with writing_results(tmp_path / "b.csv", run := Run(table, echo)) as results:
            for row, answer in run:
                results.write(row, answer)
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    assert peak(50_000)[0] < 1.2 * peak(5_000)[0]
