"""Each link of the lesson plans shows what its row has in bold."""

import re

import pytest
from conftest import ROOT, settled
from playwright.sync_api import expect

from core.models.folder import read_manifest
from core.tasks.rewrite import rewrite

ROW = re.compile(r"\]\(http://127\.0\.0\.1:7860(/\?.*?tab=(\w+).*?)\) \|.*?\|(.*)")
PLANS = {name: (ROOT / "docs" / name).read_text("utf-8") for name in ("lesson.md", "lesson.ko.md")}


@pytest.mark.parametrize("plan", PLANS)
def test_each_link_shows_what_the_plan_says(visit, address, plan):
    rows, page = ROW.findall(PLANS[plan]), visit()
    assert len(rows) == PLANS[plan].count("](http") > 0
    for path, tab, said in rows:
        page.goto(address.rstrip("/") + path)
        form = settled(page, tab)
        expect(form.locator(".message[role]")).to_have_count(0)
        if "guess=1" in path:
            form.locator(".cover").click()
            expect(form.locator("[data-slot=answer]")).to_be_visible()
        slots = page.locator(f"#{tab}-lab [data-slot]")
        shown = " ".join(" ".join(slots.all_inner_texts()).split())
        for bold in re.findall(r"\*\*(.+?)\*\*", said):
            assert bold in shown, path
        if tab == "extract":  # the sentences that were not chosen are on show too
            assert f"**{form.locator('.summary').inner_text().strip()}**" in said


def test_the_verb_looks_at_the_last_word(library):
    [passage] = rewrite(library.load("ko-en", None), "나는 어제 친구와 영화를 봤어요.").passages
    looks = passage.attention[[token.token for token in passage.tokens].index("watched")]
    assert passage.input[looks.index(max(looks))].text == "봤어요"


def test_the_textbook_model_loses_to_counting(library):
    figures = read_manifest(library.folder("headlines-classic")).figures
    top_3 = {f.system: f.value for f in figures if f.metric == "top-3 accuracy"}
    assert top_3["this model"] < top_3["back-off trigram"]
