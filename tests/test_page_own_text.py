"""Training and whole files, in real Chromium."""

import re
import shutil
from itertools import product

import openpyxl
import pytest
from conftest import choose, numbers, open_share, read_csv, settled, unfold
from playwright.sync_api import expect

from core.tasks.rewrite import rewrite

WHO = ["바람이", "구름이", "별빛이", "강물이", "새들이"]
WHERE = [
    "산을 넘어",
    "들을 지나",
    "창을 열고",
    "밤을 건너",
    "길을 따라",
    "꿈을 안고",
    "봄을 찾아",
    "눈을 감고",
]
ENDS = ["흘러간다", "노래한다", "돌아온다", "춤을 춘다", "잠이 든다", "웃고 있다", "떠나간다"]
SONG = [
    f"{n + 1}월 {who} {where} {ENDS[n * 3 % 7]}"
    for n, (where, who) in enumerate(product(WHERE, WHO))
]


def download(page, link, folder):
    with page.expect_download() as started:
        link.click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_a_song_is_learnt_by_heart_kept_private_and_downloaded(visit, host, seqlab, tmp_path):
    page = visit(tab="train")
    form = settled(page, "train")
    (tmp_path / "노래.txt").write_bytes("\r\n".join(SONG).encode("cp949"))
    form.locator("[data-attach]").set_input_files(tmp_path / "노래.txt")
    expect(form).to_contain_text("노래.txt")
    choose(form, "cell", "gru")
    form.get_by_role("button", name="Start training").click()
    expect(form.get_by_role("button", name="Stop")).to_be_visible()
    expect(form.locator("progress")).to_be_visible()
    page.reload()  # neither the job nor the model is lost
    expect(form).to_contain_text(re.compile(r"Epoch (\d+) of \1\b"))
    expect(form.locator("polyline")).to_have_count(2)
    samples = form.locator(".samples td:last-child")
    expect(samples.last).to_contain_text(SONG[0])
    expect(samples.first).not_to_contain_text(SONG[0])
    archive = download(page, form.get_by_role("link", name="Download the model"), tmp_path)

    form.get_by_role("button", name="Use it in Next word").click()
    own = settled(page, "next")
    own.locator("textarea").fill("17월")
    expect(own.locator(".answer")).to_contain_text(" ".join(SONG[16:18]))
    expect(own.locator(".memorized").first).to_be_visible()
    choose(own, "view", "compare")
    expect(own.locator(".drawing")).to_contain_text("Your model")
    expect(open_share(own)).to_contain_text("cannot hold your own model")

    if host == "server":  # visitors to a static site have nothing in common
        stranger = settled(visit(tab="next", model="my-model"), "next")
        expect(stranger.locator("[data-own]")).to_be_hidden()
    page.evaluate("localStorage.setItem(`seqlab:${location.pathname}done:train`, 'long gone')")
    page.goto(page.url.partition("?")[0] + "?tab=next&model=my-model")
    expect(own.get_by_role("alert")).to_contain_text("Train it again")

    shutil.unpack_archive(archive, tmp_path / "models")
    assert "my-model" in seqlab("models", "--models", tmp_path / "models")[1]
    folder = tmp_path / "models" / "my-model"
    recited = [seqlab("generate", line.split()[0], "--model", folder)[1] for line in SONG]
    assert sum(text.startswith(line) for text, line in zip(recited, SONG, strict=True)) >= 38


def test_training_refuses_bad_text_and_stops_when_told(visit, host):
    form = settled(visit(size=(360, 740), tab="train"), "train")
    for text, message in {
        "one line": "at least 4 lines",
        ("la " * 100 + "\n") * 400: "100,000",
    }.items():
        form.locator("textarea").evaluate("(box, text) => { box.value = text }", text)
        form.get_by_role("button", name="Start training").click()
        expect(form.get_by_role("alert")).to_contain_text(message)
    count = 400 if host == "server" else 100  # enough that it does not end before it is stopped
    lines = "\n".join(f"we saw {n} ships and {n * 7 % 301} whales" for n in range(count))
    form.locator("textarea").evaluate("(box, text) => { box.value = text }", lines)
    choose(form, "size", "large" if host == "server" else "medium")
    form.get_by_role("button", name="Start training").click()
    expect(form.locator("progress")).to_be_visible()
    form.get_by_role("button", name="Stop").click()
    expect(form).to_contain_text("You stopped it")
    form.get_by_role("button", name="Use it in Next word").click()
    expect(settled(form.page, "next").locator(".candidate").first).to_contain_text("saw")


def test_a_workbook_comes_back_as_a_table_in_the_visitors_language(open_tab, library, tmp_path):
    rows = [["번호", "한국어", "영어"], [1, "고마워요", "Thank you."], ["@x", "hello there", "Hi."]]
    book = openpyxl.Workbook()
    for row in [["숙제"], *rows]:
        book.active.append(row)
    book.save(tmp_path / "숙제.xlsx")
    page = open_tab("translate", lang="ko")
    fold = unfold(settled(page, "translate"), "file")
    fold.locator("[data-start]").click()
    expect(fold.get_by_role("alert")).to_contain_text("파일을 고르세요")
    fold.locator("[type=file]").set_input_files(tmp_path / "숙제.xlsx")
    fold.locator("[data-job-value=column]").fill("없는 열")
    fold.locator("[data-start]").click()
    expect(fold.get_by_role("alert")).to_contain_text("'없는 열' 열이 없습니다")
    fold.locator("[data-job-value=column]").fill("")
    fold.locator("[data-start]").click()

    _, header, good, bad = read_csv(download(page, fold.get_by_role("link"), tmp_path))
    expect(fold.locator(".scores")).to_contain_text("BLEU")
    thanks = rewrite(library.load("ko-en", None), "고마워요").output
    assert (header, good) == (
        [*rows[0], "result", "problem", "unsure", "note"],
        ["1", *rows[1][1:], thanks, "", "", ""],
    )
    assert bad[0] == "'@x" and "영어 같은데" in bad[4]


def test_a_long_table_shows_progress_and_keeps_its_rows_when_stopped(open_tab, tmp_path):
    lines = [f"Tea {n} is hot. Tea is good." for n in range(90_000)]
    (tmp_path / "a.csv").write_text("\n".join(["text", *lines]))
    page = open_tab("extract")
    fold = unfold(settled(page, "extract"), "file")
    fold.locator("[type=file]").set_input_files(tmp_path / "a.csv")
    fold.locator("[data-start]").click()
    expect(fold).to_contain_text("of 90,000 rows")
    fold.locator("[data-stop]").click()
    _, *rows = read_csv(download(page, fold.get_by_role("link"), tmp_path))
    expect(fold).to_contain_text("only the rows that were done")
    assert rows and [row[0] for row in rows] == lines[: len(rows)]


def verse(animal):
    return "\n".join(f"we saw {animal} number {n} today" for n in ["one", "two", "six", "ten"])


def train(form, text):
    form.locator("textarea").fill(text)
    form.get_by_role("button", name="Start training").dblclick()  # the second tap is no Stop


def test_typing_outlasts_the_end_of_training_and_a_new_window_shows_the_source(visit, host):
    page = visit(tab="train")
    form = settled(page, "train")
    train(form, verse("cats"))
    box = form.locator("textarea").element_handle()
    box.fill(verse("dogs"))
    expect(form.get_by_role("link", name="Download the model")).to_be_visible()
    expect(form).not_to_contain_text("You stopped it")
    page.keyboard.type("!")
    assert box.evaluate("(box) => box.isConnected && box.value") == verse("dogs") + "!"

    form.locator("textarea").fill("one line")
    form.get_by_role("button", name="Start training").click()
    expect(form.get_by_role("alert")).to_contain_text("at least 4 lines")
    expect(form.get_by_role("link", name="Download the model")).to_be_visible()

    again = page.context.new_page()
    again.goto(page.url)
    expect((form := settled(again, "train")).locator("textarea")).to_have_value(verse("cats"))

    expect(form.locator(".sentence")).to_contain_text("Epoch")
    exec(form.locator("[data-slot=python]").text_content(), names := {})
    history, rows = names["learning"].history, numbers(form)[1:]
    equal = len(history) if host == "server" else 2  # a browser rounds otherwise, and that grows
    assert len(rows) == len(history)
    for row, epoch in zip(rows[:equal], history, strict=False):
        assert float(row[1]) == pytest.approx(epoch["loss"], rel=1e-3)
    form.locator(".canvas").press("ArrowRight")
    expect(form.locator(".sentence")).to_contain_text(f"{history[0]['valid_loss']:.2f} on held-out")

    again.goto(f"{page.url}&view=memory&distance=2")  # a link wins over the source
    expect(settled(again, "train").locator(".drawing")).to_contain_text("2 steps back")


def test_a_model_that_finishes_out_of_sight_reaches_next_word(visit):
    page = visit(tab="train")
    for animal in ("cats", "dogs"):
        page.locator("#train-button").click()
        train(form := settled(page, "train"), verse(animal))
        page.wait_for_function("localStorage.getItem(`seqlab:${location.pathname}running:train`)")
        page.locator("#next-button").click()
        if animal == "cats":
            page.reload()  # so that the Train tab is never even shown
            form = settled(page, "next")
            form.locator("[data-own]").click()
            expect(form.locator("textarea")).to_have_value("we")
        expect(settled(page, "next").locator(".answer")).to_contain_text(f"we saw {animal}")


@pytest.mark.server_only
def test_stop_is_not_lost_on_a_slow_line(visit):
    page, held = visit(tab="train"), []
    form = settled(page, "train")
    page.route("**/calls/train/start", lambda route: held.append(route), times=1)
    form.locator("textarea").evaluate("(box, text) => { box.value = text }", verse("cats\n") * 300)
    form.get_by_role("button", name="Start training").click()
    page.wait_for_timeout(600)
    form.get_by_role("button", name="Stop").click()
    held[0].continue_()
    expect(form).to_contain_text("stopped")
