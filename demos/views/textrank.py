"""The view of an extractive summary. textrank.js pages the sentences and works the graph."""

import json
import math

from core.tasks.extract import Extract
from demos.locales import Locale
from demos.views.render import render

RADIUS = 150  # of the circle of sentences, in a 360 by 360 drawing
DRAWN_EDGES = 45  # the strongest; tapping a sentence shows all of its own


def extract(result: Extract, locale: Locale) -> str:
    graph = result.graph
    angles = (2 * math.pi * i / len(graph.nodes) for i in range(len(graph.nodes)))
    places = {
        node: (round(RADIUS * math.sin(angle)), round(-RADIUS * math.cos(angle)))
        for node, angle in zip(graph.nodes, angles, strict=True)
    }
    weights = sorted((edge.weight for edge in graph.edges), reverse=True)[:DRAWN_EDGES] or [1.0]
    rows = [
        [s.text, s.final_score, s.rank, s.rank_by_score, s.repeats, +s.chosen, +s.starts_paragraph]
        for s in result.sentences
    ]
    shown = {"sentences": rows, "graph": graph}
    data = json.dumps(shown, default=vars, ensure_ascii=False, separators=(",", ":"))
    return render(
        "results/extract",
        locale,
        result=result,
        places=places,
        strongest=weights[0],
        weakest_drawn=weights[-1],
        data=data,
    )
