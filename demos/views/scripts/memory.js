// The memory experiment runs as soon as its figure is seen to be unfinished, and is redrawn as it goes.
import { showMessage } from "./visit.js";

const WHILE_RUNNING = 350, WHILE_WAITING = 1500; // milliseconds; the first also lets a slider come to rest
let next, turn = 0;

export function onDrawn(tab) {
  tab.form.querySelector("[data-experiment]").replaceChildren();
  follow(tab, WHILE_RUNNING);
}

function follow(tab, pause) {
  clearTimeout(next);
  turn += 1;
  if (tab.form.querySelector("[data-unfinished]")) next = setTimeout(() => look(tab, turn), pause);
}

async function look(tab, ownTurn) {
  if (tab.form.querySelector("[data-unfinished] polyline")) { // it is under way
    follow(tab, WHILE_WAITING); // unless a new drawing comes sooner
    return tab.job.redraw();
  }
  const reply = await tab.server.experiment(tab.request()) ?? { refusal: tab.form.dataset.offline };
  if (ownTurn !== turn) return;
  const place = tab.form.querySelector("[data-experiment]");
  if (reply.refusal) showMessage(place, reply.refusal);
  else place.innerHTML = reply.html;
  follow(tab, WHILE_WAITING);
  if (!reply.refusal && !reply.waiting) tab.job.redraw();
}
