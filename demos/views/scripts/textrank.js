// The TextRank result: its pages of sentences, and its graph.
import { make } from "./visit.js";

const PAGE_SIZE = 100;
let element, phrases, sentences, byRank, graph, pages, round, selection;

function say(phrase, values = {}) {
  return phrases[phrase].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function showTextRank(view) {
  if (!view) return;
  element = view;
  phrases = JSON.parse(view.dataset.phrases);
  const result = JSON.parse(view.dataset.result);
  sentences = result.sentences.map(([text, score, rank, rankByScore, repeats, chosen, startsParagraph], place) => (
    { text, score, rank, rankByScore, repeats, chosen, startsParagraph, place }
  ));
  const unranked = sentences.length + 1;
  byRank = [...sentences].sort((a, b) => (a.rank ?? unranked) - (b.rank ?? unranked));
  graph = result.graph;
  pages = { text: 0, ranks: 0 };
  round = graph.rounds.length - 1;
  selection = null;
  listen();
  showPage("text");
  showPage("ranks");
  showGraph();
}

function paragraphs(shown) {
  const made = [];
  for (const sentence of shown) {
    if (sentence.startsParagraph || !made.length) made.push(make("p", ""));
    const number = make("sup", "note", sentence.place + 1);
    made.at(-1).append(number, make(sentence.chosen ? "mark" : "span", "", sentence.text), " ");
  }
  return made;
}

// Why a sentence ranks lower than the voting left it.
function reason({ rank, rankByScore, repeats }) {
  if (repeats === null) return "";
  return make("span", "moved", say(rank ? "moved" : "copy", { before: rankByScore, rank, number: repeats + 1 }));
}

function rankRow(sentence) {
  const { rank, score, place, text, chosen } = sentence;
  const cells = [[rank ?? "–"], [score.toFixed(3)], [place + 1], [text, " ", reason(sentence)]];
  return make("tr", chosen ? "chosen" : "", ...cells.map((cell) => make("td", "", ...cell)));
}

function showPage(kind) {
  const section = element.querySelector(`[data-pages="${kind}"]`);
  const start = pages[kind] * PAGE_SIZE;
  const end = Math.min(start + PAGE_SIZE, sentences.length);
  section.querySelector(".page").replaceChildren(
    ...(kind === "text" ? paragraphs(sentences.slice(start, end)) : byRank.slice(start, end).map(rankRow))
  );
  const pager = section.querySelector(".pager");
  const [previous, label, next] = pager.children;
  pager.hidden = sentences.length <= PAGE_SIZE;
  label.textContent = say("range", { first: start + 1, last: end, total: sentences.length });
  previous.disabled = start === 0;
  next.disabled = end === sentences.length;
}

function selectedEdges() {
  if (selection?.edge !== undefined) return [graph.edges[selection.edge]];
  const touching = graph.edges.filter((edge) => [edge.first, edge.second].includes(selection?.node));
  return touching.sort((a, b) => b.weight - a.weight);
}

function showGraph() {
  const isFinal = round === graph.rounds.length - 1; // only then have repeats moved down
  const scores = isFinal ? graph.nodes.map((place) => sentences[place].score) : graph.rounds[round];
  const highest = Math.max(...graph.rounds.flat(), ...scores);
  const lit = selectedEdges();
  element.querySelector(".setting").textContent = round;
  element.querySelectorAll(".node").forEach((node, index) => {
    node.querySelector(".score").setAttribute("r", 7 + 16 * Math.sqrt(Math.max(0, scores[index]) / highest));
    node.classList.toggle("lowered", isFinal && sentences[graph.nodes[index]].repeats !== null);
    node.classList.toggle("selected", graph.nodes[index] === selection?.node);
  });
  element.querySelectorAll(".edge").forEach((edge, index) => {
    edge.classList.toggle("selected", lit.includes(graph.edges[index]));
  });
  element.querySelector(".detail").replaceChildren(...details(lit, scores, isFinal));
}

function details(edges, scores, isFinal) {
  const score = (place) => scores[graph.nodes.indexOf(place)];
  const quote = (place) => make(
    "p", "", make("b", "", say("score", { number: place + 1, score: score(place).toFixed(3) })), " ",
    sentences[place].text, " ", isFinal ? reason(sentences[place]) : ""
  );
  const shared = (edge, phrase, number) => make(
    "p", "", make("span", "note", say(phrase, { number, weight: edge.weight.toFixed(2) })), " ",
    ...edge.shared.flatMap((word) => [make("span", "word", word), " "])
  );
  if (!selection) {
    const order = isFinal ? (a, b) => sentences[a].rank - sentences[b].rank : (a, b) => score(b) - score(a);
    return [make("p", "note", say("tap")), ...[...graph.nodes].sort(order).slice(0, 3).map(quote)];
  }
  if (selection.edge !== undefined) {
    return [shared(edges[0], "shared"), quote(edges[0].first), quote(edges[0].second)];
  }
  const other = (edge) => edge.first + edge.second - selection.node + 1;
  const links = edges.map((edge) => shared(edge, "with", other(edge)));
  return [quote(selection.node), ...(links.length ? links : [make("p", "note", say("alone"))])];
}

function activate(target) {
  const control = target.closest("[data-node], [data-edge], [data-turn], [data-jump]");
  const { node, edge, turn, jump } = control?.dataset ?? {};
  if (jump) {
    const chosen = sentences.filter((sentence) => sentence.chosen);
    const later = chosen.find(({ place }) => place >= (pages.text + 1) * PAGE_SIZE) ?? chosen[0];
    pages.text = Math.floor(later.place / PAGE_SIZE);
    showPage("text");
    element.querySelector("mark").scrollIntoView({ block: "center" });
  } else if (turn) {
    const section = target.closest("[data-pages]");
    pages[section.dataset.pages] += Number(turn);
    showPage(section.dataset.pages);
    section.scrollIntoView();
  } else if (target.closest("svg")) {
    selection = node ? { node: Number(node) } : edge ? { edge: Number(edge) } : null;
    showGraph();
  }
}

function listen() {
  element.addEventListener("click", (event) => activate(event.target));
  element.addEventListener("keydown", (event) => {
    if (event.target.matches(".node") && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      activate(event.target);
    }
  });
  element.addEventListener("input", (event) => {
    round = Number(event.target.value);
    showGraph();
  });
}
