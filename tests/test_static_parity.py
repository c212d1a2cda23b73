"""The site's Python, in Chromium, gives the server's answers."""

import json
import random

import pytest
from conftest import ROOT
from gradio_client import Client

from core.text import morphemes, okt

pytestmark = pytest.mark.static_only

# The worker has the tabs, but not the Python API, by which the server's endpoints answer.
API = {path.name: path.read_text("utf-8") for path in (ROOT / "seqlab").glob("*.py")}
ASK = """
import dataclasses, json, seqlab

def answer(host, case):
    endpoint, options = json.loads(case)
    text, name = options.pop("text"), options.pop("model", None)
    owner = seqlab.Model(host.library.load(name, None)) if name else seqlab
    [answer] = getattr(owner, endpoint).each([text], **options)
    is_refused = isinstance(answer, seqlab.Refusal)
    return json.dumps({"error": str(answer)} if is_refused else dataclasses.asdict(answer))
lambda host, case: host.with_downloads(answer, host, case)
"""
IN_THE_WORKER = """async ([api, source, cases]) => {
  pyodide.FS.mkdirTree("/seqlab/seqlab");
  for (const name in api) pyodide.FS.writeFile(`/seqlab/seqlab/${name}`, api[name]);
  pyodide.pyimport("importlib").invalidate_caches();
  const ask = pyodide.runPython(source), answers = [];
  for (const one of cases) answers.push(await ask(host, one));
  return answers;
}"""

OPINIONS = [
    "My dog loves these treats and begs for more.",
    "The box arrived crushed, and half of the cookies were stale.",
    "It's not bad, but I wouldn't pay $12.99 again!",
    "BEST COFFEE EVER!!! Smooth, rich & never bitter 😀",
    "The strings went out of tune within a week.",
    "Too sweet for me,<br />though the kids didn’t mind.",
    "A café crème like the one Dr. Lee served us in 2019.",
    "Shipping was quick and the tea smells wonderful.",
    "I asked for a refund; nobody answered.",
    "This cable hums when it is near the amp.",
]
KOREAN = [
    "저는 학생입니다.",
    "오늘 날씨가 정말 좋네요!",
    "톰은 어제 학교에 가지 않았어.",
    "이 책은 얼마예요?",
    "우리는 3시에 도서관에서 만났다.",
    "물 좀 주세요",
    "나는 BTS 노래를 좋아해",
    "고양이가 의자 밑에서 자고 있다.",
    "내일은 비가 올 것 같아요.",
    "친구와 함께 저녁을 먹었습니다.",
]
HEADLINES = ["how to", "The Disease", "doctors say", "why", "a new way to", "zzyzx in New York’s"]
VERSE = [
    "나는 너를",
    "바람이 불면",
    "하늘",
    "그대의 눈물",
    "봄이 오면 산에",
    "내 마음은",
    "밤 하늘의 별",
]
ODD = ["", "!!! ...", "hello 안녕", "Der Hund schläft. Die Katze jagt den Hund. Der Vogel singt."]


def cases(library):
    rng, found = random.Random(0), []

    def some(sentences, most):
        return " ".join(rng.sample(sentences, rng.randint(1, most)))

    def search():
        return rng.choice([{}, {}, {"beam": 1}, {"beam": 4, "length_penalty": 1, "explain": True}])

    def drawing():
        cut = rng.choice([{}, {"top_k": 10}, {"top_p": 0.9}])
        return {"temperature": rng.choice([0.5, 1, 1.5]), "seed": rng.getrandbits(40), **cut}

    for name, manifest in library.manifests()[0].items():
        asked = []
        if (task := manifest.model.task) == "next":
            prompts = VERSE if name.startswith("lyrics") else HEADLINES
            asked += [("next", prompt, {"top": 5}) for prompt in prompts]
            asked += [("generate", rng.choice(prompts), drawing()) for _ in range(6)]
            asked += [("generate", rng.choice(prompts), {"beam": beam}) for beam in (1, 3, 6)]
        else:
            sentences, most = (OPINIONS, 4) if task == "summarize" else (KOREAN, 2)
            asked += [(task, some(sentences, most), search()) for _ in range(15)]
        asked += [(task, rng.choice(ODD), {})]
        found += [(call, {"text": text, "model": name, **more}) for call, text, more in asked]
    for text in [*ODD, *(some(rng.choice([OPINIONS, KOREAN]), 10) for _ in range(24))]:
        ranking = rng.choice(["default", "classic"])
        found.append(("extract", {"text": text, "ranking": ranking, "sentences": 2}))
    return found


def is_read_alike(endpoint, options, library):
    """The stand-in for Okt has tests of its own. Here, it must not be what differs."""
    if (
        endpoint != "extract"
        and "lyrics" not in options["model"]
        and "classic" not in options["model"]
    ):
        return True
    return morphemes.shipped().tag(options["text"]) == okt.tag(options["text"])


def differences(ours, theirs, place=""):
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        return [d for key in ours for d in differences(ours[key], theirs[key], f"{place}.{key}")]
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        return [d for pair in zip(ours, theirs, strict=True) for d in differences(*pair, place)]
    is_close = isinstance(ours, float) and ours == pytest.approx(theirs, abs=0.001)
    return [] if is_close or ours == theirs else [(place, ours, theirs)]


def test_hundreds_of_answers_are_the_servers(open_tab, server, library):
    asked = [case for case in cases(library) if is_read_alike(*case, library)]
    assert len(asked) > 200
    page = open_tab("next")
    page.locator("body[data-python]").wait_for()
    sent = [API, ASK, [json.dumps(case) for case in asked]]
    answers = map(json.loads, page.workers[0].evaluate(IN_THE_WORKER, sent))

    client, faults, refused = Client(server, verbose=False, analytics_enabled=False), [], 0
    for (endpoint, options), ours in zip(asked, answers, strict=True):
        theirs = client.predict(**options, api_name=f"/{endpoint}")
        faults += [(options, found) for found in differences(ours, theirs)[:1]]
        refused += "error" in ours
    assert not faults
    assert refused < len(asked) / 10
