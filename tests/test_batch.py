"""Whole files through the command."""

import os
import signal
import threading
import tracemalloc
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
from conftest import json_lines, read_csv, write_csv

from core.errors import Refusal, attempt
from core.files.batch import Answerer, Run
from core.files.inputs import read_inputs
from core.files.results import writing_results
from core.files.rows import Table
from core.tasks import metrics, scores
from core.tasks.rewrite import rewrite, rewrite_all
from seqlab.report import Destination, report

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


def test_every_row_keeps_its_number_and_gains_the_verdict_and_the_unsure_mark(seqlab, tmp_path):
    rows = [["May"], [], ["id", "note", "Text"], [1, "a", REVIEWS[0]], [], [2, "b", REVIEWS[1]]]
    command = ["summarize", "--file", write_csv(tmp_path / "a.csv", rows)]
    answers = json_lines(seqlab(*command, "--json")[1])
    assert seqlab(*command, "--out", tmp_path / "b.csv")[0] == 0
    title, gap, header, first, blank, second = read_csv(tmp_path / "b.csv")
    assert title[0] == "May" and not any(gap + blank)
    assert header[3:] == ["result", "problem", "verdict", "unsure", "seqlab note"]
    for row, answer in zip([first, second], answers, strict=True):
        unsure = "unsure" * answer["passages"][0]["unsure"]
        assert row[3:7] == [answer["output"], "", answer["verdict"]["token"], unsure]


def test_an_unsure_answer_and_unread_words_are_marked(tmp_path):
    words = [SimpleNamespace(status=status) for status in ("known", "unread")]
    answer = SimpleNamespace(output="Tea.", unsure=True, input=words)
    run = Run(Table.of_one_text("", "차 한잔"), Answerer("translate", lambda texts: [answer]))
    with writing_results(tmp_path / "b.csv", run) as results:
        results.write(*next(iter(run)))
    *cells, note = read_csv(tmp_path / "b.csv")[1]
    assert cells == ["차 한잔", "Tea.", "", "unsure"] and "did not read 1 of" in note


def test_the_results_name_each_rows_sheet(seqlab, tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("June")):
        sheet.append(["text"]), sheet.append(["Tea is hot."])
    book.save(tmp_path / "a.xlsx")
    command = ["extract", "--file", tmp_path / "a.xlsx"]
    seqlab(*command, "--out", tmp_path / "b.csv")
    assert [row[1] for row in read_csv(tmp_path / "b.csv")] == ["sheet", "Sheet", "June"]
    assert [row["sheet"] for row in json_lines(seqlab(*command, "--json")[1])] == ["Sheet", "June"]


def run_to(out, answer_all, threads=1):
    table = Table.of_texts("", lambda: map(str, range(20)))
    report(table, Answerer("extract", answer_all, 3, threads), Destination(out, True, False, str))


@pytest.mark.parametrize("threads", [1, 3])
def test_rows_stay_in_order_and_one_thread_is_the_callers_own(tmp_path, threads):
    workers = set()
    run_to(tmp_path / "b.csv", lambda texts: workers.add(threading.get_ident()) or texts, threads)
    assert [row[1] for row in read_csv(tmp_path / "b.csv")[1:]] == list(map(str, range(20)))
    assert (workers == {threading.get_ident()}) == (threads == 1)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_leaves_the_old_file_and_no_other(tmp_path, stop):
    (out := tmp_path / "b.csv").write_text("old")
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    with pytest.raises((KeyboardInterrupt, SystemExit)):
        run_to(out, lambda texts: signal.raise_signal(stop))
    signal.signal(signal.SIGINT, handler)
    assert list(tmp_path.iterdir()) == [out] and out.read_text() == "old"


def locked(*arguments):
    raise PermissionError  # as Windows does while Excel has the file open


def test_an_open_file_is_told_before_the_work(tmp_path, monkeypatch):
    (tmp_path / "b.csv").touch()
    monkeypatch.setattr(Path, "open", locked)
    with pytest.raises(Refusal, match="open in another program"):
        Destination(tmp_path / "b.csv", True, False)


def test_a_file_that_was_opened_meanwhile_loses_no_work(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(Refusal, match=r"the results are in b \(2\)\.csv"):
        run_to(tmp_path / "b.csv", list)
    assert [len(read_csv(path)) for path in tmp_path.iterdir()] == [21]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no such pipes")
def test_a_table_may_come_through_a_pipe(seqlab, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["id,text\n1,Tea is hot.\n"], daemon=True).start()
    assert seqlab("extract", "--file", pipe)[:2] == (0, "Tea is hot.\n")
